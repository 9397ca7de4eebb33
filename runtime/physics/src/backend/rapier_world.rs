//! Rapier's world, with this crate's configuration and a `Clone` implementation.

use super::geometry::PosedShape;
use super::narrow_phase::Dispatcher;
use super::rapier;
use super::tolerances::MAX_LINEAR_SPEED;
use rapier::parry::partitioning::Bvh;
use rapier::prelude::{
    Collider, ColliderHandle, ContactManifold, ContactPair, ImpulseJoint, NarrowPhase, PhysicsWorld, RigidBody,
    RigidBodyHandle,
};
use std::ops::{Deref, DerefMut};

/// An estimate of what the BVH, the graphs and the islands store per collider and per contact pair.
const OVERHEAD_BYTES: usize = 160;

pub struct RapierWorld(PhysicsWorld);

impl Default for RapierWorld {
    fn default() -> Self {
        let mut world = PhysicsWorld::new();
        world.narrow_phase = NarrowPhase::with_query_dispatcher(Dispatcher);
        world.physics_pipeline.counters.disable();
        world.integration_parameters.normalized_max_linear_velocity = MAX_LINEAR_SPEED;
        Self(world)
    }
}

impl RapierWorld {
    /// The time step in seconds.
    pub fn delta(&self) -> f32 {
        self.integration_parameters.dt
    }

    /// The broad phase's tree. Its leaves are collider handle indices.
    pub fn bvh(&self) -> &Bvh {
        self.query_pipeline().bvh
    }

    pub fn estimate_bytes(&self) -> usize {
        let pair_count = self.narrow_phase.contact_graph().raw_graph().raw_edges().len();
        self.bodies.len() * size_of::<RigidBody>()
            + self.colliders.len() * (size_of::<Collider>() + OVERHEAD_BYTES)
            + pair_count * (size_of::<(ContactPair, ContactManifold)>() + OVERHEAD_BYTES)
            + self.impulse_joints.len() * size_of::<ImpulseJoint>()
    }

    pub fn has_joints(&self, body: RigidBodyHandle) -> bool {
        self.impulse_joints.attached_joints(body).next().is_some()
    }

    /// Returns a collider's shape at its body's current pose. Rapier updates `Collider::position` only during a step.
    pub fn get_posed_shape(&self, handle: ColliderHandle) -> PosedShape<'_> {
        let collider = &self.colliders[handle];
        let pose = match collider.parent().zip(collider.position_wrt_parent()) {
            Some((body, offset)) => self.bodies[body].position() * offset,
            None => *collider.position(),
        };
        PosedShape { shape: collider.shape(), pose }
    }

    /// Returns the index of `pair` in the contact graph's edge array. Removing another pair can change the index.
    ///
    /// Rapier's iterators yield no indices, and its lookup by colliders is linear in their pair count, so the index is
    /// derived from the address. `rapier_assumptions` tests that pairs are stored inline in that array.
    pub fn get_pair_index(&self, pair: &ContactPair) -> u32 {
        let edges = self.narrow_phase.contact_graph().raw_graph().raw_edges();
        let index = (std::ptr::from_ref(pair).addr() - edges.as_ptr().addr()) / size_of_val(&edges[0]);
        debug_assert!(std::ptr::eq(&edges[index].weight, pair), "`pair` must be borrowed from this world");
        index as u32
    }

    pub fn get_pair(&self, index: u32) -> Option<&ContactPair> {
        Some(&self.narrow_phase.contact_graph().raw_graph().raw_edges().get(index as usize)?.weight)
    }
}

impl Clone for RapierWorld {
    /// The pipelines and the CCD solver hold only scratch data, so the clone gets new ones.
    fn clone(&self) -> Self {
        Self(PhysicsWorld {
            gravity: self.gravity,
            integration_parameters: self.integration_parameters,
            islands: self.islands.clone(),
            broad_phase: self.broad_phase.clone(),
            narrow_phase: self.narrow_phase.clone(),
            bodies: self.bodies.clone(),
            colliders: self.colliders.clone(),
            impulse_joints: self.impulse_joints.clone(),
            ..Self::default().0
        })
    }
}

impl Deref for RapierWorld {
    type Target = PhysicsWorld;

    fn deref(&self) -> &PhysicsWorld {
        &self.0
    }
}

impl DerefMut for RapierWorld {
    fn deref_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.0
    }
}
