//! Correction: takes the hit of a cast that starts in contact from the narrow phase.
//!
//! Rapier defect: a shape cast from zero separation has no reliable normal.
//!
//! Regression test: `tests::queries::cast_from_contact_reports_surface_normal`.

use super::super::geometry::PosedShape;
use super::super::math::{BoundingVolume, Vector};
use super::super::narrow_phase::Dispatcher;
use super::super::rapier;
use super::super::tolerances::{COPLANAR_TOLERANCE, SUPPORT_GAP, SURFACE_TOLERANCE};
use crate::correction::Correction;
use rapier::parry::query::{ContactManifold, PersistentQueryDispatcher};

/// The deepest contact at the start of a cast.
pub struct InitialContact {
    /// On the target.
    pub point: Vector,
    /// Points out of the target.
    pub normal: Vector,
    pub separation: f32,
}

/// Returns `None` unless the shapes are convex and touch.
pub fn find_initial_contact(shape: PosedShape, target: PosedShape) -> Option<InitialContact> {
    if !Correction::InitialContact.is_enabled()
        || !shape.compute_aabb().loosened(COPLANAR_TOLERANCE).intersects(&target.compute_aabb())
    {
        return None;
    }
    let mut manifold = ContactManifold::<(), ()>::new();
    let pose12 = target.pose.inv_mul(&shape.pose);
    Dispatcher
        .contact_manifold_convex_convex(&pose12, target.shape, shape.shape, None, None, SUPPORT_GAP, &mut manifold)
        .ok()?;
    let touching = manifold.points.iter().filter(|point| point.dist <= SURFACE_TOLERANCE);
    let deepest = touching.min_by(|a, b| a.dist.total_cmp(&b.dist))?;
    Some(InitialContact {
        point: target.pose * deepest.local_p1,
        normal: target.pose.rotation * manifold.local_n1,
        separation: deepest.dist,
    })
}
