//! Runs one replay as a test, and describes its result.

use super::runner::{GameFiles, ReplayJob, ReplayReport, ReplayRunner};
use crate::cli::{PROGRAM_NAME, TestArgs};
use crate::error_report::format_error;
use crate::worker::{JobFailure, Worker};
use anyhow::Result;
use faset_runtime::output::{OutputError, OutputFile};
use faset_runtime::replay::{ReplayFile, StateHash};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The files of a test.
pub struct Fixture {
    pub replay_file: ReplayFile,
    pub game: GameFiles,
}

pub struct TestResult {
    pub name: String,
    pub status: TestStatus,
    pub warnings: Vec<String>,
    pub duration: Duration,
}

#[derive(PartialEq)]
pub enum TestStatus {
    Passed,
    /// The expectations passed, and `--update` rewrote the hashes.
    Updated,
    Failed {
        message: String,
    },
}

impl TestStatus {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Passed => "ok",
            Self::Updated => "ok (updated)",
            Self::Failed { .. } => "FAILED",
        }
    }

    pub fn failure_message(&self) -> Option<&str> {
        if let Self::Failed { message } = self { Some(message) } else { None }
    }

    fn from_error(error: &anyhow::Error) -> Self {
        Self::Failed { message: format_error(error) }
    }
}

pub struct TestCase {
    replay_path: PathBuf,
    fixture: Result<Fixture>,
}

impl TestCase {
    /// If `fixture` is an error, the test fails with it.
    pub fn new(replay_path: PathBuf, fixture: Result<Fixture>) -> Self {
        Self { replay_path, fixture }
    }

    /// Fails only if `worker` cannot be run. `is_single_threaded` limits physics to one thread.
    pub fn run(
        &self,
        worker: &mut Worker<ReplayRunner>,
        args: &TestArgs,
        is_single_threaded: bool,
    ) -> Result<TestResult> {
        let start = Instant::now();
        let (status, warnings) = match &self.fixture {
            Ok(fixture) => {
                let job = ReplayJob {
                    replay_path: self.replay_path.clone().into(),
                    game: fixture.game.clone(),
                    updates_hashes: args.update,
                    checks_determinism: args.check_determinism,
                    is_single_threaded,
                };
                match worker.run_job(&job, args.timeout)? {
                    Ok(Ok(report)) => (self.evaluate_report(&report, fixture, args), report.warnings),
                    Ok(Err(message)) => (TestStatus::Failed { message }, Vec::new()),
                    Err(failure) => (self.describe_job_failure(&failure, fixture, args), Vec::new()),
                }
            }
            Err(error) => (TestStatus::from_error(error), Vec::new()),
        };
        Ok(TestResult { name: self.replay_path.display().to_string(), status, warnings, duration: start.elapsed() })
    }

    fn evaluate_report(&self, report: &ReplayReport, fixture: &Fixture, args: &TestArgs) -> TestStatus {
        let Some(first_failure) = report.failures.first() else {
            return self.update_replay(report, fixture).unwrap_or_else(|error| TestStatus::from_error(&error.into()));
        };
        let mut message: String = report.failures.iter().map(|failure| format!("{}\n", failure.message)).collect();
        if report.has_failed_check
            && let Some(mismatch) = fixture.replay_file.find_version_mismatch()
        {
            message += &format!("note: {mismatch}\n");
        }
        message += &format!("\nto see it: {}", self.format_debug_command(fixture, args, first_failure.tick));
        if report.has_hash_mismatch {
            message += &format!("\nto accept new hashes: {PROGRAM_NAME} test --update");
        }
        TestStatus::Failed { message }
    }

    /// Writes the hashes that `--update` computed, if they or the simulation version differ from the replay's.
    fn update_replay(&self, report: &ReplayReport, fixture: &Fixture) -> Result<TestStatus, OutputError> {
        let Fixture { replay_file, .. } = fixture;
        if report.hashes.is_empty() || (!report.has_hash_mismatch && replay_file.find_version_mismatch().is_none()) {
            return Ok(TestStatus::Passed);
        }
        let contents = replay_file.with_hashes(&|tick| StateHash(report.hashes.get(&tick).copied().unwrap_or(0)));
        // A replay without a header has no version to update.
        if std::fs::read(&self.replay_path).is_ok_and(|previous| previous == contents) {
            return Ok(TestStatus::Passed);
        }
        OutputFile::for_update(&self.replay_path)?.write(&contents)?;
        Ok(TestStatus::Updated)
    }

    fn describe_job_failure(&self, failure: &JobFailure, fixture: &Fixture, args: &TestArgs) -> TestStatus {
        // Seeking to the tick itself would crash or hang before the window opens.
        let previous_tick = failure.tick().and_then(|tick| tick.checked_sub(1));
        let command = self.format_debug_command(fixture, args, previous_tick.unwrap_or(0));
        let mut message = format!("{failure}\n\nto see it: {command}");
        if previous_tick.is_some() {
            message += "\n  and step one tick";
        }
        if failure.is_timeout() {
            message += "\nif the replay is slow and does not hang: raise --timeout";
        }
        TestStatus::Failed { message }
    }

    /// Formats the command line that opens this replay in the window, paused at `tick`.
    fn format_debug_command(&self, fixture: &Fixture, args: &TestArgs, tick: u64) -> String {
        let quote_path = |path: &Path| shell_escape::escape(path.to_string_lossy()).into_owned();
        let mut command = format!("{PROGRAM_NAME} --replay {}", quote_path(&self.replay_path));
        if fixture.replay_file.scene().is_none() {
            command += &format!(" --scene {}", quote_path(fixture.game.scene_path.as_ref()));
        }
        if let Some(path) = &args.gameplay {
            command += &format!(" --gameplay {}", quote_path(path));
        }
        command + &format!(" --paused --seek {tick}")
    }
}
