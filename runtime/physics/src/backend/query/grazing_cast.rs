//! Correction: lets a shape that rests on a face be cast along it.
//!
//! Rapier defect: a resting body penetrates its floor slightly, so a cast along the floor hits the next tile's side.
//!
//! Regression test: `tests::queries::resting_body_cast_hits_floor_only_downwards`.

use super::super::geometry::{Plane, PosedShape};
use super::super::tolerances::{GRAZING_SINE, LINEAR_SLOP};
use super::cast_path::CastPath;
use crate::correction::Correction;

/// Whether `shape` stays outside one of a convex target's `faces` along all of `path`, apart from resting penetration.
pub fn stays_above_face(shape: PosedShape, path: CastPath, faces: &[Plane]) -> bool {
    let max_penetration = LINEAR_SLOP.min(shape.shape.ccd_thickness() / 2.0);
    let stays_above = |face: &Plane| {
        let slope = face.normal.dot(path.direction);
        slope > -GRAZING_SINE && face.compute_separation(shape) + slope.min(0.0) * path.length > -max_penetration
    };
    Correction::GrazingCast.is_enabled() && faces.iter().any(stays_above)
}
