//! All simulated state except that of running behaviors.

use super::bodies::Bodies;
use super::clock::GameClock;
use super::command_queue::CommandQueue;
use super::component_editor::ComponentEditor;
use super::edition::Edition;
use super::entity_storage::EntityStorage;
use super::error::Result;
use super::hasher::{StateHasher, hash_encoded, hash_value};
use super::joints::Joints;
use super::report::{Diagnostic, Report};
use super::spawner::Spawner;
use super::transforms::Transforms;
use crate::input::InputState;
use crate::jsonc::ValueErrors;
use crate::plugin::SavedStates;
use crate::scene::{Scene, Simulation};
use crate::state_hash::StateHash;
use faset_gameplay::abi::TickContext;
use faset_gameplay::glam::Vec3;
use faset_gameplay::serialization::Value;
use faset_gameplay::{Component, ComponentType, Dimension, Entity, RigidBody, Transform};
use std::fmt::Display;
use std::sync::Arc;

/// The next tick is a function of this value, the behaviors' states and that tick's edits.
#[derive(Clone)]
pub(crate) struct State {
    pub clock: GameClock,
    pub entities: EntityStorage,
    pub bodies: Bodies,
    pub scene: Arc<Scene>,
    pub(super) edition: Arc<Edition>,
    pub(super) commands: CommandQueue,
    pub(super) input: InputState,
    /// The value that `Game::load_scene_with` passed to this scene.
    pub(super) carried: Arc<Value>,
    /// Whether gameplay has paused physics.
    pub(super) is_frozen: bool,
    /// Whether the last tick stepped physics, which delivers the end events of destroyed entities.
    pub(super) has_stepped: bool,
    pub(super) has_quit: bool,
    pub(super) report: Report,
    /// For the debugger only, so it is not hashed.
    pub(super) read_actions: Vec<Arc<str>>,
    simulation: Simulation,
}

impl State {
    /// Tick 0 of the edition's start scene, before its entities are spawned.
    pub(super) fn new(edition: Arc<Edition>) -> Self {
        let scene = edition.start().clone();
        Self {
            clock: GameClock::new(scene.simulation.fixed_delta),
            entities: EntityStorage::default(),
            bodies: Bodies::new(scene.dimension, &scene.simulation),
            commands: CommandQueue::default(),
            input: InputState::default(),
            carried: Arc::default(),
            is_frozen: false,
            has_stepped: false,
            has_quit: false,
            report: Report::new(edition.library().names()),
            read_actions: Vec::new(),
            simulation: scene.simulation,
            edition,
            scene,
        }
    }

    pub(super) fn begin_tick(&mut self) {
        self.clock.advance();
        self.report.clear(self.edition.library().names());
        self.input.begin_tick();
        if self.has_stepped {
            self.entities.clear_destroyed();
        }
    }

    /// Discards every entity and takes `scene`'s settings. The time and the input continue.
    pub(super) fn reset_to_scene(&mut self, scene: Arc<Scene>, carried: Value) {
        self.clock.start_scene(scene.simulation.fixed_delta);
        self.entities.clear();
        self.bodies = Bodies::new(scene.dimension, &scene.simulation);
        self.commands = CommandQueue::default();
        self.carried = Arc::new(carried);
        self.is_frozen = false;
        self.read_actions.clear();
        // These refer to entities that no longer have an id.
        self.report.intents.clear();
        self.report.messages.clear();
        self.report.scene_changed = true;
        self.simulation = scene.simulation;
        self.scene = scene;
    }

    pub(super) fn dimension(&self) -> Dimension {
        self.scene.dimension
    }

    pub(super) fn simulation(&self) -> Simulation {
        self.simulation
    }

    /// The gravity that bodies feel. In 2D, z is 0.
    pub(super) fn gravity(&self) -> Vec3 {
        let gravity = self.simulation.gravity;
        if self.dimension() == Dimension::Two { gravity.with_z(0.0) } else { gravity }
    }

    pub(super) fn set_simulation(&mut self, simulation: Simulation) -> Result {
        ValueErrors::check(simulation.validate())?;
        if simulation.fixed_delta != self.simulation.fixed_delta {
            self.clock.start_epoch(simulation.fixed_delta);
        }
        if std::mem::replace(&mut self.simulation, simulation) != simulation {
            self.bodies.configure(&simulation);
        }
        Ok(())
    }

