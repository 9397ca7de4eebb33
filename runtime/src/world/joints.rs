//! Keeps joint components, their bodies' lists of joints, and physics consistent.

use super::bodies::Bodies;
use super::entity_storage::EntityStorage;
use super::error::{Result, WorldError};
use super::transforms::Transforms;
use super::validation::validate_pose;
use faset_gameplay::{ComponentType, Entity, Joint};

pub(super) struct Joints<'a> {
    pub entities: &'a mut EntityStorage,
    pub bodies: &'a mut Bodies,
}

pub(super) fn connected_bodies(joint: &Joint) -> impl Iterator<Item = Entity> + use<> {
    [Some(joint.first), joint.second].into_iter().flatten()
}

impl Joints<'_> {
    /// Adds `entity`'s joint to physics, or recreates it there, at the entity's world pose. If the joint is invalid,
    /// its component is removed.
    pub fn attach(&mut self, entity: Entity) -> Result {
        if self.bodies.physics().joint_state(entity).is_some() {
            self.detach(entity);
        }
        let Some(record) = self.entities.get(entity) else { return Ok(()) };
        let Some(joint) = record.get::<Joint>().cloned() else { return Ok(()) };
        let pose = Transforms { entities: self.entities, bodies: self.bodies }.world(entity, record).pose();
        let pose = self.validate_bodies(&joint).and_then(|()| validate_pose(pose, self.bodies.dimension()));
        let pose =
            pose.inspect_err(|_| self.entities.update(entity, |record| record.remove_component(Joint::TYPE_NAME)))?;
        self.bodies.physics_mut().insert_joint(entity, pose, &joint);
        for body in connected_bodies(&joint) {
            self.entities.update(body, |record| record.joints.push(entity));
        }
        Ok(())
    }

    /// Replaces the joint of an active entity. It is recreated only if its kind, bodies or anchor change.
    pub fn replace(&mut self, entity: Entity, old: &Joint, new: &Joint, tick: u64) -> Result {
        let needs_recreating =
            (old.kind, old.first, old.second, old.first_anchor) != (new.kind, new.first, new.second, new.first_anchor);
        if needs_recreating {
            self.validate_bodies(new)?;
            self.detach(entity);
        } else {
            self.bodies.physics_mut().update_joint(entity, new);
        }
        self.entities.update(entity, |record| record.insert_component(new.clone().into(), tick));
        if needs_recreating { self.attach(entity) } else { Ok(()) }
    }

    /// Removes `entity`'s joint, if it has one, from physics and from its record.
    pub fn remove(&mut self, entity: Entity) {
        self.detach(entity);
        self.entities.update(entity, |record| record.remove_component(Joint::TYPE_NAME));
    }

    /// Removes `entity`'s joint from physics, and keeps the component.
    pub fn detach(&mut self, entity: Entity) {
        let Some(joint) = self.entities.get(entity).and_then(|record| record.get::<Joint>()) else { return };
        for body in connected_bodies(joint) {
            self.entities.update(body, |record| record.joints.retain(|&joint| joint != entity));
        }
        let physics = self.bodies.physics_mut();
        physics.commit();
        physics.remove_joint(entity);
    }

    fn validate_bodies(&self, joint: &Joint) -> Result {
        for body in connected_bodies(joint) {
            let record = self.entities.require(body).map_err(|error| WorldError::MissingJointBody(error.into()))?;
            if record.is_pending || record.body().is_none() {
                return Err(WorldError::JointWithoutBody { id: record.to_address() });
            }
        }
        if joint.second == Some(joint.first) { Err(WorldError::SelfJoint) } else { Ok(()) }
    }
}
