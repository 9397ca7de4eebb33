//! A Rapier world with walkers, in the dimension of the module that includes it.

use bench_common::{Body, FIXED_DELTA, GRAVITY, Peer, SUBSTEPS, Shape, Snapshot, Walker, is_supporting};

use super::rapier::{
    CoefficientCombineRule, ColliderBuilder, ColliderHandle, NarrowPhase, PhysicsWorld, RigidBodyBuilder,
    RigidBodyHandle,
};
use super::{create_cuboid, from_engine, to_engine};

pub struct World {
    physics: PhysicsWorld,
    dynamic_bodies: Vec<RigidBodyHandle>,
    walkers: Vec<(RigidBodyHandle, ColliderHandle, Walker)>,
}

impl World {
    pub fn new() -> Self {
        let mut physics = PhysicsWorld::new();
        physics.gravity = to_engine(GRAVITY);
        physics.integration_parameters.dt = FIXED_DELTA;
        physics.integration_parameters.num_solver_iterations = SUBSTEPS as usize;
        Self { physics, dynamic_bodies: Vec::new(), walkers: Vec::new() }
    }
}

impl Peer for World {
    fn add_body(&mut self, body: &Body) {
        let position = to_engine(body.position);
        let collider = match body.shape {
            Shape::Box { half_extents } => create_cuboid(half_extents),
            Shape::Ball { radius } => ColliderBuilder::ball(radius),
        };
        let collider = collider.friction(body.friction).friction_combine_rule(CoefficientCombineRule::GeometricMean);
        if !body.dynamic {
            // Static colliders are faster without a parent rigid body.
            self.physics.insert_collider(collider.translation(position), None);
            return;
        }
        let mut builder = RigidBodyBuilder::dynamic().translation(position);
        if body.fixed_rotation {
            builder = builder.lock_rotations();
        }
        let (handle, collider) = self.physics.insert(builder, collider);
        self.dynamic_bodies.push(handle);
        self.walkers.extend(body.walker.map(|walker| (handle, collider, walker)));
    }

    fn run_tick(&mut self, tick: u32) {
        for (handle, collider, walker) in &mut self.walkers {
            let mut velocity = self.physics.bodies[*handle].linvel();
            velocity.x =
                walker.compute_velocity_x(tick, is_grounded(&self.physics.narrow_phase, *collider), velocity.x);
            self.physics.bodies[*handle].set_linvel(velocity, true);
        }
        self.physics.step();
    }

    fn take_snapshot(&mut self) -> Snapshot {
        let bodies = || self.dynamic_bodies.iter().map(|&handle| &self.physics.bodies[handle]);
        Snapshot {
            body_count: self.physics.colliders.len(),
            positions: bodies().map(|body| from_engine(body.translation())).collect(),
            awake_count: Some(bodies().filter(|body| !body.is_sleeping()).count()),
            grounded_ticks: self.walkers.iter().map(|(_, _, walker)| walker.grounded_ticks).sum(),
        }
    }
}

fn is_grounded(narrow_phase: &NarrowPhase, collider: ColliderHandle) -> bool {
    narrow_phase.contact_pairs_with(collider).any(|pair| {
        pair.manifolds().iter().any(|manifold| {
            is_supporting(
                pair.collider1 == collider,
                manifold.data.normal.y,
                manifold.points.iter().map(|point| point.dist),
            )
        })
    })
}
