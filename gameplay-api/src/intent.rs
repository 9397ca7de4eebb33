//! Intents: the changes that gameplay can request for a rigid body, and the [`Game`] methods that submit them.

use crate::{BodyType, Entity, Game, Pose, Result};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// A requested change to a rigid body. The [`Game`] method that submits a variant documents it. Traces show the
/// variant's name in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, faset_gameplay_macros::VariantCount)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(rename_all = "snake_case")]
#[repr(C, u8)]
#[allow(missing_docs)]
pub enum Intent {
    Velocity(Vec3),
    AngularVelocity(Vec3),
    Impulse(Vec3),
    ImpulseAt { impulse: Vec3, point: Vec3 },
    AngularImpulse(Vec3),
    Force(Vec3),
    Torque(Vec3),
    Teleport(Pose),
    Shift(Vec3),
    Turn(Quat),
    MoveTo(Pose),
    GravityScale(f32),
    BodyType(BodyType),
    Filter { category_bits: u64, mask_bits: u64 },
    Friction(f32),
    Enabled(bool),
    DropThrough(Entity),
    Ride(Entity),
}

impl Intent {
    /// Returns `true` if no value is infinite or NaN.
    #[inline]
    pub fn is_finite(&self) -> bool {
        match *self {
            Self::Velocity(vector)
            | Self::AngularVelocity(vector)
            | Self::Impulse(vector)
            | Self::AngularImpulse(vector)
            | Self::Shift(vector)
            | Self::Force(vector)
            | Self::Torque(vector) => vector.is_finite(),
            Self::ImpulseAt { impulse, point } => impulse.is_finite() && point.is_finite(),
            Self::Teleport(pose) | Self::MoveTo(pose) => pose.position.is_finite() && pose.orientation.is_finite(),
            Self::Turn(orientation) => orientation.is_finite(),
            Self::GravityScale(scalar) | Self::Friction(scalar) => scalar.is_finite(),
            Self::BodyType(_) | Self::Filter { .. } | Self::Enabled(_) | Self::DropThrough(_) | Self::Ride(_) => true,
        }
    }
}

macro_rules! intent_methods {
    ($($(#[$doc:meta])* fn $method:ident($($name:ident: $type:ty),*) => $intent:expr;)*) => {
        $($(#[$doc])* #[track_caller] #[inline] pub fn $method(&mut self, body: Entity, $($name: $type),*) -> Result {
            self.submit_intent(body, $intent)
        })*
    };
}

/// # Intents
///
/// The solver owns a body's pose, so gameplay changes a body by submitting intents. Reads and queries reflect an intent
/// immediately. If the entity was spawned or its body was added in this tick, the intent is queued with that change.
impl Game<'_> {
    intent_methods! {
        /// Sets the linear velocity, in m/s.
        fn set_velocity(velocity: Vec3) => Intent::Velocity(velocity);
        /// Sets the angular velocity, in rad/s around each axis. 2D uses only z.
        fn set_angular_velocity(angular_velocity: Vec3) => Intent::AngularVelocity(angular_velocity);
        /// Applies `impulse` (N·s) at a dynamic body's center of mass, and wakes the body.
        fn apply_impulse(impulse: Vec3) => Intent::Impulse(impulse);
        /// Applies `impulse` (N·s) at a world-space `point`, which also changes the angular velocity.
        fn apply_impulse_at(impulse: Vec3, point: Vec3) => Intent::ImpulseAt { impulse, point };
        /// Applies an angular `impulse` (N·m·s) to a dynamic body.
        fn apply_angular_impulse(impulse: Vec3) => Intent::AngularImpulse(impulse);
        /// Applies `force` (N) to a dynamic body during the next step only.
        fn apply_force(force: Vec3) => Intent::Force(force);
        /// Applies `torque` (N·m) to a dynamic body during the next step only.
        fn apply_torque(torque: Vec3) => Intent::Torque(torque);
        /// Like [`Game::teleport`], but also sets the orientation.
        fn teleport_to_pose(pose: Pose) => Intent::Teleport(pose);
        /// Translates a dynamic body by a small `offset` immediately, for example onto a step. Unlike a teleport, this
        /// keeps the body's contacts, and rendering interpolates the move.
        fn shift(offset: Vec3) => Intent::Shift(offset);
        /// Sets the orientation. Unlike a teleport, this keeps the body's contacts and its grounded state.
        fn turn_to(orientation: Quat) => Intent::Turn(orientation);
        /// Moves a kinematic body to `pose` during the next step, carrying the bodies that rest on it. It stops there.
        fn move_to(pose: impl Into<Pose>) => Intent::MoveTo(pose.into());
        /// Sets the body's gravity multiplier.
        fn set_gravity_scale(scale: f32) => Intent::GravityScale(scale);
        /// Makes the body dynamic, static or kinematic.
        fn set_body_type(body_type: BodyType) => Intent::BodyType(body_type);
        /// Sets the collision filter of all the body's colliders.
        fn set_filter(category_bits: u64, mask_bits: u64) => Intent::Filter { category_bits, mask_bits };
        /// Sets the friction coefficient of all the body's colliders.
        fn set_friction(friction: f32) => Intent::Friction(friction);
        /// Enables or disables the body. A disabled body neither moves nor collides.
        fn set_enabled(enabled: bool) => Intent::Enabled(enabled);
        /// Lets the body fall through the one-way `platform` that it stands on.
        fn drop_through(platform: Entity) => Intent::DropThrough(platform);
        /// Adds any change in the velocity of `platform` before the next step to the body, whichever behavior runs
        /// first.
        fn ride(platform: Entity) => Intent::Ride(platform);
    }

    /// Moves a body to `position`, keeping its orientation and velocity. It wakes the body and the bodies that rested
    /// on it. The body has no contacts until the next step, and rendering does not interpolate the move.
    #[track_caller]
    pub fn teleport(&mut self, body: Entity, position: Vec3) -> Result {
        self.teleport_to_pose(body, Pose { position, ..self.transform(body)?.pose() })
    }

    #[track_caller]
    #[inline]
    fn submit_intent(&mut self, body: Entity, intent: Intent) -> Result {
        self.call_host(|()| self.host.submit(&self.caller, body, &intent))
    }
}
