//! Correction: makes a ray along the seam between two adjacent boxes hit one of them.
//!
//! Rapier defect: it tests each box exactly, so rounding opens a gap between boxes that share a face.
//!
//! Regression test: `tests::queries::casts_do_not_pass_between_adjacent_tiles`.

use super::super::geometry::PosedShape;
use super::super::rapier;
use super::super::tolerances::SURFACE_TOLERANCE;
use crate::correction::Correction;
use rapier::parry::query::{Ray, RayIntersection};
use rapier::parry::shape::{Cuboid, Shape};

/// Retries a `ray` that missed `target` against a slightly larger box. Returns `None` for any other shape.
pub fn cast_against_inflated_box(ray: &Ray, max_distance: f32, target: PosedShape) -> Option<RayIntersection> {
    let cuboid = target.shape.as_cuboid().filter(|_| Correction::RaySeam.is_enabled())?;
    let inflated = Cuboid::new(cuboid.half_extents + SURFACE_TOLERANCE / 2.0);
    (&inflated as &dyn Shape).cast_ray_and_get_normal(&target.pose, ray, max_distance, true)
}
