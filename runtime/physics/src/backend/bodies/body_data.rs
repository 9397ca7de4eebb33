//! The data that is attached to each Rapier body: dynamic and kinematic bodies, and promoted static ones.

use super::super::math::{Isometry, Vector, Velocity, from_angular};
use super::super::rapier;
use super::super::state_writer::StateWriter;
use super::active_contacts::ActiveContacts;
use super::contact_cache::ContactCache;
use super::contact_refresh::ContactRefresh;
use super::hook_state::HookState;
use super::streaming_region::StreamingRegion;
use crate::BodyGroup;
use crate::sparse_array::{SparseArray, ensure_slot};
use faset_gameplay::{Collision, Entity};
use rapier::parry::shape::Shape;
use rapier::prelude::{ColliderHandle, RigidBody as RapierBody, RigidBodyHandle};
use smallvec::SmallVec;
use std::ops::{Index, IndexMut};

#[derive(Clone)]
pub struct BodyData {
    pub entity: Entity,
    pub group: BodyGroup,
    pub handle: RigidBodyHandle,
    pub colliders: SmallVec<ColliderHandle, 2>,
    /// The z coordinate that a 2D pose reports.
    pub z: f32,
    pub extents: BodyExtents,
    pub motion: StepMotion,
    pub active_contacts: ActiveContacts,
    pub contact_cache: ContactCache,
    pub contact_refresh: ContactRefresh,
    pub hook_state: HookState,
    pub streaming_region: StreamingRegion,
    is_dirty: bool,
}

impl BodyData {
    pub fn new(
        entity: Entity,
        group: BodyGroup,
        handle: RigidBodyHandle,
        colliders: SmallVec<ColliderHandle, 2>,
        z: f32,
        extents: BodyExtents,
        motion: StepMotion,
    ) -> Self {
        Self {
            entity,
            group,
            handle,
            colliders,
            z,
            extents,
            motion,
            active_contacts: ActiveContacts::default(),
            contact_cache: ContactCache::new(motion.frame),
            contact_refresh: ContactRefresh::default(),
            hook_state: HookState::default(),
            streaming_region: StreamingRegion::default(),
            is_dirty: false,
        }
    }

    pub fn is_dirty(&self) -> bool {
        self.is_dirty
    }

    /// Clears the dirty flag and returns its previous value.
    pub fn take_dirty_flag(&mut self) -> bool {
        std::mem::take(&mut self.is_dirty)
    }

    pub fn write_state(&self, body: &RapierBody, writer: &mut StateWriter) {
        writer.write_entity(self.entity);
        writer.write_isometry(body.position());
        writer.write_floats(&body.linvel().to_array());
        writer.write_floats(&from_angular(body.angvel()).to_array());
        writer.write_bytes(&[body.is_sleeping(), body.is_enabled(), !self.contact_cache.is_valid()].map(u8::from));
        self.active_contacts.write_state(writer);
    }
}

/// The size of a body, in meters.
#[derive(Clone, Copy)]
pub struct BodyExtents {
    /// The radius of a bounding sphere around the center of mass.
    pub radius: f32,
    /// The half width of the thinnest collider.
    pub ccd_thickness: f32,
}

impl BodyExtents {
    pub const EMPTY: Self = Self { radius: 0.0, ccd_thickness: f32::MAX };

    /// `center` is the shape's position relative to the center of mass.
    pub fn include_shape(&mut self, shape: &dyn Shape, center: Vector) {
        let aabb = shape.compute_local_aabb();
        self.radius = self.radius.max((center + aabb.mins).abs().max((center + aabb.maxs).abs()).length());
        self.ccd_thickness = self.ccd_thickness.min(shape.ccd_thickness());
    }

    /// Computes an upper bound on the speed of any point of the body.
    #[inline]
    pub fn compute_max_point_speed(&self, velocity: &Velocity) -> f32 {
        velocity.linvel.length() + from_angular(velocity.angvel).length() * self.radius
    }
}

/// A body's motion in the last step. Intents that follow the step change the Rapier body, not its velocities here.
#[derive(Clone, Copy)]
pub struct StepMotion {
    /// The pose of the center of mass after the step.
    pub frame: Isometry,
    pub displacement: Vector,
    /// The velocity after the step.
    pub velocity: Velocity,
    pub pre_step_velocity: Velocity,
}

impl StepMotion {
    pub fn from_body(body: &RapierBody) -> Self {
        let (frame, velocity) = (get_center_of_mass_frame(body), *body.vels());
        Self { frame, displacement: Vector::ZERO, velocity, pre_step_velocity: velocity }
    }

    /// Records the result of a step in which `body` was awake.
    #[inline]
    pub fn record_step(&mut self, body: &RapierBody) {
        let frame = get_center_of_mass_frame(body);
        self.displacement = frame.translation - self.frame.translation;
        (self.frame, self.velocity) = (frame, *body.vels());
    }

