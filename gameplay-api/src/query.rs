//! The parameters and results of ray casts, shape casts and overlap tests.

use crate::{Entity, Pose};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Selects the colliders that a query tests. The default selects all except sensors.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct Filter {
    /// A collider is tested only if its `category_bits` share a bit with this mask.
    pub mask_bits: u64,
    /// If nonzero, a collider is tested only if its `mask_bits` share a bit with this category.
    pub category_bits: u64,
    /// An entity to ignore, usually the caller.
    pub exclude: Entity,
    /// Whether sensors are tested.
    pub sensors: bool,
    /// Whether one-way colliders are tested. A cast hits them only from their solid side.
    pub one_way: bool,
}

impl Default for Filter {
    fn default() -> Self {
        Self::excluding(Entity::NONE)
    }
}

impl Filter {
    /// Selects every non-sensor collider except those of `entity`.
    pub const fn excluding(entity: Entity) -> Self {
        Self { mask_bits: u64::MAX, category_bits: 0, exclude: entity, sensors: false, one_way: true }
    }

    /// Restricts the filter to the categories in `mask_bits`.
    pub const fn with_mask(self, mask_bits: u64) -> Self {
        Self { mask_bits, ..self }
    }

    /// Includes sensors.
    pub const fn with_sensors(self) -> Self {
        Self { sensors: true, ..self }
    }
}

/// The shape of a cast or an overlap test.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C, u8)]
pub enum Probe {
    /// A point. Casting it is a ray cast.
    Point,
    /// A circle or a sphere.
    Ball {
        /// The radius, in meters.
        radius: f32,
    },
    /// A rectangle or a cuboid.
    Box {
        /// Half the size along each axis.
        half_extents: Vec3,
    },
    /// A capsule along its local Y axis.
    Capsule {
        /// The radius, in meters.
        radius: f32,
        /// Half the length of the cylindrical segment.
        half_height: f32,
    },
    /// The non-sensor colliders of a body, with their collision filters. The query ignores the body itself.
    Body(Entity),
}

/// The parameters of a cast or an overlap test.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct Query {
    /// The query shape.
    pub probe: Probe,
    /// The start pose of the shape.
    pub pose: Pose,
    /// The displacement of a cast, or zero for an overlap test.
    pub travel: Vec3,
    /// The colliders to test.
    pub filter: Filter,
}

/// One result of a query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct Hit {
    /// The entity that was hit.
    pub entity: Entity,
    /// The index of the collider in [`RigidBody::colliders`](crate::RigidBody::colliders).
    pub collider: u32,
    /// The hit point in world space. For an overlap test, it is the probe's position.
    pub point: Vec3,
    /// The outward surface normal, or zero for an overlap test.
    pub normal: Vec3,
    /// The distance that the probe moved before the hit, in meters.
    pub distance: f32,
}
