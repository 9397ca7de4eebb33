//! Joints, each of which is one of Rapier's generic impulse joints.
//!
//! Requirements: angles and translations are those of `Joint::first` relative to `Joint::second`. Rapier measures its
//! second body relative to its first, so its `body1` is `Joint::second` (or the ground body) and its `body2` is
//! `Joint::first`. A joint breaks when its force exceeds `break_force`.
//!
//! Data: the definition and the Rapier handle of each joint, by entity. Rapier's `user_data` holds the entity. Only
//! breakable joints are visited in a step.

use super::bodies::BodyStore;
use super::disabled_joint::compute_joint_state;
use super::math::{HINGE_FRAME, Isometry, Vector, from_rotation, from_vector, to_isometry, to_vector};
use super::rapier;
use super::rapier_world::RapierWorld;
use super::tolerances::MOTOR_GAIN;
use faset_gameplay::glam::Vec3;
use faset_gameplay::{Entity, Joint, JointKind, JointState, Pose};
use rapier::prelude::{
    GenericJoint, ImpulseJointHandle, JointAxesMask, JointAxis, MotorModel, RigidBodyBuilder, RigidBodyHandle,
};
use smallvec::SmallVec;
use std::collections::{BTreeMap, BTreeSet};

/// The Rapier bodies of a joint's `first` and `second`.
#[derive(Clone, Copy)]
pub struct JointBodies {
    pub first: RigidBodyHandle,
    pub second: RigidBodyHandle,
}

#[derive(Clone)]
struct JointData {
    definition: Joint,
    /// The joint's frame in the local space of `definition.first`.
    first_frame: Isometry,
    /// The joint's frame in the local space of `definition.second`.
    second_frame: Isometry,
    /// The distance between the anchors at creation, which is the default length of a rope or a spring.
    initial_length: f32,
    /// The z coordinate that the anchors report in 2D.
    z: f32,
}

/// A joint whose body is being replaced.
pub struct DetachedJoint {
    entity: Entity,
    data: JointData,
}

impl DetachedJoint {
    pub fn definition(&self) -> &Joint {
        &self.data.definition
    }
}

#[derive(Clone, Default)]
pub struct Joints {
    joints: BTreeMap<Entity, (ImpulseJointHandle, JointData)>,
    breakable: BTreeSet<Entity>,
    /// A fixed body without colliders or `BodyData`, for joints that have no `second`.
    ground_body: Option<RigidBodyHandle>,
}

impl Joints {
    pub fn get_or_create_ground_body(&mut self, world: &mut RapierWorld) -> RigidBodyHandle {
        *self.ground_body.get_or_insert_with(|| world.insert_body(RigidBodyBuilder::fixed()))
    }

    /// `pose` is the joint's frame in world space. `entity` must have no joint.
    pub fn insert(
        &mut self,
        store: &mut BodyStore,
        entity: Entity,
        pose: Pose,
        definition: &Joint,
        bodies: JointBodies,
    ) {
        let mut frame = to_isometry(pose);
        if definition.kind == JointKind::Hinge {
            frame.rotation *= HINGE_FRAME;
        }
        let first_pose = *store.rapier.bodies[bodies.first].position();
        let first_frame = if is_distance_joint(definition) {
            Isometry::from_translation(to_vector(definition.first_anchor))
        } else {
            first_pose.inv_mul(&frame)
        };
        let data = JointData {
            definition: definition.clone(),
            first_frame,
            second_frame: store.rapier.bodies[bodies.second].position().inv_mul(&frame),
            initial_length: (first_pose * first_frame.translation).distance(frame.translation),
            z: pose.position.z,
        };
        self.attach(store, DetachedJoint { entity, data }, bodies);
    }

    pub fn attach(&mut self, store: &mut BodyStore, joint: DetachedJoint, bodies: JointBodies) {
        let DetachedJoint { entity, data } = joint;
        let enabled = compute_joint_state(&store.rapier, [bodies.first, bodies.second]);
        let user_data = (u128::from(entity.generation()) << 32) | entity.index() as u128;
        let joint = GenericJoint { enabled, user_data, ..data.to_generic_joint() };
        let handle = store.rapier.impulse_joints.insert(bodies.second, bodies.first, joint, true);
        refresh_connected_bodies(store, &data.definition);
        if data.definition.break_force.is_some() {
            self.breakable.insert(entity);
        }
        let previous = self.joints.insert(entity, (handle, data));
        debug_assert!(previous.is_none(), "{entity:?} already has a joint");
    }

