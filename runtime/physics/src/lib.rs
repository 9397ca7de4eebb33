//! Deterministic 2D and 3D rigid body physics. This is the only crate that depends on Rapier; the runtime uses it
//! through the [`Physics`] trait.
//!
//! The `backend` module implements the trait. `dim2` and `dim3` each compile it against their own Rapier crate.

mod collider_properties;
mod correction;
mod dim2;
mod dim3;
mod sparse_array;
#[cfg(test)]
mod tests;
mod threads;

use faset_gameplay::glam::Vec3;
use faset_gameplay::{
    Collision, Contact, Dimension, Entity, Hit, Intent, Joint, JointState, Motion, Pose, Query, RigidBody, Transform,
};
use std::sync::Arc;
pub use threads::{Threads, dedicate_current_thread};

/// The parameters of a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The time step in seconds. It must be positive.
    pub delta: f32,
    /// The number of solver substeps per step. It must be at least 1.
    pub substeps: u32,
    /// The gravitational acceleration in m/s².
    pub gravity: Vec3,
}

/// Identifies bodies with a common origin. Adding and removing bodies in one group does not change the order in which
/// the solver visits the others, and so does not change their motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct BodyGroup(pub u64);

impl BodyGroup {
    /// Static shapes, and static bodies that have been promoted.
    const STATIC: Self = Self(u64::MAX);
}

/// The events of a step.
#[derive(Debug, Default)]
pub struct StepReport {
    /// Contact begin and end events. Each is listed once, from the point of view of the entity that it is paired with.
    /// The order is deterministic, and chronological for each pair of colliders.
    pub collisions: Vec<(Entity, Collision)>,
    /// The joints that exceeded their `break_force` and were removed, each with its constraint force in newtons.
    pub broken: Vec<(Entity, f32)>,
    /// Bodies that reached the speed limit or whose state overflowed.
    pub diagnostics: Vec<(Entity, BodyDiagnostic)>,
}

/// A condition that a step corrected and that the author should know about.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum BodyDiagnostic {
    /// The body reached the speed limit, which the field gives in m/s.
    #[error("its speed is capped at {0} m/s; lengths are in meters, not pixels")]
    SpeedCapped(f32),
    /// The body's state overflowed.
    #[error("its position or velocity is no longer finite, so the body was disabled")]
    NonFinite,
}

/// The bodies and joints of one world.
///
/// The caller validates all arguments: shapes are not degenerate, numbers are finite, orientations are unit quaternions
/// (about Z in 2D), and intents are valid for the body type. In 2D, returned vectors have z = 0, except that a body's
/// pose keeps the z that it was given.
pub trait Physics: Send + Sync {
    /// Returns a copy whose future steps are bit-identical to this world's. Static geometry is shared, not copied.
    fn duplicate(&self) -> Box<dyn Physics>;
    /// Estimates the number of bytes that [`Physics::duplicate`] copies.
    fn unshared_bytes(&self) -> usize;
    /// Encodes, for the state hash, the pose, velocity, sleep state and active contacts of each body outside the static
    /// geometry, and the pending intents and end events.
    fn encode_state(&self) -> Vec<u8>;
    /// Replaces the settings. A change of gravity wakes all bodies.
    fn configure(&mut self, settings: Settings);

    /// Adds a body, or replaces the entity's body and reattaches its joints with the same local frames.
    /// Call [`Physics::commit`] before any method other than `insert` and `remove`.
    fn insert(&mut self, entity: Entity, transform: &Transform, body: &Arc<RigidBody>, group: BodyGroup);
    /// Removes a body and wakes the bodies in contact with it. Its joints must have been removed already. The next step
    /// reports its end events. The entity, or its index, can be reused immediately.
    fn remove(&mut self, entity: Entity);
    /// Ends a batch of `insert` and `remove` calls. It does no work if the batch is empty.
    fn commit(&mut self);
    /// Adds a joint, or replaces the entity's joint. `pose` is the joint's frame in world space.
    fn insert_joint(&mut self, entity: Entity, pose: Pose, joint: &Joint);
    /// Updates a joint's length, limits, motor, spring and break force. Its kind, bodies and anchors do not change.
    fn update_joint(&mut self, entity: Entity, joint: &Joint);
    /// Removes the entity's joint, if it has one.
    fn remove_joint(&mut self, entity: Entity);

    /// Applies an intent to the entity's body. Getters and queries reflect it immediately.
    fn apply(&mut self, entity: Entity, intent: &Intent);
    /// Advances the world by one time step and appends the events to `report`.
    fn step(&mut self, threads: Threads, report: &mut StepReport);
    /// Discards the accumulated forces and torques, for a tick that takes no step.
    fn skip_step(&mut self);

    /// Returns the pose of a dynamic or kinematic body.
    fn pose(&self, entity: Entity) -> Option<Pose>;
    /// Calls `visit` for each dynamic or kinematic body, skipping sleeping ones if `awake_only` is set.
    fn for_each_moving_body(&self, awake_only: bool, visit: &mut dyn FnMut(Entity, Pose));
    /// Returns a body's linear velocity, or `None` if `entity` is stale or has no body. This is a hot path.
    fn velocity(&self, entity: Entity) -> Option<Vec3>;
    /// Returns whether a contact supports the body, or `None` if `entity` is stale or has no body. This is a hot path.
    fn grounded(&self, entity: Entity) -> Option<bool>;
    /// Applies [`Intent::Velocity`]. Returns false unless `entity` has a dynamic or kinematic body. This is a hot path.
    fn set_velocity(&mut self, entity: Entity, velocity: Vec3) -> bool;
    /// Returns a body's velocities, mass and sleep state, or `None` if `entity` is stale or has no body.
    fn motion(&self, entity: Entity) -> Option<Motion>;
    /// Computes the mass of `body` at the scale of `transform`, without adding it.
    fn mass_of(&self, transform: &Transform, body: &RigidBody) -> f32;
    /// Appends the body's contacts from the last step, one per manifold, including speculative contacts and sensor
    /// overlaps.
    fn contacts(&self, entity: Entity, contacts: &mut Vec<Contact>);
    /// Returns a joint's position, constraint force and anchor points.
    fn joint_state(&self, entity: Entity) -> Option<JointState>;
    /// Returns the closest hit of a ray cast or a shape cast.
    fn cast(&self, query: &Query) -> Option<Hit>;
    /// Appends one hit for each collider that the query's probe overlaps at the query's pose.
    fn overlap(&self, query: &Query, hits: &mut Vec<Hit>);
}

/// Computes the edges of the hull that a convex collider builds from `points`.
pub fn hull_edges(dimension: Dimension, points: &[Vec3]) -> Vec<[Vec3; 2]> {
    let faces = match dimension {
        Dimension::Two => Vec::from_iter(dim2::compute_hull_polygon(points)),
        Dimension::Three => dim3::compute_hull_faces(points),
    };
    let mut edges = Vec::new();
    for face in faces {
        edges.extend((0..face.len()).map(|index| [face[index], face[(index + 1) % face.len()]]));
    }
    edges
}

/// Creates an empty world.
pub fn new(dimension: Dimension, settings: Settings) -> Box<dyn Physics> {
    match dimension {
        Dimension::Two => Box::new(dim2::Backend::new(settings)),
        Dimension::Three => Box::new(dim3::Backend::new(settings)),
    }
}
