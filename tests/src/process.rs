//! Runs the player, or another program, to completion.

use crate::assertions::assert_contains;
use crate::cargo::{get_build_directory, get_player_path};
use serde_json::Value;
use std::path::Path;
use std::process::{Command, Stdio};

/// Returns a command that starts the player in `working_directory`, with empty standard input.
pub fn make_player_command(working_directory: &Path) -> Command {
    let mut command = Command::new(get_player_path());
    command.current_dir(working_directory).stdin(Stdio::null());
    command
}

/// Runs the player in `working_directory` until it exits.
pub fn run_player(working_directory: &Path, arguments: &[&str]) -> ProcessOutput {
    ProcessOutput::capture(make_player_command(working_directory).args(arguments))
}

/// Runs the player in a project that `faset_player new` created. All such projects share one build directory.
pub fn run_player_in_project(project_directory: &Path, arguments: &[&str]) -> ProcessOutput {
    let mut command = make_player_command(project_directory);
    ProcessOutput::capture(command.args(arguments).env("CARGO_TARGET_DIR", get_build_directory("new-project")))
}

/// The exit code and the output of a finished process.
#[derive(Debug)]
#[must_use = "check the exit code"]
pub struct ProcessOutput {
    /// `None` if a signal ended the process.
    pub exit_code: Option<i32>,
    /// Standard output.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
}

impl ProcessOutput {
    /// Runs `command` until it exits.
    pub fn capture(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        Self {
            exit_code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    /// Asserts that the exit code is 0.
    #[track_caller]
    pub fn assert_success(&self) -> &Self {
        assert_eq!(self.exit_code, Some(0), "{}", self.stderr);
        self
    }

    /// Asserts the exit code, and that standard error contains every one of `stderr_fragments`.
    #[track_caller]
    pub fn assert_exit(&self, exit_code: i32, stderr_fragments: &[&str]) -> &Self {
        assert_eq!(self.exit_code, Some(exit_code), "{}", self.stderr);
        assert_contains(&self.stderr, stderr_fragments);
        self
    }

    /// Parses standard output as JSON Lines.
    pub fn parse_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Parses the last line of standard output, which is the summary of a headless run.
    #[track_caller]
    pub fn parse_summary(&self) -> Value {
        self.parse_lines().pop().expect("standard output is empty")
    }
}
