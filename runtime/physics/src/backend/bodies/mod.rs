//! Rapier's bodies and colliders, with the data that this crate attaches to each.
//!
//! Requirements: every Rapier body has a `BodyData`, and every collider has a `ColliderData`, except the joints' ground
//! body and the placeholders of `slot_reservation`.
//! A step visits only awake bodies and *dirty* ones, so any change that can affect the contacts of a
//! sleeping or motionless body must mark it dirty.
//!
//! Data: two dense arrays that are indexed like Rapier's arenas, a map from entities to handles, and the dirty list.
//! The per-body state of higher-level subsystems is stored inline in `BodyData`, so that a step makes one pass over it.

mod active_contacts;
mod body_data;
mod collider_data;
mod contact_cache;
mod contact_pairs;
mod contact_refresh;
mod hook_state;
mod query_sync;
mod slot_reservation;
mod streaming_region;

use super::geometry::shapes;
use super::math::{
    Aabb, BoundingVolume, Isometry, Vector, Velocity, from_isometry, to_angular, to_isometry, to_vector,
};
use super::rapier;
use super::rapier_world::RapierWorld;
use super::static_geometry::StaticShape;
use super::tolerances::SUPPORT_GAP;
use crate::BodyGroup;
use crate::collider_properties::{ColliderId, ColliderProperties};
pub use active_contacts::{ContactKey, create_sensor_event, to_end_event};
pub use body_data::{BodyData, BodyDataSet, get_body_index, get_center_of_mass_frame};
use body_data::{BodyExtents, StepMotion};
use collider_data::RoundShape;
pub use collider_data::{ColliderData, ColliderDataSet, ColliderOwner, PlatformId};
pub use contact_cache::{ContactCacheTolerance, ContactSummary, SpeculativePair};
pub use contact_pairs::{ContactPoint, ManifoldView, SensorPair};
use faset_gameplay::glam::Vec3;
use faset_gameplay::{BodyType, Entity, Pose, RigidBody};
use rapier::prelude::{ColliderHandle, RigidBody as RapierBody, RigidBodyBuilder, RigidBodyHandle, RigidBodyType};
use slot_reservation::SlotReservations;
use smallvec::SmallVec;
use std::sync::Arc;
pub use streaming_region::StreamingRegion;

/// The fields are public so that they can be borrowed separately. Insert and remove only through the methods.
#[derive(Clone, Default)]
pub struct BodyStore {
    pub rapier: RapierWorld,
    pub bodies: BodyDataSet,
    pub colliders: ColliderDataSet,
    pub reservations: SlotReservations,
}

pub fn to_rapier_body_type(body_type: BodyType) -> RigidBodyType {
    match body_type {
        BodyType::Dynamic => RigidBodyType::Dynamic,
        BodyType::Static => RigidBodyType::Fixed,
        BodyType::Kinematic => RigidBodyType::KinematicVelocityBased,
    }
}

fn create_body_builder(definition: &RigidBody, pose: Pose) -> RigidBodyBuilder {
    let mut builder = RigidBodyBuilder::new(to_rapier_body_type(definition.body_type))
        .pose(to_isometry(pose))
        .gravity_scale(definition.gravity_scale)
        .linear_damping(definition.linear_damping)
        .angular_damping(definition.angular_damping)
        .ccd_enabled(definition.bullet)
        .allow_fast_rotation(true);
    if definition.body_type != BodyType::Static {
        builder = builder.linvel(to_vector(definition.linear_velocity)).angvel(to_angular(definition.angular_velocity));
    }
    if definition.fixed_rotation { builder.lock_rotations() } else { builder }
}

impl BodyStore {
    pub fn unshared_bytes(&self) -> usize {
        self.rapier.estimate_bytes()
            + self.bodies.estimate_bytes(self.rapier.bodies.len())
            + self.rapier.colliders.len() * size_of::<ColliderData>()
    }

