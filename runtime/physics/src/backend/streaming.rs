//! Loads static shapes into Rapier as colliders.
//!
//! Requirements: Rapier has every static shape that a body can reach in the next step, and the cost of a step and of a
//! world copy does not grow with the level.
//!
//! Algorithm: up to `STREAMING_THRESHOLD` shapes are all loaded. Beyond that, each body has a padded region in which
//! all shapes are loaded. The region is recomputed when the body's predicted motion leaves it, and shapes outside all
//! regions are unloaded in batches. Regions also locate the edges near a body, which is where contacts need the contact
//! hook.
//!
//! Data: the collider of each loaded shape, and the changes to the static geometry since the last step.

use super::bodies::{BodyData, BodyStore, ColliderOwner, StreamingRegion};
use super::math::{Aabb, BoundingVolume, Vector, sweep_aabb};
use super::rapier;
use super::static_geometry::{ShapeRemoval, StaticShape, StaticShapeTree, internal_edges};
use super::tolerances::{
    PREDICTION_MARGIN, STREAMING_LOOKAHEAD_STEPS, STREAMING_MARGIN, STREAMING_THRESHOLD, SUPPORT_GAP,
};
use rapier::prelude::{ColliderHandle, RigidBody as RapierBody, RigidBodyHandle};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct LoadedStaticColliders {
    /// Keyed by shape id.
    handles: FxHashMap<u64, ColliderHandle>,
    /// Whether the shape count has ever exceeded `STREAMING_THRESHOLD`.
    is_streaming: bool,
    has_stepped: bool,
    /// The number of shapes inside regions at the last unloading.
    required_count: usize,
    pending: PendingChanges,
}

#[derive(Clone, Default)]
struct PendingChanges {
    /// Keyed by shape id.
    shapes_to_load: BTreeMap<u64, Arc<StaticShape>>,
    colliders_to_unload: Vec<ColliderHandle>,
    changed_aabbs: Vec<Aabb>,
    /// Whether a batch was too large to record, so that all regions must be recomputed.
    has_overflowed: bool,
}

/// Whether `body` may leave its region within the next step.
#[inline]
pub fn needs_region_update(data: &BodyData, body: &RapierBody, delta: f32) -> bool {
    !data.streaming_region.contains(&predict_aabb(data, body, delta))
}

/// Computes the bounds of a body's motion over `duration` seconds at its current velocity.
fn predict_aabb(data: &BodyData, body: &RapierBody, duration: f32) -> Aabb {
    let aabb = Aabb::from_half_extents(body.center_of_mass(), Vector::splat(data.extents.radius + PREDICTION_MARGIN));
    sweep_aabb(aabb, body.linvel() * duration)
}

impl LoadedStaticColliders {
    /// Whether Rapier may lack some static shapes.
    pub fn is_streaming(&self) -> bool {
        self.is_streaming
    }

    pub fn record_insertion(&mut self, shapes: &[Arc<StaticShape>]) {
        self.pending.has_overflowed |= shapes.len() > STREAMING_THRESHOLD;
        if !self.pending.has_overflowed {
            self.queue_for_loading(shapes);
            self.pending.changed_aabbs.extend(shapes.iter().map(|shape| shape.aabb));
        }
    }

    pub fn record_removal(&mut self, removal: &ShapeRemoval) {
        let mut was_required = false;
        for shape in &removal.removed {
            let handle = self.handles.remove(&shape.id);
            let was_queued = self.pending.shapes_to_load.remove(&shape.id).is_some();
            was_required |= handle.is_some() || was_queued;
            self.pending.colliders_to_unload.extend(handle);
        }
        if was_required {
            self.queue_for_loading(&removal.remainders);
        }
        self.pending.changed_aabbs.push(removal.aabb);
    }

    fn queue_for_loading(&mut self, shapes: &[Arc<StaticShape>]) {
        self.pending.shapes_to_load.extend(shapes.iter().map(|shape| (shape.id, Arc::clone(shape))));
    }

    /// Applies the recorded insertions and removals to Rapier, and marks the bodies near them dirty. Call it once per
    /// step.
    pub fn apply_changes(&mut self, store: &mut BodyStore, tree: &StaticShapeTree) {
        let is_first_step = !std::mem::replace(&mut self.has_stepped, true);
        if self.pending.changed_aabbs.is_empty() && !self.pending.has_overflowed {
            return;
        }
        let mut changes = std::mem::take(&mut self.pending);
        for handle in changes.colliders_to_unload {
            store.remove_static_collider(handle);
        }
        if changes.has_overflowed || !self.is_streaming && tree.shape_count() > STREAMING_THRESHOLD {
            self.is_streaming = true;
            // Moving a leaf is slow in a BVH with many static leaves. With a larger margin, leaves move less often.
            store.rapier.broad_phase.adaptive_change_detection_margin = true;
            store.bodies.iter_mut().for_each(|data| data.streaming_region.invalidate());
            changes.changed_aabbs = vec![Aabb::new(Vector::MIN, Vector::MAX)];
        }
        refresh_colliders_in(store, tree, &changes.changed_aabbs);
        for shape in changes.shapes_to_load.into_values() {
            if !shape.properties.sensor {
                for body in store.find_bodies_near(&shape.aabb.loosened(2.0 * STREAMING_MARGIN)) {
                    store.bodies[body].streaming_region.mark_static_edge();
                }
            }
            let handle = self.load_static_collider(store, tree, shape);
            // Existing regions were computed without this shape, so assume that a body is near one of its edges.
            if !is_first_step {
                enable_edge_hooks(store, handle);
            }
        }
    }

