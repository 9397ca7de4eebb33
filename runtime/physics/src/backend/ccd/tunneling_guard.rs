//! Correction: keeps the centroid of each collider of a fast body outside the static geometry.
//!
//! Rapier defect: its CCD does not stop a body that already touches a shape, so a thin or spinning body can be driven
//! through it. While the centroid stays outside, the solver pushes the body back out on the side that it came from.
//!
//! Regression test: `tests::impacts::fast_plank_does_not_tunnel_through_thin_floor`.

use super::super::bodies::{BodyStore, ColliderOwner, get_center_of_mass_frame};
use super::super::geometry::Plane;
use super::super::math::{Aabb, Vector, Velocity, sweep_aabb};
use super::super::query::{CastHit, CastPath};
use super::super::static_geometry::StaticShapeTree;
use super::FastBody;
use crate::collider_properties::ColliderProperties;
use crate::correction::Correction;

pub fn prevent_tunneling(store: &mut BodyStore, tree: &StaticShapeTree, FastBody { handle, start_frame }: FastBody) {
    if !Correction::TunnelingGuard.is_enabled() {
        return;
    }
    for index in 0..store.bodies[handle].colliders.len() {
        let (body, collider) = (&store.rapier.bodies[handle], &store.colliders[store.bodies[handle].colliders[index]]);
        let ColliderOwner::Body { centroid, .. } = collider.owner else { continue };
        let shape = store.rapier.get_posed_shape(collider.handle);
        let end = shape.pose * centroid;
        let start = start_frame * get_center_of_mass_frame(body).inverse_transform_point(end);
        let Some(hit) = find_entry_point(tree, &collider.properties, start, end - start) else { continue };

        let face = Plane { normal: hit.normal, point: hit.point };
        let (start_height, end_depth) = (face.signed_distance(start), -face.signed_distance(end));
        let target_height = shape.shape.ccd_thickness() / 2.0;
        let offset = (start - end) * ((end_depth + target_height) / (end_depth + start_height)).min(1.0);
        // The collider already touched the face, so the solver has failed to stop it. Apply the impact here.
        if start_height < 2.0 * target_height {
            let normal_velocity = body.linvel().dot(face.normal).min(0.0);
            let linvel = body.linvel() - face.normal * normal_velocity * (1.0 + collider.properties.restitution);
            store.correct_velocity(handle, Velocity { linvel, angvel: body.angvel() });
        }
        store.correct_position(handle, offset);
    }
}

/// Finds where a point of a collider with `properties` enters solid static geometry from outside.
fn find_entry_point(
    tree: &StaticShapeTree,
    properties: &ColliderProperties,
    start: Vector,
    displacement: Vector,
) -> Option<CastHit> {
    let is_solid = |properties: &ColliderProperties| !properties.sensor && !properties.one_way;
    if !is_solid(properties) {
        return None;
    }
    let path = CastPath::new(displacement)?;
    let aabb = sweep_aabb(Aabb::new(start, start), displacement);
    let shapes = tree
        .intersect_aabb(&aabb)
        .filter(|shape| is_solid(&shape.properties) && shape.properties.should_collide(properties));
    let hits = shapes.filter_map(|shape| path.cast_ray(start, shape.as_posed(), &shape.properties));
    hits.min_by(|a, b| a.distance.total_cmp(&b.distance)).filter(|hit| hit.distance > 0.0)
}
