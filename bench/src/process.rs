//! Runs child processes.

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Runs `command` and returns its standard output. `input` must fit in the pipe's buffer.
///
/// If `stderr` is piped, its contents are shown only when the command fails.
pub fn capture_output(command: &mut Command, input: &str, stderr: Stdio) -> Result<String> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr);
    let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
    let write_result = child.stdin.take().expect("standard input is piped").write_all(input.as_bytes());
    let output = child.wait_with_output()?;
    // A child that fails early also breaks the pipe. Report its exit status first, because that is the cause.
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed with {}:\n{errors}", output.status);
    write_result?;
    Ok(String::from_utf8(output.stdout)?)
}
