//! The intents that take effect in the next step or outlast it: forces, kinematic targets, riding and dropping through.
//!
//! Requirements: forces accumulate and last one step. A kinematic body reaches its target in one step and then stops.
//! A body drops through a one-way collider until it has left it.
//!
//! Data: `PendingCommands` for only those bodies that have any, ordered by entity so that iteration is deterministic.

mod target_snap;

use super::bodies::{BodyStore, PlatformId};
use super::manifold_flags::DROPPING_THROUGH;
use super::math::{Isometry, Vector, Velocity, from_rotation, to_angular, to_isometry, to_vector};
use super::rapier;
use super::state_writer::StateWriter;
use super::static_geometry::StaticGeometry;
use faset_gameplay::glam::Vec3;
use faset_gameplay::{Entity, Pose};
use rapier::prelude::RigidBodyHandle;
use std::collections::BTreeMap;

/// The progress of `Intent::MoveTo`.
#[derive(Clone, Copy, Default, PartialEq)]
enum KinematicTarget {
    #[default]
    None,
    Pending(Isometry),
    /// The velocity that moved the body to its target must be zeroed before the next step.
    Reached,
}

#[derive(Clone, Default, PartialEq)]
struct PendingCommands {
    force: Vec3,
    torque: Vec3,
    target: KinematicTarget,
    /// The body whose velocity change this body inherits in the next step.
    carrier: Option<Entity>,
    /// The one-way colliders that this body is dropping through.
    ignored_platforms: Vec<PlatformId>,
}

impl PendingCommands {
    fn has_forces(&self) -> bool {
        self.force != Vec3::ZERO || self.torque != Vec3::ZERO
    }
}

#[derive(Clone, Default)]
pub struct CommandBuffer {
    commands: BTreeMap<Entity, PendingCommands>,
}

impl CommandBuffer {
    /// Whether a force or a torque is pending for `entity`.
    pub fn has_forces(&self, entity: Entity) -> bool {
        self.commands.get(&entity).is_some_and(PendingCommands::has_forces)
    }

    /// Returns the one-way colliders that `entity` is dropping through.
    pub fn get_ignored_platforms(&self, entity: Entity) -> &[PlatformId] {
        self.commands.get(&entity).map_or(&[], |commands| &commands.ignored_platforms)
    }

    pub fn write_state(&self, writer: &mut StateWriter) {
        for (&entity, commands) in &self.commands {
            writer.write_entity(entity);
            writer.write_floats(&commands.force.to_array());
            writer.write_floats(&commands.torque.to_array());
            writer.write_entity(commands.carrier.unwrap_or_default());
            let has_reached_target = commands.target == KinematicTarget::Reached;
            writer.write_bytes(&[u8::from(has_reached_target), commands.ignored_platforms.len() as u8]);
            if let KinematicTarget::Pending(pose) = &commands.target {
                writer.write_isometry(pose);
            }
        }
    }

    fn get_or_insert(&mut self, entity: Entity) -> &mut PendingCommands {
        self.commands.entry(entity).or_default()
    }

    pub fn remove_commands(&mut self, entity: Entity) {
        self.commands.remove(&entity);
    }

    pub fn add_force(&mut self, entity: Entity, force: Vec3) {
        self.get_or_insert(entity).force += force;
    }

    pub fn add_torque(&mut self, entity: Entity, torque: Vec3) {
        self.get_or_insert(entity).torque += torque;
    }

    pub fn clear_forces(&mut self) {
        for commands in self.commands.values_mut() {
            (commands.force, commands.torque) = (Vec3::ZERO, Vec3::ZERO);
        }
    }

    pub fn set_carrier(&mut self, rider: Entity, carrier: Entity) {
        self.get_or_insert(rider).carrier = Some(carrier);
    }

    /// Sets the linear velocity, replacing any kinematic target. Returns false for a promoted static body.
    #[inline]
    pub fn set_velocity(&mut self, store: &mut BodyStore, handle: RigidBodyHandle, velocity: Vector) -> bool {
        let body = &store.rapier.bodies[handle];
        if body.is_fixed() {
            return false;
        }
        if body.is_kinematic() {
            self.cancel_target(store, handle);
        }
        store.set_linear_velocity(handle, velocity);
        true
    }

    /// Sets the velocity that moves a kinematic body to `pose` in one step.
    pub fn set_target(&mut self, store: &mut BodyStore, handle: RigidBodyHandle, pose: Pose) {
        let (body, target, delta) = (&store.rapier.bodies[handle], to_isometry(pose), store.rapier.delta());
        let angular_velocity = if target.rotation == *body.rotation() {
            Vec3::ZERO
        } else {
            let rotation = from_rotation(target.rotation * body.rotation().inverse());
            let shortest_rotation = if rotation.w < 0.0 { -rotation } else { rotation };
            shortest_rotation.to_scaled_axis() / delta
        };
        let velocity = Velocity {
            linvel: (target * body.local_center_of_mass() - body.center_of_mass()) / delta,
            angvel: to_angular(angular_velocity),
        };
        if velocity != *body.vels() {
            store.prepare_to_wake(handle).set_vels(velocity, true);
        }
        let data = &mut store.bodies[handle];
        data.z = pose.position.z;
        self.get_or_insert(data.entity).target = KinematicTarget::Pending(target);
    }

