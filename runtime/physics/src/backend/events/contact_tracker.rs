//! Selects the bodies to scan after a step, applies the scans' results, and ends contacts between steps.

use super::super::bodies::{BodyData, BodyStore, ColliderData, get_body_index, to_end_event};
use super::super::math::Vector;
use super::super::rapier;
use super::super::state_writer::StateWriter;
use super::super::tolerances::LINEAR_SLOP;
use super::changed_pairs::ChangedPairs;
use super::contact_reader::ContactReader;
use super::contact_scan::{ScanOutput, is_contact_owner, scan_bodies};
use faset_gameplay::glam::Vec3;
use faset_gameplay::{Collision, Entity};
use rapier::prelude::RigidBodyHandle;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// The number of bodies per parallel task. It affects only speed.
const BATCH_SIZE: usize = 256;

/// The bodies whose contacts may have changed in a step.
#[derive(Default)]
pub struct ScanQueues {
    /// Bodies that were dirty or exceeded their cache tolerance.
    outdated: Vec<RigidBodyHandle>,
    /// Other awake bodies that own speculative pairs.
    speculative: Vec<RigidBodyHandle>,
}

#[derive(Clone)]
pub struct ContactTracker {
    /// The number of steps that have begun.
    step: u64,
    /// The unit vector opposite to gravity.
    up: Vector,
    /// The end events of contacts that ended between steps, each with the entity that owned the contact.
    pending_end_events: Vec<(Entity, Collision)>,
    /// Static bodies that were teleported, disabled or removed since the last step, whose manifolds are out of date.
    invalidated_static_bodies: FxHashSet<Entity>,
}

impl Default for ContactTracker {
    fn default() -> Self {
        Self { step: 0, up: Vector::Y, pending_end_events: Vec::new(), invalidated_static_bodies: FxHashSet::default() }
    }
}

impl ContactTracker {
    pub fn set_gravity(&mut self, gravity: Vector) {
        self.up = (-gravity).normalize_or(Vector::Y);
    }

    #[inline]
    pub fn create_reader<'a>(&'a self, store: &'a BodyStore) -> ContactReader<'a> {
        ContactReader { store, invalidated_static_bodies: &self.invalidated_static_bodies, up: self.up }
    }

    pub fn write_state(&self, writer: &mut StateWriter) {
        for (entity, event) in &self.pending_end_events {
            writer.write_entity(*entity);
            writer.write_entity(event.other);
        }
    }

    /// Hides the contacts with a static body until the next step. It ends none of them.
    pub fn invalidate_static_body(&mut self, entity: Entity) {
        self.invalidated_static_bodies.insert(entity);
    }

    /// Ends the contacts of a static body that was removed or disabled. `nearby_bodies` must be dirty.
    pub fn end_static_contacts(&mut self, store: &mut BodyStore, entity: Entity, nearby_bodies: &[RigidBodyHandle]) {
        self.invalidate_static_body(entity);
        for &handle in nearby_bodies {
            self.end_owned_contacts(&mut store.bodies[handle], entity);
        }
    }

    /// Ends all contacts of a body, whichever body owns them.
    pub fn end_body_contacts(&mut self, store: &mut BodyStore, handle: RigidBodyHandle) {
        let data = &mut store.bodies[handle];
        let entity = data.entity;
        self.pending_end_events.extend(data.active_contacts.take_all().map(|event| (entity, to_end_event(event))));
        for neighbor in store.find_neighbors(handle) {
            store.bodies.mark_dirty(neighbor);
            self.end_owned_contacts(&mut store.bodies[neighbor], entity);
        }
    }

    fn end_owned_contacts(&mut self, owner: &mut BodyData, other: Entity) {
        debug_assert!(owner.is_dirty(), "a step removes tombstones only from dirty bodies");
        let entity = owner.entity;
        let begin_events = owner.active_contacts.take_for_entity(other);
        self.pending_end_events.extend(begin_events.map(|event| (entity, to_end_event(event))));
    }

    /// Emits the pending end events.
    pub fn begin_step(&mut self, events: &mut Vec<(Entity, Collision)>) {
        self.step += 1;
        events.append(&mut self.pending_end_events);
        // Replace the set instead of clearing it, so that world copies do not clone its capacity.
        if !self.invalidated_static_bodies.is_empty() {
            self.invalidated_static_bodies = FxHashSet::default();
        }
    }

    /// Queues a body that the step simulated, if its contacts may have changed. Clears its dirty flag.
    #[inline]
    pub fn queue_awake_body(&self, data: &mut BodyData, queues: &mut ScanQueues) {
        data.contact_cache.expire_support();
        let is_near_edge = data.streaming_region.has_static_edge();
        if data.take_dirty_flag()
            || data.contact_cache.is_outdated(&data.motion.frame, data.extents.radius, is_near_edge)
        {
            data.contact_cache.mark_queued(self.step);
            queues.outdated.push(data.handle);
        } else if !data.contact_cache.speculative_pairs().is_empty() {
            queues.speculative.push(data.handle);
        }
    }

