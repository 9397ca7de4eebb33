//! Finds the internal edges between adjacent static shapes, and the exposed face that replaces a contact with one.
//!
//! The contact modifiers and the casts use this to treat coplanar shapes as one surface.

use super::super::geometry::{Plane, PosedShape};
use super::super::math::{Aabb, BoundingVolume, Vector};
use super::super::tolerances::{
    BACK_FACE_COSINE, COPLANAR_TOLERANCE, EDGE_PROBE_DISTANCE, MIN_NORMAL_DEVIATION, MIN_SEGMENT_LENGTH_SQUARED,
    SUPPORT_GAP,
};
use super::shape_tree::StaticShapeTree;
use super::static_shape::StaticShape;
use std::sync::Arc;

/// Where a static shape reaches the plane of a neighbor's face without rising above it.
pub struct InternalEdge {
    /// The plane of the neighbor's face.
    pub plane: Plane,
    pub neighbor: Arc<StaticShape>,
}

/// Finds the internal edges between `shape` and its neighbors in `region`.
pub fn find_internal_edges(shape: &StaticShape, region: &Aabb, tree: &StaticShapeTree) -> Vec<InternalEdge> {
    let mut edges = Vec::new();
    if shape.properties.sensor {
        return edges;
    }
    for neighbor in tree.intersect_aabb(&region.loosened(COPLANAR_TOLERANCE)) {
        if neighbor.id == shape.id || neighbor.properties.sensor {
            continue;
        }
        for plane in neighbor.as_posed().compute_face_planes() {
            let is_solid = !neighbor.properties.one_way || neighbor.as_posed().is_solid_side(plane.normal);
            if is_solid
                && plane.signed_distance(shape.as_posed().support_point(plane.normal)).abs() <= COPLANAR_TOLERANCE
            {
                edges.push(InternalEdge { plane, neighbor: Arc::clone(neighbor) });
            }
        }
    }
    edges
}

impl InternalEdge {
    /// Returns how far `moving_shape` can penetrate the plane and still count as being on top of it.
    pub fn get_max_penetration(&self, moving_shape: PosedShape) -> f32 {
        let thickness = moving_shape.shape.ccd_thickness().max(COPLANAR_TOLERANCE / 2.0);
        if self.neighbor.properties.one_way { thickness.min(SUPPORT_GAP) } else { thickness }
    }

    /// Computes the unit tangent towards which `normal` tilts. `None` if it is parallel or opposite to the face normal.
    fn compute_tilt_direction(&self, normal: Vector) -> Option<Vector> {
        let cosine = normal.dot(self.plane.normal);
        let tangent = normal - self.plane.normal * cosine;
        let is_tilted = tangent.length_squared() > MIN_NORMAL_DEVIATION * MIN_NORMAL_DEVIATION;
        (cosine > BACK_FACE_COSINE && is_tilted).then(|| tangent.normalize())
    }

    /// Finds a point at which the neighbor continues the surface of `shape`, just past `segment` along `direction`.
    fn find_continuation(&self, shape: PosedShape, segment: [Vector; 2], direction: Vector) -> Option<Vector> {
        let offset = direction * EDGE_PROBE_DISTANCE;
        let [start, end] = segment
            .map(|point| shape.project_point(point))
            .map(|point| point - self.plane.normal * self.plane.signed_distance(point) + offset);
        let (neighbor, span) = (self.neighbor.as_posed(), end - start);
        let fraction = (neighbor.project_point(start.midpoint(end)) - start).dot(span)
            / span.length_squared().max(MIN_SEGMENT_LENGTH_SQUARED);
        let closest = start + span * fraction.clamp(0.0, 1.0);
        [closest, start, end].into_iter().find(|&probe| {
            neighbor.is_near_point(probe, COPLANAR_TOLERANCE)
                && shape.is_near_point(probe - offset, 2.0 * COPLANAR_TOLERANCE)
        })
    }
}

/// If a contact between `static_shape` and `moving_shape` is on one of `edges`, returns the exposed face that
/// `moving_shape` is really on. `normal` points out of `static_shape`, and `points` lie on it.
pub fn find_exposed_face<'a>(
    edges: impl Iterator<Item = &'a InternalEdge> + Clone,
    static_shape: PosedShape,
    moving_shape: PosedShape,
    normal: Vector,
    points: impl Iterator<Item = Vector> + Clone,
) -> Option<Plane> {
    let find_farthest_point = |origin: Vector| {
        points.clone().max_by(|a, b| a.distance_squared(origin).total_cmp(&b.distance_squared(origin)))
    };
    let (mut best_face, mut best_separation) = (None, f32::MIN);
    for edge in edges.clone() {
        let Some(tilt) = edge.compute_tilt_direction(normal) else { continue };
        let separation = edge.plane.compute_separation(moving_shape);
        if separation <= best_separation.max(-edge.get_max_penetration(moving_shape)) {
            continue;
        }
        let start = find_farthest_point(points.clone().next()?)?;
        let end = find_farthest_point(start)?;
        let continuation = edge.find_continuation(static_shape, [start, end], tilt).or_else(|| {
            // Just above a triangle, Rapier can return a normal that tilts towards the triangle's interior.
            let probe = start + tilt * EDGE_PROBE_DISTANCE;
            (separation > -COPLANAR_TOLERANCE && static_shape.is_near_point(probe, COPLANAR_TOLERANCE / 2.0))
                .then_some(probe)
        });
        let Some(continuation) = continuation else { continue };
        // In a grid, a third shape can cover the neighbor's face.
        let above = continuation + edge.plane.normal * EDGE_PROBE_DISTANCE;
        let is_covered = edges.clone().any(|InternalEdge { neighbor, .. }| {
            !neighbor.properties.one_way && neighbor.as_posed().is_near_point(above, COPLANAR_TOLERANCE)
        });
        if !is_covered {
            (best_face, best_separation) = (Some(edge.plane), separation);
        }
    }
    best_face
}
