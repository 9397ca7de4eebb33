//! The outline of a triangle mesh, which must stay readable however small its triangles are on the screen.
//!
//! Each edge is drawn once. Borders are drawn in full. Any other edge fades as its triangles shrink on the screen, so
//! that a dense region becomes a translucent tint. Creases fade later than the edges of a smooth surface.

use faset_gameplay::glam::Vec3;
use rustc_hash::FxHashMap;
use std::f64::consts::GOLDEN_RATIO;

/// An edge is a crease if the cosine of the angle between its triangles' normals is lower: 35°.
const CREASE_COSINE: f32 = 0.82;
/// The distance between edges, in points, below which they start to fade.
const SMOOTH_FADE_SPACING: f32 = 24.0;
const CREASE_FADE_SPACING: f32 = 36.0;
const SMOOTH_MAX_ALPHA: f32 = 0.6;
/// Blending with a lower alpha is lost to rounding. Fainter edges are drawn with this alpha, but fewer of them.
const MIN_ALPHA: f32 = 0.04;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EdgeKind {
    /// It belongs to one triangle.
    Border,
    Crease,
    Smooth,
}

pub(super) struct MeshEdge {
    pub endpoints: [Vec3; 2],
    pub kind: EdgeKind,
    /// The normals of its triangles, each with the length of that triangle's altitude over this edge.
    pub scaled_normals: [Vec3; 2],
}

impl MeshEdge {
    /// Returns the edge's opacity, or `None` if it is omitted. `edge_index` is its index in the mesh, and `spacing` is
    /// the width of its wider triangle on the screen, in points.
    pub fn compute_alpha(&self, edge_index: usize, spacing: f32) -> Option<f32> {
        let alpha = match self.kind {
            EdgeKind::Border => 1.0,
            EdgeKind::Crease => (spacing / CREASE_FADE_SPACING).min(1.0),
            EdgeKind::Smooth => (spacing / SMOOTH_FADE_SPACING).min(1.0) * SMOOTH_MAX_ALPHA,
        };
        // The fractional parts of the multiples of the golden ratio are evenly distributed.
        let threshold = (edge_index as f64 * GOLDEN_RATIO).fract() as f32 * MIN_ALPHA;
        (alpha >= threshold).then_some(alpha.max(MIN_ALPHA))
    }
}

/// Lists each edge once. Vertices at the same position count as one, and triangles without area are skipped.
pub(super) fn extract_mesh_edges(points: &[Vec3], indices: &[[u32; 3]]) -> Vec<MeshEdge> {
    let mut edges: Vec<MeshEdge> = Vec::new();
    let mut edge_indices = FxHashMap::default();
    for triangle in indices {
        let [a, b, c] = triangle.map(|index| points[index as usize]);
        let double_area_normal = (b - a).cross(c - a);
        if double_area_normal == Vec3::ZERO {
            continue;
        }
        for endpoints in [[a, b], [b, c], [c, a]] {
            let scaled_normal = double_area_normal / endpoints[0].distance(endpoints[1]);
            // Adding zero converts -0 to 0.
            let mut key = endpoints.map(|point| (point + 0.0).to_array().map(f32::to_bits));
            key.sort_unstable();
            let edge_index = *edge_indices.entry(key).or_insert(edges.len());
            let Some(edge) = edges.get_mut(edge_index) else {
                edges.push(MeshEdge { endpoints, kind: EdgeKind::Border, scaled_normals: [scaled_normal; 2] });
                continue;
            };
            // A mesh is two-sided, so its winding may be inconsistent. Consistent neighbors have opposite edges.
            let sign = if edge.endpoints == endpoints { -1.0 } else { 1.0 };
            let cosine = sign * edge.scaled_normals[0].normalize().dot(scaled_normal.normalize());
            edge.kind = if cosine < CREASE_COSINE { EdgeKind::Crease } else { EdgeKind::Smooth };
            edge.scaled_normals[1] = scaled_normal;
        }
    }
    edges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_edge_is_listed_once_whatever_the_winding_and_with_duplicate_vertices() {
        for (height, expected_kind) in [(0.0, EdgeKind::Smooth), (2.0, EdgeKind::Crease)] {
            let points = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::new(1.0, height, 1.0), Vec3::X];
            for second_triangle in [[2, 4, 3], [4, 2, 3]] {
                let edges = extract_mesh_edges(&points, &[[0, 1, 2], second_triangle, [0, 1, 4]]);
                let kinds: Vec<_> = edges.iter().map(|edge| edge.kind).collect();
                let border = EdgeKind::Border;
                assert_eq!(kinds, [border, expected_kind, border, border, border]);
            }
        }
    }
}
