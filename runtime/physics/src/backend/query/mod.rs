//! Ray casts, shape casts and overlap tests.
//!
//! Requirements: a query sees the current state, also between steps. It identifies individual tiles, never hits a face
//! that a neighbor hides, and does not hit the surface that the probe rests on unless it moves into it.
//!
//! Algorithm: static shapes are searched in the static tree, since Rapier has only some of them and learns of changes
//! late. Bodies are searched in Rapier's BVH. `closest_hit` traverses a BVH, and `cast_path` tests one shape.
//! `query_shape` applies the filter, and each other module is a correction.
//!
//! Data: none. A `QueryContext` borrows what it searches.

mod cast_path;
mod closest_hit;
mod face_distance;
mod ghost_hit;
mod grazing_cast;
mod hit_point;
mod initial_contact;
mod query_shape;
mod ray_seam;

use super::bodies::{BodyStore, ColliderOwner};
use super::commands::CommandBuffer;
use super::geometry::shapes::{self, LocalShape};
use super::math::{Vector, from_vector, to_isometry, to_vector};
use super::static_geometry::StaticGeometry;
use crate::collider_properties::ColliderId;
pub use cast_path::{CastHit, CastPath};
use closest_hit::ClosestHitSearch;
use faset_gameplay::glam::Vec3;
use faset_gameplay::{Entity, Hit, Probe, Query, Shape as ShapeDef};
use query_shape::{QueryShape, SourceCollider, Target, TargetOwner};
use smallvec::SmallVec;

/// What a cast can hit.
#[derive(Clone, Copy, PartialEq)]
pub enum CastScope {
    All,
    StaticGeometry,
}

#[derive(Clone, Copy)]
pub struct QueryContext<'a> {
    pub store: &'a BodyStore,
    pub static_geometry: &'a StaticGeometry,
    pub commands: &'a CommandBuffer,
}

impl<'a> QueryContext<'a> {
    pub fn find_closest_hit(self, query: &'a Query, scope: CastScope) -> Option<Hit> {
        let tree = self.static_geometry.tree();
        let mut search = ClosestHitSearch::new(tree, CastPath::new(to_vector(query.travel))?);
        for query_shape in &self.create_query_shapes(query) {
            for level in tree.levels() {
                let get_target = |leaf| level.get_shape(leaf).map(|shape| Target::from_static_shape(shape));
                search.traverse_bvh(query_shape, level.bvh(), get_target);
            }
            if scope == CastScope::All {
                search.traverse_bvh(query_shape, self.store.rapier.bvh(), |leaf| self.get_body_target(leaf));
            }
        }
        let (id, CastHit { distance, point, normal }) = search.into_result()?;
        // Adding zero converts -0 to 0.
        let (point, normal) = (from_vector(point, 0.0), from_vector(normal, 0.0) + Vec3::ZERO);
        Some(Hit { entity: id.entity, collider: id.index, point, normal, distance })
    }

    /// Appends one hit per overlapped collider, ordered by collider id.
    pub fn collect_overlaps(self, query: &'a Query, hits: &mut Vec<Hit>) {
        let mut ids = Vec::new();
        for query_shape in &self.create_query_shapes(query) {
            let aabb = query_shape.compute_aabb();
            let static_targets =
                self.static_geometry.tree().intersect_aabb(&aabb).map(|shape| Target::from_static_shape(shape));
            let body_targets =
                self.store.rapier.bvh().intersect_aabb(&aabb).filter_map(|leaf| self.get_body_target(leaf));
            for target in static_targets.chain(body_targets).filter(|target| query_shape.accepts_target(target)) {
                query_shape.collect_overlaps(&target, &mut ids);
            }
            ids.retain(|id| !query_shape.excludes_entity(id.entity));
        }
        ids.sort_unstable();
        ids.dedup();
        let point = from_vector(to_vector(query.pose.position), 0.0);
        for ColliderId { entity, index } in ids {
            hits.push(Hit { entity, collider: index, point, ..Hit::default() });
        }
    }

    fn create_query_shapes(self, query: &'a Query) -> SmallVec<QueryShape<'a>, 1> {
        let (pose, filter) = (to_isometry(query.pose), &query.filter);
        let definition = match query.probe {
            Probe::Point => return [QueryShape { shape: None, pose, filter, source: None }].into(),
            Probe::Ball { radius } => ShapeDef::Ball { radius },
            Probe::Box { half_extents } => ShapeDef::Box { half_extents },
            Probe::Capsule { radius, half_height } => ShapeDef::Capsule { radius, half_height },
            Probe::Body(entity) => {
                let ignored_platforms = self.commands.get_ignored_platforms(entity);
                let solid_shapes = self.get_local_shapes(entity).into_iter().filter(|local| !local.properties.sensor);
                let to_query_shape = |local: LocalShape| QueryShape {
                    shape: Some(local.shape),
                    pose: pose.prepend_translation(local.offset),
                    filter,
                    source: Some(SourceCollider { entity, properties: local.properties, ignored_platforms }),
                };
                return solid_shapes.map(to_query_shape).collect();
            }
        };
        [QueryShape { shape: shapes::create_shapes(&definition, Vec3::ONE).pop(), pose, filter, source: None }].into()
    }

    fn get_local_shapes(self, entity: Entity) -> SmallVec<LocalShape, 1> {
        let Some(handle) = self.store.bodies.get_handle(entity) else {
            let body = self.static_geometry.get_body(entity);
            debug_assert!(body.is_some(), "the probe's entity {entity:?} has no body");
            return body.map_or_default(|body| shapes::create_local_shapes(&body.definition, body.scale));
        };
        let to_local_shape = |&handle| {
            let (data, collider) = (&self.store.colliders[handle], &self.store.rapier.colliders[handle]);
            LocalShape {
                collider_index: data.id().index,
                offset: collider.position_wrt_parent().map_or(Vector::ZERO, |offset| offset.translation),
                shape: collider.shared_shape().clone(),
                properties: data.properties,
            }
        };
        self.store.bodies[handle].colliders.iter().map(to_local_shape).collect()
    }

    /// Returns the collider at `leaf` of Rapier's BVH, if it belongs to an enabled body.
    fn get_body_target(self, leaf: u32) -> Option<Target<'a>> {
        let collider = self.store.colliders.get_by_leaf(leaf)?;
        let ColliderOwner::Body { handle, id, .. } = collider.owner else { return None };
        if !self.store.rapier.bodies[handle].is_enabled() {
            return None;
        }
        let shape = self.store.rapier.get_posed_shape(collider.handle);
        Some(Target { shape, properties: &collider.properties, owner: TargetOwner::Body(id) })
    }
}
