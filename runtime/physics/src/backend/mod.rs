//! The implementation of [`Physics`]. It is compiled once per dimension, and never branches on the dimension: the
//! parent module supplies `rapier` and the few functions that differ.
//!
//! `Backend` holds the subsystems and sequences the operations that span several of them. `pipeline` has the step and
//! `intents` has the intents. Each module imports only from the layers below its own:
//!
//! | Layer | Modules |
//! |---|---|
//! | 5 | `pipeline`, `intents` |
//! | 4 | `contact_modifiers`, `ccd` |
//! | 3 | `commands`, then `query`; `events`, `disabled_joint` and `joints`, `streaming`, `sleep_guard` |
//! | 2 | `static_geometry` and `rapier_world`, then `bodies` |
//! | 1 | `geometry`, then `narrow_phase` |
//! | 0 | `math`, `tolerances`, `manifold_flags`, then `state_writer` |

mod bodies;
mod ccd;
mod commands;
mod contact_modifiers;
mod disabled_joint;
mod events;
mod geometry;
mod intents;
mod joints;
mod manifold_flags;
mod math;
mod narrow_phase;
mod pipeline;
mod query;
#[cfg(test)]
mod rapier_assumptions;
mod rapier_world;
mod sleep_guard;
mod state_writer;
mod static_geometry;
mod streaming;
mod tolerances;

use super::{create_mesh_faces, create_mesh_shapes, rapier, visit_face_normals};
use crate::{BodyGroup, Physics, Settings, StepReport, Threads, threads};
use bodies::{BodyData, BodyStore};
use commands::CommandBuffer;
use events::ContactTracker;
use faset_gameplay::glam::Vec3;
use faset_gameplay::{
    BodyType, Contact, Entity, Hit, Intent, Joint, JointState, Motion, Pose, Query, RigidBody, Transform,
};
use geometry::shapes;
use joints::{JointBodies, Joints};
use math::{from_angular, from_vector, to_vector};
use query::{CastScope, QueryContext};
use rapier::prelude::RigidBodyHandle;
use state_writer::StateWriter;
use static_geometry::{StaticBody, StaticGeometry};
use std::sync::Arc;
use streaming::LoadedStaticColliders;
pub(super) use tolerances::MIN_FACE_SIZE;

/// An entity's body is in either `store` or `static_geometry`, never in both.
#[derive(Clone, Default)]
pub(crate) struct Backend {
    store: BodyStore,
    static_geometry: StaticGeometry,
    loaded_colliders: LoadedStaticColliders,
    joints: Joints,
    commands: CommandBuffer,
    contact_tracker: ContactTracker,
}

impl Backend {
    pub fn new(settings: Settings) -> Self {
        let mut backend = Self::default();
        backend.configure(settings);
        backend
    }

    fn create_query_context(&self) -> QueryContext<'_> {
        QueryContext { store: &self.store, static_geometry: &self.static_geometry, commands: &self.commands }
    }

    /// Does nothing if `entity` has no body.
    fn remove_body(&mut self, entity: Entity) {
        if let Some(handle) = self.store.bodies.get_handle(entity) {
            self.contact_tracker.end_body_contacts(&mut self.store, handle);
            self.commands.remove_commands(entity);
            self.store.remove_body(handle);
        } else if let Some((_, nearby_bodies)) = self.take_static_body(entity) {
            self.contact_tracker.end_static_contacts(&mut self.store, entity, &nearby_bodies);
        }
    }

    fn set_body_enabled(&mut self, handle: RigidBodyHandle, enabled: bool) {
        self.contact_tracker.end_body_contacts(&mut self.store, handle);
        self.store.set_enabled(handle, enabled);
        self.joints.reattach_to_body(&mut self.store, handle);
    }

    /// Removes a body from the static geometry without ending its contacts. Returns it with the bodies near it, which
    /// are marked dirty.
    fn take_static_body(&mut self, entity: Entity) -> Option<(StaticBody, Vec<RigidBodyHandle>)> {
        let mut nearby_bodies = Vec::new();
        let body = self.static_geometry.remove_body(entity, |removal| {
            self.loaded_colliders.record_removal(&removal);
            nearby_bodies.extend(self.store.find_bodies_near(&removal.aabb));
        })?;
        for &handle in &nearby_bodies {
            self.store.bodies.mark_dirty(handle);
        }
        Some((body, nearby_bodies))
    }

    /// Rebuilds the shapes of a static body. Its contacts persist unless it is now disabled.
    fn replace_static_body(&mut self, body: StaticBody) {
        let Some((_, nearby_bodies)) = self.take_static_body(body.entity) else { return };
        if !body.definition.enabled {
            self.contact_tracker.end_static_contacts(&mut self.store, body.entity, &nearby_bodies);
        }
        self.static_geometry.insert_body(body);
        self.commit();
    }

    /// Returns the Rapier body of `entity`. A body in the static geometry is promoted to get one.
    fn get_or_promote_body(&mut self, entity: Entity) -> Option<RigidBodyHandle> {
        if let Some(handle) = self.store.bodies.get_handle(entity) {
            return Some(handle);
        }
        let (body, nearby_bodies) = self.take_static_body(entity)?;
        let handle = self.store.insert_body(entity, body.pose, body.scale, &body.definition, BodyGroup::STATIC);
        for other in nearby_bodies {
            events::transfer_contacts(&mut self.store, other, handle);
        }
        Some(handle)
    }

    fn get_or_promote_joint_bodies(&mut self, joint: &Joint) -> Option<JointBodies> {
        let second = match joint.second {
            Some(entity) => self.get_or_promote_body(entity)?,
            None => self.joints.get_or_create_ground_body(&mut self.store.rapier),
        };
        Some(JointBodies { first: self.get_or_promote_body(joint.first)?, second })
    }
}

