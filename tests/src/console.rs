//! Drives a player that runs with `--console`.

use crate::directory::TestDirectory;
use crate::process::make_player_command;
use serde_json::Value;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

/// A player that takes console commands. It is killed on drop.
pub struct Console {
    process: Child,
    responses: BufReader<ChildStdout>,
}

impl Console {
    /// Starts the player in `directory`. Its standard error goes to `stderr.txt` there.
    pub fn start(directory: &TestDirectory, arguments: &[&str]) -> Self {
        let stderr = std::fs::File::create(directory.path().join("stderr.txt")).unwrap();
        let mut command = make_player_command(directory.path());
        command.arg("--console").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr);
        let mut process = command.spawn().unwrap();
        Self { responses: BufReader::new(process.stdout.take().unwrap()), process }
    }

    /// Sends a command that must succeed, and returns the response.
    #[track_caller]
    pub fn send_command(&mut self, command: &str) -> Value {
        let response = self.exchange_line(command);
        assert!(response.get("error").is_none(), "`{command}` failed: {}", response["error"]);
        response
    }

    /// Sends a command that must fail, and returns the error message.
    #[track_caller]
    pub fn send_failing_command(&mut self, command: &str) -> String {
        let response = self.exchange_line(command);
        let Some(message) = response["error"].as_str() else { panic!("`{command}` did not fail: {response}") };
        message.to_owned()
    }

    /// Sends `quit`, and asserts that the exit code is 0.
    #[track_caller]
    pub fn quit_successfully(mut self) {
        self.send_command("quit");
        assert_eq!(self.wait_for_exit(), Some(0));
    }

    /// Waits for the player to exit, and returns its exit code.
    pub fn wait_for_exit(&mut self) -> Option<i32> {
        // `Child::wait` would close standard input, and the player could exit at its end before it handles a signal.
        let _open_stdin = self.process.stdin.take();
        self.process.wait().unwrap().code()
    }

    /// The player's process id.
    pub fn process_id(&self) -> u32 {
        self.process.id()
    }

    /// Returns the player's peak resident memory in MiB, or `None` on a system without `/proc`.
    pub fn read_peak_memory_mib(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process_id())).ok()?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        Some(peak.trim().trim_end_matches(" kB").parse::<u64>().unwrap() / 1024)
    }

    #[track_caller]
    fn exchange_line(&mut self, command: &str) -> Value {
        writeln!(self.process.stdin.as_ref().unwrap(), "{command}").unwrap();
        let mut line = String::new();
        self.responses.read_line(&mut line).unwrap();
        let Ok(response) = serde_json::from_str(&line) else { panic!("expected JSON for `{command}`, found {line:?}") };
        response
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        // These fail only if the player has already exited.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
