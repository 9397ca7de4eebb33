//! Finds the closest hit of a cast over several BVHs and query shapes.

use super::super::math::{Aabb, Vector};
use super::super::rapier;
use super::super::static_geometry::{StaticShape, StaticShapeTree};
use super::super::tolerances::COPLANAR_TOLERANCE;
use super::cast_path::{CastHit, CastPath};
use super::ghost_hit;
use super::query_shape::{QueryShape, Target, TargetOwner};
use crate::collider_properties::ColliderId;
use rapier::parry::partitioning::{Bvh, BvhNode};
use rapier::parry::query::{Ray, RayCast};
use std::cell::Cell;

pub struct ClosestHitSearch<'a> {
    static_tree: &'a StaticShapeTree,
    path: CastPath,
    /// A `Cell` because `Bvh::find_best` takes an `Fn`.
    closest: Cell<Option<(ColliderId, CastHit)>>,
}

impl<'a> ClosestHitSearch<'a> {
    pub fn new(static_tree: &'a StaticShapeTree, path: CastPath) -> Self {
        Self { static_tree, path, closest: Cell::new(None) }
    }

    pub fn into_result(self) -> Option<(ColliderId, CastHit)> {
        self.closest.get()
    }

    /// Casts `query_shape` against the leaves of `bvh`. `get_target` returns `None` for a leaf to skip.
    pub fn traverse_bvh<'t>(
        &mut self,
        query_shape: &QueryShape,
        bvh: &Bvh,
        get_target: impl Fn(u32) -> Option<Target<'t>>,
    ) {
        let aabb = query_shape.compute_aabb();
        let (ray, margin) = (Ray::new(aabb.center(), self.path.direction), aabb.half_extents() + COPLANAR_TOLERANCE);
        let compute_entry_distance = |node: &BvhNode, max_distance: f32| {
            let expanded = Aabb::new(node.mins() - margin, node.maxs() + margin);
            expanded.cast_local_ray(&ray, max_distance, true).unwrap_or(f32::MAX)
        };
        let max_distance = self.closest.get().map_or(self.path.length, |(_, hit)| hit.distance) + COPLANAR_TOLERANCE;
        bvh.find_best(max_distance, compute_entry_distance, |leaf, _| {
            let target = get_target(leaf).filter(|target| query_shape.accepts_target(target))?;
            self.test_target(query_shape, &target)
        });
    }

    /// If the cast hits `target` before the closest hit so far, records that hit and returns its distance.
    fn test_target(&self, query_shape: &QueryShape, target: &Target) -> Option<f32> {
        let mut hit = query_shape.cast_against(target, self.path)?;
        if self.closest.get().is_some_and(|(_, closest)| closest.distance <= hit.distance) {
            return None;
        }
        let id = target.get_id_at(hit.point);
        if let TargetOwner::Static(shape) = target.owner {
            if query_shape.excludes_entity(id.entity) {
                return self.test_other_tiles(query_shape, shape, hit.point);
            }
            if let Some(face) = ghost_hit::find_exposed_face(self.static_tree, query_shape, self.path, shape, &hit) {
                if !self.path.enters_surface(face.normal) {
                    return None;
                }
                hit.normal = face.normal;
            }
        }
        self.closest.set(Some((id, hit)));
        Some(hit.distance)
    }

    /// Tests `shape` without its tile at `excluded_point`.
    fn test_other_tiles(&self, query_shape: &QueryShape, shape: &StaticShape, excluded_point: Vector) -> Option<f32> {
        let remainders = shape.subtract_collider_at(excluded_point);
        let targets = remainders.iter().map(Target::from_static_shape);
        targets.filter_map(|target| self.test_target(query_shape, &target)).min_by(f32::total_cmp)
    }
}