impl Physics for Backend {
    fn duplicate(&self) -> Box<dyn Physics> {
        Box::new(self.clone())
    }

    fn unshared_bytes(&self) -> usize {
        size_of::<Self>() + self.store.unshared_bytes() + self.static_geometry.unshared_bytes()
    }

    fn encode_state(&self) -> Vec<u8> {
        let mut writer = StateWriter::default();
        for data in self.store.bodies.iter() {
            data.write_state(&self.store.rapier.bodies[data.handle], &mut writer);
        }
        self.commands.write_state(&mut writer);
        self.contact_tracker.write_state(&mut writer);
        writer.into_bytes()
    }

    fn configure(&mut self, settings: Settings) {
        debug_assert!(settings.delta > 0.0 && settings.substeps > 0 && settings.gravity.is_finite(), "{settings:?}");
        let world = &mut self.store.rapier;
        world.integration_parameters.dt = settings.delta;
        world.integration_parameters.num_solver_iterations = settings.substeps as usize;
        let gravity = to_vector(settings.gravity);
        if std::mem::replace(&mut world.gravity, gravity) != gravity {
            world.wake_up_all(true);
            self.contact_tracker.set_gravity(gravity);
            self.store.bodies.mark_all_dirty();
        }
    }

    fn insert(&mut self, entity: Entity, transform: &Transform, body: &Arc<RigidBody>, group: BodyGroup) {
        let (pose, scale) = (transform.pose(), transform.scale);
        debug_assert!(pose.position.is_finite() && scale.is_finite(), "{entity:?} has the transform {transform:?}");
        let detached_joints = self.joints.detach_from_body(&self.store, entity);
        self.remove_body(entity);
        if body.body_type == BodyType::Static {
            self.static_geometry.insert_body(StaticBody { entity, pose, scale, definition: Arc::clone(body) });
        } else {
            self.store.insert_body(entity, pose, scale, body, group);
        }
        for joint in detached_joints {
            if let Some(bodies) = self.get_or_promote_joint_bodies(joint.definition()) {
                self.joints.attach(&mut self.store, joint, bodies);
            }
        }
    }

    fn remove(&mut self, entity: Entity) {
        debug_assert!(
            self.store.bodies.get_handle(entity).is_none_or(|handle| !self.store.rapier.has_joints(handle)),
            "{entity:?} is removed before its joints"
        );
        self.remove_body(entity);
    }

    fn commit(&mut self) {
        if !self.static_geometry.is_committed() {
            self.loaded_colliders.record_insertion(&self.static_geometry.commit());
        }
    }

    fn insert_joint(&mut self, entity: Entity, pose: Pose, joint: &Joint) {
        debug_assert!(
            pose.position.is_finite() && pose.orientation.is_normalized(),
            "{entity:?} has the pose {pose:?}"
        );
        debug_assert_ne!(Some(joint.first), joint.second, "a joint needs two different bodies");
        self.joints.remove(&mut self.store, entity);
        if let Some(bodies) = self.get_or_promote_joint_bodies(joint) {
            self.joints.insert(&mut self.store, entity, pose, joint, bodies);
        }
    }

