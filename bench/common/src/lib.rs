//! The code that the benchmark's runner and its peers share.

mod peer;
mod report;
mod scene;
mod scene_file;
mod walker;

pub use peer::{Peer, PeerArguments};
pub use report::{Report, SAMPLE_TICKS, Snapshot, list_checkpoints};
pub use scene::{Body, FIXED_DELTA, GRAVITY, SUBSTEPS, Scene, Shape, Vector};
pub use walker::{Walker, is_supporting};
