//! Rapier's hooks: the 64-bit collision filter, the filter for CCD sweeps, and the modifications to solver contacts.
//!
//! Requirements: the hooks run on any thread, so they write only to the manifold that they are given. They run only for
//! the colliders that enable them (`ColliderData::compute_active_hooks` and `HookState`).
//!
//! Algorithm: `modify_solver_contacts` applies one modifier per file, in a fixed order.
//!
//! Data: only the flags in each manifold's `user_data` (`manifold_flags`) persist between steps.

mod entry_face;
mod ghost_collision;
mod ghost_sweep;
mod hook_collider;
mod one_way;
mod restitution_threshold;
mod speculative_miss;
mod symmetric_bounce;

use super::bodies::ColliderDataSet;
use super::commands::CommandBuffer;
use super::manifold_flags::ONE_WAY_SUPPORT;
use super::rapier;
use super::tolerances::LINEAR_SLOP;
use hook_collider::{HookCollider, find_closest_approach, with_collider_first};
use rapier::pipeline::ModifiableManifold;
use rapier::prelude::{
    ColliderHandle, ColliderSet, ContactModificationContext, PairFilterContext, PhysicsHooks, RigidBodySet, SolverFlags,
};

pub struct ContactHooks<'a> {
    pub colliders: &'a ColliderDataSet,
    pub commands: &'a CommandBuffer,
    /// The time step in seconds.
    pub delta: f32,
}

/// Whether the filter hook was called by Rapier's CCD, for the sweep of `collider1`, and not by its narrow phase.
///
/// Rapier does not say, but only during CCD does a dynamic body's `next_position` differ from its `position`. This is
/// undocumented; `rapier_assumptions` tests it.
pub fn is_ccd_sweep(context: &PairFilterContext) -> bool {
    context
        .rigid_body1
        .is_some_and(|handle| context.bodies[handle].next_position() != context.bodies[handle].position())
}

impl PhysicsHooks for ContactHooks<'_> {
    fn filter_intersection_pair(&self, context: &PairFilterContext) -> bool {
        self.colliders[context.collider1].properties.should_collide(&self.colliders[context.collider2].properties)
    }

    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let collides = self.filter_intersection_pair(context) && (!is_ccd_sweep(context) || self.blocks_sweep(context));
        collides.then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let pair = [context.collider1, context.collider2]
            .map(|handle| self.get_collider(handle, context.bodies, context.colliders));
        let Some(manifold) = context.rigid_mut() else { return };
        let previous_flags = std::mem::take(manifold.user_data);
        // The geometry comes first, because the response depends on the final normal and points.
        for index in 0..2 {
            self.modify_geometry(pair, index, manifold, previous_flags);
        }
        self.modify_response(pair, manifold);
    }
}

impl<'a> ContactHooks<'a> {
    fn get_collider(
        &self,
        handle: ColliderHandle,
        bodies: &'a RigidBodySet,
        colliders: &'a ColliderSet,
    ) -> HookCollider<'a> {
        HookCollider::new(&self.colliders[handle], bodies, colliders)
    }

    /// Whether the sweep of `context.collider1` should stop at `context.collider2`.
    fn blocks_sweep(&self, context: &PairFilterContext) -> bool {
        let [swept, obstacle] = [context.collider1, context.collider2]
            .map(|handle| self.get_collider(handle, context.bodies, context.colliders));
        let swept_end = swept.get_end_shape(context.colliders);
        if ghost_sweep::is_sliding_over_edge(swept.shape, swept_end, obstacle.data.internal_edges()) {
            return false;
        }
        let displacement = swept_end.pose.translation - swept.shape.pose.translation;
        let obstacle = HookCollider { shape: obstacle.get_end_shape(context.colliders), ..obstacle };
        one_way::blocks_sweep(obstacle, swept, displacement, self.commands)
            && one_way::blocks_sweep(swept, obstacle, -displacement, self.commands)
    }

    /// Applies the modifiers that depend on the surface of `pair[index]`.
    fn modify_geometry(
        &self,
        pair: [HookCollider; 2],
        index: usize,
        manifold: &mut ModifiableManifold,
        previous_flags: u32,
    ) {
        let (collider, other) = (pair[index], pair[1 - index]);
        if collider.body.is_none() && !manifold.solver_contacts.is_empty() {
            with_collider_first(index, manifold, |manifold| {
                // The entry face can itself be hidden by a neighbor, so internal edges are handled after it.
                entry_face::restore_entry_face(collider, other, manifold, previous_flags, self.delta);
                ghost_collision::replace_hidden_normal(collider, other, manifold, self.commands);
            });
        }
        // The solid side is tested with the corrected normal, so that a body crosses one-way tiles.
        if collider.data.properties.one_way && !manifold.solver_contacts.is_empty() {
            let was_supported = previous_flags & ONE_WAY_SUPPORT[index] != 0;
            let is_supported = with_collider_first(index, manifold, |manifold| {
                one_way::check_support(collider, other, manifold, was_supported, self.commands, self.delta)
            });
            if is_supported {
                *manifold.user_data |= ONE_WAY_SUPPORT[index];
            } else {
                manifold.solver_contacts.clear();
            }
        }
    }

    /// Applies the modifiers that depend on the relative velocity.
    fn modify_response(&self, pair: [HookCollider; 2], manifold: &mut ModifiableManifold) {
        let is_speculative = manifold.solver_contacts.iter().all(|contact| contact.dist > LINEAR_SLOP);
        if !is_speculative && *manifold.restitution == 0.0 {
            return;
        }
        let Some(approach) = find_closest_approach(pair, manifold) else { return };
        speculative_miss::discard_if_missing(pair, manifold, approach, self.delta);
        // The threshold comes before the symmetric bounce, so that a resting box keeps all its contact points.
        restitution_threshold::suppress_slow_bounce(pair, manifold, approach);
        symmetric_bounce::merge_contact_points(pair, manifold);
    }
}
