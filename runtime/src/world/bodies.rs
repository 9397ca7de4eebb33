//! The rigid bodies of a world: those in physics, and the pending ones.
//!
//! A body that gameplay spawns or adds enters physics at the next tick, but its handle works at once. Until then it is
//! *pending*: its intents are buffered, and reads predict their result.

use super::entity_storage::EntityStorage;
use super::error::{Result, WorldError};
use super::intents::{IntentEffect, IntentTarget, VelocityChange, compute_effect, validate_intent};
use super::record::Record;
use super::report::Submission;
use crate::scene::Simulation;
use faset_gameplay::glam::Vec3;
use faset_gameplay::{BodyType, Contact, Dimension, Entity, Intent, Motion, Pose, RigidBody, Transform};
use faset_physics::{Physics, Settings};
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The skipped fields are derived from `intents`, so the state hash omits them.
#[derive(Clone, Debug, Serialize)]
struct PendingBody {
    body: Arc<RigidBody>,
    intents: Vec<Intent>,
    #[serde(skip)]
    velocity_changes: Vec<VelocityChange>,
    #[serde(skip)]
    predicted_pose: Option<Pose>,
}

pub(crate) struct Bodies {
    physics: Box<dyn Physics>,
    pending: BTreeMap<Entity, PendingBody>,
    dimension: Dimension,
}

impl Clone for Bodies {
    fn clone(&self) -> Self {
        Self { physics: self.physics.duplicate(), pending: self.pending.clone(), dimension: self.dimension }
    }
}

fn to_physics_settings(simulation: &Simulation) -> Settings {
    Settings {
        delta: simulation.fixed_delta as f32,
        substeps: simulation.physics_substeps,
        gravity: simulation.gravity,
    }
}

/// # Reads
impl Bodies {
    pub fn physics(&self) -> &dyn Physics {
        &*self.physics
    }

    pub(super) fn dimension(&self) -> Dimension {
        self.dimension
    }

    /// The pending bodies and their intents, for the state hash.
    pub(super) fn pending_state(&self) -> &impl Serialize {
        &self.pending
    }

    #[inline]
    fn get_pending(&self, entity: Entity) -> Option<&PendingBody> {
        if self.pending.is_empty() { None } else { self.pending.get(&entity) }
    }

    /// Whether physics has a body for `entity`.
    #[inline]
    pub(super) fn is_simulated(&self, entity: Entity) -> bool {
        self.physics.velocity(entity).is_some()
    }

    /// The body that intents on `entity` apply to: its pending one, or else its current one.
    pub(super) fn require<'a>(&'a self, entities: &'a EntityStorage, entity: Entity) -> Result<&'a Arc<RigidBody>> {
        let record = entities.require(entity)?;
        let body = self.get_pending(entity).map(|pending| &pending.body).or(record.body());
        body.ok_or_else(|| WorldError::NoRigidBody { id: record.to_address() })
    }

    /// `record`'s transform, with the current pose of its body.
    pub(super) fn local_transform(&self, entity: Entity, record: &Record) -> Transform {
        let predicted_pose = self.get_pending(entity).and_then(|pending| pending.predicted_pose);
        let pose = predicted_pose.or_else(|| record.has_moving_body().then(|| self.physics.pose(entity))?);
        pose.map_or(record.transform, |pose| record.transform.with_pose(pose))
    }

    #[inline]
    pub(super) fn velocity(&self, entities: &EntityStorage, entity: Entity) -> Result<Vec3> {
        match self.physics.velocity(entity) {
            Some(velocity) if self.get_pending(entity).is_none() => Ok(velocity),
            _ => self.motion(entities, entity).map(|motion| motion.velocity),
        }
    }

    #[inline]
    pub(super) fn is_grounded(&self, entities: &EntityStorage, entity: Entity) -> Result<bool> {
        self.physics.grounded(entity).map_or_else(|| self.require(entities, entity).map(|_| false), Ok)
    }