    /// Removes a kinematic target and zeroes the velocity that it set.
    pub fn cancel_target(&mut self, store: &mut BodyStore, handle: RigidBodyHandle) {
        if let Some(commands) = self.commands.get_mut(&store.bodies[handle].entity)
            && std::mem::take(&mut commands.target) != KinematicTarget::None
        {
            store.rapier.bodies[handle].set_vels(Velocity::zero(), false);
        }
    }

    /// Marks a pending kinematic target as reached, so that the body stays where it is in the next step.
    pub fn complete_target(&mut self, entity: Entity) {
        if let Some(PendingCommands { target: target @ KinematicTarget::Pending(_), .. }) =
            self.commands.get_mut(&entity)
        {
            *target = KinematicTarget::Reached;
        }
    }

    /// Makes a body drop through the one-way colliders of `platform`. If `platform` is static, the body also drops
    /// through the other static one-way colliders that it touches, since it may be standing on several tiles.
    pub fn drop_through(
        &mut self,
        store: &mut BodyStore,
        static_geometry: &StaticGeometry,
        handle: RigidBodyHandle,
        platform: Entity,
    ) {
        let data = &store.bodies[handle];
        let mut platforms = vec![PlatformId::Body(platform)];
        if let Some(static_body) = static_geometry.get_body(platform) {
            for (id, aabb) in static_body.compute_collider_aabbs() {
                for shape in static_geometry.tree().intersect_aabb(&aabb) {
                    if shape.properties.one_way && shape.get_collider_at(aabb.center()) == id {
                        platforms.push(PlatformId::StaticShape(shape.id));
                    }
                }
            }
            for other in store.iter_manifolds(data).map(|manifold| manifold.pair.other) {
                if other.properties.one_way && other.body().is_none() {
                    platforms.push(other.platform_id());
                }
            }
        }
        let ignored_platforms = &mut self.get_or_insert(data.entity).ignored_platforms;
        platforms.retain(|platform| !ignored_platforms.contains(platform));
        ignored_platforms.extend(platforms);
        store.refresh_contacts(handle);
    }

    /// Applies the pending commands to Rapier's bodies before a step.
    pub fn begin_step(&self, store: &mut BodyStore) {
        for (&entity, commands) in &self.commands {
            let handle = get_commanded_handle(store, entity);
            if commands.target == KinematicTarget::Reached {
                store.rapier.bodies[handle].set_vels(Velocity::zero(), false);
            }
            if commands.has_forces() {
                let body = store.prepare_to_wake(handle);
                body.add_force(to_vector(commands.force), true);
                body.add_torque(to_angular(commands.torque), true);
            }
        }
        // Riders come second because the loop above stops the carriers that have reached their targets.
        for (&entity, commands) in &self.commands {
            if let Some(carrier) = commands.carrier.and_then(|carrier| store.bodies.get_handle(carrier)) {
                inherit_velocity_change(store, get_commanded_handle(store, entity), carrier);
            }
        }
    }

    /// Removes the commands that the step has completed.
    pub fn end_step(&mut self, store: &mut BodyStore) {
        self.commands.retain(|&entity, commands| {
            let handle = get_commanded_handle(store, entity);
            if commands.has_forces() {
                let body = &mut store.rapier.bodies[handle];
                body.reset_forces(false);
                body.reset_torques(false);
            }
            let mut ignored_platforms = std::mem::take(&mut commands.ignored_platforms);
            ignored_platforms.retain(|&platform| is_inside_platform(store, handle, platform));
            let target = match commands.target {
                KinematicTarget::Pending(pose) => {
                    target_snap::snap_to_target(store, handle, pose);
                    KinematicTarget::Reached
                }
                KinematicTarget::None | KinematicTarget::Reached => KinematicTarget::None,
            };
            *commands = PendingCommands { target, ignored_platforms, ..PendingCommands::default() };
            *commands != PendingCommands::default()
        });
    }
}

fn get_commanded_handle(store: &BodyStore, entity: Entity) -> RigidBodyHandle {
    store.bodies.get_handle(entity).expect("removing a body removes its commands")
}

/// Adds to the velocity of `rider` the change in the velocity of `carrier` since the last step.
fn inherit_velocity_change(store: &mut BodyStore, rider: RigidBodyHandle, carrier: RigidBodyHandle) {
    let (rider_body, carrier_body) = (&store.rapier.bodies[rider], &store.rapier.bodies[carrier]);
    if carrier_body.is_sleeping() || rider_body.is_fixed() {
        return;
    }
    let point = rider_body.center_of_mass();
    let change = carrier_body.velocity_at_point(point) - store.bodies[carrier].motion.velocity_at(point);
    store.set_linear_velocity(rider, rider_body.linvel() + change);
}

/// Whether the last step discarded a contact between the body and `platform` because the body is dropping through it.
fn is_inside_platform(store: &BodyStore, handle: RigidBodyHandle, platform: PlatformId) -> bool {
    let pairs = store.iter_pairs(&store.bodies[handle]).filter(|pair| pair.other.platform_id() == platform);
    pairs.flat_map(|pair| pair.raw.solver_manifolds()).any(|manifold| manifold.data.user_data & DROPPING_THROUGH != 0)
}
