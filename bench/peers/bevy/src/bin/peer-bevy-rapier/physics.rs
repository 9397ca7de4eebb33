//! `bevy_rapier` with walkers, in the dimension of the module that includes it. Its default gravity equals `GRAVITY`.

use bench_common::{Body, FIXED_DELTA, SUBSTEPS, Shape, is_supporting};
use bevy::prelude::*;
use peer_bevy::{Physics, Tick, WalkerComponent};

use super::create_cuboid;
use super::rapier::*;

pub struct Rapier;

impl Physics for Rapier {
    fn add_plugin(&self, app: &mut App) {
        let mut initialization = RapierContextInitialization::default();
        if let RapierContextInitialization::InitializeDefaultRapierContext { integration_parameters, .. } =
            &mut initialization
        {
            integration_parameters.num_solver_iterations = SUBSTEPS as usize;
        }
        // The plugin's `substeps` repeats the whole step. Rapier's own substeps are the solver iterations above.
        app.insert_resource(TimestepMode::Fixed { dt: FIXED_DELTA, substeps: 1 })
            .add_plugins(RapierPhysicsPlugin::<NoUserData>::default().with_custom_initialization(initialization))
            .add_systems(Update, steer_walkers);
    }

    fn insert_body(&self, entity: &mut EntityWorldMut, body: &Body) {
        let collider = match body.shape {
            Shape::Box { half_extents } => create_cuboid(half_extents),
            Shape::Ball { radius } => Collider::ball(radius),
        };
        // The plugin has no geometric mean. All bodies have the same friction, so the average is equivalent.
        entity.insert((collider, Friction::coefficient(body.friction)));
        if body.dynamic {
            entity.insert((RigidBody::Dynamic, Sleeping::default()));
        }
        if body.fixed_rotation {
            entity.insert(LockedAxes::ROTATION_LOCKED);
        }
        if body.walker.is_some() {
            entity.insert(Velocity::zero());
        }
    }

    fn count_bodies(&self, world: &mut World) -> usize {
        world.query::<&RapierContextColliders>().iter(world).map(|context| context.colliders.len()).sum()
    }

    fn is_awake(&self, entity: EntityRef) -> bool {
        entity.get::<Sleeping>().is_some_and(|state| !state.sleeping)
    }
}

fn steer_walkers(
    tick: Res<Tick>,
    context: ReadRapierContext,
    mut walkers: Query<(Entity, &mut WalkerComponent, &mut Velocity)>,
) -> Result {
    let context = context.single()?;
    for (entity, mut walker, mut velocity) in &mut walkers {
        let grounded = context.contact_pairs_with(entity).any(|pair| {
            let is_first = pair.collider1() == Some(entity);
            pair.manifolds().any(|manifold| {
                is_supporting(is_first, manifold.normal().y, manifold.points().map(|point| point.dist()))
            })
        });
        velocity.linear.x = walker.compute_velocity_x(tick.0, grounded, velocity.linear.x);
    }
    Ok(())
}
