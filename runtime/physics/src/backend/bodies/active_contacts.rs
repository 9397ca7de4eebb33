//! The contact tracker's per-body list of contacts that have begun and not ended.

use super::super::math::{Vector, from_vector};
use super::super::state_writer::StateWriter;
use crate::collider_properties::ColliderId;
use faset_gameplay::{Collision, Entity};

/// Identifies a contact among those of one body.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ContactKey {
    pub other: ColliderId,
    /// The index of the body's own collider.
    pub collider_index: u32,
}

impl ContactKey {
    pub fn from_event(event: &Collision) -> Self {
        Self { other: ColliderId { entity: event.other, index: event.other_collider }, collider_index: event.collider }
    }
}

/// An end event repeats the point and the normal of its begin event.
pub fn to_end_event(begin_event: Collision) -> Collision {
    Collision { began: false, speed: 0.0, impulse: 0.0, ..begin_event }
}

/// Creates the begin event of a sensor overlap.
pub fn create_sensor_event(key: ContactKey, point: Vector) -> Collision {
    Collision {
        other: key.other.entity,
        collider: key.collider_index,
        other_collider: key.other.index,
        began: true,
        sensor: true,
        point: from_vector(point, 0.0),
        ..Collision::default()
    }
}

/// The begin events of the contacts that a body owns, sorted by key.
///
/// A contact that ends between steps stays as a tombstone with `began` false, since one body can have thousands of
/// contacts and each removal would shift them.
#[derive(Clone, Default)]
pub struct ActiveContacts(Vec<Collision>);

impl ActiveContacts {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Includes tombstones, of which there are none during a step.
    pub fn as_slice(&self) -> &[Collision] {
        &self.0
    }

    pub fn find_index(&self, key: ContactKey) -> Option<usize> {
        self.0.binary_search_by_key(&key, ContactKey::from_event).ok()
    }

    pub fn insert(&mut self, begin_event: Collision) {
        let key = ContactKey::from_event(&begin_event);
        self.0.insert(self.0.partition_point(|event| ContactKey::from_event(event) < key), begin_event);
    }

    /// `end_events` must be sorted by key.
    pub fn apply_events(&mut self, begin_events: &[Collision], end_events: &[Collision]) {
        debug_assert!(end_events.is_sorted_by_key(ContactKey::from_event));
        debug_assert!(self.0.iter().all(|event| event.began), "a body with tombstones must be dirty");
        self.0.retain(|event| {
            end_events.binary_search_by_key(&ContactKey::from_event(event), ContactKey::from_event).is_err()
        });
        self.0.extend_from_slice(begin_events);
        self.0.sort_by_key(ContactKey::from_event);
    }

    /// Replaces the contacts with `entity` by tombstones, and yields their begin events. The body must be dirty.
    pub fn take_for_entity(&mut self, entity: Entity) -> impl Iterator<Item = Collision> {
        let start = self.0.partition_point(|event| event.other < entity);
        let events = self.0[start..].iter_mut().take_while(move |event| event.other == entity);
        events.filter(|event| event.began).map(|event| std::mem::replace(event, to_end_event(*event)))
    }

    /// Removes all contacts, and yields their begin events.
    pub fn take_all(&mut self) -> impl Iterator<Item = Collision> {
        self.0.drain(..).filter(|event| event.began)
    }

    pub fn remove_tombstones(&mut self) {
        self.0.retain(|event| event.began);
    }

    pub fn write_state(&self, writer: &mut StateWriter) {
        for event in self.0.iter().filter(|event| event.began) {
            writer.write_entity(event.other);
            writer.write_u32(event.collider);
            writer.write_u32(event.other_collider);
        }
    }
}
