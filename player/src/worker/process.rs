//! One worker process, with its pipes and its tracker.

use super::output_tail::OutputTail;
use super::protocol::{self, WORKER_FLAG};
use crate::tracker_memory::TrackerMemory;
use faset_runtime::CallSite;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use tempfile::TempPath;

/// How long a worker may take to exit and close its pipes. A process that gameplay started may keep them open.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);
/// A longer line of standard error is forwarded in parts.
const MAX_LINE_BYTES: u64 = 1 << 16;

/// Dropping it ends the process.
pub struct WorkerProcess {
    child: Child,
    /// The JSON of each output. It disconnects when the worker ends.
    outputs: Receiver<Vec<u8>>,
    /// It disconnects when all of the worker's standard error is forwarded.
    stderr_end: Receiver<()>,
    tail: OutputTail,
    /// `None` if the temporary directory is not writable. A failure then has no call site.
    tracker_memory: Option<TrackerMemory>,
    /// Deletes the tracker's file if the worker could not.
    _tracker_path: Option<TempPath>,
}

impl WorkerProcess {
    pub fn spawn(runner_name: &str) -> io::Result<Self> {
        let (tracker_memory, tracker_path) = create_tracker_file().ok().unzip();
        let mut child = Command::new(std::env::current_exe()?)
            .args([WORKER_FLAG, runner_name])
            .args(&tracker_path)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let stdout = child.stdout.take().expect("standard output is piped");
        let stderr = child.stderr.take().expect("standard error is piped");
        let tail = OutputTail::default();
        let (outputs, stderr_end) = (read_outputs(stdout, tail.clone()), forward_stderr(stderr, tail.clone()));
        Ok(Self { child, outputs, stderr_end, tail, tracker_memory, _tracker_path: tracker_path })
    }

    /// Sends an encoded `job`, and waits for the JSON of its output.
    pub fn exchange(&mut self, job: &[u8], timeout: Duration) -> Result<Vec<u8>, RecvTimeoutError> {
        self.tail.take_lines();
        if let Some(stdin) = &mut self.child.stdin {
            // If the worker has ended, `outputs` reports that.
            let _ = stdin.write_all(job);
        }
        self.outputs.recv_timeout(timeout)
    }

    /// Ends the process, unless it has ended, and waits for what it printed.
    pub fn kill(&mut self) -> io::Result<ExitStatus> {
        self.child.kill()?;
        let status = self.child.wait()?;
        let _ = self.stderr_end.recv_timeout(EXIT_TIMEOUT);
        Ok(status)
    }

    pub fn read_call_site(&self) -> Option<CallSite> {
        self.tracker_memory.as_ref().map(|memory| memory.tracker().read_call_site())
    }

    /// The last lines that the worker printed during its current job.
    pub fn take_last_lines(&self) -> Vec<String> {
        self.tail.take_lines()
    }
}

impl Drop for WorkerProcess {
    fn drop(&mut self) {
        // A normal exit lets a coverage tool or a profiler in the gameplay library write its data.
        self.child.stdin = None;
        let _ = self.outputs.recv_timeout(EXIT_TIMEOUT);
        let _ = self.kill();
    }
}

fn create_tracker_file() -> io::Result<(TrackerMemory, TempPath)> {
    let (file, path) = tempfile::Builder::new().prefix("faset-worker-").tempfile()?.into_parts();
    Ok((TrackerMemory::map_file(&file)?, path))
}

/// Starts the thread that reads the worker's standard output.
fn read_outputs(stdout: impl Read + Send + 'static, tail: OutputTail) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        for_each_line(stdout, u64::MAX, |line| match protocol::find_output(line) {
            Some(output) => drop(sender.send(output.to_vec())),
            None if line == b"\n" => {}
            None => tail.forward_line(line),
        });
    });
    receiver
}

/// Starts the thread that forwards the worker's standard error. The returned channel disconnects when that ends.
fn forward_stderr(stderr: impl Read + Send + 'static, tail: OutputTail) -> Receiver<()> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        for_each_line(stderr, MAX_LINE_BYTES, |line| tail.forward_line(line));
        drop(sender);
    });
    receiver
}

/// Calls `visit` with each line of `pipe`, terminator included, in parts of at most `max_bytes`.
fn for_each_line(pipe: impl Read, max_bytes: u64, mut visit: impl FnMut(&[u8])) {
    let (mut reader, mut line) = (BufReader::new(pipe), Vec::new());
    while reader.by_ref().take(max_bytes).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
        visit(&line);
        line.clear();
    }
}
