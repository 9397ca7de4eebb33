//! Correction: a joint is disabled for as long as either of its bodies is.
//!
//! Rapier defect: it updates a joint only when one body's flag changes, and from that flag alone. A joint that is added
//! to a disabled body, or whose other body is enabled first, reaches the solver, which then panics.
//!
//! Regression test: `tests::joints::joint_is_inactive_while_either_body_is_disabled`.

use super::rapier;
use super::rapier_world::RapierWorld;
use crate::correction::Correction;
use rapier::prelude::{JointEnabled, RigidBodyHandle};

/// The state for a joint between `bodies`. Rapier never changes `JointEnabled::Disabled` by itself.
pub fn compute_joint_state(world: &RapierWorld, bodies: [RigidBodyHandle; 2]) -> JointEnabled {
    let has_disabled_body = bodies.iter().any(|&body| !world.bodies[body].is_enabled());
    if has_disabled_body && Correction::DisabledJoint.is_enabled() {
        JointEnabled::Disabled
    } else {
        JointEnabled::Enabled
    }
}
