//! Correction: scales down the velocity of a fast body that gained kinetic energy from static geometry or in free
//! flight.
//!
//! Rapier defect: it linearizes contacts and gyroscopic terms over a step, which adds energy to a body that rotates
//! through a large angle in that step.
//!
//! Regression test: `tests::impacts::fast_body_stays_in_closed_room_without_gaining_energy`.

use super::super::bodies::BodyStore;
use super::super::commands::CommandBuffer;
use super::super::math::{Velocity, compute_rotational_energy};
use super::super::tolerances::ENERGY_TOLERANCE;
use super::FastBody;
use crate::correction::Correction;

pub fn clamp_kinetic_energy(
    store: &mut BodyStore,
    commands: &CommandBuffer,
    FastBody { handle, start_frame }: FastBody,
) {
    let (data, body) = (&store.bodies[handle], &store.rapier.bodies[handle]);
    let mass = &body.mass_properties().local_mprops;
    let (before, after) = (data.motion.pre_step_velocity, *body.vels());
    let rotational_before = compute_rotational_energy(mass, start_frame.rotation, before.angvel);
    let rotational_after = compute_rotational_energy(mass, *body.rotation(), after.angvel);
    let speed_from_gravity = (store.rapier.gravity * body.gravity_scale() * store.rapier.delta()).length();
    let max_energy = 0.5 * mass.mass() * (before.linvel.length() + speed_from_gravity).powi(2) + rotational_before;
    let energy = 0.5 * mass.mass() * after.linvel.length_squared() + rotational_after;
    // Forces, joints and other bodies can add energy legitimately.
    if energy <= max_energy * (1.0 + ENERGY_TOLERANCE)
        || commands.has_forces(data.entity)
        || store.rapier.has_joints(handle)
        || !Correction::EnergyClamp.is_enabled()
    {
        return;
    }
    let mut has_contact = false;
    for manifold in store.iter_manifolds(data) {
        if manifold.pair.other.body().is_some() {
            return;
        }
        has_contact = true;
    }
    let velocity = if has_contact {
        after * (max_energy / energy).sqrt()
    } else {
        // In free flight, only the angular velocity has an error.
        Velocity { angvel: after.angvel * (rotational_before / rotational_after).min(1.0).sqrt(), ..after }
    };
    store.correct_velocity(handle, velocity);
}
