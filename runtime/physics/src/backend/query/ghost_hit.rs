//! Correction: gives a hit on an internal edge of the static geometry the normal of the exposed face.
//!
//! Rapier defect: it casts against each shape alone, so a cast can hit a face that a neighbor hides.
//!
//! Regression test: `tests::queries::penetrating_body_cast_skips_hidden_faces`.

use super::super::geometry::{Plane, PosedShape};
use super::super::math::{Aabb, BoundingVolume};
use super::super::rapier;
use super::super::static_geometry::internal_edges::{self, InternalEdge};
use super::super::static_geometry::{StaticShape, StaticShapeTree};
use super::super::tolerances::SUPPORT_GAP;
use super::cast_path::{CastHit, CastPath};
use super::query_shape::{QueryShape, Target};
use crate::correction::Correction;
use rapier::parry::shape::Ball;

/// If `hit` is on an internal edge of `shape`, returns the exposed face there.
pub fn find_exposed_face(
    static_tree: &StaticShapeTree,
    query_shape: &QueryShape,
    path: CastPath,
    shape: &StaticShape,
    hit: &CastHit,
) -> Option<Plane> {
    if !Correction::GhostHit.is_enabled() {
        return None;
    }
    let point_shape = PosedShape { shape: &Ball::new(0.0), pose: query_shape.pose };
    let shape_at_hit = query_shape.as_posed().unwrap_or(point_shape).translated(path.direction * hit.distance);
    let region = Aabb::new(hit.point, hit.point).loosened(SUPPORT_GAP);
    let edges = internal_edges::find_internal_edges(shape, &region, static_tree);
    // A neighbor that the query ignores hides nothing.
    let solid_edges = edges.iter().filter(|InternalEdge { neighbor, .. }| {
        query_shape.accepts_target(&Target::from_static_shape(neighbor))
            && !query_shape.excludes_entity(neighbor.get_collider_at(hit.point).entity)
    });
    let points = std::iter::once(hit.point);
    internal_edges::find_exposed_face(solid_edges, shape.as_posed(), shape_at_hit, hit.normal, points)
}
