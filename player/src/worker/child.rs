//! The worker's side: reads jobs, runs them and writes their outputs.

use super::JobRunner;
use super::protocol::{self, WORKER_FLAG};
use crate::output;
use crate::tracker_memory::TrackerMemory;
use anyhow::{Context, Result};
use faset_runtime::CallTracker;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

/// The command line of a worker.
pub struct WorkerInvocation {
    runner_name: String,
    tracker_path: Option<PathBuf>,
}

impl WorkerInvocation {
    /// Returns `None` unless this process is a worker.
    pub fn detect() -> Option<Self> {
        let mut arguments = std::env::args_os().skip(1);
        arguments.next().filter(|flag| flag == WORKER_FLAG)?;
        let runner_name = arguments.next()?.into_string().ok()?;
        Some(Self { runner_name, tracker_path: arguments.next().map(PathBuf::from) })
    }

    /// The [`JobRunner::NAME`] that the parent requested.
    pub fn runner_name(&self) -> &str {
        &self.runner_name
    }

    /// Runs jobs on this thread until the parent closes standard input, and then exits the process.
    pub fn serve_jobs<R: JobRunner>(&self) -> Result<()> {
        let tracker = self.tracker_path.as_deref().map(install_tracker).transpose()?;
        let (sender, lines) = mpsc::channel();
        // This thread sees the parent's end even while a job hangs.
        std::thread::spawn(move || {
            for line in std::io::stdin().lines().map_while(Result::ok) {
                let _ = sender.send(line);
            }
            std::process::exit(0);
        });
        let mut runner = R::default();
        for line in lines {
            if let Some(tracker) = tracker {
                tracker.reset();
            }
            let job = serde_json::from_str(&line).context("the worker received an invalid job")?;
            output::print_bytes(&protocol::encode_output(&runner.run_job(job))?)?;
        }
        Ok(())
    }
}

fn install_tracker(path: &Path) -> Result<&'static CallTracker> {
    let memory = File::options().read(true).write(true).open(path).and_then(|file| TrackerMemory::map_file(&file));
    // Both processes have mapped the file. Without a name, it is not left behind if they are killed.
    let _ = std::fs::remove_file(path);
    Ok(memory.with_context(|| format!("the worker cannot map {}", path.display()))?.install())
}
