//! Interprets intents. This is the only match on `Intent` in the crate, and it is exhaustive.

use super::bodies::{get_center_of_mass_frame, to_rapier_body_type};
use super::math::{Isometry, to_angular, to_isometry, to_rotation, to_vector};
use super::static_geometry::StaticBody;
use super::{Backend, rapier};
use faset_gameplay::{BodyType, Entity, Intent, Pose, RigidBody};
use rapier::prelude::RigidBodyHandle;
use std::sync::Arc;

/// Where the body that receives an intent is stored.
enum Receiver {
    Rapier(RigidBodyHandle),
    /// A copy of the body in the static geometry.
    Static(StaticBody),
}

impl Backend {
    /// An intent that changes nothing must not wake a body or rebuild a static shape, hence the guards.
    pub(super) fn apply_intent(&mut self, entity: Entity, intent: Intent) {
        use Receiver::{Rapier, Static};
        let receiver = if let Some(handle) = self.store.bodies.get_handle(entity) {
            Rapier(handle)
        } else if let Some(body) = self.static_geometry.get_body(entity) {
            Static(body.clone())
        } else {
            return;
        };
        let Self { store, commands, static_geometry, .. } = self;
        match (intent, receiver) {
            (Intent::Velocity(velocity), Rapier(handle)) => {
                commands.set_velocity(store, handle, to_vector(velocity));
            }
            (Intent::AngularVelocity(velocity), Rapier(handle)) => {
                commands.cancel_target(store, handle);
                if store.rapier.bodies[handle].angvel() != to_angular(velocity) {
                    store.prepare_to_wake(handle).set_angvel(to_angular(velocity), true);
                }
            }
            (Intent::Impulse(impulse), Rapier(handle)) => {
                store.prepare_to_wake(handle).apply_impulse(to_vector(impulse), true);
            }
            (Intent::ImpulseAt { impulse, point }, Rapier(handle)) => {
                store.prepare_to_wake(handle).apply_impulse_at_point(to_vector(impulse), to_vector(point), true);
            }
            (Intent::AngularImpulse(impulse), Rapier(handle)) => {
                store.prepare_to_wake(handle).apply_torque_impulse(to_angular(impulse), true);
            }
            (Intent::Force(force), Rapier(_)) => commands.add_force(entity, force),
            (Intent::Torque(torque), Rapier(_)) => commands.add_torque(entity, torque),

            (Intent::Teleport(pose), Rapier(handle)) => self.teleport_body(handle, pose),
            (Intent::Teleport(pose), Static(body)) => {
                self.contact_tracker.invalidate_static_body(entity);
                self.replace_static_body(StaticBody { pose, ..body });
            }
            (Intent::Shift(offset), Rapier(handle)) => {
                debug_assert!(store.rapier.bodies[handle].is_dynamic(), "`Shift` requires a dynamic body");
                store.set_pose(handle, store.rapier.bodies[handle].position().append_translation(to_vector(offset)));
                store.bodies.mark_dirty(handle);
            }
            (Intent::Turn(orientation), Rapier(handle)) => {
                let (body, rotation) = (&store.rapier.bodies[handle], to_rotation(orientation));
                if rotation != *body.rotation() {
                    store.set_pose(handle, Isometry::from_parts(body.translation(), rotation));
                    store.bodies.mark_dirty(handle);
                }
            }
            (Intent::Turn(orientation), Static(body)) => {
                if orientation != body.pose.orientation {
                    self.replace_static_body(StaticBody { pose: Pose { orientation, ..body.pose }, ..body });
                }
            }
            (Intent::MoveTo(pose), Rapier(handle)) => {
                debug_assert!(store.rapier.bodies[handle].is_kinematic(), "`MoveTo` requires a kinematic body");
                commands.set_target(store, handle, pose);
            }

            (Intent::GravityScale(scale), Rapier(handle)) => {
                if scale != store.rapier.bodies[handle].gravity_scale() {
                    let body = store.prepare_to_wake(handle);
                    body.set_gravity_scale(scale, true);
                    body.wake_up(true);
                }
            }
            (Intent::GravityScale(scale), Static(body)) => {
                if scale != body.definition.gravity_scale {
                    self.edit_static_body(body, |definition| definition.gravity_scale = scale);
                }
            }
            (Intent::BodyType(body_type), Rapier(handle)) => self.set_body_type(handle, body_type),
            (Intent::BodyType(body_type), Static(_)) => {
                if body_type != BodyType::Static
                    && let Some(handle) = self.get_or_promote_body(entity)
                {
                    self.set_body_type(handle, body_type);
                }
            }
            (Intent::Filter { category_bits, mask_bits }, Rapier(handle)) => {
                store.edit_properties(handle, |properties| {
                    (properties.category_bits, properties.mask_bits) = (category_bits, mask_bits);
                });
            }
            (Intent::Filter { category_bits, mask_bits }, Static(body)) => {
                let filter = (category_bits, mask_bits);
                if body
                    .definition
                    .colliders
                    .iter()
                    .any(|collider| (collider.category_bits, collider.mask_bits) != filter)
                {
                    self.edit_static_body(body, |definition| {
                        for collider in &mut definition.colliders {
                            (collider.category_bits, collider.mask_bits) = filter;
                        }
                    });
                }
            }
            (Intent::Friction(friction), Rapier(handle)) => {
                store.edit_properties(handle, |properties| properties.friction = friction);
            }
            (Intent::Friction(friction), Static(body)) => {
                if body.definition.colliders.iter().any(|collider| collider.friction != friction) {
                    self.edit_static_body(body, |definition| {
                        definition.colliders.iter_mut().for_each(|collider| collider.friction = friction);
                    });
                }
            }
            (Intent::Enabled(enabled), Rapier(handle)) => {
                if enabled != store.rapier.bodies[handle].is_enabled() {
                    self.set_body_enabled(handle, enabled);
                }
            }
            (Intent::Enabled(enabled), Static(body)) => {
                if enabled != body.definition.enabled {
                    self.edit_static_body(body, |definition| definition.enabled = enabled);
                }
            }

            (Intent::DropThrough(platform), Rapier(handle)) => {
                commands.drop_through(store, static_geometry, handle, platform);
            }
            (Intent::Ride(carrier), Rapier(_)) => {
                // Static geometry has no velocity to inherit.
                if store.bodies.get_handle(carrier).is_some() {
                    commands.set_carrier(entity, carrier);
                }
            }

            // These have no effect on a body that cannot move.
            (
                Intent::Velocity(_)
                | Intent::AngularVelocity(_)
                | Intent::Impulse(_)
                | Intent::ImpulseAt { .. }
                | Intent::AngularImpulse(_)
                | Intent::Force(_)
                | Intent::Torque(_)
                | Intent::Shift(_)
                | Intent::MoveTo(_)
                | Intent::DropThrough(_)
                | Intent::Ride(_),
                Static(_),
            ) => {}
        }
    }

