//! Correction: updates a body's broad-phase AABBs as soon as the body is inserted, enabled or moved.
//!
//! Rapier defect: it updates the broad phase only during a step, so until then queries miss such a body.
//!
//! Regression test: `tests::queries::ray_reflects_changes_without_a_step`.

use super::super::math::BoundingVolume;
use super::super::rapier;
use super::super::rapier_world::RapierWorld;
use super::super::tolerances::SUPPORT_GAP;
use crate::correction::Correction;
use rapier::prelude::RigidBodyHandle;

pub fn update_broad_phase(world: &mut RapierWorld, handle: RigidBodyHandle) {
    if !world.bodies[handle].is_enabled() || !Correction::QuerySync.is_enabled() {
        return;
    }
    for index in 0..world.bodies[handle].colliders().len() {
        let collider = world.bodies[handle].colliders()[index];
        let aabb = world.get_posed_shape(collider).compute_aabb().loosened(SUPPORT_GAP / 2.0);
        if aabb.mins.is_finite() && aabb.maxs.is_finite() {
            let world = &mut **world;
            world.broad_phase.set_aabb(&world.integration_parameters, collider, aabb);
        }
    }
}
