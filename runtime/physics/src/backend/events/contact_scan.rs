//! Compares bodies' manifolds and sensor overlaps with their active contacts. It only reads, so batches run in
//! parallel.
//!
//! A contact begins when it has an impulse or its separation is below `LINEAR_SLOP`, and ends when its separation
//! exceeds `SUPPORT_GAP`. The hysteresis keeps a resting body from producing events.

use super::super::bodies::{
    BodyData, BodyStore, ColliderData, ColliderOwner, ContactCacheTolerance, ContactKey, ContactSummary, ManifoldView,
    SensorPair, SpeculativePair, create_sensor_event, get_body_index, to_end_event,
};
use super::super::geometry::PosedShape;
use super::super::manifold_flags::NORMAL_CORRECTED;
use super::super::math::{BoundingVolume, Vector, from_vector};
use super::super::rapier;
use super::super::tolerances::{
    APPROACH_SPEED_THRESHOLD, CONTACT_CACHE_DISTANCE, LINEAR_SLOP, PILE_NEIGHBOR_COUNT, SUPPORT_DOT, SUPPORT_GAP,
};
use crate::collider_properties::ColliderId;
use faset_gameplay::Collision;
use rapier::parry::shape::Cuboid;
use rapier::prelude::RigidBodyHandle;
use smallvec::SmallVec;

pub struct ScanResult {
    pub handle: RigidBodyHandle,
    pub summary: ContactSummary,
    /// The number of `ScanOutput::events` that belong to this body.
    pub event_count: u32,
}

#[derive(Default)]
pub struct ScanOutput {
    pub results: Vec<ScanResult>,
    /// For each body, its end events and then its begin events, each sorted by key.
    pub events: Vec<Collision>,
    /// Bodies that own contacts with the scanned bodies and are not queued in this step.
    pub unqueued_owners: Vec<RigidBodyHandle>,
}

/// Whether `body`, and not `other`, stores the contacts between the two.
pub fn is_contact_owner(body: RigidBodyHandle, other: RigidBodyHandle) -> bool {
    get_body_index(body) > get_body_index(other)
}

pub fn scan_bodies(store: &BodyStore, handles: &[RigidBodyHandle], step: u64, up: Vector) -> ScanOutput {
    let mut scanner = ContactScanner {
        store,
        step,
        up,
        output: ScanOutput { results: Vec::with_capacity(handles.len()), ..ScanOutput::default() },
        persists: SmallVec::new(),
        begin_events: Vec::new(),
        is_pair_touching: false,
        max_slide_distance: 0.0,
    };
    for &handle in handles {
        scanner.scan_body(&store.bodies[handle]);
    }
    scanner.output
}

struct ContactScanner<'a> {
    store: &'a BodyStore,
    step: u64,
    up: Vector,
    output: ScanOutput,
    /// For each active contact of the current body, whether it was found again.
    persists: SmallVec<bool, 32>,
    /// Of the current body.
    begin_events: Vec<Collision>,
    /// Whether the current pair has a contact that persists or begins.
    is_pair_touching: bool,
    /// How far the current body can slide before it covers other tiles.
    max_slide_distance: f32,
}

