//! Calls Rapier's manifold generation for two convex shapes, cropping a large box first.

use super::super::geometry::large_box_crop::{CroppedBox, crop_large_box};
use super::super::math::Isometry;
use super::super::rapier;
use rapier::parry::query::details::NormalConstraints;
use rapier::parry::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher, Unsupported};
use rapier::parry::shape::{Shape, ShapeType};

pub struct ConvexPair<'a> {
    pub shape1: &'a dyn Shape,
    pub shape2: &'a dyn Shape,
    pub constraints1: Option<&'a dyn NormalConstraints>,
    pub constraints2: Option<&'a dyn NormalConstraints>,
}

impl ConvexPair<'_> {
    /// `pose12` is the pose of `shape2` in the frame of `shape1`.
    pub fn update_manifold<M, C>(
        &self,
        pose12: &Isometry,
        prediction: f32,
        manifold: &mut ContactManifold<M, C>,
    ) -> Result<(), Unsupported>
    where
        M: Default + Clone + Send + Sync,
        C: Default + Copy + Send + Sync,
    {
        let &Self { shape1, shape2, constraints1, constraints2 } = self;
        let dispatch =
            |pose12: &Isometry, shape1: &dyn Shape, shape2: &dyn Shape, manifold: &mut ContactManifold<M, C>| {
                DefaultQueryDispatcher.contact_manifold_convex_convex(
                    pose12,
                    shape1,
                    shape2,
                    constraints1,
                    constraints2,
                    prediction,
                    manifold,
                )
            };
        // Cached points are stored in the frame of the whole box.
        if let Some(CroppedBox { center, cuboid }) = crop_for_pair(shape1, shape2, || *pose12) {
            manifold.points.iter_mut().for_each(|point| point.local_p1 -= center);
            dispatch(&pose12.append_translation(-center), &cuboid, shape2, manifold)?;
            manifold.points.iter_mut().for_each(|point| point.local_p1 += center);
        } else if let Some(CroppedBox { center, cuboid }) = crop_for_pair(shape2, shape1, || pose12.inverse()) {
            manifold.points.iter_mut().for_each(|point| point.local_p2 -= center);
            dispatch(&pose12.prepend_translation(center), shape1, &cuboid, manifold)?;
            manifold.points.iter_mut().for_each(|point| point.local_p2 += center);
        } else {
            dispatch(pose12, shape1, shape2, manifold)?;
        }
        Ok(())
    }
}

/// Crops `shape` around `other`, unless Rapier has a non-iterative algorithm for a box against `other`.
fn crop_for_pair(
    shape: &dyn Shape,
    other: &dyn Shape,
    get_other_pose: impl FnOnce() -> Isometry,
) -> Option<CroppedBox> {
    if matches!(other.shape_type(), ShapeType::Ball | ShapeType::Cuboid | ShapeType::Triangle) {
        return None;
    }
    crop_large_box(shape, || other.compute_aabb(&get_other_pose()))
}

/// Returns `f32::MAX` for an empty manifold.
pub fn get_min_separation<M, C>(manifold: &ContactManifold<M, C>) -> f32 {
    manifold.points.iter().map(|point| point.dist).fold(f32::MAX, f32::min)
}
