//! Correction: moves two bullets that passed through each other back to their time of impact.
//!
//! Rapier defect: its CCD does not sweep a bullet against another bullet.
//!
//! Regression test: `tests::bodies::bullets_collide_head_on`.

use super::super::bodies::{BodyStore, get_body_index};
use super::super::rapier;
use super::super::tolerances::SUPPORT_GAP;
use super::swept_pair::SweptPair;
use crate::correction::Correction;
use rapier::prelude::RigidBodyHandle;
use std::collections::BTreeMap;

/// The earliest time of impact of each bullet, as a fraction of the step, keyed by body index.
#[derive(Default)]
pub struct BulletImpacts(BTreeMap<usize, (RigidBodyHandle, f32)>);

impl BulletImpacts {
    /// Neither collider of `pair` is a sensor.
    pub fn test_pair(&mut self, store: &BodyStore, pair: SweptPair) {
        let (Some(body), Some(other_body)) = (pair.collider.body(), pair.other.body()) else { return };
        let is_bullet = |handle: RigidBodyHandle| {
            let body = &store.rapier.bodies[handle];
            body.is_dynamic() && body.is_ccd_enabled()
        };
        if !(is_bullet(body) && is_bullet(other_body))
            || pair.collider.properties.one_way
            || pair.other.properties.one_way
            || store
                .rapier
                .impulse_joints
                .joints_between(body, other_body)
                .any(|(_, joint)| !joint.data.contacts_enabled)
            || !Correction::BulletSweep.is_enabled()
        {
            return;
        }
        let motion = pair.compute_relative_motion(store);
        let Some(hit) = motion.start.sweep_against(motion.other_start, motion.displacement, 0.0) else { return };
        // The solver has handled a pair that had a contact at the start of the step.
        if motion.start.is_near_shape(motion.other_start, SUPPORT_GAP) {
            return;
        }
        for handle in [body, other_body] {
            let (_, earliest) = self.0.entry(get_body_index(handle)).or_insert((handle, hit.time_of_impact));
            *earliest = earliest.min(hit.time_of_impact);
        }
    }

    pub fn rewind_bodies(self, store: &mut BodyStore) {
        for (handle, time_of_impact) in self.0.into_values() {
            store.rewind_to_fraction(handle, time_of_impact);
        }
    }
}