    pub(super) fn to_tick_context(&self, is_profiling: bool) -> TickContext {
        TickContext {
            tick: self.clock.tick(),
            delta: self.simulation.fixed_delta,
            substeps: self.simulation.physics_substeps,
            seconds: self.clock.seconds(),
            scene_tick: self.clock.scene_tick(),
            scene_seconds: self.clock.scene_seconds(),
            gravity: self.gravity(),
            pointer: self.input.pointer,
            dimension: self.dimension(),
            frozen: self.is_frozen,
            is_profiling,
        }
    }

    /// The entity with the id or path `address`.
    pub fn require_address(&self, address: &str) -> Result<Entity> {
        self.entities.require_address(&self.scene, address)
    }

    /// The current value of a built-in component, including a moving body's transform and a pending body.
    pub(super) fn get_component(&self, entity: Entity, type_name: &str) -> Result<Option<Component>> {
        let record = self.entities.require(entity)?;
        Ok(match type_name {
            Transform::TYPE_NAME => Some(self.bodies.local_transform(entity, record).into()),
            RigidBody::TYPE_NAME => self.bodies.require(&self.entities, entity).ok().cloned().map(Component::RigidBody),
            _ => record.find_component(type_name).cloned(),
        })
    }

    /// As [`State::get_component`], but a body has its current velocities in place of the initial ones.
    pub(super) fn get_live_component(&self, entity: Entity, type_name: &str) -> Result<Option<Component>> {
        let mut component = self.get_component(entity, type_name)?;
        if let Some(Component::RigidBody(body)) = &mut component {
            let (motion, body) = (self.bodies.motion(&self.entities, entity)?, Arc::make_mut(body));
            (body.linear_velocity, body.angular_velocity) = (motion.velocity, motion.angular_velocity);
        }
        Ok(component)
    }

    /// A diagnostic for the current tick, with no source location. `entity` may be `Entity::NONE`.
    pub(super) fn create_diagnostic(&self, entity: Entity, message: impl Display) -> Diagnostic {
        Diagnostic {
            tick: self.clock.running_tick(),
            entity: self.entities.id_of(entity).cloned(),
            path: self.entities.get(entity).and_then(|record| record.path.clone()),
            message: message.to_string(),
            ..Diagnostic::default()
        }
    }

    /// Reports an error that no line of gameplay code caused.
    #[cold]
    pub(super) fn add_diagnostic(&mut self, entity: Entity, message: impl Display) {
        self.report.diagnostics.push(self.create_diagnostic(entity, message));
    }

    /// The hash of the moving bodies and their contacts.
    pub fn compute_physics_hash(&self) -> u64 {
        StateHasher::from(self.bodies.physics().encode_state()).finish()
    }

    pub(super) fn compute_hash(&self, behaviors: &SavedStates) -> StateHash {
        let Self { clock, entities, bodies, simulation, scene, is_frozen, has_quit, .. } = self;
        let mut hasher = StateHasher::from(bodies.physics().encode_state());
        hasher.write_data(&self.input.to_hashed_state());
        hasher.write_data(&(clock.tick(), clock.scene_tick(), entities.hash(), entities.created_count()));
        hasher.write_data(&(scene.seed, is_frozen, has_quit));
        hasher.write_data(&(simulation.fixed_delta, simulation.physics_substeps, self.gravity()));
        hasher.write_data(&(bodies.pending_state(), hash_value(&self.carried)));
        self.commands.hash_state(&mut hasher);
        for (_, state) in behaviors.iter() {
            hasher.write_u64(hash_encoded(state));
        }
        StateHash(hasher.finish())
    }
}

/// # Borrowing for a subsystem
impl State {
    pub(super) fn transforms(&self) -> Transforms<'_> {
        Transforms { entities: &self.entities, bodies: &self.bodies }
    }

    pub(super) fn joints(&mut self) -> Joints<'_> {
        Joints { entities: &mut self.entities, bodies: &mut self.bodies }
    }

    pub(super) fn component_editor(&mut self) -> ComponentEditor<'_> {
        let Self { entities, bodies, report, clock, .. } = self;
        ComponentEditor { entities, bodies, intent_log: &mut report.intents, tick: clock.tick() }
    }

    pub(super) fn spawner(&mut self) -> Spawner<'_> {
        let Self { entities, bodies, commands, edition, scene, clock, .. } = self;
        Spawner { entities, bodies, commands, edition, scene, tick: clock.tick() }
    }
}
