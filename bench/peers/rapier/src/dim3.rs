//! The code that is specific to Rapier in 3D.

#[path = "world.rs"]
mod world;

use rapier3d::prelude as rapier;
pub use world::World;

fn to_engine([x, y, z]: bench_common::Vector) -> rapier::Vector {
    rapier::Vector::new(x, y, z)
}

fn from_engine(vector: rapier::Vector) -> bench_common::Vector {
    [vector.x, vector.y, vector.z]
}

fn create_cuboid([x, y, z]: bench_common::Vector) -> rapier::ColliderBuilder {
    rapier::ColliderBuilder::cuboid(x, y, z)
}