    /// Takes out the joints that are attached to the body of `entity`. The caller must remove that body, which removes
    /// the joints from Rapier.
    pub fn detach_from_body(&mut self, store: &BodyStore, entity: Entity) -> Vec<DetachedJoint> {
        if !store.bodies.get_handle(entity).is_some_and(|handle| store.rapier.has_joints(handle)) {
            return Vec::new();
        }
        let is_attached = |definition: &Joint| definition.first == entity || definition.second == Some(entity);
        let mut detached = Vec::new();
        for (entity, (_, data)) in self.joints.extract_if(.., |_, (_, data)| is_attached(&data.definition)) {
            self.breakable.remove(&entity);
            detached.push(DetachedJoint { entity, data });
        }
        detached
    }

    /// Recreates the joints of a body that has been enabled or disabled, with the same local frames.
    pub fn reattach_to_body(&mut self, store: &mut BodyStore, body: RigidBodyHandle) {
        let attached: SmallVec<_, 4> = store.rapier.impulse_joints.attached_joints(body).map(|joint| joint.2).collect();
        for handle in attached {
            let joint = store.rapier.impulse_joints.remove(handle, true).expect("an attached joint exists");
            let entity = Entity::new(joint.data.user_data as u32, (joint.data.user_data >> 32) as u32);
            let (_, data) = self.joints.remove(&entity).expect("every Rapier joint has a `JointData`");
            self.attach(
                store,
                DetachedJoint { entity, data },
                JointBodies { first: joint.body2(), second: joint.body1() },
            );
        }
    }

    /// Replaces the joint's parameters. Its kind, bodies and frames do not change.
    pub fn update(&mut self, store: &mut BodyStore, entity: Entity, definition: &Joint) {
        let Some((handle, data)) = self.joints.get_mut(&entity) else { return };
        if data.definition == *definition {
            return;
        }
        let Joint { kind, first, second, .. } = data.definition;
        data.definition = Joint { kind, first, second, ..definition.clone() };
        if let Some(joint) = store.rapier.impulse_joints.get_mut(*handle, true) {
            let GenericJoint { enabled, user_data, .. } = joint.data;
            joint.data = GenericJoint { enabled, user_data, ..data.to_generic_joint() };
        }
        if definition.break_force.is_some() {
            self.breakable.insert(entity);
        } else {
            self.breakable.remove(&entity);
        }
        refresh_connected_bodies(store, &data.definition);
    }

    pub fn remove(&mut self, store: &mut BodyStore, entity: Entity) {
        if let Some((handle, data)) = self.joints.remove(&entity) {
            store.rapier.impulse_joints.remove(handle, true);
            self.breakable.remove(&entity);
            refresh_connected_bodies(store, &data.definition);
        }
    }

    /// Removes the joints whose force exceeds their `break_force`, and appends each with its force to `broken`.
    pub fn break_overloaded(&mut self, store: &mut BodyStore, broken: &mut Vec<(Entity, f32)>) {
        let start = broken.len();
        for &entity in &self.breakable {
            let (handle, data) = &self.joints[&entity];
            if let Some(force) = compute_force(&store.rapier, *handle)
                && data.definition.break_force.is_some_and(|break_force| force > break_force)
            {
                broken.push((entity, force));
            }
        }
        for &(entity, _) in &broken[start..] {
            self.remove(store, entity);
        }
    }