    /// Appends the body's contacts. A pending body has none.
    pub(super) fn collect_contacts(
        &self,
        entities: &EntityStorage,
        entity: Entity,
        contacts: &mut Vec<Contact>,
    ) -> Result {
        if self.is_simulated(entity) {
            self.physics.contacts(entity, contacts);
        } else {
            self.require(entities, entity)?;
        }
        Ok(())
    }

    pub(super) fn motion(&self, entities: &EntityStorage, entity: Entity) -> Result<Motion> {
        self.require(entities, entity)?;
        Ok(match self.get_pending(entity) {
            Some(pending) => self.predict_motion(pending, &entities.require(entity)?.transform),
            None => self.physics.motion(entity).unwrap_or_default(),
        })
    }

    fn predict_motion(&self, pending: &PendingBody, transform: &Transform) -> Motion {
        let body = &pending.body;
        let is_dynamic = body.body_type == BodyType::Dynamic;
        let mut motion = Motion {
            velocity: body.linear_velocity,
            angular_velocity: body.angular_velocity,
            mass: if is_dynamic { self.physics.mass_of(transform, body) } else { 0.0 },
            gravity_scale: if is_dynamic { body.gravity_scale } else { 0.0 },
            asleep: false,
        };
        for &change in &pending.velocity_changes {
            match change {
                VelocityChange::SetLinear(velocity) => motion.velocity = velocity,
                VelocityChange::SetAngular(velocity) => motion.angular_velocity = velocity,
                VelocityChange::Impulse(impulse) if motion.mass > 0.0 => motion.velocity += impulse / motion.mass,
                VelocityChange::Impulse(_) => {}
            }
        }
        if self.dimension == Dimension::Two {
            motion.velocity.z = 0.0;
        }
        motion
    }

    /// See [`validate_intent`].
    pub(super) fn validate(&self, entities: &EntityStorage, entity: Entity, intent: Intent) -> Result<Option<Intent>> {
        let (record, body) = (entities.require(entity)?, self.require(entities, entity)?);
        validate_intent(intent, &IntentTarget { record, body, dimension: self.dimension, physics: self.physics() })
    }
}

/// # Mutation
impl Bodies {
    pub(super) fn new(dimension: Dimension, simulation: &Simulation) -> Self {
        let physics = faset_physics::new(dimension, to_physics_settings(simulation));
        Self { physics, pending: BTreeMap::new(), dimension }
    }

    pub(super) fn physics_mut(&mut self) -> &mut dyn Physics {
        &mut *self.physics
    }

    pub(super) fn configure(&mut self, simulation: &Simulation) {
        self.physics.configure(to_physics_settings(simulation));
    }

    /// Directs intents and reads on `entity` to `body` until [`Bodies::flush_pending`].
    pub(super) fn add_pending(&mut self, entity: Entity, body: Arc<RigidBody>) {
        let pending = PendingBody { body, intents: Vec::new(), velocity_changes: Vec::new(), predicted_pose: None };
        self.pending.insert(entity, pending);
    }

    /// Replaces a pending body, and keeps its intents.
    pub(super) fn replace_pending(&mut self, entity: Entity, body: Arc<RigidBody>) {
        match self.pending.get_mut(&entity) {
            Some(pending) => pending.body = body,
            None => self.add_pending(entity, body),
        }
    }

    /// Updates the component of a body that physics has disabled by itself.
    pub(super) fn record_disabled(&mut self, entities: &mut EntityStorage, entity: Entity) {
        self.apply_intent(entities, entity, Intent::Enabled(false));
    }

    pub(super) fn is_pending(&self, entity: Entity) -> bool {
        self.get_pending(entity).is_some()
    }

    pub(super) fn remove_pending(&mut self, entity: Entity) {
        self.pending.remove(&entity);
    }