    /// Records the state of a body that the step did not simulate.
    pub fn record_idle_step(&mut self, body: &RapierBody) {
        *self = Self { pre_step_velocity: self.pre_step_velocity, ..Self::from_body(body) };
    }

    pub fn velocity_at(&self, point: Vector) -> Vector {
        self.velocity.velocity_at_point(point, self.frame.translation)
    }

    pub fn pre_step_velocity_at(&self, point: Vector) -> Vector {
        self.pre_step_velocity.velocity_at_point(point, self.frame.translation)
    }
}

pub fn get_center_of_mass_frame(body: &RapierBody) -> Isometry {
    Isometry::from_parts(body.center_of_mass(), *body.rotation())
}

pub fn get_body_index(handle: RigidBodyHandle) -> usize {
    handle.into_raw_parts().0 as usize
}

#[derive(Clone, Default)]
pub struct BodyDataSet {
    /// Indexed by handle index.
    slots: Vec<Option<BodyData>>,
    /// Indexed by entity index.
    handles: SparseArray<(Entity, RigidBodyHandle)>,
    /// The bodies that the next step must process even if they are asleep or motionless. Some may have been removed.
    dirty_handles: Vec<RigidBodyHandle>,
    bullet_count: usize,
}

impl BodyDataSet {
    pub fn bullet_count(&self) -> usize {
        self.bullet_count
    }

    pub fn dirty_handles(&self) -> &[RigidBodyHandle] {
        &self.dirty_handles
    }

    /// Assumes two active contacts for each of `body_count` bodies.
    pub fn estimate_bytes(&self, body_count: usize) -> usize {
        body_count * size_of::<(BodyData, [Collision; 2])>() + self.handles.unshared_bytes()
    }

    #[inline]
    pub fn get_handle(&self, entity: Entity) -> Option<RigidBodyHandle> {
        self.handles.get(entity.index()).filter(|(owner, _)| *owner == entity).map(|&(_, handle)| handle)
    }

    /// Returns `None` for a removed body.
    pub fn get(&self, handle: RigidBodyHandle) -> Option<&BodyData> {
        self.slots.get(get_body_index(handle))?.as_ref().filter(|data| data.handle == handle)
    }

    /// Returns `None` for a removed body.
    pub fn get_mut(&mut self, handle: RigidBodyHandle) -> Option<&mut BodyData> {
        self.slots.get_mut(get_body_index(handle))?.as_mut().filter(|data| data.handle == handle)
    }

    pub fn iter(&self) -> impl Iterator<Item = &BodyData> {
        self.slots.iter().flatten()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut BodyData> {
        self.slots.iter_mut().flatten()
    }

    pub(super) fn insert(&mut self, data: BodyData, body: &RapierBody) {
        self.bullet_count += usize::from(body.is_ccd_enabled());
        let previous = self.handles.slot_mut(data.entity.index()).replace((data.entity, data.handle));
        debug_assert!(previous.is_none(), "the index of {:?} already has a body", data.entity);
        let slot = ensure_slot(&mut self.slots, get_body_index(data.handle));
        *slot = Some(data);
    }

    pub(super) fn remove(&mut self, handle: RigidBodyHandle, body: &RapierBody) -> BodyData {
        let data = self.slots[get_body_index(handle)].take().expect("every Rapier body has a `BodyData`");
        *self.handles.slot_mut(data.entity.index()) = None;
        self.bullet_count -= usize::from(body.is_ccd_enabled());
        data
    }

    /// Makes the next step process a body whose state or surroundings have changed.
    pub fn mark_dirty(&mut self, handle: RigidBodyHandle) {
        let data = &mut self[handle];
        data.contact_cache.clear_support();
        if !std::mem::replace(&mut data.is_dirty, true) {
            self.dirty_handles.push(handle);
        }
    }

    pub fn mark_all_dirty(&mut self) {
        let handles: Vec<_> = self.iter().map(|data| data.handle).collect();
        for handle in handles {
            self.mark_dirty(handle);
        }
    }

    /// The caller must clear the flag of each returned body with [`BodyData::take_dirty_flag`].
    pub fn take_dirty_handles(&mut self) -> Vec<RigidBodyHandle> {
        std::mem::take(&mut self.dirty_handles)
    }
}

impl Index<RigidBodyHandle> for BodyDataSet {
    type Output = BodyData;

    fn index(&self, handle: RigidBodyHandle) -> &BodyData {
        let data = self.slots[get_body_index(handle)].as_ref().expect("every Rapier body has a `BodyData`");
        debug_assert_eq!(data.handle, handle, "stale body handle");
        data
    }
}

impl IndexMut<RigidBodyHandle> for BodyDataSet {
    fn index_mut(&mut self, handle: RigidBodyHandle) -> &mut BodyData {
        let data = self.slots[get_body_index(handle)].as_mut().expect("every Rapier body has a `BodyData`");
        debug_assert_eq!(data.handle, handle, "stale body handle");
        data
    }
}