    /// Queues a body that was dirty, and clears its dirty flag. Returns false if `queue_awake_body` has queued it
    /// already.
    pub fn queue_dirty_body(&self, data: &mut BodyData, queues: &mut ScanQueues) -> bool {
        data.take_dirty_flag();
        let is_new = data.contact_cache.mark_queued(self.step);
        if is_new {
            queues.outdated.push(data.handle);
        }
        is_new
    }

    /// Emits the events of the contacts that began or ended in the step.
    pub fn update_contacts(
        &self,
        store: &mut BodyStore,
        queues: &ScanQueues,
        changed_pairs: ChangedPairs,
        events: &mut Vec<(Entity, Collision)>,
    ) {
        // The first pass scans the bodies that moved, and finds the owners of their other contacts.
        let mut second_pass = self.scan_and_apply(store, &queues.outdated, events);
        let may_touch = |handle: &&RigidBodyHandle| may_speculative_pair_touch(store, &store.bodies[**handle]);
        if queues.speculative.len() <= BATCH_SIZE {
            second_pass.extend(queues.speculative.iter().filter(may_touch));
        } else {
            second_pass.par_extend(queues.speculative.par_iter().with_min_len(BATCH_SIZE).filter(may_touch));
        }
        for pair in changed_pairs.into_vec() {
            let [body1, body2] = pair.map(|collider| store.colliders.get(collider).and_then(ColliderData::body));
            for (body, other) in [(body1, body2), (body2, body1)] {
                // A sliding body's tolerance assumes that it has no neighbors, so scan it even if it is not the owner.
                if let Some(body) = body
                    && (other.is_none_or(|other| is_contact_owner(body, other))
                        || store.bodies[body].contact_cache.is_sliding())
                {
                    second_pass.push(body);
                }
            }
        }
        // Sorting makes the order independent of the order of `changed_pairs`.
        second_pass.sort_unstable_by_key(|&handle| get_body_index(handle));
        second_pass.retain(|&handle| store.bodies[handle].contact_cache.mark_queued(self.step));
        self.scan_and_apply(store, &second_pass, events);
    }

    /// Returns the unqueued bodies that own contacts with the bodies in `handles`.
    fn scan_and_apply(
        &self,
        store: &mut BodyStore,
        handles: &[RigidBodyHandle],
        events: &mut Vec<(Entity, Collision)>,
    ) -> Vec<RigidBodyHandle> {
        let scan_batch = |batch: &[RigidBodyHandle]| scan_bodies(store, batch, self.step, self.up);
        if handles.len() <= BATCH_SIZE {
            let output = scan_batch(handles);
            return apply_scan_output(store, output, events);
        }
        let outputs: Vec<ScanOutput> = handles.par_chunks(BATCH_SIZE).map(scan_batch).collect();
        outputs.into_iter().flat_map(|output| apply_scan_output(store, output, events)).collect()
    }
}

/// Returns `output.unqueued_owners`.
fn apply_scan_output(
    store: &mut BodyStore,
    output: ScanOutput,
    events: &mut Vec<(Entity, Collision)>,
) -> Vec<RigidBodyHandle> {
    let mut remaining_events = output.events.as_slice();
    for result in output.results {
        let data = &mut store.bodies[result.handle];
        data.contact_cache.store_summary(result.summary, data.motion.frame);
        let body_events;
        (body_events, remaining_events) = remaining_events.split_at(result.event_count as usize);
        if !body_events.is_empty() {
            let (end_events, begin_events) = body_events.split_at(body_events.partition_point(|event| !event.began));
            data.active_contacts.apply_events(begin_events, end_events);
            // Begin events come first, so that a body that moves from tile to tile always has a contact.
            events.extend(begin_events.iter().chain(end_events).map(|&event| (data.entity, event)));
        }
    }
    debug_assert!(remaining_events.is_empty());
    output.unqueued_owners
}

/// Whether one of the body's speculative pairs is touching, or can no longer be found by its index.
fn may_speculative_pair_touch(store: &BodyStore, data: &BodyData) -> bool {
    data.contact_cache.speculative_pairs().iter().any(|speculative| {
        let raw = store.rapier.get_pair(speculative.pair_index);
        let raw = raw.filter(|raw| raw.collider1 == speculative.collider || raw.collider2 == speculative.collider);
        let Some(pair) = raw.and_then(|raw| store.view_pair(&store.colliders[speculative.collider], raw)) else {
            return true;
        };
        pair.manifolds().any(|manifold| {
            manifold.impulse() > 0.0 || manifold.points(&store.bodies).any(|point| point.separation < LINEAR_SLOP)
        })
    })
}

/// Moves the contacts between `other` and the newly promoted static body `promoted` to their new owner, without events.
pub fn transfer_contacts(store: &mut BodyStore, other: RigidBodyHandle, promoted: RigidBodyHandle) {
    if !is_contact_owner(promoted, other) {
        return;
    }
    let (promoted_entity, other_entity) = (store.bodies[promoted].entity, store.bodies[other].entity);
    let begin_events: Vec<_> = store.bodies[other].active_contacts.take_for_entity(promoted_entity).collect();
    for event in begin_events {
        store.bodies[promoted].active_contacts.insert(Collision {
            other: other_entity,
            collider: event.other_collider,
            other_collider: event.collider,
            // Unlike negation, subtraction produces no -0.
            normal: Vec3::ZERO - event.normal,
            ..event
        });
    }
}