    /// Applies the buffered intents of a body that has entered physics.
    pub(super) fn flush_pending(&mut self, entities: &mut EntityStorage, entity: Entity) {
        for intent in self.pending.remove(&entity).into_iter().flat_map(|pending| pending.intents) {
            // Later commands or edits may have removed the body or changed its type.
            if let Ok(Some(intent)) = self.validate(entities, entity, intent) {
                self.apply_intent(entities, entity, intent);
            }
        }
    }

    /// Validates an intent, applies or buffers it, and appends it to `log`.
    #[inline]
    pub(super) fn submit(
        &mut self,
        entities: &mut EntityStorage,
        log: &mut Vec<Submission>,
        submission: Submission,
    ) -> Result {
        let Submission { entity, ref intent, .. } = submission;
        // Setting a moving body's velocity is the most frequent call, and needs no entity lookup.
        let is_applied = matches!(*intent, Intent::Velocity(velocity)
            if velocity.is_finite() && !self.is_pending(entity) && self.physics.set_velocity(entity, velocity));
        if !is_applied {
            self.submit_general(entities, entity, *intent)?;
        }
        log.push(submission);
        Ok(())
    }

    #[inline(never)]
    fn submit_general(&mut self, entities: &mut EntityStorage, entity: Entity, intent: Intent) -> Result {
        let Some(intent) = self.validate(entities, entity, intent)? else { return Ok(()) };
        if !self.is_pending(entity) {
            self.apply_intent(entities, entity, intent);
            return Ok(());
        }
        let pose = self.local_transform(entity, entities.require(entity)?).pose();
        let pending = self.pending.get_mut(&entity).expect("the body is pending");
        match compute_effect(&intent, &pending.body) {
            IntentEffect::Velocity(change) => pending.velocity_changes.push(change),
            IntentEffect::Teleport(pose) => pending.predicted_pose = Some(pose),
            IntentEffect::Rotate(orientation) => pending.predicted_pose = Some(Pose { orientation, ..pose }),
            IntentEffect::Shift(offset) => {
                let offset = if self.dimension == Dimension::Two { offset.with_z(0.0) } else { offset };
                pending.predicted_pose = Some(Pose { position: pose.position + offset, ..pose });
            }
            IntentEffect::Body(body) => pending.body = body.into(),
            IntentEffect::None => {}
        }
        pending.intents.push(intent);
        Ok(())
    }

    /// Passes a validated intent to physics, and updates the entity's record to match.
    fn apply_intent(&mut self, entities: &mut EntityStorage, entity: Entity, intent: Intent) {
        let record = entities.get(entity).expect("a validated intent has an entity");
        let body = record.body().expect("a validated intent without a pending body has a body");
        let is_static = body.body_type == BodyType::Static;
        match compute_effect(&intent, body) {
            IntentEffect::Teleport(pose) if is_static => entities.update(entity, |record| set_pose(record, pose)),
            IntentEffect::Rotate(orientation) if is_static => {
                entities.update(entity, |record| set_pose(record, Pose { orientation, ..record.transform.pose() }));
            }
            IntentEffect::Body(new_body) => {
                // The record holds a static body's pose, so a body that becomes static takes it from physics.
                let becomes_static = new_body.body_type == BodyType::Static;
                let transform = if becomes_static { self.local_transform(entity, record) } else { record.transform };
                entities.update(entity, |record| {
                    record.insert_body(new_body.into());
                    record.transform = transform;
                });
            }
            IntentEffect::Teleport(_)
            | IntentEffect::Rotate(_)
            | IntentEffect::Shift(_)
            | IntentEffect::Velocity(_)
            | IntentEffect::None => {}
        }
        self.physics.apply(entity, &intent);
    }
}

/// An unchanged orientation keeps its Euler angles exactly, which a round trip through a quaternion would not.
fn set_pose(record: &mut Record, pose: Pose) {
    if pose.orientation == record.transform.orientation() {
        record.transform.position = pose.position;
    } else {
        record.transform = record.transform.with_pose(pose);
    }
}
