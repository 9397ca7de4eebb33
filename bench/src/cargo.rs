//! Builds executables with Cargo, and asks Cargo for their paths.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use cargo_metadata::{Message, MetadataCommand};

use crate::process;

pub fn bench_directory() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn repository_directory() -> &'static Path {
    bench_directory().parent().expect("the benchmark is a subdirectory of the repository")
}

/// Returns the target directory of the benchmark's workspace.
pub fn find_target_directory() -> Result<PathBuf> {
    let metadata = MetadataCommand::new().current_dir(bench_directory()).no_deps().exec();
    Ok(metadata.context("cannot read the benchmark's Cargo metadata")?.target_directory.into())
}

/// Creates a `cargo build --release` command for `workspace`, to pass to [`build_executable`].
pub fn create_build_command(workspace: &Path) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or(OsString::from("cargo")));
    command.current_dir(workspace).args(["build", "--release", "--message-format=json-render-diagnostics"]);
    command
}

/// Runs `build_command` with its progress on standard error, and returns the path of the executable `binary_name`.
pub fn build_executable(build_command: &mut Command, binary_name: &str) -> Result<PathBuf> {
    let output = process::capture_output(build_command, "", Stdio::inherit())?;
    for message in Message::parse_stream(output.as_bytes()) {
        if let Message::CompilerArtifact(artifact) = message?
            && artifact.target.name == binary_name
            && let Some(executable) = artifact.executable
        {
            return Ok(executable.into());
        }
    }
    bail!("Cargo reported no executable named {binary_name}")
}
