//! Correction: sets a kinematic body to its target pose if the step missed it.
//!
//! Rapier defect: it integrates rotation to first order, so a large rotation in one step falls short.
//!
//! Regression test: `tests::intents::move_to_reaches_large_rotation`.

use super::super::bodies::BodyStore;
use super::super::math::{Isometry, compute_max_displacement};
use super::super::rapier;
use super::super::tolerances::TARGET_TOLERANCE;
use crate::correction::Correction;
use rapier::prelude::RigidBodyHandle;

pub fn snap_to_target(store: &mut BodyStore, handle: RigidBodyHandle, target: Isometry) {
    let body = &store.rapier.bodies[handle];
    // At unit radius, the displacement due to a small rotation equals its angle.
    let error = compute_max_displacement(body.position(), &target, 1.0);
    if body.is_enabled() && error > TARGET_TOLERANCE && Correction::TargetSnap.is_enabled() {
        store.set_pose(handle, target);
    }
}