    pub fn insert_body(
        &mut self,
        entity: Entity,
        pose: Pose,
        scale: Vec3,
        definition: &RigidBody,
        group: BodyGroup,
    ) -> RigidBodyHandle {
        let local_shapes = shapes::create_local_shapes(definition, scale);
        let mass = shapes::compute_mass_properties(definition, &local_shapes);
        self.reservations.release_body_slot(&mut self.rapier, group);
        let handle = self.rapier.insert_body(create_body_builder(definition, pose).additional_mass_properties(mass));
        let mut colliders = SmallVec::new();
        let mut extents = BodyExtents::EMPTY;
        for local in local_shapes {
            let center = local.offset - mass.local_com;
            extents.include_shape(&*local.shape, center);
            let owner = ColliderOwner::Body {
                handle,
                id: ColliderId { entity, index: local.collider_index },
                round_shape: RoundShape::from_shape(&*local.shape, center),
                centroid: shapes::compute_centroid(&*local.shape),
            };
            let mut data = ColliderData { handle: ColliderHandle::invalid(), properties: local.properties, owner };
            let builder = collider_data::create_collider_builder(local.shape, &local.properties)
                .translation(local.offset)
                .active_hooks(data.compute_active_hooks());
            self.reservations.release_collider_slot(&mut self.rapier, group);
            data.handle = self.rapier.insert_collider(builder, Some(handle));
            colliders.push(data.handle);
            self.colliders.insert(data);
        }
        let world = &mut *self.rapier;
        let body = &mut world.bodies[handle];
        body.recompute_mass_properties_from_colliders(&world.colliders);
        body.set_enabled(definition.enabled);
        let data =
            BodyData::new(entity, group, handle, colliders, pose.position.z, extents, StepMotion::from_body(body));
        self.bodies.insert(data, body);
        query_sync::update_broad_phase(&mut self.rapier, handle);
        self.bodies.mark_dirty(handle);
        handle
    }

    /// The body's contacts must have been ended.
    pub fn remove_body(&mut self, handle: RigidBodyHandle) {
        let data = self.bodies.remove(handle, &self.rapier.bodies[handle]);
        debug_assert!(data.active_contacts.is_empty(), "{:?} is removed with active contacts", data.entity);
        self.rapier.remove_body(handle);
        self.reservations.reserve_body_slot(&mut self.rapier, data.group);
        for &collider in &data.colliders {
            self.colliders.remove(collider);
            self.reservations.reserve_collider_slot(&mut self.rapier, data.group);
        }
    }

    /// Inserts a collider that has no Rapier body.
    pub fn insert_static_collider(&mut self, shape: Arc<StaticShape>) -> ColliderHandle {
        let properties = shape.properties;
        let builder = collider_data::create_collider_builder(shape.shape.clone(), &properties).position(shape.pose);
        self.reservations.release_collider_slot(&mut self.rapier, BodyGroup::STATIC);
        let handle = self.rapier.insert_collider(builder, None);
        let owner = ColliderOwner::Static { shape, internal_edges: None, has_body_near_edge: false };
        self.colliders.insert(ColliderData { handle, properties, owner });
        handle
    }

    pub fn remove_static_collider(&mut self, handle: ColliderHandle) {
        debug_assert!(self.colliders[handle].body().is_none());
        self.rapier.remove_collider(handle);
        self.reservations.reserve_collider_slot(&mut self.rapier, BodyGroup::STATIC);
        self.colliders.remove(handle);
    }

    /// Returns `None` for a promoted static body.
    pub fn get_moving_pose(&self, data: &BodyData) -> Option<Pose> {
        let body = &self.rapier.bodies[data.handle];
        (!body.is_fixed()).then(|| from_isometry(body.position(), data.z))
    }

    /// Visits each awake body once. Rapier adds new and woken bodies to its active set only at the next step, but all
    /// of those are dirty.
    pub fn visit_awake_bodies(&self, mut visit: impl FnMut(&BodyData)) {
        let active = self.rapier.islands.active_bodies().filter_map(|handle| self.bodies.get(handle));
        active.filter(|data| !data.is_dirty()).for_each(&mut visit);
        let dirty = self.bodies.dirty_handles().iter().filter_map(|&handle| self.bodies.get(handle));
        dirty.filter(|data| !self.rapier.bodies[data.handle].is_sleeping()).for_each(visit);
    }

    /// Returns the body of `collider`, unless the collider is static geometry or the body is asleep.
    pub fn get_awake_body(&self, collider: &ColliderData) -> Option<&BodyData> {
        let handle = collider.body()?;
        (!self.rapier.bodies[handle].is_sleeping()).then(|| &self.bodies[handle])
    }

    /// Returns the velocity of `collider` at `point` after the last step.
    pub fn get_point_velocity(&self, collider: &ColliderData, point: Vector) -> Vector {
        self.get_awake_body(collider).map_or(Vector::ZERO, |data| data.motion.velocity_at(point))
    }