    /// Computes a region for the next few steps of `body`, and loads the shapes in it.
    pub fn update_region(&mut self, store: &mut BodyStore, tree: &StaticShapeTree, body: RigidBodyHandle) {
        let duration = store.rapier.delta() * STREAMING_LOOKAHEAD_STEPS;
        let aabb = predict_aabb(&store.bodies[body], &store.rapier.bodies[body], duration).loosened(STREAMING_MARGIN);
        let mut has_static_edge = false;
        for shape in tree.intersect_aabb(&aabb) {
            let handle = match self.handles.get(&shape.id) {
                Some(&handle) => handle,
                None => self.load_static_collider(store, tree, Arc::clone(shape)),
            };
            if !shape.properties.sensor && shape.as_posed().has_edge_in(&aabb) {
                enable_edge_hooks(store, handle);
                has_static_edge = true;
            }
        }
        store.bodies[body].streaming_region = StreamingRegion::new(aabb, has_static_edge);
    }

    /// Unloads the shapes outside all regions, once there are enough of them to amortize the search.
    pub fn unload_distant_colliders(&mut self, store: &mut BodyStore, tree: &StaticShapeTree) {
        if !self.is_streaming || self.handles.len() <= 2 * self.required_count + STREAMING_THRESHOLD {
            return;
        }
        let required_shapes = store.bodies.iter().flat_map(|data| tree.intersect_aabb(data.streaming_region.aabb()));
        let required_ids: FxHashSet<u64> = required_shapes.map(|shape| shape.id).collect();
        self.required_count = required_ids.len();
        let mut distant: Vec<_> = self.handles.extract_if(|id, _| !required_ids.contains(id)).collect();
        // The removal order determines which handles Rapier reuses, so it must not depend on the hash map.
        distant.sort_unstable_by_key(|&(id, _)| id);
        for (_, handle) in distant {
            store.remove_static_collider(handle);
        }
    }

    fn load_static_collider(
        &mut self,
        store: &mut BodyStore,
        tree: &StaticShapeTree,
        shape: Arc<StaticShape>,
    ) -> ColliderHandle {
        let id = shape.id;
        let handle = store.insert_static_collider(shape);
        let previous = self.handles.insert(id, handle);
        debug_assert!(previous.is_none(), "static shape {id} was loaded twice");
        update_internal_edges(store, tree, handle);
        handle
    }
}

/// Marks the bodies near `aabbs` dirty, and recomputes the internal edges of the static colliders there.
fn refresh_colliders_in(store: &mut BodyStore, tree: &StaticShapeTree, aabbs: &[Aabb]) {
    let mut leaves: Vec<u32> = Vec::new();
    for aabb in aabbs {
        leaves.extend(store.rapier.bvh().intersect_aabb(&aabb.loosened(SUPPORT_GAP)));
    }
    leaves.sort_unstable();
    leaves.dedup();
    for leaf in leaves {
        let Some(collider) = store.colliders.get_by_leaf(leaf) else { continue };
        match collider.body() {
            Some(body) => store.bodies.mark_dirty(body),
            None => update_internal_edges(store, tree, collider.handle),
        }
    }
}

fn update_internal_edges(store: &mut BodyStore, tree: &StaticShapeTree, handle: ColliderHandle) {
    let collider = &mut store.colliders[handle];
    if let ColliderOwner::Static { shape, internal_edges: stored_edges, .. } = &mut collider.owner {
        let edges = internal_edges::find_internal_edges(shape, &shape.aabb, tree);
        *stored_edges = (!edges.is_empty()).then(|| edges.into());
        store.rapier.colliders[handle].set_active_hooks(collider.compute_active_hooks());
    }
}

fn enable_edge_hooks(store: &mut BodyStore, handle: ColliderHandle) {
    let collider = &mut store.colliders[handle];
    if let ColliderOwner::Static { has_body_near_edge, .. } = &mut collider.owner
        && !*has_body_near_edge
    {
        *has_body_near_edge = true;
        store.rapier.colliders[handle].set_active_hooks(collider.compute_active_hooks());
    }
}
