//! The code that is specific to Rapier in 2D.

#[path = "world.rs"]
mod world;

use rapier2d::prelude as rapier;
pub use world::World;

fn to_engine([x, y, _]: bench_common::Vector) -> rapier::Vector {
    rapier::Vector::new(x, y)
}

fn from_engine(vector: rapier::Vector) -> bench_common::Vector {
    [vector.x, vector.y, 0.0]
}

fn create_cuboid([x, y, _]: bench_common::Vector) -> rapier::ColliderBuilder {
    rapier::ColliderBuilder::cuboid(x, y)
}
