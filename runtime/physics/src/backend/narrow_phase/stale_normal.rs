//! Correction: recomputes the contact normal of a pair that penetrates.
//!
//! Rapier defect: it reuses a manifold's normal for as long as the shapes move along that normal, even when one passes
//! through the other and the normal should flip.
//!
//! Regression test: `tests::one_way::vertical_jump_lands_on_narrow_platform`.

use super::super::rapier;
use super::super::tolerances::LINEAR_SLOP;
use crate::correction::Correction;
use rapier::parry::query::ContactManifold;

pub fn discard_if_penetrating<M, C: Default + Copy>(manifold: &mut ContactManifold<M, C>, previous_separation: f32) {
    if previous_separation < -LINEAR_SLOP && Correction::StaleNormal.is_enabled() {
        manifold.mark_shapes_deformed();
    }
}
