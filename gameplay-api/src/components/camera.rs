//! The camera component.

use serde::{Deserialize, Serialize};

/// `faset.camera`: a camera that looks along its local -Z axis. The first camera in the scene is the active one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(default)]
pub struct Camera {
    /// The vertical field of view in 3D, in degrees.
    pub fov: f32,
    /// The distance to the near clipping plane in 3D.
    pub near: f32,
    /// The distance to the far clipping plane in 3D.
    pub far: f32,
    /// The minimum visible height in 2D, in meters.
    pub height: f32,
    /// The minimum visible width in 2D, in meters.
    pub width: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { fov: 60.0, near: 0.1, far: 1000.0, height: 12.0, width: 0.0 }
    }
}
