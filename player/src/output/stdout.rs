//! Standard output, which is reserved for the player's results.

use super::os::redirect_stdout;
use anyhow::{Context, Result};
use serde::Serialize;
use std::fs::File;
use std::io::{self, Write};
use std::sync::OnceLock;

/// A duplicate of the original standard output, after [`reserve_stdout`].
static RESERVED_STDOUT: OnceLock<File> = OnceLock::new();

/// Redirects file descriptor 1 to standard error, so that a `println!` in a behavior cannot corrupt the JSON output.
pub fn reserve_stdout() -> io::Result<()> {
    let original = redirect_stdout()?;
    RESERVED_STDOUT.get_or_init(|| original);
    Ok(())
}

pub(super) fn open_stdout() -> Box<dyn Write> {
    match RESERVED_STDOUT.get() {
        Some(file) => Box::new(file),
        None => Box::new(io::stdout()),
    }
}

/// Writes `value` to standard output as one line of JSON.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    print_bytes(format!("{}\n", serde_json::to_string(value)?).as_bytes())
}

/// Writes `bytes` to standard output. A broken pipe is not an error.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    let mut stdout = open_stdout();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()).context("cannot write standard output") {
        Err(error) if is_broken_pipe(&error) => Ok(()),
        result => result,
    }
}

/// Whether `error` means that the reader closed the pipe, as `head` does.
pub fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
