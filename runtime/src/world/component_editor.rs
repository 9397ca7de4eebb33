//! The changes to built-in components that take effect immediately.

use super::bodies::Bodies;
use super::entity_storage::EntityStorage;
use super::error::{Result, WorldError};
use super::intents::diff_bodies;
use super::joints::Joints;
use super::report::Submission;
use super::validation::{validate_component, validate_transform};
use crate::scene::EntityContext;
use faset_gameplay::{BodyType, Builtin, Component, Dimension, Entity, Intent, Joint, RigidBody, Transform};
use std::sync::Arc;

pub(super) struct ComponentEditor<'a> {
    pub entities: &'a mut EntityStorage,
    pub bodies: &'a mut Bodies,
    /// Receives the intents that an edit of a body is converted to.
    pub intent_log: &'a mut Vec<Submission>,
    pub tick: u64,
}

impl ComponentEditor<'_> {
    /// Sets the transform of an entity that has no body.
    pub fn set_transform(&mut self, entity: Entity, transform: Transform) -> Result {
        let record = self.entities.require(entity)?;
        if record.body().is_some() {
            return Err(WorldError::TransformOfBody { id: record.to_address() });
        }
        validate_transform(&transform, record)?;
        if record.transform != transform {
            self.entities.update(entity, |record| record.transform = transform);
        }
        Ok(())
    }

    /// Replaces a component for gameplay, which cannot replace a body or its transform.
    pub fn set_component(&mut self, entity: Entity, component: Component) -> Result {
        if let Some(&transform) = Transform::of(&component) {
            return self.set_transform(entity, transform);
        }
        let (record, type_name) = (self.entities.require(entity)?, component.type_name());
        let Some(old) = record.find_component(type_name) else {
            return Err(WorldError::MissingComponent { id: record.to_address(), type_name });
        };
        if RigidBody::of(&component).is_some() {
            return Err(WorldError::SetRigidBody);
        }
        if *old == component {
            return Ok(());
        }
        validate_component(&component, record.to_context(self.bodies.dimension()))?;
        if !record.is_pending
            && let (Some(old), Some(new)) = (Joint::of(old).cloned(), Joint::of(&component))
        {
            return Joints { entities: self.entities, bodies: self.bodies }.replace(entity, &old, new, self.tick);
        }
        self.entities.update(entity, |record| record.insert_component(component, self.tick));
        Ok(())
    }

    /// Replaces a component for an edit, which can also replace a body or its transform.
    ///
    /// A body's velocities are those that it is to have now; see `State::get_live_component`.
    pub fn force_component(&mut self, entity: Entity, component: Component) -> Result {
        let record = self.entities.require(entity)?;
        let transform = self.bodies.local_transform(entity, record);
        let moves_joint = Transform::of(&component).is_some() && !record.is_pending && record.get::<Joint>().is_some();
        match (component, record.body().filter(|_| !record.is_pending).cloned()) {
            (Component::Transform(new), Some(body)) if new.scale != transform.scale => {
                self.rebuild_body(entity, *new, body)
            }
            (Component::Transform(new), Some(_)) => self.submit_edit(entity, Intent::Teleport(new.pose())),
            (Component::RigidBody(new), Some(_)) => self.replace_body(entity, transform, &new),
            (component, None) if moves_joint => {
                self.set_component(entity, component)?;
                Joints { entities: self.entities, bodies: self.bodies }.attach(entity)
            }
            (component, _) => self.set_component(entity, component),
        }
    }

    /// Gives the active entity's body that transform, those fields and those current velocities, or gives the entity
    /// that body. Where intents can make the change, the body keeps its contacts.
    pub fn replace_body(&mut self, entity: Entity, transform: Transform, body: &RigidBody) -> Result {
        let record = self.entities.require(entity)?;
        let old_transform = self.bodies.local_transform(entity, record);
        // The component keeps its initial velocities.
        let &RigidBody { linear_velocity, angular_velocity, .. } = record.body().map_or(body, |old| old);
        let definition = RigidBody { linear_velocity, angular_velocity, ..body.clone() };
        let can_teleport = transform.scale == old_transform.scale
            && (self.bodies.dimension() == Dimension::Three || transform.position.z == old_transform.position.z);
        let old = record.body().filter(|_| can_teleport && !self.bodies.is_pending(entity));
        match old.and_then(|old| diff_bodies(old, &definition)) {
            Some(mut intents) => {
                intents.extend((transform != old_transform).then(|| Intent::Teleport(transform.pose())));
                intents.into_iter().try_for_each(|intent| self.submit_edit(entity, intent))?;
            }
            None => self.rebuild_body(entity, transform, definition.into())?,
        }
        let motion = self.bodies.physics().motion(entity).unwrap_or_default();
        if body.body_type != BodyType::Static && body.linear_velocity != motion.velocity {
            self.submit_edit(entity, Intent::Velocity(body.linear_velocity))?;
        }
        if body.body_type != BodyType::Static && body.angular_velocity != motion.angular_velocity {
            self.submit_edit(entity, Intent::AngularVelocity(body.angular_velocity))?;
        }
        Ok(())
    }

    /// Submits an intent that comes from an edit and not from a behavior.
    pub fn submit_edit(&mut self, entity: Entity, intent: Intent) -> Result {
        self.bodies.submit(self.entities, self.intent_log, Submission::from_edit(entity, intent))
    }

    /// Recreates a body in physics. It keeps its velocities and its joints.
    fn rebuild_body(&mut self, entity: Entity, transform: Transform, body: Arc<RigidBody>) -> Result {
        let record = self.entities.require(entity)?;
        let (has_parent, group) = (record.parent.is_some(), record.lineage.to_body_group());
        let context = EntityContext { transform: &transform, has_parent, dimension: self.bodies.dimension() };
        validate_component(&Component::RigidBody(body.clone()), context)?;
        let physics = self.bodies.physics_mut();
        let motion = physics.motion(entity).unwrap_or_default();
        physics.insert(entity, &transform, &body, group);
        physics.commit();
        if body.body_type != BodyType::Static {
            physics.apply(entity, &Intent::Velocity(motion.velocity));
            physics.apply(entity, &Intent::AngularVelocity(motion.angular_velocity));
        }
        self.entities.update(entity, |record| {
            record.transform = transform;
            record.insert_body(body);
        });
        Ok(())
    }
}
