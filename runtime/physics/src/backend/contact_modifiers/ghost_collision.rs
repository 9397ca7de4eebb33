//! Correction: replaces a contact on an internal edge of the static geometry by one with the exposed face.
//!
//! Rapier defect: it treats each collider in isolation, so a sliding body hits the hidden side face of the next tile
//! (a ghost collision). Discarding that contact instead would leave the body unsupported on the edge.
//!
//! Regression test: `tests::internal_edges::bodies_slide_smoothly_on_level_tiles`.

use super::super::bodies::PlatformId;
use super::super::commands::CommandBuffer;
use super::super::manifold_flags::{NORMAL_CORRECTED, clear_entry_face};
use super::super::rapier;
use super::super::static_geometry::internal_edges::{InternalEdge, find_exposed_face};
use super::hook_collider::{HookCollider, project_onto_face};
use crate::correction::Correction;
use rapier::pipeline::ModifiableManifold;

/// `fixed` is the manifold's first collider, and is static geometry.
pub fn replace_hidden_normal(
    fixed: HookCollider,
    moving: HookCollider,
    manifold: &mut ModifiableManifold,
    commands: &CommandBuffer,
) {
    if !Correction::GhostCollision.is_enabled() {
        return;
    }
    // A neighbor that the body passes through hides nothing.
    let edges = fixed.data.internal_edges().iter().filter(|InternalEdge { neighbor, .. }| {
        neighbor.properties.should_collide(&moving.data.properties)
            && !(neighbor.properties.one_way
                && moving.is_dropping_through(PlatformId::StaticShape(neighbor.id), commands))
    });
    let points = manifold.solver_contacts.iter().map(|contact| contact.anchor1);
    if let Some(face) = find_exposed_face(edges, fixed.shape, moving.shape, *manifold.normal, points) {
        project_onto_face(manifold, face, moving.shape);
        *manifold.user_data = clear_entry_face(*manifold.user_data) | NORMAL_CORRECTED;
    }
}