    fn teleport_body(&mut self, handle: RigidBodyHandle, pose: Pose) {
        self.store.set_pose(handle, to_isometry(pose));
        self.store.refresh_contacts_and_neighbors(handle);
        let data = &mut self.store.bodies[handle];
        data.z = pose.position.z;
        // The jump must not count as displacement, or CCD would sweep it.
        data.motion.frame = get_center_of_mass_frame(&self.store.rapier.bodies[handle]);
        data.contact_cache.invalidate();
        self.commands.complete_target(data.entity);
    }

    fn set_body_type(&mut self, handle: RigidBodyHandle, body_type: BodyType) {
        let (store, body_type) = (&mut self.store, to_rapier_body_type(body_type));
        if body_type == store.rapier.bodies[handle].body_type() {
            return;
        }
        self.commands.remove_commands(store.bodies[handle].entity);
        store.prepare_to_wake(handle).set_body_type(body_type, true);
        store.bodies[handle].motion.velocity = *store.rapier.bodies[handle].vels();
        store.refresh_contacts_and_neighbors(handle);
    }

    fn edit_static_body(&mut self, mut body: StaticBody, edit: impl FnOnce(&mut RigidBody)) {
        edit(Arc::make_mut(&mut body.definition));
        self.replace_static_body(body);
    }
}
