//! The link from an entity to the template instance that it is part of.

use super::entity_storage::EntityStorage;
use super::random::StreamKey;
use crate::scene::{SceneEntity, TemplateInstance};
use faset_gameplay::glam::{Affine3A, Quat, Vec3};
use faset_gameplay::{BodyType, Component, Entity, Pose, Transform};
use std::sync::Arc;

/// The innermost template instance that an entity belongs to.
#[derive(Clone, Debug)]
pub(super) struct Membership {
    /// Set if gameplay spawned this instance, or one that encloses it.
    pub spawned: Option<Arc<SpawnedInstance>>,
    pub instance: Arc<TemplateInstance>,
}

impl Membership {
    /// The member whose id in [`TemplateInstance::members`] is `scene_id`.
    pub fn find_member(&self, entities: &EntityStorage, scene_id: &str) -> Option<Entity> {
        match &self.spawned {
            Some(spawned) => spawned.find_member(entities, scene_id),
            None => entities.find_by_id(scene_id),
        }
    }
}

/// The arguments of a `Game::instantiate` call. A reload needs them to apply a changed template.
#[derive(Debug)]
pub(super) struct SpawnedInstance {
    pub id_prefix: Arc<str>,
    pub file: Arc<str>,
    pub pose: Pose,
    pub velocity: Vec3,
    pub stream_key: StreamKey,
    pub lineage: StreamKey,
}

impl SpawnedInstance {
    /// The world id of the template's entity `scene_id`.
    pub fn to_world_id(&self, scene_id: &str) -> String {
        [&self.id_prefix, scene_id].concat()
    }

    /// The entity for the template's `scene_id`, unless a later instance with the same id has replaced it.
    pub fn find_member(&self, entities: &EntityStorage, scene_id: &str) -> Option<Entity> {
        let entity = entities.find_by_id(&self.to_world_id(scene_id))?;
        let spawned = entities.get(entity)?.membership.as_ref()?.spawned.as_deref()?;
        std::ptr::eq(spawned, self).then_some(entity)
    }

    /// A member's path is valid only within the template, so it serves as the default name instead.
    pub fn get_member_name(source: &SceneEntity) -> Arc<str> {
        source.name.as_ref().or(source.path.as_ref()).unwrap_or(&source.id).clone()
    }

    /// Converts a template's root from template space to world space, and adds the velocity to its body.
    pub fn transform_root(&self, transform: &mut Transform, components: &mut [Component]) {
        let (pose, Pose { position, orientation }) = (self.pose, transform.pose());
        let position = Affine3A::from_rotation_translation(pose.orientation, pose.position).transform_point3(position);
        // Without a rotation, the Euler angles stay exactly as the template has them.
        if pose.orientation != Quat::IDENTITY {
            *transform = transform.with_pose(Pose { position, orientation: pose.orientation * orientation });
        }
        transform.position = position;
        for component in components {
            if let Component::RigidBody(body) = component
                && body.body_type != BodyType::Static
            {
                let body = Arc::make_mut(body);
                body.linear_velocity = pose.orientation * body.linear_velocity + self.velocity;
                body.angular_velocity = pose.orientation * body.angular_velocity;
            }
        }
    }
}
