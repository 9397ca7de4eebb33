//! Runs jobs in worker processes, so that gameplay code which crashes or hangs fails only its job.
//!
//! A worker is this executable, started with [`protocol::WORKER_FLAG`]. It runs one job after another, and is replaced
//! only when it dies or exceeds a timeout. Its `CallTracker` is in a file that both processes map, so the parent can
//! read the tick and the behavior whatever ended the worker. It exits when its standard input closes, which the system
//! does when the parent ends for any reason.
//!
//! To add a kind of job, implement [`JobRunner`], and add it to `commands::run_worker`.

mod child;
mod output_tail;
mod process;
mod protocol;
mod supervisor;

pub use child::WorkerInvocation;
pub use supervisor::{JobFailure, Worker};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Runs one kind of job in a worker. It lives as long as that process, so it can keep libraries and scenes loaded.
pub trait JobRunner: Default {
    /// Identifies the kind on the worker's command line.
    const NAME: &'static str;
    type Job: Serialize + DeserializeOwned;
    type Output: Serialize + DeserializeOwned;

    fn run_job(&mut self, job: Self::Job) -> Self::Output;
}
