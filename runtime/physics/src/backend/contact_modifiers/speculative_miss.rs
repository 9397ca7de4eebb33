//! Correction: discards a speculative contact if the shapes are about to miss each other.
//!
//! Rapier defect: it solves a speculative contact as an infinite plane, which deflects a body that would clear a
//! corner.
//!
//! Regression test: `tests::events::near_miss_causes_no_event_or_deflection`.

use super::super::manifold_flags::NORMAL_CORRECTED;
use super::super::rapier;
use super::super::tolerances::{CCD_STOP_SEPARATION, LINEAR_SLOP};
use super::hook_collider::{ClosestApproach, HookCollider};
use crate::correction::Correction;
use rapier::pipeline::ModifiableManifold;

pub fn discard_if_missing(
    [first, second]: [HookCollider; 2],
    manifold: &mut ModifiableManifold,
    approach: ClosestApproach,
    delta: f32,
) {
    // A corrected normal stands for a surface that continues past this collider.
    if *manifold.user_data & NORMAL_CORRECTED != 0 || !Correction::SpeculativeMiss.is_enabled() {
        return;
    }
    let displacement = approach.relative_velocity * delta;
    // A sweep that starts within `CCD_STOP_SEPARATION` is unreliable. It covers two steps because the solver can still
    // change the velocity.
    if approach.separation > CCD_STOP_SEPARATION
        && approach.separation + displacement.dot(*manifold.normal) < 0.0
        && second.shape.sweep_against(first.shape, displacement * 2.0, LINEAR_SLOP).is_none()
    {
        manifold.solver_contacts.clear();
    }
}
