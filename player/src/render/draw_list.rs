//! The debug geometry of one frame, in world space.

use faset_gameplay::Color;
use faset_gameplay::glam::Vec3;

#[derive(Default)]
pub struct DebugDrawList {
    pub(super) lines: Vec<LineInstance>,
    pub(super) labels: Vec<Label>,
}

/// The instance data of `line.glsl`. A line of zero length is a round point.
#[repr(C)]
pub(super) struct LineInstance {
    pub start: Vec3,
    pub end: Vec3,
    pub color: Color,
    /// In points.
    pub width: f32,
}

pub(super) struct Label {
    pub text: String,
    pub position: Vec3,
    pub color: Color,
}
