//! A benchmark scene, limited to the features that every engine has.

use crate::Walker;

/// A 2D or 3D vector. 2D ignores z.
pub type Vector = [f32; 3];

/// Seconds per tick. This and the next two constants are the scene format's defaults, so files omit them.
pub const FIXED_DELTA: f32 = 1.0 / 60.0;
pub const SUBSTEPS: u32 = 4;
pub const GRAVITY: Vector = [0.0, -9.81, 0.0];

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub dimension: u8,
    pub bodies: Vec<Body>,
}

/// An unrotated body with density 1 and restitution 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub id: String,
    pub position: Vector,
    pub shape: Shape,
    pub friction: f32,
    pub dynamic: bool,
    pub fixed_rotation: bool,
    pub walker: Option<Walker>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Box { half_extents: Vector },
    Ball { radius: f32 },
}

impl Scene {
    pub fn dynamic_bodies(&self) -> impl Iterator<Item = &Body> {
        self.bodies.iter().filter(|body| body.dynamic)
    }
}
