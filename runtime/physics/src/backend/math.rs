//! The math types of the current dimension, and conversions from and to the gameplay API's 3D types.

pub(super) use super::super::{
    HINGE_FRAME, compute_rotational_energy, from_angular, from_rotation, from_vector, to_angular, to_rotation,
    to_vector,
};
use super::super::{compute_chord_length, rapier};
use faset_gameplay::Pose;
pub use rapier::math::{DIM, Pose as Isometry, Rotation, Vector};
pub use rapier::parry::bounding_volume::{Aabb, BoundingVolume};

/// A linear and an angular velocity.
pub type Velocity = rapier::prelude::RigidBodyVelocity<f32>;

pub fn to_isometry(pose: Pose) -> Isometry {
    Isometry::from_parts(to_vector(pose.position), to_rotation(pose.orientation))
}

/// `z` is used only in 2D.
pub fn from_isometry(isometry: &Isometry, z: f32) -> Pose {
    Pose { position: from_vector(isometry.translation, z), orientation: from_rotation(isometry.rotation) }
}

/// The result is invalid if `points` is empty.
pub fn compute_aabb(points: impl IntoIterator<Item = Vector>) -> Aabb {
    let empty = Aabb::new_invalid();
    points.into_iter().fold(empty, |aabb, point| Aabb::new(aabb.mins.min(point), aabb.maxs.max(point)))
}

/// Extends `aabb` to cover its translation by `displacement`.
pub fn sweep_aabb(aabb: Aabb, displacement: Vector) -> Aabb {
    Aabb::new(aabb.mins + displacement.min(Vector::ZERO), aabb.maxs + displacement.max(Vector::ZERO))
}

/// Computes an upper bound on the distance that a point within `radius` of the origin moves between two poses.
pub fn compute_max_displacement(from: &Isometry, to: &Isometry, radius: f32) -> f32 {
    let distance = from.translation.distance(to.translation);
    if from.rotation == to.rotation {
        return distance;
    }
    distance + compute_chord_length(from.rotation, to.rotation) * radius
}
