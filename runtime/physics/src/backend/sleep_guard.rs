//! Correction: keeps a slow body awake if it is in free flight or moves steadily.
//!
//! Rapier defect: it puts any body to sleep that stays below about 0.1 m/s, even if nothing is slowing it down.
//!
//! Regression test: `tests::bodies::slowly_drifting_body_stays_awake`.

use super::bodies::{BodyData, BodyStore};
use super::math::Velocity;
use super::rapier;
use super::tolerances::{FREE_SLEEP_SPEED, STEADY_ACCELERATION_RATIO, STEADY_SLEEP_SPEED};
use crate::correction::Correction;
use rapier::prelude::{RigidBody as RapierBody, RigidBodyHandle};

/// Whether `body` is still moving, and its sleep timer expires within two steps.
#[inline]
pub fn is_about_to_sleep(data: &BodyData, body: &RapierBody, delta: f32) -> bool {
    let activation = body.activation();
    activation.time_since_can_sleep > 0.0
        && !activation.is_eligible_for_sleep()
        && activation.time_since_can_sleep + 2.0 * delta >= activation.time_until_sleep
        && data.extents.compute_max_point_speed(&data.motion.velocity) > FREE_SLEEP_SPEED
}

/// Resets the sleep timer of a body that is about to sleep, unless contacts are bringing it to rest.
pub fn keep_awake_if_drifting(store: &mut BodyStore, handle: RigidBodyHandle) {
    let data = &store.bodies[handle];
    let (before, after) = (data.motion.pre_step_velocity, data.motion.velocity);
    let change = Velocity { linvel: after.linvel - before.linvel, angvel: after.angvel - before.angvel };
    let speed = data.extents.compute_max_point_speed(&after);
    let is_steady = speed > STEADY_SLEEP_SPEED
        && data.extents.compute_max_point_speed(&change) < STEADY_ACCELERATION_RATIO * speed * store.rapier.delta();
    let is_drifting = is_steady || store.iter_manifolds(data).all(|manifold| manifold.impulse() == 0.0);
    if is_drifting && Correction::SleepGuard.is_enabled() {
        store.rapier.bodies[handle].wake_up(true);
    }
}
