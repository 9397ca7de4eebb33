//! Correction: lets the CCD sweep of a sliding body pass an internal edge of the static geometry.
//!
//! Rapier defect: its CCD does not use solver contacts, so it stops a fast body at the hidden side face of the next
//! tile.
//!
//! Regression test: `tests::internal_edges::bodies_slide_smoothly_on_level_tiles`.

use super::super::geometry::PosedShape;
use super::super::static_geometry::internal_edges::InternalEdge;
use super::super::tolerances::LINEAR_SLOP;
use crate::correction::Correction;

/// Whether a shape stays on top of the face at one of `edges` while it moves from `start` to `end`.
pub fn is_sliding_over_edge(start: PosedShape, end: PosedShape, edges: &[InternalEdge]) -> bool {
    Correction::GhostSweep.is_enabled()
        && edges.iter().any(|edge| {
            let separation = edge.plane.compute_separation(start).min(edge.plane.compute_separation(end));
            separation > -edge.get_max_penetration(start)
                && (separation > -LINEAR_SLOP || start.intersects(edge.neighbor.as_posed()))
        })
}
