//! The code that is specific to `bevy_rapier` in 2D.

#[path = "physics.rs"]
mod physics;

use bevy_rapier2d::prelude as rapier;
pub use physics::Rapier;

fn create_cuboid([x, y, _]: bench_common::Vector) -> rapier::Collider {
    rapier::Collider::cuboid(x, y)
}
