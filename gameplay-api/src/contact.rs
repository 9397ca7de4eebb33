//! The results of a physics step: collision events, contacts, and the state of bodies and joints.

use crate::Entity;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A contact supports a body only if the dot product of its normal and up exceeds this value.
pub const SUPPORT_DOT: f32 = 0.6;
/// A contact supports a body only if its separation is at most this many meters.
pub const SUPPORT_GAP: f32 = 0.02;

/// A contact that began or ended in this tick's step, from the point of view of the receiving entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct Collision {
    /// The other entity. In an end event it may already be destroyed, but its id is still readable.
    pub other: Entity,
    /// The index of this body's collider in [`RigidBody::colliders`](crate::RigidBody::colliders).
    pub collider: u32,
    /// The index of the other body's collider.
    pub other_collider: u32,
    /// `true` if the contact began, `false` if it ended.
    pub began: bool,
    /// Whether either collider is a sensor.
    pub sensor: bool,
    /// The contact point, in world space.
    pub point: Vec3,
    /// The contact normal, pointing from the other body to this one.
    pub normal: Vec3,
    /// The approach speed along the normal, in m/s.
    pub speed: f32,
    /// The normal impulse applied in the step, in N·s. It includes one tick of any weight that the contact supports, so
    /// use `speed` to distinguish an impact from a settling stack.
    pub impulse: f32,
}

/// One of a body's current contacts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct Contact {
    /// The other entity.
    pub other: Entity,
    /// The index of this body's collider in [`RigidBody::colliders`](crate::RigidBody::colliders).
    pub collider: u32,
    /// The index of the other body's collider.
    pub other_collider: u32,
    /// Whether this is a sensor overlap, which has no `normal`, `gap` or `impulse`.
    pub sensor: bool,
    /// Whether the other collider is one-way.
    pub one_way: bool,
    /// The contact point with the smallest separation, in world space.
    pub point: Vec3,
    /// The contact normal, pointing from the other body to this one.
    pub normal: Vec3,
    /// The separation at `point`, in meters. It is negative if the colliders penetrate.
    pub gap: f32,
    /// The normal impulse applied in the last step, in N·s.
    pub impulse: f32,
    /// The other body's velocity at `point`, in m/s.
    pub velocity: Vec3,
}

impl Contact {
    /// Returns whether the contact counts as ground. See [`SUPPORT_DOT`] and [`SUPPORT_GAP`].
    pub fn supports(&self, up: Vec3) -> bool {
        !self.sensor && self.normal.dot(up) > SUPPORT_DOT && self.gap <= SUPPORT_GAP
    }
}

/// A body's velocities, mass and sleep state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct Motion {
    /// The linear velocity of the center of mass, in m/s.
    pub velocity: Vec3,
    /// The angular velocity, in rad/s.
    pub angular_velocity: Vec3,
    /// The mass in kilograms, or zero if the body is not dynamic.
    pub mass: f32,
    /// The gravity multiplier, or zero if the body is not dynamic.
    pub gravity_scale: f32,
    /// Whether the body is sleeping, and so is not simulated.
    pub asleep: bool,
}

/// The state of a joint after the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct JointState {
    /// A hinge's angle, a slider's translation, or the length of a rope or a spring.
    pub position: f32,
    /// The magnitude of the constraint force, in newtons.
    pub force: f32,
    /// The world-space anchor on `first`.
    pub first_point: Vec3,
    /// The world-space anchor on `second`.
    pub second_point: Vec3,
}