    fn update_joint(&mut self, entity: Entity, joint: &Joint) {
        self.joints.update(&mut self.store, entity, joint);
    }

    fn remove_joint(&mut self, entity: Entity) {
        self.joints.remove(&mut self.store, entity);
    }

    fn apply(&mut self, entity: Entity, intent: &Intent) {
        self.apply_intent(entity, *intent);
    }

    fn step(&mut self, threads: Threads, report: &mut StepReport) {
        debug_assert!(self.static_geometry.is_committed(), "`commit` must follow `insert`");
        let active_count = self.store.rapier.islands.active_bodies().count();
        let awake_count = active_count.max(self.store.bodies.dirty_handles().len());
        threads::run_in_pool(threads, awake_count, || self.run_pipeline(report));
    }

    fn skip_step(&mut self) {
        self.commands.clear_forces();
    }

    fn pose(&self, entity: Entity) -> Option<Pose> {
        self.store.get_moving_pose(&self.store.bodies[self.store.bodies.get_handle(entity)?])
    }

    fn for_each_moving_body(&self, awake_only: bool, visit: &mut dyn FnMut(Entity, Pose)) {
        let visit_if_moving = |data: &BodyData| {
            if let Some(pose) = self.store.get_moving_pose(data) {
                visit(data.entity, pose);
            }
        };
        if awake_only {
            self.store.visit_awake_bodies(visit_if_moving);
        } else {
            self.store.bodies.iter().for_each(visit_if_moving);
        }
    }

    fn velocity(&self, entity: Entity) -> Option<Vec3> {
        match self.store.bodies.get_handle(entity) {
            Some(handle) => Some(from_vector(self.store.rapier.bodies[handle].linvel(), 0.0)),
            None => self.static_geometry.get_body(entity).map(|_| Vec3::ZERO),
        }
    }

    fn grounded(&self, entity: Entity) -> Option<bool> {
        match self.store.bodies.get_handle(entity) {
            Some(handle) => {
                Some(self.contact_tracker.create_reader(&self.store).is_grounded(&self.store.bodies[handle]))
            }
            None => self.static_geometry.get_body(entity).map(|_| false),
        }
    }

    fn set_velocity(&mut self, entity: Entity, velocity: Vec3) -> bool {
        debug_assert!(velocity.is_finite(), "{entity:?} is given the velocity {velocity}");
        let Some(handle) = self.store.bodies.get_handle(entity) else { return false };
        self.commands.set_velocity(&mut self.store, handle, to_vector(velocity))
    }

    fn motion(&self, entity: Entity) -> Option<Motion> {
        let Some(handle) = self.store.bodies.get_handle(entity) else {
            return self.static_geometry.get_body(entity).map(|_| Motion::default());
        };
        let body = &self.store.rapier.bodies[handle];
        Some(Motion {
            velocity: from_vector(body.linvel(), 0.0),
            angular_velocity: from_angular(body.angvel()),
            mass: if body.is_dynamic() { body.mass() } else { 0.0 },
            gravity_scale: if body.is_dynamic() { body.gravity_scale() } else { 0.0 },
            asleep: body.is_sleeping() && !body.is_fixed(),
        })
    }

    fn mass_of(&self, transform: &Transform, body: &RigidBody) -> f32 {
        shapes::compute_mass_properties(body, &shapes::create_local_shapes(body, transform.scale)).mass()
    }

    fn contacts(&self, entity: Entity, contacts: &mut Vec<Contact>) {
        let reader = self.contact_tracker.create_reader(&self.store);
        if let Some(handle) = self.store.bodies.get_handle(entity) {
            reader.collect_body_contacts(&self.store.bodies[handle], contacts);
        } else if let Some(body) = self.static_geometry.get_body(entity) {
            reader.collect_static_contacts(body, contacts);
        }
    }

    fn joint_state(&self, entity: Entity) -> Option<JointState> {
        self.joints.compute_state(&self.store.rapier, entity)
    }

    fn cast(&self, query: &Query) -> Option<Hit> {
        debug_assert!(is_valid_query(query), "{query:?}");
        self.create_query_context().find_closest_hit(query, CastScope::All)
    }

    fn overlap(&self, query: &Query, hits: &mut Vec<Hit>) {
        debug_assert!(is_valid_query(query), "{query:?}");
        self.create_query_context().collect_overlaps(query, hits);
    }
}

fn is_valid_query(query: &Query) -> bool {
    query.pose.position.is_finite() && query.pose.orientation.is_normalized() && query.travel.is_finite()
}
