//! Correction: disables restitution for an impact that is slower than the collider's `restitution_threshold`.
//!
//! Rapier defect: it has no such threshold per collider, so a slow impact bounces too.
//!
//! Regression test: `tests::bodies::impact_below_restitution_threshold_does_not_bounce`.

use super::super::rapier;
use super::hook_collider::{ClosestApproach, HookCollider};
use crate::correction::Correction;
use rapier::pipeline::ModifiableManifold;

pub fn suppress_slow_bounce(pair: [HookCollider; 2], manifold: &mut ModifiableManifold, approach: ClosestApproach) {
    // The threshold is that of the collider with the larger restitution, or the lower one if they are equal.
    let mut threshold = f32::MAX;
    for properties in pair.map(|collider| &collider.data.properties) {
        if properties.restitution == *manifold.restitution {
            threshold = threshold.min(properties.restitution_threshold);
        }
    }
    if -approach.relative_velocity.dot(*manifold.normal) < threshold && Correction::RestitutionThreshold.is_enabled() {
        *manifold.restitution = 0.0;
    }
}
