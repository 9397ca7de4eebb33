//! The settings of a session.

use faset_physics::Threads;

/// The default memory budget for snapshots.
pub const DEFAULT_HISTORY_BYTES: usize = 256 << 20;

/// The settings of a [`Session`](super::Session). None of them changes a result.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The number of physics threads.
    pub threads: Threads,
    /// The memory budget for snapshots. With `None`, a rewind runs the game again from tick 0.
    pub history_bytes: Option<usize>,
    /// Whether to compute periodic hashes during the run. Without them, saving runs the game again.
    pub hashes: bool,
    /// Whether to run each new tick twice; see [`Session::nondeterminism`](super::Session::nondeterminism).
    pub check_determinism: bool,
    /// Whether to send the log lines and diagnostics of new ticks to `tracing`.
    pub log: bool,
}

impl Default for Options {
    fn default() -> Self {
        let history_bytes = Some(DEFAULT_HISTORY_BYTES);
        Self { threads: Threads::Auto, history_bytes, hashes: true, check_determinism: false, log: true }
    }
}

impl Options {
    /// For a run that only goes forward: no snapshots and no periodic hashes.
    pub fn straight() -> Self {
        Self { history_bytes: None, hashes: false, ..Self::default() }
    }
}
