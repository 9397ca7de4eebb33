//! The code that is specific to `bevy_rapier` in 3D.

#[path = "physics.rs"]
mod physics;

use bevy_rapier3d::prelude as rapier;
pub use physics::Rapier;

fn create_cuboid([x, y, z]: bench_common::Vector) -> rapier::Collider {
    rapier::Collider::cuboid(x, y, z)
}
