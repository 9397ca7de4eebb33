//! The stages of one step, in order.

use super::bodies::BodyStore;
use super::ccd::{self, FastBody, energy_clamp, toi_margin, tunneling_guard, unloaded_sweep};
use super::contact_modifiers::ContactHooks;
use super::events::{ChangedPairs, ScanQueues};
use super::tolerances::{CAPPED_SPEED_SQUARED, MAX_LINEAR_SPEED};
use super::{Backend, rapier, sleep_guard, streaming};
use crate::{BodyDiagnostic, StepReport};
use rapier::prelude::RigidBodyHandle;

/// The bodies that the stages after the solver must process. One pass fills all queues, so each stage costs nothing
/// for the bodies that do not need it.
#[derive(Default)]
struct PostStepQueues {
    contact_scans: ScanQueues,
    fast_bodies: Vec<FastBody>,
    /// Bodies that moved far enough to skip over a collider.
    swept_bodies: Vec<RigidBodyHandle>,
    about_to_sleep: Vec<RigidBodyHandle>,
}

impl Backend {
    pub(super) fn run_pipeline(&mut self, report: &mut StepReport) {
        // 1. Deferred events. Contacts that ended between steps come first, since a pair can begin again in this step.
        self.contact_tracker.begin_step(&mut report.collisions);

        // 2. Pending changes. Both calls mark bodies dirty, so they run before the dirty list is taken.
        self.loaded_colliders.apply_changes(&mut self.store, self.static_geometry.tree());
        self.commands.begin_step(&mut self.store);
        let dirty_bodies = self.store.bodies.take_dirty_handles();

        // 3. Preparation. Hooks and streaming regions depend on velocities, which are final only after the commands.
        self.prepare_bodies(&dirty_bodies);

        // 4. Rapier: collision detection (`narrow_phase`), the hooks (`contact_modifiers`), the solver, and its CCD.
        let changed_pairs = self.step_rapier();

        // 5. Classification. All later stages read the motion that it records.
        let queues = self.classify_bodies(&dirty_bodies, report);

        // 6. Contact events. They precede the corrections, so that poses and velocities still match the impulses.
        self.contact_tracker.update_contacts(
            &mut self.store,
            &queues.contact_scans,
            changed_pairs,
            &mut report.collisions,
        );

        // 7. Energy clamp. It exempts bodies with forces, so it runs before the commands are cleared.
        self.clamp_energy(&queues.fast_bodies);
        self.commands.end_step(&mut self.store);

        // 8. Sweeps. The sensor sweep skips the overlaps that stage 6 has reported.
        self.sweep_bodies(&queues.swept_bodies, report);

        // 9. Tunneling guard. It is the last stage to move a dynamic body, so its guarantee holds for the final pose.
        self.prevent_tunneling(&queues.fast_bodies);

        // 10. Sleep guard. It depends on the corrected velocities.
        self.keep_drifting_bodies_awake(&queues.about_to_sleep);

        // 11. Removals. The stages above must see the joints and contacts that the solver saw.
        self.joints.break_overloaded(&mut self.store, &mut report.broken);
        self.disable_non_finite_bodies(report);
    }

    /// Records each body's velocity, selects its hooks, and loads the static geometry that it can reach.
    fn prepare_bodies(&mut self, dirty_bodies: &[RigidBodyHandle]) {
        let BodyStore { rapier, bodies, colliders, .. } = &mut self.store;
        let (delta, world) = (rapier.delta(), &mut **rapier);
        for &handle in dirty_bodies {
            let Some(data) = bodies.get_mut(handle) else { continue };
            data.active_contacts.remove_tombstones();
            if world.bodies[handle].is_enabled() {
                data.contact_cache.validate();
            } else {
                data.contact_cache.invalidate();
            }
        }
        let mut leaving_region = Vec::new();
        // A body that is both active and dirty is visited twice, which is idempotent.
        for handle in world.islands.active_bodies().chain(dirty_bodies.iter().copied()) {
            let (Some(data), Some(body)) = (bodies.get_mut(handle), world.bodies.get(handle)) else { continue };
            data.motion.pre_step_velocity = *body.vels();
            if streaming::needs_region_update(data, body, delta) {
                leaving_region.push(handle);
            }
            if data.hook_state.update(body, &data.contact_cache, data.contact_refresh, delta) {
                for &collider in &data.colliders {
                    world.colliders[collider]
                        .set_active_hooks(data.hook_state.compute_active_hooks(&colliders[collider]));
                }
            }
        }
        for handle in leaving_region {
            self.loaded_colliders.update_region(&mut self.store, self.static_geometry.tree(), handle);
        }
        self.loaded_colliders.unload_distant_colliders(&mut self.store, self.static_geometry.tree());
    }

