//! Correction: forces a body's manifolds to be recomputed after an intent or a joint has changed the body.
//!
//! Rapier defect: it recycles the manifolds of a pair that has not moved, including the friction that they had
//! before the change. Enabling the contact hook for one step disables the recycling.
//!
//! Regression test: `tests::intents::friction_change_applies_to_resting_contact`.

use crate::correction::Correction;

/// Whether the next step must recompute a body's manifolds.
#[derive(Clone, Copy, Default)]
pub struct ContactRefresh {
    is_requested: bool,
}

impl ContactRefresh {
    pub fn is_requested(self) -> bool {
        self.is_requested && Correction::ContactRefresh.is_enabled()
    }

    pub fn request(&mut self) {
        self.is_requested = true;
    }

    pub fn clear(&mut self) {
        self.is_requested = false;
    }
}
