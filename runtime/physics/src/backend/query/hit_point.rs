//! Correction: reports a face-to-face hit at the point that is closest to the center of the cast shape.
//!
//! Rapier defect: its witness point is anywhere on the touching faces, so it can identify the wrong tile.
//!
//! Regression test: `tests::queries::hit_reports_tile_and_exact_distance`.

use super::super::geometry::PosedShape;
use super::super::math::Vector;
use super::super::tolerances::COPLANAR_TOLERANCE;
use crate::correction::Correction;

/// Returns the point of `target` that is closest to the center of `shape` if `shape` touches it, or else `witness`.
pub fn select_hit_point(shape: PosedShape, target: PosedShape, witness: Vector) -> Vector {
    let point = target.project_point(shape.pose.translation);
    if shape.is_near_point(point, COPLANAR_TOLERANCE) && Correction::HitPoint.is_enabled() { point } else { witness }
}