    /// Returns the bodies that may be in contact with something inside `aabb`, once per collider.
    pub fn find_bodies_near(&self, aabb: &Aabb) -> Vec<RigidBodyHandle> {
        let aabb = aabb.loosened(SUPPORT_GAP);
        self.rapier.bvh().intersect_aabb(&aabb).filter_map(|leaf| self.colliders.get_by_leaf(leaf)?.body()).collect()
    }

    /// Returns the Rapier body for a write that wakes it.
    pub fn prepare_to_wake(&mut self, handle: RigidBodyHandle) -> &mut RapierBody {
        if self.rapier.bodies[handle].is_sleeping() {
            self.bodies[handle].motion.velocity = Velocity::zero();
            self.bodies.mark_dirty(handle);
        }
        &mut self.rapier.bodies[handle]
    }

    #[inline]
    pub fn set_linear_velocity(&mut self, handle: RigidBodyHandle, velocity: Vector) {
        // Any write to a body makes Rapier rebuild its solver graph.
        if self.rapier.bodies[handle].linvel() != velocity {
            self.prepare_to_wake(handle).set_linvel(velocity, true);
        }
    }

    /// Sets the pose and makes it visible to queries.
    pub fn set_pose(&mut self, handle: RigidBodyHandle, pose: Isometry) {
        self.prepare_to_wake(handle).set_position(pose, true);
        query_sync::update_broad_phase(&mut self.rapier, handle);
    }

    /// The body's contacts must have been ended.
    pub fn set_enabled(&mut self, handle: RigidBodyHandle, enabled: bool) {
        debug_assert!(self.bodies[handle].active_contacts.is_empty());
        self.rapier.bodies[handle].set_enabled(enabled);
        query_sync::update_broad_phase(&mut self.rapier, handle);
        self.bodies[handle].contact_cache.invalidate();
        self.refresh_contacts(handle);
    }

    /// Calls `edit` on the properties of each of the body's colliders. It may change the friction and the filter.
    pub fn edit_properties(&mut self, handle: RigidBodyHandle, edit: impl Fn(&mut ColliderProperties)) {
        let body = &self.bodies[handle];
        let mut has_changed = false;
        for &collider_handle in &body.colliders {
            let data = &mut self.colliders[collider_handle];
            let previous = data.properties;
            edit(&mut data.properties);
            if data.properties != previous {
                let collider = &mut self.rapier.colliders[collider_handle];
                collider.set_friction(data.properties.friction);
                collider.set_collision_groups(collider_data::to_interaction_groups(&data.properties));
                collider.set_active_hooks(body.hook_state.compute_active_hooks(data));
                has_changed = true;
            }
        }
        if has_changed {
            self.refresh_contacts_and_neighbors(handle);
        }
    }

    /// Wakes a body and makes the next step recompute its manifolds.
    pub fn refresh_contacts(&mut self, handle: RigidBodyHandle) {
        self.bodies[handle].contact_refresh.request();
        self.rapier.bodies[handle].wake_up(true);
        self.bodies.mark_dirty(handle);
    }

    /// Like [`Self::refresh_contacts`], and also marks the body's neighbors dirty.
    pub fn refresh_contacts_and_neighbors(&mut self, handle: RigidBodyHandle) {
        for neighbor in self.find_neighbors(handle) {
            self.bodies.mark_dirty(neighbor);
        }
        self.refresh_contacts(handle);
    }

    /// Replaces the velocity that the last step computed.
    pub fn correct_velocity(&mut self, handle: RigidBodyHandle, velocity: Velocity) {
        self.rapier.bodies[handle].set_vels(velocity, false);
        self.bodies[handle].motion.velocity = velocity;
    }

    /// Adds `offset` to the position that the last step computed, unless the step put the body to sleep.
    pub fn correct_position(&mut self, handle: RigidBodyHandle, offset: Vector) {
        if self.rapier.bodies[handle].is_sleeping() {
            return;
        }
        let motion = &mut self.bodies[handle].motion;
        motion.displacement += offset;
        motion.frame.translation += offset;
        self.set_pose(handle, self.rapier.bodies[handle].position().append_translation(offset));
    }

    /// Moves a body back to `fraction` of its last displacement. It keeps its velocity, so the next step solves the
    /// impact.
    pub fn rewind_to_fraction(&mut self, handle: RigidBodyHandle, fraction: f32) {
        self.correct_position(handle, self.bodies[handle].motion.displacement * (fraction - 1.0));
    }
}
