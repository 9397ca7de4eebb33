//! Avian with walkers, in the dimension of the module that includes it. Its default gravity equals `GRAVITY`.

use bench_common::{Body, SUBSTEPS, is_supporting};
use bevy::prelude::*;
use peer_bevy::{Physics, Tick, WalkerComponent};

use super::avian::{
    CoefficientCombine, Collider, Collisions, Friction, LinearVelocity, LockedAxes, PhysicsInterpolationPlugin,
    PhysicsPlugins, RigidBody, Sleeping, SubstepCount,
};
use super::create_collider;

pub struct Avian;

impl Physics for Avian {
    fn add_plugin(&self, app: &mut App) {
        // Interpolation is for frames, and a headless run has none.
        app.add_plugins(PhysicsPlugins::default().build().disable::<PhysicsInterpolationPlugin>())
            .insert_resource(SubstepCount(SUBSTEPS))
            .add_systems(FixedUpdate, steer_walkers);
    }

    fn insert_body(&self, entity: &mut EntityWorldMut, body: &Body) {
        entity.insert((
            if body.dynamic { RigidBody::Dynamic } else { RigidBody::Static },
            create_collider(body.shape),
            Friction::new(body.friction).with_combine_rule(CoefficientCombine::GeometricMean),
        ));
        if body.fixed_rotation {
            entity.insert(LockedAxes::ROTATION_LOCKED);
        }
    }

    fn count_bodies(&self, world: &mut World) -> usize {
        world.query::<(&RigidBody, &Collider)>().iter(world).count()
    }

    fn is_awake(&self, entity: EntityRef) -> bool {
        !entity.contains::<Sleeping>()
    }
}

fn steer_walkers(
    tick: Res<Tick>,
    collisions: Collisions,
    mut walkers: Query<(Entity, &mut WalkerComponent, &mut LinearVelocity)>,
) {
    for (entity, mut walker, mut velocity) in &mut walkers {
        let grounded = collisions.collisions_with(entity).any(|pair| {
            pair.manifolds.iter().any(|manifold| {
                let separations = manifold.points.iter().map(|point| -point.penetration);
                is_supporting(pair.collider1 == entity, manifold.normal.y, separations)
            })
        });
        velocity.x = walker.compute_velocity_x(tick.0, grounded, velocity.x);
    }
}