    fn step_rapier(&mut self) -> ChangedPairs {
        let BodyStore { rapier, colliders, .. } = &mut self.store;
        let hooks = ContactHooks { colliders, commands: &self.commands, delta: rapier.delta() };
        let changed_pairs = ChangedPairs::default();
        rapier.step_with_events(&hooks, &changed_pairs);
        changed_pairs
    }

    /// Records each body's motion, clears its dirty flag, and queues it for the stages that it needs.
    fn classify_bodies(&mut self, dirty_bodies: &[RigidBodyHandle], report: &mut StepReport) -> PostStepQueues {
        let mut queues = PostStepQueues::default();
        let has_sweeps = self.loaded_colliders.is_streaming() || ccd::has_unswept_pairs(&self.store);
        let BodyStore { rapier, bodies, .. } = &mut self.store;
        let delta = rapier.delta();
        for handle in rapier.islands.active_bodies() {
            let (data, body) = (&mut bodies[handle], &rapier.bodies[handle]);
            let start_frame = data.motion.frame;
            data.motion.record_step(body);
            if ccd::is_fast_body(data, body, delta) {
                queues.fast_bodies.push(FastBody { handle, start_frame });
            }
            if has_sweeps && ccd::needs_sweep(data) {
                queues.swept_bodies.push(handle);
            }
            self.contact_tracker.queue_awake_body(data, &mut queues.contact_scans);
            if sleep_guard::is_about_to_sleep(data, body, delta) {
                queues.about_to_sleep.push(handle);
            }
            if body.linvel().length_squared() > CAPPED_SPEED_SQUARED {
                report.diagnostics.push((data.entity, BodyDiagnostic::SpeedCapped(MAX_LINEAR_SPEED)));
            }
        }
        for &handle in dirty_bodies {
            let Some(data) = bodies.get_mut(handle) else { continue };
            data.contact_refresh.clear();
            let was_idle = self.contact_tracker.queue_dirty_body(data, &mut queues.contact_scans);
            if was_idle {
                data.motion.record_idle_step(&rapier.bodies[handle]);
            }
        }
        queues
    }

    fn clamp_energy(&mut self, fast_bodies: &[FastBody]) {
        for &fast_body in fast_bodies {
            energy_clamp::clamp_kinetic_energy(&mut self.store, &self.commands, fast_body);
        }
    }

    /// Runs the sweeps that Rapier's CCD omits. Static geometry comes first, so that a body triggers no sensor that is
    /// behind the wall that stops it.
    fn sweep_bodies(&mut self, handles: &[RigidBodyHandle], report: &mut StepReport) {
        if self.loaded_colliders.is_streaming() {
            for &handle in handles {
                unloaded_sweep::stop_at_unloaded_geometry(
                    &mut self.store,
                    &self.static_geometry,
                    &self.commands,
                    handle,
                );
            }
        }
        ccd::sweep_sensors_and_bullets(&mut self.store, handles, &mut report.collisions);
    }

    fn prevent_tunneling(&mut self, fast_bodies: &[FastBody]) {
        for &fast_body in fast_bodies {
            toi_margin::apply_toi_margin(&mut self.store, fast_body.handle);
            tunneling_guard::prevent_tunneling(&mut self.store, self.static_geometry.tree(), fast_body);
        }
    }

    fn keep_drifting_bodies_awake(&mut self, handles: &[RigidBodyHandle]) {
        for &handle in handles {
            sleep_guard::keep_awake_if_drifting(&mut self.store, handle);
        }
    }

    /// Rapier quarantines a body whose state is no longer finite.
    fn disable_non_finite_bodies(&mut self, report: &mut StepReport) {
        for handle in self.store.rapier.quarantine().bodies().to_vec() {
            report.diagnostics.push((self.store.bodies[handle].entity, BodyDiagnostic::NonFinite));
            self.set_body_enabled(handle, false);
        }
    }
}
