//! `--console`: reads commands from standard input, and responds to each with one line of JSON.

mod command;
mod execute;

use crate::exit_status::ExitStatus;
use crate::output::{JsonLinesWriter, is_broken_pipe};
use crate::run::Run;
use anyhow::Result;
use command::CommandLine;
use execute::{ResponseFields, execute_command};
use faset_runtime::limits;
use faset_runtime::world::TraceLine;
use serde::Serialize;
use serde_json::json;
use std::io::{BufRead, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// How often the console checks for Ctrl-C while it waits for a command or resimulates.
const INTERRUPT_POLL_INTERVAL: Duration = Duration::from_millis(50);
/// A longer line is truncated.
const MAX_LINE_BYTES: usize = limits::VALUE_BYTES;
const MAX_QUEUED_LINES: usize = 64;

#[derive(Serialize)]
struct Response<'a> {
    #[serde(flatten)]
    trace_line: TraceLine<'a>,
    #[serde(flatten)]
    fields: ResponseFields,
}

/// Responses include only the entities in `selected_ids`, or all entities if it is empty.
pub fn run_console(mut run: Run, selected_ids: &[String]) -> Result<ExitStatus> {
    let lines = spawn_stdin_reader();
    let mut stdout = JsonLinesWriter::from_stdout();
    while !run.is_aborted() {
        let line = match lines.recv_timeout(INTERRUPT_POLL_INTERVAL) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => break,
        };
        let Some(command_line) = CommandLine::split(&line) else { continue };
        let write_result = match command_line.parse().and_then(|command| execute_command(command, &mut run)) {
            Ok(fields) => stdout.write_line(&Response { trace_line: run.world().trace(selected_ids), fields }),
            Err(error) => stdout.write_line(&json!({"error": format!("{error:#}")})),
        };
        match write_result.and_then(|()| stdout.flush()) {
            Err(error) if is_broken_pipe(&error) => break,
            Err(error) => return run.finish().and(Err(error)),
            Ok(()) if command_line.is_quit() => break,
            Ok(()) => {}
        }
    }
    run.finish()
}

/// Reads lines on another thread, because a blocking read would hide Ctrl-C from the console.
fn spawn_stdin_reader() -> Receiver<String> {
    let (sender, receiver) = mpsc::sync_channel(MAX_QUEUED_LINES);
    std::thread::spawn(move || {
        let mut stdin = std::io::stdin().lock();
        loop {
            let mut line = Vec::new();
            let Ok(length @ 1..) = stdin.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line) else {
                break;
            };
            if length == MAX_LINE_BYTES {
                let _ = stdin.skip_until(b'\n');
            }
            if sender.send(String::from_utf8_lossy(&line).into_owned()).is_err() {
                break;
            }
        }
    });
    receiver
}
