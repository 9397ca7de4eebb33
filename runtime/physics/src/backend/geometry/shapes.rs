//! Builds Rapier shapes and mass properties from the gameplay API's collider descriptions.

use super::super::math::{Aabb, Isometry, Vector, compute_aabb, to_vector};
use super::super::{create_mesh_faces, create_mesh_shapes, rapier};
use crate::collider_properties::ColliderProperties;
use faset_gameplay::glam::Vec3;
use faset_gameplay::{RigidBody, Shape as ShapeDef};
use rapier::parry::shape::{Cuboid, Shape, SharedShape};
use rapier::prelude::MassProperties;
use smallvec::SmallVec;

/// A scaled shape in its body's frame: a whole collider, or one segment of a chain.
pub struct LocalShape {
    /// The index into `RigidBody::colliders`.
    pub collider_index: u32,
    pub offset: Vector,
    pub shape: SharedShape,
    pub properties: ColliderProperties,
}

pub fn create_local_shapes(body: &RigidBody, scale: Vec3) -> SmallVec<LocalShape, 1> {
    let mut local_shapes = SmallVec::new();
    for (collider_index, collider) in (0..).zip(&body.colliders) {
        let (offset, properties) = (to_vector(collider.offset * scale), collider.into());
        for shape in create_shapes(&collider.shape, scale) {
            local_shapes.push(LocalShape { collider_index, offset, shape, properties });
        }
    }
    local_shapes
}

pub fn create_shapes(shape: &ShapeDef, scale: Vec3) -> SmallVec<SharedShape, 1> {
    let size = scale.abs();
    match shape {
        ShapeDef::Box { half_extents } => [create_cuboid(to_vector(half_extents * size))].into(),
        ShapeDef::Ball { radius } | ShapeDef::Capsule { radius, half_height: 0.0 } => {
            [SharedShape::ball(radius * size.x)].into()
        }
        ShapeDef::Capsule { radius, half_height } => {
            [SharedShape::capsule_y(half_height * size.y, radius * size.x)].into()
        }
        ShapeDef::Convex { points } => SharedShape::convex_hull(&scale_points(points, scale)).into_iter().collect(),
        ShapeDef::Chain { points } => create_mesh_shapes(scale_points(points, scale), &[]).into(),
        ShapeDef::Triangles { points, indices } => create_mesh_shapes(scale_points(points, scale), indices).into(),
    }
}

/// Like [`create_shapes`], but splits a mesh into triangles so that its internal edges are handled like those of tiles.
pub fn create_convex_shapes(shape: &ShapeDef, scale: Vec3) -> SmallVec<SharedShape, 1> {
    if let ShapeDef::Triangles { points, indices } = shape {
        return create_mesh_faces(scale_points(points, scale), indices).into();
    }
    create_shapes(shape, scale)
}

pub fn create_cuboid(half_extents: Vector) -> SharedShape {
    SharedShape::new(Cuboid::new(half_extents))
}

/// A negative scale mirrors the points, as it does in rendering.
fn scale_points(points: &[Vec3], scale: Vec3) -> Vec<Vector> {
    points.iter().map(|&point| to_vector(point * scale)).collect()
}

/// Computes the local AABB of a scaled shape without building the shape.
pub fn compute_local_aabb(shape: &ShapeDef, scale: Vec3) -> Aabb {
    let size = scale.abs();
    let half_extents = match shape {
        ShapeDef::Box { half_extents } => half_extents * size,
        ShapeDef::Ball { radius } => Vec3::splat(radius * size.x),
        ShapeDef::Capsule { radius, half_height } => Vec3::Y * half_height * size.y + radius * size.x,
        ShapeDef::Convex { points } | ShapeDef::Chain { points } | ShapeDef::Triangles { points, .. } => {
            return compute_aabb(points.iter().map(|&point| to_vector(point * scale)));
        }
    };
    Aabb::from_half_extents(Vector::ZERO, to_vector(half_extents))
}

/// Meshes have no mass. Sensors have none either, unless the body has only sensors.
pub fn compute_mass_properties(body: &RigidBody, local_shapes: &[LocalShape]) -> MassProperties {
    let has_only_sensors = body.colliders.iter().all(|collider| collider.sensor);
    let has_mass = |local: &&LocalShape| local.shape.is_convex() && (has_only_sensors || !local.properties.sensor);
    let contributions = local_shapes.iter().filter(has_mass).map(|local| {
        let density = body.colliders[local.collider_index as usize].density;
        local.shape.mass_properties(density).transform_by(&Isometry::from_translation(local.offset))
    });
    // A body that consists of meshes has no contribution, and so has zero mass.
    let mut total = contributions.reduce(|sum, next| sum + next).unwrap_or_default();
    if let Some(mass) = body.mass {
        total.set_mass(mass, true);
    }
    total
}

/// Returns the radius of a ball or a capsule, and 0 for any other shape.
pub fn get_border_radius(shape: &dyn Shape) -> f32 {
    match shape.as_ball() {
        Some(ball) => ball.radius,
        None => shape.as_capsule().map_or(0.0, |capsule| capsule.radius),
    }
}

/// Computes the local centroid of a convex shape. For a mesh, it returns the origin.
pub fn compute_centroid(shape: &dyn Shape) -> Vector {
    if shape.is_convex() { shape.mass_properties(1.0).local_com } else { Vector::ZERO }
}