impl ContactScanner<'_> {
    fn scan_body(&mut self, body: &BodyData) {
        self.persists.clear();
        self.persists.resize(body.active_contacts.as_slice().len(), false);
        self.max_slide_distance = f32::MAX;
        // A body without valid manifolds has no contacts, so all its active contacts end.
        let summary = if body.contact_cache.is_valid() { self.scan_pairs(body) } else { ContactSummary::default() };
        let event_count = self.flush_events(body);
        self.output.results.push(ScanResult { handle: body.handle, summary, event_count });
    }

    fn scan_pairs(&mut self, body: &BodyData) -> ContactSummary {
        let store = self.store;
        let mut summary = ContactSummary::default();
        let mut static_normals = SmallVec::<Vector, 2>::new();
        let mut is_near_static_geometry = false;
        for pair in store.iter_pairs(body) {
            let is_static = pair.other.body().is_none();
            summary.neighbor_count = summary.neighbor_count.saturating_add(u8::from(!is_static));
            is_near_static_geometry |= is_static;
            if !self.check_ownership(body, pair.other) || pair.manifolds().next().is_none() {
                continue;
            }
            self.is_pair_touching = false;
            for manifold in pair.manifolds() {
                summary.is_supported |= self.scan_manifold(body, &manifold);
                if is_static {
                    static_normals.push(manifold.normal);
                }
            }
            if !self.is_pair_touching {
                let pair_index = store.rapier.get_pair_index(pair.raw);
                summary.speculative_pairs.push(SpeculativePair { pair_index, collider: pair.collider.handle });
            }
        }
        for pair in store.iter_sensor_pairs(body) {
            if self.check_ownership(body, pair.other) && pair.is_overlapping {
                self.scan_sensor_pair(body, pair);
            }
            // Rapier reports no change when a sensor moves from one merged tile to the next.
            if pair.other.as_tiles().is_some() {
                is_near_static_geometry = true;
                self.max_slide_distance = 0.0;
            }
        }
        if let [normal] = static_normals[..]
            && summary.neighbor_count == 0
            && self.max_slide_distance > CONTACT_CACHE_DISTANCE
        {
            summary.tolerance = ContactCacheTolerance::Sliding { normal, distance: self.max_slide_distance };
        } else if summary.neighbor_count >= PILE_NEIGHBOR_COUNT && !is_near_static_geometry {
            summary.tolerance = ContactCacheTolerance::Pile;
        }
        summary
    }

    /// Appends the current body's end and begin events to the output, and returns their count.
    fn flush_events(&mut self, body: &BodyData) -> u32 {
        let events = &mut self.output.events;
        let start = events.len();
        for (&event, &persists) in body.active_contacts.as_slice().iter().zip(&self.persists) {
            if !persists {
                events.push(to_end_event(event));
            }
        }
        if !self.begin_events.is_empty() {
            // A chain or a mesh has several manifolds per key. Keep the one with the largest impulse, and sum the
            // impulses.
            let get_key = ContactKey::from_event;
            self.begin_events.sort_by(|a, b| get_key(a).cmp(&get_key(b)).then(b.impulse.total_cmp(&a.impulse)));
            self.begin_events.dedup_by(|next, kept| {
                let is_duplicate = get_key(next) == get_key(kept);
                kept.impulse += if is_duplicate { next.impulse } else { 0.0 };
                is_duplicate
            });
            events.append(&mut self.begin_events);
        }
        (events.len() - start) as u32
    }

    /// Returns whether `body` owns its contacts with `other`. If it does not, requests a scan of the owner.
    fn check_ownership(&mut self, body: &BodyData, other: &ColliderData) -> bool {
        let Some(owner) = other.body().filter(|&other| is_contact_owner(other, body.handle)) else { return true };
        let owner_cache = &self.store.bodies[owner].contact_cache;
        // A body at the boundary of a pile is scanned often. That must not spread to the pile's interior.
        let is_within_pile = body.contact_cache.is_in_pile() && owner_cache.is_in_pile_interior();
        if !owner_cache.is_queued(self.step) && !is_within_pile {
            self.output.unqueued_owners.push(owner);
        }
        false
    }

    /// If `body` has an active contact with `key`, marks it as persisting and returns true.
    fn try_persist(&mut self, body: &BodyData, key: ContactKey) -> bool {
        let Some(index) = body.active_contacts.find_index(key) else { return false };
        self.persists[index] = true;
        self.is_pair_touching = true;
        true
    }

    fn scan_sensor_pair(&mut self, body: &BodyData, pair: SensorPair) {
        let collider_index = pair.collider.id().index;
        if pair.other.as_tiles().is_none()
            && self.try_persist(body, ContactKey { other: pair.other.id(), collider_index })
        {
            return;
        }
        self.store.visit_overlapped_colliders(pair, |other, point| {
            let key = ContactKey { other, collider_index };
            if !self.try_persist(body, key) {
                self.begin_events.push(create_sensor_event(key, point));
            }
        });
    }

    /// Returns true if the manifold supports `body` for as long as the cache is valid. False means unknown.
    fn scan_manifold(&mut self, body: &BodyData, manifold: &ManifoldView) -> bool {
        let (store, other) = (self.store, manifold.pair.other);
        let collider_index = manifold.pair.collider.id().index;
        let has_impulse = manifold.impulse() > 0.0;
        // The common case in a pile needs no geometry.
        if let ColliderOwner::Body { id, .. } = other.owner
            && has_impulse
            && self.try_persist(body, ContactKey { other: id, collider_index })
        {
            return false;
        }
        let separation = manifold.points(&store.bodies).map(|point| point.separation).fold(f32::MAX, f32::min);
        if separation > SUPPORT_GAP && !has_impulse {
            return false;
        }
        let can_begin = has_impulse || separation < LINEAR_SLOP;
        if let Some((grid, cells)) = other.as_tiles() {
            let footprint = manifold.compute_footprint(&store.bodies, grid, separation);
            let slide_distance = grid.compute_boundary_distance(cells, &footprint.aabb) - SUPPORT_GAP;
            self.max_slide_distance = self.max_slide_distance.min(slide_distance);
            // Contacts persist on the tiles near the footprint, but begin only on the tiles under it.
            for cell in grid.find_cells(cells, &footprint.aabb.loosened(SUPPORT_GAP)).iter() {
                let id = grid.get_collider(cell);
                if self.try_persist(body, ContactKey { other: id, collider_index }) || !can_begin {
                    continue;
                }
                let covered_cells = grid.find_cells(cells, &footprint.compute_interior());
                if covered_cells.contains(cell) {
                    let (pose, half_extents) = grid.compute_box(&cell.into());
                    let tile = PosedShape { shape: &Cuboid::new(half_extents), pose };
                    self.try_begin(body, manifold, id, tile, covered_cells.len());
                }
            }
        } else if !self.try_persist(body, ContactKey { other: other.id(), collider_index }) && can_begin {
            self.try_begin(body, manifold, other.id(), store.rapier.get_posed_shape(other.handle), 1);
        }
        separation < SUPPORT_GAP - CONTACT_CACHE_DISTANCE && manifold.normal.dot(self.up) > SUPPORT_DOT
    }

    /// Emits a begin event if `body` really touches `other_shape`, one of `tile_count` colliders that share `manifold`.
    fn try_begin(
        &mut self,
        body: &BodyData,
        manifold: &ManifoldView,
        other_id: ColliderId,
        other_shape: PosedShape,
        tile_count: usize,
    ) {
        let (store, collider, other) = (self.store, manifold.pair.collider, manifold.pair.other);
        let (point, impulse) = (manifold.compute_closest_point(&store.bodies).position, manifold.impulse());
        let relative_velocity = body.motion.velocity_at(point) - store.get_point_velocity(other, point);
        if impulse == 0.0 && relative_velocity.dot(manifold.normal) < -APPROACH_SPEED_THRESHOLD {
            return;
        }
        // An impulse proves contact only if it cannot belong to a neighboring tile.
        let is_proven = impulse > 0.0 && tile_count == 1 && manifold.raw.data.user_data & NORMAL_CORRECTED == 0;
        if !is_proven && !store.rapier.get_posed_shape(collider.handle).is_near_shape(other_shape, LINEAR_SLOP) {
            return;
        }
        self.is_pair_touching = true;
        let other_velocity =
            other.body().map_or(Vector::ZERO, |handle| store.bodies[handle].motion.pre_step_velocity_at(point));
        self.begin_events.push(Collision {
            other: other_id.entity,
            collider: collider.id().index,
            other_collider: other_id.index,
            began: true,
            sensor: false,
            point: from_vector(if tile_count == 1 { point } else { other_shape.project_point(point) }, 0.0),
            normal: from_vector(manifold.normal, 0.0),
            speed: (other_velocity - body.motion.pre_step_velocity_at(point)).dot(manifold.normal).max(0.0),
            impulse: impulse / tile_count as f32,
        });
    }
}
