//! The code that is specific to Avian in 3D.

#[path = "physics.rs"]
mod physics;

use avian3d::prelude as avian;
use bench_common::Shape;
pub use physics::Avian;

fn create_collider(shape: Shape) -> avian::Collider {
    match shape {
        Shape::Box { half_extents: [x, y, z] } => avian::Collider::cuboid(2.0 * x, 2.0 * y, 2.0 * z),
        Shape::Ball { radius } => avian::Collider::sphere(radius),
    }
}