    pub fn compute_state(&self, world: &RapierWorld, entity: Entity) -> Option<JointState> {
        let (handle, data) = self.joints.get(&entity)?;
        let joint = world.impulse_joints.get(*handle)?;
        let second_frame = world.bodies[joint.body1()].position() * data.second_frame;
        let first_frame = world.bodies[joint.body2()].position() * data.first_frame;
        let relative = second_frame.inv_mul(&first_frame);
        let position = match data.definition.kind {
            JointKind::Fixed | JointKind::Ball => 0.0,
            JointKind::Hinge => {
                let rotation = from_rotation(HINGE_FRAME * relative.rotation * HINGE_FRAME.inverse());
                (rotation * Vec3::X).truncate().to_angle()
            }
            JointKind::Slider => relative.translation.x,
            JointKind::Rope | JointKind::Spring => relative.translation.length(),
        };
        Some(JointState {
            position,
            force: compute_force(world, *handle)?,
            first_point: from_vector(first_frame.translation, data.z),
            second_point: from_vector(second_frame.translation, data.z),
        })
    }
}

/// A change to a joint can change whether its bodies collide.
fn refresh_connected_bodies(store: &mut BodyStore, definition: &Joint) {
    for entity in [Some(definition.first), definition.second].into_iter().flatten() {
        if let Some(handle) = store.bodies.get_handle(entity) {
            store.refresh_contacts(handle);
        }
    }
}

/// Computes the magnitude of the linear constraint force in the last substep, in newtons.
fn compute_force(world: &RapierWorld, handle: ImpulseJointHandle) -> Option<f32> {
    let joint = world.impulse_joints.get(handle)?;
    let impulse = Vector::from_array(std::array::from_fn(|axis| {
        joint.impulses[axis] + joint.data.limits[axis].impulse + joint.data.motors[axis].impulse
    }));
    let substep_count = world.integration_parameters.num_solver_iterations as f32;
    Some(impulse.length() * substep_count / world.delta())
}

impl JointData {
    fn to_generic_joint(&self) -> GenericJoint {
        let definition = &self.definition;
        let mut joint = GenericJoint::new(match definition.kind {
            JointKind::Fixed => JointAxesMask::LOCKED_FIXED_AXES,
            JointKind::Hinge => JointAxesMask::LOCKED_REVOLUTE_AXES,
            JointKind::Slider => JointAxesMask::LOCKED_PRISMATIC_AXES,
            JointKind::Ball => JointAxesMask::LIN_AXES,
            JointKind::Rope | JointKind::Spring => JointAxesMask::empty(),
        });
        (joint.local_frame1, joint.local_frame2) = (self.second_frame, self.first_frame);
        joint.contacts_enabled = definition.collide_connected.unwrap_or(is_distance_joint(definition));
        if is_distance_joint(definition) {
            joint.coupled_axes = JointAxesMask::LIN_AXES;
        }
        let length = definition.length.unwrap_or(self.initial_length);
        match definition.kind {
            JointKind::Fixed | JointKind::Ball => {}
            JointKind::Hinge => configure_free_axis(&mut joint, JointAxis::AngX, definition),
            JointKind::Slider => configure_free_axis(&mut joint, JointAxis::LinX, definition),
            JointKind::Rope => _ = joint.set_limits(JointAxis::LinX, [0.0, length]),
            JointKind::Spring => configure_spring(&mut joint, JointAxis::LinX, length, definition),
        }
        joint
    }
}

/// Whether the joint constrains the distance between two separate anchors.
fn is_distance_joint(definition: &Joint) -> bool {
    matches!(definition.kind, JointKind::Rope | JointKind::Spring)
}

/// Sets the limits of `axis`, and either its motor or its spring. Rapier implements both with the axis's one motor.
fn configure_free_axis(joint: &mut GenericJoint, axis: JointAxis, definition: &Joint) {
    if let Some(limits) = definition.limits {
        joint.set_limits(axis, limits);
    }
    if let Some(speed) = definition.motor_speed {
        joint.set_motor_velocity(axis, speed, MOTOR_GAIN);
        joint.set_motor_max_force(axis, definition.motor_max_force.unwrap_or(f32::MAX));
    } else {
        configure_spring(joint, axis, definition.target, definition);
    }
}

fn configure_spring(joint: &mut GenericJoint, axis: JointAxis, rest_position: f32, definition: &Joint) {
    if definition.stiffness > 0.0 || definition.damping > 0.0 {
        joint.set_motor_model(axis, MotorModel::ForceBased);
        joint.set_motor_position(axis, rest_position, definition.stiffness, definition.damping);
    }
}
