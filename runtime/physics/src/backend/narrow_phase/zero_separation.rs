//! Correction: moves touching shapes apart along their normal while GJK runs, then restores the separations.
//!
//! Rapier defect: GJK and EPA degenerate at zero separation, which is where resting bodies are. They return a tilted
//! normal or no contact, so a convex body that slides on a flat surface bumps or loses its support.
//!
//! Regression test: `tests::internal_edges::bodies_slide_smoothly_on_meshes_and_convex_tiles`.

use super::super::geometry::PosedShape;
use super::super::math::{Isometry, Vector};
use super::super::rapier;
use super::super::tolerances::{COPLANAR_TOLERANCE, GJK_SEPARATION_OFFSET};
use super::convex_pair::{ConvexPair, get_min_separation};
use crate::correction::Correction;
use rapier::parry::query::{ContactManifold, Unsupported};
use rapier::parry::shape::ShapeType;

pub fn update_manifold<M, C>(
    pair: &ConvexPair,
    pose12: &Isometry,
    prediction: f32,
    previous_separation: f32,
    manifold: &mut ContactManifold<M, C>,
) -> Result<(), Unsupported>
where
    M: Default + Clone + Send + Sync,
    C: Default + Copy + Send + Sync,
{
    if !uses_gjk(pair) || !Correction::ZeroSeparation.is_enabled() {
        return pair.update_manifold(pose12, prediction, manifold);
    }
    let mut normal = manifold.local_n1;
    // A pair that did not touch in the previous step has no reliable normal, so look for a face that it now touches.
    if previous_separation.abs() > COPLANAR_TOLERANCE {
        pair.update_manifold(pose12, prediction, manifold)?;
        let has_just_touched = get_min_separation(manifold) < COPLANAR_TOLERANCE && previous_separation > 0.0;
        if !has_just_touched && !has_gjk_failed(manifold) {
            return Ok(());
        }
        let Some(face_normal) = find_touching_face_normal(pair, pose12) else { return Ok(()) };
        manifold.mark_shapes_deformed();
        normal = face_normal;
    }
    let offset_pose = pose12.append_translation(normal * GJK_SEPARATION_OFFSET);
    pair.update_manifold(&offset_pose, prediction + GJK_SEPARATION_OFFSET, manifold)?;
    manifold.update_separations(pose12);
    Ok(())
}

/// Whether Rapier runs GJK on the shapes' surfaces. For a ball or a capsule it uses the core, which does not touch.
fn uses_gjk(pair: &ConvexPair) -> bool {
    use ShapeType::{Ball, Capsule, Cuboid, Triangle};
    let types = (pair.shape1.shape_type(), pair.shape2.shape_type());
    !matches!(types, (Ball | Capsule, _) | (_, Ball | Capsule) | (Cuboid, Cuboid | Triangle) | (Triangle, Cuboid))
}

/// A failure leaves no points and one of two placeholder normals. This is undocumented; `rapier_assumptions` tests it.
pub fn has_gjk_failed<M, C>(manifold: &ContactManifold<M, C>) -> bool {
    manifold.points.is_empty() && [Vector::X, Vector::ZERO].contains(&manifold.local_n1)
}

/// Runs a separating axis test on the faces of both shapes. If they touch, returns the normal from `shape1` to
/// `shape2`.
fn find_touching_face_normal(pair: &ConvexPair, pose12: &Isometry) -> Option<Vector> {
    let shape1 = PosedShape { shape: pair.shape1, pose: Isometry::IDENTITY };
    let shape2 = PosedShape { shape: pair.shape2, pose: *pose12 };
    let axes1 = shape1.compute_face_planes().into_iter().map(|face| (face.compute_separation(shape2), face.normal));
    let axes2 = shape2.compute_face_planes().into_iter().map(|face| (face.compute_separation(shape1), -face.normal));
    let (separation, normal) = axes1.chain(axes2).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (separation.abs() < COPLANAR_TOLERANCE).then_some(normal)
}
