//! The code that is specific to Avian in 2D.

#[path = "physics.rs"]
mod physics;

use avian2d::prelude as avian;
use bench_common::Shape;
pub use physics::Avian;

fn create_collider(shape: Shape) -> avian::Collider {
    match shape {
        Shape::Box { half_extents: [x, y, _] } => avian::Collider::rectangle(2.0 * x, 2.0 * y),
        Shape::Ball { radius } => avian::Collider::circle(radius),
    }
}
