//! Debug drawing.

use crate::{Color, Pose, Probe};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A debug primitive that is drawn over the game for one tick. It stays visible while paused, and a rewind restores it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Drawing {
    Line { from: Vec3, to: Vec3, color: Color },
    Shape { shape: Probe, pose: Pose, color: Color },
    Label { text: String, position: Vec3, color: Color },
}
