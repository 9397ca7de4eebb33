//! Correction: crops a large box to the region around the other shape before GJK or EPA runs.
//!
//! Rapier defect: both algorithms iterate on the box's vertices in `f32`. On a box that is much larger than the other
//! shape, the normal and the separation are imprecise, so a sliding body bumps.
//!
//! Regression test: `tests::internal_edges::bodies_slide_smoothly_on_large_floor`.

use super::super::math::{Aabb, BoundingVolume, Vector};
use super::super::rapier;
use super::super::tolerances::LARGE_BOX_HALF_EXTENT;
use crate::correction::Correction;
use rapier::parry::shape::{Cuboid, Shape};

/// A part of a box, in the frame of the whole box.
pub struct CroppedBox {
    pub center: Vector,
    pub cuboid: Cuboid,
}

/// Crops `shape` if it is a large box. `compute_region` gives the local AABB that the result must cover.
pub fn crop_large_box(shape: &dyn Shape, compute_region: impl FnOnce() -> Aabb) -> Option<CroppedBox> {
    let half_extents = shape.as_cuboid()?.half_extents;
    if half_extents.max_element() < LARGE_BOX_HALF_EXTENT || !Correction::LargeBoxCrop.is_enabled() {
        return None;
    }
    let region = compute_region();
    let cropped = region
        .loosened(LARGE_BOX_HALF_EXTENT / 2.0 + region.extents().max_element())
        .intersection(&Aabb::from_half_extents(Vector::ZERO, half_extents))?;
    Some(CroppedBox { center: cropped.center(), cuboid: Cuboid::new(cropped.half_extents()) })
}
