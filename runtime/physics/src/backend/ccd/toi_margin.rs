//! Correction: moves a very fast body back slightly from its time of impact (TOI), leaving a gap.
//!
//! Rapier defect: its CCD stops a round shape slightly inside the obstacle. A penetrating contact is soft, so a very
//! fast body sinks through in the next step. A speculative contact across a gap is rigid.
//!
//! Regression test: `tests::impacts::very_fast_bullet_does_not_pass_through_target`.

use super::super::bodies::BodyStore;
use super::super::rapier;
use super::super::tolerances::{CCD_STOP_SEPARATION, CCD_STOPPED_FRACTION, TOI_MARGIN_SPEED};
use crate::correction::Correction;
use rapier::prelude::RigidBodyHandle;

pub fn apply_toi_margin(store: &mut BodyStore, handle: RigidBodyHandle) {
    let data = &store.bodies[handle];
    let motion = &data.motion;
    let unobstructed_distance = motion.velocity.linvel.length() * store.rapier.delta();
    let was_stopped_by_ccd = motion.displacement.length() < CCD_STOPPED_FRACTION * unobstructed_distance
        && motion.velocity.linvel.dot(motion.pre_step_velocity.linvel) > 0.0;
    if was_stopped_by_ccd
        && unobstructed_distance > TOI_MARGIN_SPEED * data.extents.ccd_thickness
        && Correction::ToiMargin.is_enabled()
    {
        store.correct_position(handle, -motion.displacement.clamp_length_max(CCD_STOP_SEPARATION));
    }
}
