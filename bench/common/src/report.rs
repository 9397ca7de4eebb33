//! The results that a peer reports to the runner.

use serde::{Deserialize, Serialize};

use crate::Vector;

/// The ticks at which walked distance is sampled.
/// Final positions are not enough, because walkers return to their start.
pub const SAMPLE_TICKS: [u32; 4] = [60, 120, 180, 240];

#[derive(Serialize, Deserialize)]
pub struct Report {
    /// The total time of all ticks, excluding loading and snapshots.
    pub total_ms: f64,
    /// One for each tick of [`list_checkpoints`].
    pub snapshots: Vec<Snapshot>,
}

/// The state after a tick, as the engine reports it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    /// The number of static and dynamic bodies.
    pub body_count: usize,
    /// The positions of the dynamic bodies, in scene order.
    pub positions: Vec<Vector>,
    /// The number of awake dynamic bodies, if the engine reports it.
    pub awake_count: Option<usize>,
    /// The number of grounded ticks, summed over the walkers.
    pub grounded_ticks: u64,
}

/// Returns the ticks after which a run of length `ticks` takes a snapshot, in order. The last one is `ticks`.
pub fn list_checkpoints(ticks: u32) -> impl Iterator<Item = u32> {
    SAMPLE_TICKS.into_iter().filter(move |&tick| tick < ticks).chain([ticks])
}
