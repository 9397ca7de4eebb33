//! Logs a replay's failed checks as they occur.

use faset_runtime::Session;
use faset_runtime::replay::{Line, ReplayFile, VersionMismatch};
use faset_runtime::timeline::CheckFailure;
use std::fmt::Display;
use std::path::{Path, PathBuf};

pub(super) struct FailureReporter {
    replay_path: Option<PathBuf>,
    /// Logged with the first failed line of the replay.
    version_mismatch: Option<VersionMismatch>,
}

impl FailureReporter {
    pub fn new(replay_path: Option<PathBuf>, replay_file: Option<&ReplayFile>) -> Self {
        Self { replay_path, version_mismatch: replay_file.and_then(ReplayFile::find_version_mismatch) }
    }

    pub fn log_new_failures(&mut self, session: &mut Session) {
        for failure in session.take_new_failures() {
            self.log_failure(&failure);
        }
    }

    pub fn log_failure(&mut self, failure: &Line<CheckFailure>) {
        tracing::error!("{}", format_failure(self.replay_path.as_deref(), failure));
        let was_evaluated = !matches!(failure.content, CheckFailure::NotReached { .. });
        if let Some(mismatch) = self.version_mismatch.take_if(|_| was_evaluated && failure.number.is_some()) {
            tracing::warn!("{mismatch}");
        }
    }

    pub fn log_path_warnings(&self, session: &Session) {
        for warning in session.path_warnings() {
            tracing::warn!("{}", format_failure(self.replay_path.as_deref(), &warning));
        }
    }
}

/// Formats `failure` with its tick and, if the check came from the file at `replay_path`, its line number.
pub fn format_failure(replay_path: Option<&Path>, failure: &Line<impl Display>) -> String {
    let Line { tick, number, content } = failure;
    match replay_path.zip(*number) {
        Some((path, number)) => format!("{}:{number}: tick {tick}: {content}", path.display()),
        None => format!("tick {tick}: {content}"),
    }
}
