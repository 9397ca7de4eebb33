//! A scene's `simulation` settings.

use super::validator::Validator;
use crate::limits::LEAST_FIXED_DELTA;
use faset_gameplay::glam::Vec3;
use faset_gameplay::serialization::ValueError;
use serde::{Deserialize, Serialize};

/// The time step and the global physics settings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Simulation {
    /// The length of a tick, in seconds.
    pub fixed_delta: f64,
    /// The maximum number of ticks that one frame runs.
    pub max_catch_up_ticks: u32,
    /// The number of solver substeps in a tick.
    pub physics_substeps: u32,
    /// In m/s².
    pub gravity: Vec3,
}

impl Default for Simulation {
    fn default() -> Self {
        Self {
            fixed_delta: 1.0 / 60.0,
            max_catch_up_ticks: 4,
            physics_substeps: 4,
            gravity: Vec3::new(0.0, -9.81, 0.0),
        }
    }
}

impl Simulation {
    /// A copy with the settings that an [`Edit::Simulation`](crate::replay::Edit::Simulation) gives.
    pub(crate) fn with_overrides(self, gravity: Option<Vec3>, physics_substeps: Option<u32>) -> Self {
        let physics_substeps = physics_substeps.unwrap_or(self.physics_substeps);
        Self { gravity: gravity.unwrap_or(self.gravity), physics_substeps, ..self }
    }

    /// An error for each setting that is out of range.
    pub(crate) fn validate(&self) -> Vec<ValueError> {
        let mut validator = Validator::default();
        if !(LEAST_FIXED_DELTA..=1.0).contains(&self.fixed_delta) {
            let message = format_args!("expected seconds from {LEAST_FIXED_DELTA} to 1, found {:?}", self.fixed_delta);
            validator.reject("fixed_delta", message);
        }
        validator.require_range("max_catch_up_ticks", [self.max_catch_up_ticks as f32], 1.0..=1024.0);
        validator.require_range("physics_substeps", [self.physics_substeps as f32], 1.0..=128.0);
        validator.require_magnitude("gravity", self.gravity.to_array());
        validator.into_errors()
    }
}
