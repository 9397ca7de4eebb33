//! The parent's side: runs a job in a worker, and replaces the worker after a crash or a timeout.

use super::process::WorkerProcess;
use super::{JobRunner, protocol};
use anyhow::{Context, Result};
use faset_runtime::CallSite;
use std::fmt;
use std::marker::PhantomData;
use std::process::ExitStatus;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

/// A worker for the jobs of `R`. Its process starts with the first job, and again with the first after a failure.
#[derive(Default)]
pub struct Worker<R> {
    process: Option<WorkerProcess>,
    runner: PhantomData<R>,
}

impl<R: JobRunner> Worker<R> {
    /// Runs `job`, and waits at most `timeout` for it. The outer error means that no worker can be run.
    pub fn run_job(&mut self, job: &R::Job, timeout: Duration) -> Result<Result<R::Output, JobFailure>> {
        let mut process = match self.process.take() {
            Some(process) => process,
            None => WorkerProcess::spawn(R::NAME).context("cannot start a worker process")?,
        };
        match process.exchange(&protocol::encode_job(job)?, timeout) {
            Ok(output) => {
                self.process = Some(process);
                Ok(Ok(serde_json::from_slice(&output).context("a worker process sent an invalid output")?))
            }
            Err(error) => {
                let status = process.kill().context("cannot end a worker process")?;
                let cause = match error {
                    RecvTimeoutError::Timeout => FailureCause::Timeout(timeout),
                    RecvTimeoutError::Disconnected => FailureCause::Exit(status),
                };
                Ok(Err(JobFailure {
                    cause,
                    call_site: process.read_call_site(),
                    last_lines: process.take_last_lines(),
                }))
            }
        }
    }
}

/// A job that did not return.
#[derive(Debug)]
pub struct JobFailure {
    cause: FailureCause,
    call_site: Option<CallSite>,
    /// The last lines that the worker printed.
    last_lines: Vec<String>,
}

#[derive(Debug)]
enum FailureCause {
    /// The worker crashed, or gameplay called `process::exit`.
    Exit(ExitStatus),
    Timeout(Duration),
}

impl JobFailure {
    /// The tick that was running.
    pub fn tick(&self) -> Option<u64> {
        self.call_site.as_ref()?.tick
    }

    pub fn is_timeout(&self) -> bool {
        matches!(self.cause, FailureCause::Timeout(_))
    }
}

impl fmt::Display for JobFailure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let event = match self.cause {
            FailureCause::Exit(status) if let Some(code @ 0..=255) = status.code() => {
                format!("the process exited with status {code}")
            }
            FailureCause::Exit(status) => format!("the process crashed with {status}"),
            FailureCause::Timeout(timeout) => format!("the timeout of {} s expired", timeout.as_secs_f64()),
        };
        match &self.call_site {
            Some(call_site) => formatter.write_str(&call_site.format_event(event))?,
            None => formatter.write_str(&event)?,
        }
        if !self.last_lines.is_empty() {
            write!(formatter, "\n  its last output:\n    {}", self.last_lines.join("\n    "))?;
        }
        Ok(())
    }
}
