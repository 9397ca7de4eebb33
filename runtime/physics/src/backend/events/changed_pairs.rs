//! Collects Rapier's collision events during a step.

use super::super::rapier;
use rapier::prelude::{
    ColliderHandle, ColliderSet, CollisionEvent, ContactPair, EventHandler, RigidBodySet, SoftBodySet,
    SoftBodyTearEvent,
};
use std::sync::{Mutex, PoisonError};

/// The pairs that gained or lost a manifold or a sensor overlap, in nondeterministic order.
#[derive(Default)]
pub struct ChangedPairs(Mutex<Vec<[ColliderHandle; 2]>>);

impl ChangedPairs {
    pub fn into_vec(self) -> Vec<[ColliderHandle; 2]> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl EventHandler for ChangedPairs {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        _: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push([event.collider1(), event.collider2()]);
    }

    fn handle_contact_force_event(&self, _: f32, _: &RigidBodySet, _: &ColliderSet, _: &ContactPair, _: f32) {}

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}
