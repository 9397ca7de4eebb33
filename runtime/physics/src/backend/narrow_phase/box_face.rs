//! A fast path for the most common contact: a box that lies entirely over one face of a larger box.
//!
//! It produces the same points and feature ids as Rapier's separating axis test, at a fraction of the cost. The larger
//! box is the *reference* box and the smaller is the *incident* box.

use super::super::math::{Isometry, Vector};
use super::super::rapier;
use super::super::tolerances::BOX_FACE_MARGIN;
use rapier::parry::query::{ContactManifold, TrackedContact};
use rapier::parry::shape::{Cuboid, PackedFeatureId, Shape};

/// Returns false, and leaves `manifold` unchanged, if the fast path does not apply.
pub fn try_update_manifold<M, C: Default + Copy>(
    pose12: &Isometry,
    shape1: &dyn Shape,
    shape2: &dyn Shape,
    prediction: f32,
    manifold: &mut ContactManifold<M, C>,
) -> bool {
    let Some((box1, box2)) = shape1.as_cuboid().zip(shape2.as_cuboid()) else { return false };
    let (size1, size2) = (box1.half_extents.max_element(), box2.half_extents.max_element());
    let (reference, incident, incident_pose, is_flipped) = if size1 > 2.0 * size2 {
        (box1, box2, *pose12, false)
    } else if size2 > 2.0 * size1 {
        (box2, box1, pose12.inverse(), true)
    } else {
        return false;
    };
    let Some((normal, separation)) = find_reference_face(reference, incident, &incident_pose) else { return false };
    if separation > prediction {
        manifold.clear();
        return true;
    }
    let incident_normal = incident_pose.rotation.inverse() * -normal;
    let (face_id, incident_face) = (reference.support_face(normal).fid, incident.support_face(incident_normal));
    let face_offset = reference.half_extents.dot(normal.abs());
    let feature_ids = incident_face.vids.map(|id| if is_flipped { (id, face_id) } else { (face_id, id) });
    set_feature_ids(manifold, &feature_ids);
    for (contact, vertex) in manifold.points.iter_mut().zip(incident_face.vertices) {
        let point = incident_pose * vertex;
        contact.dist = point.dot(normal) - face_offset;
        let face_point = point - normal * contact.dist;
        (contact.local_p1, contact.local_p2) = if is_flipped { (vertex, face_point) } else { (face_point, vertex) };
    }
    (manifold.local_n1, manifold.local_n2) =
        if is_flipped { (incident_normal, normal) } else { (normal, incident_normal) };
    true
}

/// Gives `manifold` one point per pair of `feature_ids`, with the impulses of the previous point that had those ids.
fn set_feature_ids<M, C: Default + Copy>(
    manifold: &mut ContactManifold<M, C>,
    feature_ids: &[(PackedFeatureId, PackedFeatureId)],
) {
    // A resting or sliding box keeps its features, so its points need no copy.
    if manifold.points.iter().map(|point| (point.fid1, point.fid2)).eq(feature_ids.iter().copied()) {
        return;
    }
    let points = feature_ids.iter().map(|&(id1, id2)| TrackedContact::new(Vector::ZERO, Vector::ZERO, id1, id2, 0.0));
    let previous_points = std::mem::replace(&mut manifold.points, points.collect());
    manifold.match_contacts(&previous_points);
}

/// Returns the normal of the face that `incident` lies entirely over, and the separation from that face.
fn find_reference_face(reference: &Cuboid, incident: &Cuboid, incident_pose: &Isometry) -> Option<(Vector, f32)> {
    let center = incident_pose.translation;
    let half_extents = incident.compute_aabb(&incident_pose.rotation.into()).half_extents();
    let separations = center.abs() - half_extents - reference.half_extents;
    let axis = separations.max_position();
    let mut overhangs = separations + 2.0 * half_extents;
    overhangs[axis] = f32::MIN;
    let is_over_face = overhangs.max_element() < -BOX_FACE_MARGIN && separations[axis] > -BOX_FACE_MARGIN;
    // Adding zero converts -0 to 0.
    is_over_face.then(|| (Vector::AXES[axis] * center[axis].signum() + Vector::ZERO, separations[axis]))
}

#[cfg(test)]
mod tests {
    use super::super::super::math::{to_isometry, to_vector};
    use super::*;
    use faset_gameplay::Pose;
    use faset_gameplay::glam::{Quat, Vec3};
    use rapier::parry::query::{DefaultQueryDispatcher, PersistentQueryDispatcher};

    #[test]
    fn fast_path_matches_default_dispatcher() {
        let reference = Cuboid::new(to_vector(Vec3::new(9.0, 2.0, 7.0)));
        let incident = Cuboid::new(to_vector(Vec3::new(0.4, 0.5, 0.3)));
        let mut compared_count = 0;
        for case in 0..4000 {
            let sample = |increment: f32| (case as f32 * increment).fract() * 2.0 - 1.0;
            let orientation = Quat::from_rotation_z(sample(0.618) * 3.0);
            let height = (2.55 + sample(0.570) * 0.15).copysign(sample(0.3));
            let pose =
                to_isometry(Pose { position: Vec3::new(sample(0.755) * 9.5, height, sample(0.41)), orientation });
            for (pose12, box1, box2) in [(pose, &reference, &incident), (pose.inverse(), &incident, &reference)] {
                let [mut actual, mut expected] = [(); 2].map(|()| ContactManifold::<(), ()>::new());
                if !try_update_manifold(&pose12, box1, box2, 0.02, &mut actual) {
                    continue;
                }
                DefaultQueryDispatcher
                    .contact_manifold_convex_convex(&pose12, box1, box2, None, None, 0.02, &mut expected)
                    .unwrap();
                assert_eq!(actual.points.len(), expected.points.len(), "case {case}");
                for point in &actual.points {
                    let has_same_ids =
                        |other: &&TrackedContact<()>| (other.fid1, other.fid2) == (point.fid1, point.fid2);
                    let expected_point = expected.points.iter().find(has_same_ids).unwrap();
                    let error = point.local_p1.distance(expected_point.local_p1)
                        + point.local_p2.distance(expected_point.local_p2)
                        + (point.dist - expected_point.dist).abs()
                        + actual.local_n1.distance(expected.local_n1);
                    assert!(error < 1e-4, "case {case}: error {error}");
                    compared_count += 1;
                }
            }
        }
        assert!(compared_count > 2000, "only {compared_count} points were compared");
    }
}
