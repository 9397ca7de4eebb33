//! Correction: computes the distance and the normal of a hit on a face in closed form.
//!
//! Rapier defect: its shape cast is iterative, so both are approximate.
//!
//! Regression test: `tests::queries::hit_reports_tile_and_exact_distance`.

use super::super::geometry::{Plane, PosedShape};
use super::super::math::Vector;
use super::super::tolerances::COPLANAR_TOLERANCE;
use super::cast_path::CastPath;
use crate::correction::Correction;

/// Returns the exact distance and normal, if the hit at `distance` with `normal` is on one of the target's `faces`.
pub fn compute_exact_hit(
    shape: PosedShape,
    path: CastPath,
    faces: &[Plane],
    distance: f32,
    normal: Vector,
) -> Option<(f32, Vector)> {
    let face = faces.iter().find(|face| face.has_normal(normal))?;
    let exact_distance = face.compute_separation(shape) / -face.normal.dot(path.direction);
    let is_on_face = (exact_distance - distance).abs() < COPLANAR_TOLERANCE;
    (is_on_face && Correction::FaceDistance.is_enabled()).then(|| (exact_distance.clamp(0.0, path.length), face.normal))
}
