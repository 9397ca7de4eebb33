//! The meaning of each intent outside physics: when it is valid, and what it changes. Both matches are exhaustive.

use super::error::{IntentError, Result, WorldError};
use super::record::Record;
use super::validation::{validate_component, validate_orientation, validate_pose, validate_position};
use crate::scene::EntityContext;
use faset_gameplay::BodyType::{Dynamic, Kinematic, Static};
use faset_gameplay::glam::{Quat, Vec3};
use faset_gameplay::{Collider, Dimension, Intent, Pose, RigidBody};
use faset_physics::Physics;

/// The body that an intent addresses.
pub(super) struct IntentTarget<'a> {
    pub record: &'a Record,
    pub body: &'a RigidBody,
    pub dimension: Dimension,
    pub physics: &'a dyn Physics,
}

/// Returns the intent in the form that physics requires, or `None` if it is valid and has no effect on `target`.
pub(super) fn validate_intent(intent: Intent, target: &IntentTarget) -> Result<Option<Intent>> {
    let &IntentTarget { record, body, dimension, physics } = target;
    let reject = |cause| Err(WorldError::InvalidIntent { id: record.to_address(), cause });
    let validate_target_pose = |pose: Pose| {
        let z = if dimension == Dimension::Two { record.transform.position.z } else { pose.position.z };
        validate_pose(Pose { position: pose.position.with_z(z), ..pose }, dimension)
    };
    if !intent.is_finite() {
        return reject(IntentError::NonFinite(intent.into()));
    }
    match intent {
        Intent::Velocity(velocity) | Intent::AngularVelocity(velocity) => match body.body_type {
            Dynamic | Kinematic => Ok(Some(intent)),
            Static if velocity == Vec3::ZERO => Ok(None),
            Static => reject(IntentError::StaticVelocity),
        },
        // Static and kinematic bodies have infinite mass.
        Intent::Impulse(_)
        | Intent::ImpulseAt { .. }
        | Intent::AngularImpulse(_)
        | Intent::Force(_)
        | Intent::Torque(_) => Ok((body.body_type == Dynamic).then_some(intent)),
        Intent::Teleport(pose) => Ok(Some(Intent::Teleport(validate_target_pose(pose)?))),
        Intent::MoveTo(_) if body.body_type != Kinematic => reject(IntentError::NotKinematic),
        Intent::MoveTo(pose) => Ok(Some(Intent::MoveTo(validate_target_pose(pose)?))),
        Intent::Shift(_) if body.body_type != Dynamic => reject(IntentError::NotDynamic),
        Intent::Shift(offset) => validate_position(offset).map(|()| Some(intent)),
        Intent::Turn(orientation) => Ok(Some(Intent::Turn(validate_orientation(orientation, dimension)?))),
        Intent::BodyType(body_type) => {
            let context = EntityContext { transform: &record.transform, has_parent: false, dimension };
            validate_component(&RigidBody { body_type, ..body.clone() }.into(), context).map(|()| Some(intent))
        }
        Intent::Friction(friction) if friction < 0.0 => reject(IntentError::NegativeFriction(friction)),
        Intent::Friction(_) | Intent::GravityScale(_) | Intent::Filter { .. } | Intent::Enabled(_) => Ok(Some(intent)),
        // The platform may have been removed since gameplay saw it.
        Intent::DropThrough(platform) | Intent::Ride(platform) => {
            Ok((body.body_type == Dynamic && physics.velocity(platform).is_some()).then_some(intent))
        }
    }
}

/// What an intent changes that must be visible without asking physics.
pub(super) enum IntentEffect {
    /// Only physics observes it.
    None,
    /// Reads of a pending body predict it.
    Velocity(VelocityChange),
    /// A static body's transform follows it, and reads of a pending body predict it.
    Teleport(Pose),
    /// As `Teleport`.
    Rotate(Quat),
    /// Reads of a pending body predict it.
    Shift(Vec3),
    /// It replaces the `RigidBody` component.
    Body(RigidBody),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum VelocityChange {
    SetLinear(Vec3),
    SetAngular(Vec3),
    Impulse(Vec3),
}

/// The effect of a validated intent on `body`.
pub(super) fn compute_effect(intent: &Intent, body: &RigidBody) -> IntentEffect {
    match *intent {
        Intent::Velocity(velocity) => IntentEffect::Velocity(VelocityChange::SetLinear(velocity)),
        Intent::AngularVelocity(velocity) => IntentEffect::Velocity(VelocityChange::SetAngular(velocity)),
        Intent::Impulse(impulse) | Intent::ImpulseAt { impulse, .. } => {
            IntentEffect::Velocity(VelocityChange::Impulse(impulse))
        }
        Intent::Teleport(pose) => IntentEffect::Teleport(pose),
        Intent::Turn(orientation) => IntentEffect::Rotate(orientation),
        Intent::Shift(offset) => IntentEffect::Shift(offset),
        Intent::GravityScale(scale) => {
            change_body(body, body.gravity_scale != scale, |body| body.gravity_scale = scale)
        }
        Intent::BodyType(body_type) => {
            change_body(body, body.body_type != body_type, |body| body.body_type = body_type)
        }
        Intent::Enabled(enabled) => change_body(body, body.enabled != enabled, |body| body.enabled = enabled),
        Intent::Friction(friction) => {
            change_colliders(body, |collider| collider.friction != friction, |collider| collider.friction = friction)
        }
        Intent::Filter { category_bits, mask_bits } => change_colliders(
            body,
            |collider| (collider.category_bits, collider.mask_bits) != (category_bits, mask_bits),
            |collider| (collider.category_bits, collider.mask_bits) = (category_bits, mask_bits),
        ),
        Intent::AngularImpulse(_)
        | Intent::Force(_)
        | Intent::Torque(_)
        | Intent::MoveTo(_)
        | Intent::DropThrough(_)
        | Intent::Ride(_) => IntentEffect::None,
    }
}

/// An unchanged body is not copied, because gameplay often submits the same value on every tick.
fn change_body(body: &RigidBody, is_changed: bool, change: impl FnOnce(&mut RigidBody)) -> IntentEffect {
    if !is_changed {
        return IntentEffect::None;
    }
    let mut body = body.clone();
    change(&mut body);
    IntentEffect::Body(body)
}

fn change_colliders(
    body: &RigidBody,
    is_changed: impl Fn(&Collider) -> bool,
    change: impl Fn(&mut Collider),
) -> IntentEffect {
    change_body(body, body.colliders.iter().any(is_changed), |body| body.colliders.iter_mut().for_each(change))
}

/// The intents that change `old` into `new`, if there are any. Unlike a rebuild, they preserve the body's contacts.
pub(super) fn diff_bodies(old: &RigidBody, new: &RigidBody) -> Option<Vec<Intent>> {
    let collider = new.colliders.first()?;
    let (mut body, mut intents) = (old.clone(), Vec::new());
    for intent in [
        Intent::BodyType(new.body_type),
        Intent::Enabled(new.enabled),
        Intent::GravityScale(new.gravity_scale),
        Intent::Friction(collider.friction),
        Intent::Filter { category_bits: collider.category_bits, mask_bits: collider.mask_bits },
    ] {
        if let IntentEffect::Body(changed) = compute_effect(&intent, &body) {
            body = changed;
            intents.push(intent);
        }
    }
    (body == *new).then_some(intents)
}
