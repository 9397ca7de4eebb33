//! Decides in each step whether a body's contacts pass through the contact hook.
//!
//! A moving body needs the hook so that it is not deflected by another body that it only passes (`speculative_miss`).

use super::super::math::to_angular;
use super::super::rapier;
use super::super::tolerances::LINEAR_SLOP;
use super::collider_data::ColliderData;
use super::contact_cache::ContactCache;
use super::contact_refresh::ContactRefresh;
use faset_gameplay::glam::Vec3;
use rapier::prelude::{ActiveHooks, RigidBody as RapierBody};

#[derive(Clone, Copy, Default)]
pub struct HookState {
    is_active: bool,
}

impl HookState {
    /// Returns whether the state changed, in which case the caller must update the hooks of the body's colliders.
    #[inline]
    pub fn update(&mut self, body: &RapierBody, cache: &ContactCache, refresh: ContactRefresh, delta: f32) -> bool {
        let is_moving = body.linvel().length_squared() * delta * delta > LINEAR_SLOP * LINEAR_SLOP;
        // Skip the contact hook for supported bodies and piles: it disables contact recycling.
        let is_sliding_alone =
            cache.is_supported() && !cache.has_neighbors() && body.angvel() == to_angular(Vec3::ZERO);
        let is_active =
            is_moving && !is_sliding_alone && !cache.is_in_pile() || refresh.is_requested() || !body.is_dynamic();
        std::mem::replace(&mut self.is_active, is_active) != is_active
    }

    /// Computes the hooks for one of the body's colliders.
    pub fn compute_active_hooks(self, collider: &ColliderData) -> ActiveHooks {
        let hooks = collider.compute_active_hooks();
        if self.is_active { hooks | ActiveHooks::MODIFY_SOLVER_CONTACTS } else { hooks }
    }
}
