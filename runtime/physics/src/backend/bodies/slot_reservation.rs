//! Correction: a slot in Rapier's arenas is reused only by the group of bodies that freed it.
//!
//! Rapier defect: it orients and solves contacts in the order of their handles' indices, and gives a new body the slot
//! that was freed last. So the number of sparks in one corner of a level changes how a pile settles in another.
//!
//! A freed slot is therefore filled with an inert placeholder, and Rapier's own free list stays empty. A new body takes
//! a slot of its group, or else a new one, which has the highest index. Neither depends on what other groups do.
//!
//! Regression test: `tests::determinism::pile_does_not_depend_on_another_group`.

use super::super::rapier;
use super::super::rapier_world::RapierWorld;
use super::super::tolerances::MAX_RESERVED_SLOTS;
use crate::BodyGroup;
use crate::correction::Correction;
use rapier::prelude::{ColliderBuilder, ColliderHandle, RigidBodyBuilder, RigidBodyHandle, SharedShape};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The placeholders of one arena, by group. No list is empty.
#[derive(Clone)]
struct Placeholders<Handle> {
    by_group: BTreeMap<BodyGroup, Vec<Handle>>,
    count: usize,
}

impl<Handle> Default for Placeholders<Handle> {
    fn default() -> Self {
        Self { by_group: BTreeMap::new(), count: 0 }
    }
}

impl<Handle> Placeholders<Handle> {
    fn push(&mut self, group: BodyGroup, handle: Handle) {
        self.by_group.entry(group).or_default().push(handle);
        self.count += 1;
    }

    /// A placeholder of `group`, or of any group if too many slots are unused.
    fn pop(&mut self, group: BodyGroup) -> Option<Handle> {
        let can_take_any = self.count > MAX_RESERVED_SLOTS || !Correction::SlotReservation.is_enabled();
        let group =
            if can_take_any && !self.by_group.contains_key(&group) { *self.by_group.keys().next()? } else { group };
        let handles = self.by_group.get_mut(&group)?;
        let handle = handles.pop();
        if handles.is_empty() {
            self.by_group.remove(&group);
        }
        self.count -= 1;
        handle
    }
}

#[derive(Clone, Default)]
pub struct SlotReservations {
    bodies: Placeholders<RigidBodyHandle>,
    colliders: Placeholders<ColliderHandle>,
}

impl SlotReservations {
    /// Fills the slot of the body that has just been removed.
    pub fn reserve_body_slot(&mut self, world: &mut RapierWorld, group: BodyGroup) {
        self.bodies.push(group, world.insert_body(RigidBodyBuilder::fixed()));
    }

    /// Fills the slot of a collider that has just been removed.
    pub fn reserve_collider_slot(&mut self, world: &mut RapierWorld, group: BodyGroup) {
        static SHAPE: LazyLock<SharedShape> = LazyLock::new(|| SharedShape::ball(1.0));
        self.colliders.push(group, world.insert_collider(ColliderBuilder::new(SHAPE.clone()).enabled(false), None));
    }

    /// Frees a slot, if `group` has one, for the body that is inserted next.
    pub fn release_body_slot(&mut self, world: &mut RapierWorld, group: BodyGroup) {
        if let Some(handle) = self.bodies.pop(group) {
            world.remove_body(handle);
        }
    }

    /// Frees a slot, if `group` has one, for the collider that is inserted next.
    pub fn release_collider_slot(&mut self, world: &mut RapierWorld, group: BodyGroup) {
        if let Some(handle) = self.colliders.pop(group) {
            world.remove_collider(handle);
        }
    }
}
