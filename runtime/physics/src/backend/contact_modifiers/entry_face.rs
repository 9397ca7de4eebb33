//! Correction: pushes a body out of a static shape through the face by which it entered.
//!
//! Rapier defect: it resolves penetration along the axis of least depth. That lifts a box onto a low step that it ran
//! into, and pushes it off a ledge whose edge it landed on.
//!
//! Regression test: `tests::internal_edges::low_step_blocks_box`.

use super::super::geometry::{Plane, PosedShape, shapes};
use super::super::manifold_flags::{decode_entry_face, encode_entry_face};
use super::super::math::Vector;
use super::super::rapier;
use super::super::tolerances::COPLANAR_TOLERANCE;
use super::hook_collider::{HookCollider, project_onto_face};
use crate::correction::Correction;
use rapier::pipeline::ModifiableManifold;

/// `fixed` is the manifold's first collider, and is static geometry.
pub fn restore_entry_face(
    fixed: HookCollider,
    moving: HookCollider,
    manifold: &mut ModifiableManifold,
    previous_flags: u32,
    delta: f32,
) {
    if manifold.solver_contacts.iter().all(|contact| contact.dist > -COPLANAR_TOLERANCE)
        || fixed.data.properties.one_way
        || shapes::get_border_radius(moving.shape.shape) > 0.0
        || !Correction::EntryFace.is_enabled()
    {
        return;
    }
    let faces = fixed.shape.compute_face_planes();
    let displacement = moving.body.map_or(Vector::ZERO, |body| body.linvel()) * delta;
    // The solver stops the body, so later steps cannot derive the face from the velocity and reuse the stored one.
    let face_index = decode_entry_face(previous_flags).or_else(|| find_entry_face(&faces, moving.shape, displacement));
    let Some(face_index) = face_index else { return };
    let entry_face = faces[face_index];
    if !entry_face.has_normal(*manifold.normal)
        && faces.iter().any(|face| face.has_normal(*manifold.normal))
        && entry_face.compute_separation(moving.shape) > -moving.shape.shape.ccd_thickness()
    {
        project_onto_face(manifold, entry_face, moving.shape);
        *manifold.user_data |= encode_entry_face(face_index);
    }
}

/// Returns the index of the face that `shape` crossed last while it moved by `displacement`.
fn find_entry_face(faces: &[Plane], shape: PosedShape, displacement: Vector) -> Option<usize> {
    let crossings = faces.iter().enumerate().filter_map(|(index, face)| {
        let (depth, inward_distance) = (-face.compute_separation(shape), -displacement.dot(face.normal));
        let was_crossed = inward_distance > COPLANAR_TOLERANCE && depth < inward_distance + COPLANAR_TOLERANCE;
        was_crossed.then(|| (index, depth / inward_distance))
    });
    crossings.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}
