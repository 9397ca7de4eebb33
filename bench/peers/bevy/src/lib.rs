//! The headless Bevy app that both physics plugins run in.

use std::time::Duration;

use bench_common::{Body, FIXED_DELTA, Peer, Snapshot, Walker};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy::time::TimeUpdateStrategy;

/// The current tick.
#[derive(Resource)]
pub struct Tick(pub u32);

#[derive(Component, Deref, DerefMut)]
pub struct WalkerComponent(Walker);

/// The operations that differ between the physics plugins.
pub trait Physics {
    /// Adds the plugin, and a system that steers each entity with a [`WalkerComponent`] component.
    fn add_plugin(&self, app: &mut App);
    fn insert_body(&self, entity: &mut EntityWorldMut, body: &Body);
    fn count_bodies(&self, world: &mut World) -> usize;
    fn is_awake(&self, entity: EntityRef) -> bool;
}

/// An app whose every update is one fixed tick.
pub struct Game<P> {
    app: App,
    physics: P,
    dynamic_bodies: Vec<Entity>,
}

impl<P: Physics> Game<P> {
    pub fn new(physics: P, threads: usize) -> Self {
        // By default, Bevy reserves threads for asset loading and computes on only one of two cores.
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
        let delta = Duration::from_secs_f32(FIXED_DELTA);
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin))
            .insert_resource(Time::<Fixed>::from_duration(delta))
            .insert_resource(TimeUpdateStrategy::ManualDuration(delta))
            .insert_resource(Tick(0));
        physics.add_plugin(&mut app);
        app.finish();
        app.cleanup();
        // The systems run in sequence, so a multithreaded executor only adds overhead. Each still uses the task pool.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        // The first update runs the start-up systems and starts the clock, with no fixed tick.
        app.update();
        Self { app, physics, dynamic_bodies: Vec::new() }
    }
}

impl<P: Physics> Peer for Game<P> {
    fn add_body(&mut self, body: &Body) {
        let mut entity = self.app.world_mut().spawn(Transform::from_translation(body.position.into()));
        self.physics.insert_body(&mut entity, body);
        if let Some(walker) = body.walker {
            entity.insert(WalkerComponent(walker));
        }
        if body.dynamic {
            self.dynamic_bodies.push(entity.id());
        }
    }

    fn run_tick(&mut self, tick: u32) {
        self.app.world_mut().resource_mut::<Tick>().0 = tick;
        self.app.update();
    }

    fn take_snapshot(&mut self) -> Snapshot {
        let body_count = self.physics.count_bodies(self.app.world_mut());
        let entities = || self.dynamic_bodies.iter().map(|&entity| self.app.world().entity(entity));
        Snapshot {
            body_count,
            positions: entities().filter_map(|entity| Some(entity.get::<Transform>()?.translation.into())).collect(),
            awake_count: Some(entities().filter(|&entity| self.physics.is_awake(entity)).count()),
            grounded_ticks: entities().filter_map(|entity| Some(entity.get::<WalkerComponent>()?.grounded_ticks)).sum(),
        }
    }
}
