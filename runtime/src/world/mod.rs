//! The game at one tick, and the function that computes the next.
//!
//! A [`World`] is a `State` plus the behavior instances, which live in the gameplay library. The state is `Clone`, and
//! its large parts are copy-on-write, so a snapshot is cheap for a level of any size.
//!
//! These subsystems own the data: `entity_storage`, `bodies`, `command_queue`, `clock` and `behaviors`.
//! These borrow it to do one job: `spawner`, `component_editor`, `lifecycle`, `hot_reload`, `picking`, `trace` and
//! `host_context`, which answers gameplay's calls. `tick` has the order of a tick's phases.

mod behaviors;
mod bodies;
mod chunk;
mod clock;
mod command_queue;
mod component_editor;
mod edition;
mod edits;
mod entity_storage;
mod error;
mod hasher;
mod host_context;
mod hot_reload;
mod intents;
mod joints;
mod lifecycle;
mod membership;
mod merge;
mod pick_bounds;
mod picking;
mod placeholders;
mod presentation;
mod queries;
mod random;
mod record;
mod report;
mod requests;
mod snapshot;
mod spawner;
mod state;
mod state_migration;
mod tick;
mod timings;
mod trace;
mod trace_lookup;
mod transforms;
mod validation;

pub use crate::input::InputState;
pub use crate::json_pointer::{escape_pointer_token, format_entity_pointer};
pub(crate) use chunk::{CHUNK_SIZE, Chunk};
pub use edition::Edition;
pub(crate) use entity_storage::EntityStorage;
pub use error::{IntentError, WorldError};
pub(crate) use hasher::hash_encoded;
pub(crate) use host_context::{CallLog, LoggedCall};
pub(crate) use presentation::Presentation;
pub use record::Record;
pub use report::{Diagnostic, Event, LogLine, Report, SentMessage, Submission};
pub use snapshot::Snapshot;
pub(crate) use state::State;
pub use timings::{Summary, TimingSeries, Timings};
pub use trace::TraceLine;

use crate::edit::Edit;
use crate::plugin::{Library, SavedStates};
use crate::scene::{Project, Scene, Simulation};
use crate::state_hash::StateHash;
use behaviors::Behaviors;
use faset_gameplay::glam::{Affine3A, Vec3};
use faset_gameplay::serialization::{self, Value};
use faset_gameplay::{BehaviorType, Contact, Dimension, Entity, Hit, JointState, Motion, Pointer, Query, Transform};
use faset_physics::Threads;
use queries::QueryKind;
use std::sync::Arc;
use trace::Tracer;
use trace_lookup::TraceLookup;

/// A running game at one tick. The next tick is a function of this one and of its edits only.
///
/// A read returns `None` or an empty list if the handle is stale or the entity lacks the component.
pub struct World {
    state: State,
    behaviors: Behaviors,
    threads: Threads,
    timings: Timings,
}

/// # Running
impl World {
    /// Tick 0: the edition's start scene, after `on_start`.
    pub fn new(edition: Arc<Edition>, threads: Threads) -> Self {
        let mut world = Self::from_state(State::new(edition), threads);
        tick::run_first_tick(&mut world.state, &mut world.behaviors);
        world
    }

    /// As [`World::new`], with the calls of `on_start` in the call log.
    pub(crate) fn new_with_call_log(edition: Arc<Edition>, threads: Threads) -> Self {
        let mut world = Self::from_state(State::new(edition), threads);
        world.start_call_log();
        tick::run_first_tick(&mut world.state, &mut world.behaviors);
        world
    }

    fn from_state(state: State, threads: Threads) -> Self {
        Self { behaviors: Behaviors::new(state.edition.library()), state, threads, timings: Timings::default() }
    }

    /// Runs the next tick with `edits`. An edit that fails becomes a diagnostic.
    pub fn step<'a>(&mut self, edits: impl IntoIterator<Item = &'a Edit>) {
        tick::run_tick(&mut self.state, &mut self.behaviors, &mut self.timings, self.threads, edits);
    }

    /// Validates `edit` against the current tick. It can still fail in the next one.
    pub fn check_edit(&self, edit: &Edit) -> Result<(), WorldError> {
        edits::validate_edit(&self.state, &self.behaviors, edit)
    }

    /// Validates `edits` as a whole, when they follow the `earlier` edits of the next tick.
    pub(crate) fn check_edits<'a>(
        &mut self,
        earlier: impl Iterator<Item = &'a Edit> + Clone,
        edits: &[Edit],
    ) -> Result<(), WorldError> {
        let is_spawned_earlier = |id| earlier.clone().any(|edit| edit.spawned_id() == Some(id));
        let can_interact = match edits {
            [edit] => edit.entity().is_some_and(is_spawned_earlier),
            _ => edits.iter().any(|edit| !matches!(edit, Edit::Input { .. } | Edit::Pointer(_))),
        };
        if !can_interact {
            return edits.iter().try_for_each(|edit| self.check_edit(edit));
        }
        let snapshot = self.snapshot();
        let mut copy = self.fork(&snapshot);
        tick::try_edits(&mut copy.state, &mut copy.behaviors, earlier, edits)
    }

    /// Returns to tick 0 of `edition`.
    pub fn restart(&mut self, edition: Arc<Edition>) {
        *self = Self { timings: std::mem::take(&mut self.timings), ..Self::new(edition, self.threads) };
    }

    /// Hot-reloads `edition` between two ticks. Returns a warning for each thing that could not be preserved.
    ///
    /// Behavior state is migrated by field name. The differences between the old and the new scene are applied, and
    /// everything else keeps its current value. Entities and behaviors are added and removed at the next tick.
    pub fn adopt(&mut self, edition: Arc<Edition>) -> Vec<String> {
        hot_reload::reload(&mut self.state, &mut self.behaviors, edition)
    }

    /// Copies the world. Data that has not changed since the previous snapshot is shared with it.
    pub fn snapshot(&mut self) -> Snapshot {
        Snapshot::capture(&mut self.state, &self.behaviors)
    }

    /// Returns to the snapshot's tick, with the code that it ran with.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        snapshot.restore(&mut self.state, &mut self.behaviors);
    }

    /// A second world, at the snapshot's tick.
    pub fn fork(&self, snapshot: &Snapshot) -> Self {
        let (state, behaviors) = snapshot.instantiate();
        Self { state, behaviors, threads: self.threads, timings: Timings::default() }
    }

    /// Starts to time ticks, with percentiles over the latest `window` ticks. A `window` of 0 stops it.
    pub fn time_ticks(&mut self, window: usize) {
        self.timings = Timings::new(window);
    }

    /// Continues the timings of `other`, which this world replaces.
    pub(crate) fn take_timings_from(&mut self, other: &mut Self) {
        self.timings = std::mem::take(&mut other.timings);
    }

    /// Runs `late_update` for a frame of `delta` seconds. It leaves the state unchanged and returns its own report.
    pub(crate) fn late_update(&mut self, presentation: &mut dyn Presentation, delta: f32) -> Report {
        self.behaviors.run_late_update(&mut self.state, presentation, delta)
    }

    /// Logs gameplay's state-changing calls until [`World::take_call_log`].
    pub(crate) fn start_call_log(&mut self) {
        self.behaviors.start_call_log();
    }

    pub(crate) fn take_call_log(&mut self) -> CallLog {
        self.behaviors.take_call_log()
    }
}

/// # Global state
impl World {
    /// The last completed tick.
    pub fn tick(&self) -> u64 {
        self.state.clock.tick()
    }

    /// The game time, in seconds.
    pub fn seconds(&self) -> f64 {
        self.state.clock.seconds()
    }

    /// The number of threads that its physics steps use.
    pub fn threads(&self) -> Threads {
        self.threads
    }

    /// The code and the scenes that it runs with.
    pub fn edition(&self) -> &Arc<Edition> {
        &self.state.edition
    }

    /// The gameplay library.
    pub fn library(&self) -> &Library {
        self.state.edition.library()
    }

    /// The project that its files are in.
    pub fn project(&self) -> &Project {
        self.state.edition.project()
    }

    /// The current scene, as it was loaded.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.state.scene
    }

    /// 2D or 3D.
    pub fn dimension(&self) -> Dimension {
        self.state.dimension()
    }

    /// The current simulation settings.
    pub fn simulation(&self) -> Simulation {
        self.state.simulation()
    }

    /// The unit vector opposite to gravity.
    pub fn up(&self) -> Vec3 {
        faset_gameplay::up_against(self.state.gravity())
    }

    /// This tick's input.
    pub fn input(&self) -> &InputState {
        &self.state.input
    }

    /// The names of the actions that gameplay has read since the scene started.
    pub fn read_actions(&self) -> impl Iterator<Item = &str> {
        self.state.read_actions.iter().map(|name| &**name)
    }

    /// What happened in this tick.
    pub fn report(&self) -> &Report {
        &self.state.report
    }

    /// Whether gameplay has requested the end of the run.
    pub fn has_quit(&self) -> bool {
        self.state.has_quit
    }

    /// The durations of its ticks; see [`World::time_ticks`].
    pub fn timings(&self) -> &Timings {
        &self.timings
    }

    /// A hash of entities, poses, velocities, sleep, contact pairs, components, behavior state, queues, input and the
    /// random streams. It excludes the solver's internals, and does not depend on how the tick was reached.
    pub fn hash(&self) -> StateHash {
        self.state.compute_hash(&self.save_behaviors())
    }

    pub(crate) fn state(&self) -> &State {
        &self.state
    }

    pub(crate) fn save_behaviors(&self) -> SavedStates {
        self.behaviors.instances().save_all()
    }
}

/// # Entities and physics
impl World {
    /// All entities, in entity order.
    pub fn entities(&self) -> Vec<(Entity, &Record)> {
        self.state.entities.collect_active()
    }

    /// An entity's record. An entity that was spawned in this tick has none until the next.
    pub fn record(&self, entity: Entity) -> Option<&Record> {
        self.state.entities.get_active(entity)
    }

    /// The entity with that id or [path](Record::path).
    pub fn find(&self, id: &str) -> Option<Entity> {
        self.state.entities.find_active(&self.state.scene, id)
    }

    /// The id of an entity, or of a destroyed one that this tick's report mentions.
    pub fn id(&self, entity: Entity) -> Option<&str> {
        self.state.entities.id_of(entity).map(|id| &**id)
    }

    /// The name to show for the same entities as [`World::id`]: the path, or else the id. It is empty for any other.
    pub fn display_name(&self, entity: Entity) -> &str {
        self.state.entities.address_of(entity).map_or("", |address| address)
    }

    /// An entity's transform, relative to its parent.
    pub fn transform(&self, entity: Entity) -> Option<Transform> {
        self.record(entity).map(|record| self.state.transforms().local(entity, record))
    }

    /// The matrix from an entity's local space to world space.
    pub fn world_matrix(&self, entity: Entity) -> Option<Affine3A> {
        self.record(entity).map(|_| self.state.transforms().world_matrix(entity))
    }

    /// A body's velocities, mass and sleep state.
    pub fn motion(&self, entity: Entity) -> Option<Motion> {
        self.state.bodies.physics().motion(entity)
    }

    /// Whether a body is grounded.
    pub fn grounded(&self, entity: Entity) -> Option<bool> {
        self.state.bodies.physics().grounded(entity)
    }

    /// A body's contacts in the last step.
    pub fn contacts(&self, entity: Entity) -> Vec<Contact> {
        let mut contacts = Vec::new();
        self.state.bodies.collect_contacts(&self.state.entities, entity, &mut contacts).map_or_default(|()| contacts)
    }

    /// The state of an entity's joint.
    pub fn joint_state(&self, entity: Entity) -> Option<JointState> {
        self.state.bodies.physics().joint_state(entity)
    }

    /// The first hit of a cast; `None` also for an invalid query.
    pub fn cast(&self, query: &Query) -> Option<Hit> {
        self.run_query(query, QueryKind::Cast).pop()
    }

    /// The colliders that the query's probe overlaps, in entity order.
    pub fn overlap(&self, query: &Query) -> Vec<Hit> {
        self.run_query(query, QueryKind::Overlap)
    }

    /// The entity under `pointer`: a screen-anchored sprite, else a collider, else in 2D a sprite or a circle.
    pub fn pick(&self, pointer: &Pointer) -> Option<Entity> {
        picking::pick_entity(&self.state.entities, &self.state.bodies, pointer)
    }

    /// A copy of a behavior's state.
    pub fn behavior<B: BehaviorType>(&self, entity: Entity) -> Option<B> {
        let type_index = self.library().type_index(B::NAME)?;
        let states = self.behaviors.instances().save_entity(entity);
        let instance = faset_gameplay::abi::Instance { entity, type_index };
        let (_, state) = states.iter().find(|(saved, _)| saved.instance == instance)?;
        serialization::decode(state).ok()
    }

    fn run_query(&self, query: &Query, kind: QueryKind) -> Vec<Hit> {
        let mut hits = Vec::new();
        queries::run_query(&self.state.entities, &self.state.bodies, query, kind, &mut hits).map_or_default(|()| hits)
    }
}

/// # The trace
impl World {
    /// This tick's trace line, with the entities whose ids or paths are in `select`, or with all if it is empty.
    pub fn trace<'a>(&'a self, select: &'a [String]) -> TraceLine<'a> {
        self.tracer().line(select)
    }

    /// The value at a JSON Pointer into this tick's trace line. Only that part of the line is computed.
    pub fn value_at(&self, pointer: &str) -> Option<serde_json::Value> {
        TraceLookup(self.tracer()).value_at(pointer)
    }

    /// Explains why [`World::value_at`] finds nothing at `pointer`, and suggests the nearest key.
    pub fn why_missing(&self, pointer: &str) -> String {
        TraceLookup(self.tracer()).explain_missing_value(pointer)
    }

    /// A pointer with a name similar to the first one in `pointer` that does not exist. The search skips the entities
    /// whose `order` is below `min_order`.
    pub(crate) fn suggest_pointer(&self, pointer: &str, min_order: u64) -> Option<String> {
        TraceLookup(self.tracer()).suggest_pointer(pointer, min_order)
    }

    /// A value in the trace format, with the path of each instanced entity in place of its id, for display.
    pub fn replace_ids_with_paths(&self, value: serde_json::Value) -> serde_json::Value {
        TraceLookup(self.tracer()).replace_ids_with_paths(value)
    }

    /// An entity's behaviors, each with its state in the trace format.
    pub fn behaviors(&self, entity: Entity) -> Vec<(&str, serde_json::Value)> {
        let states = self.behaviors.decode_states(&self.state, entity);
        states.into_iter().map(|(name, state)| (name, self.to_json(&state))).collect()
    }

    /// A value in the trace format: a handle is an id, or null if it is stale, and an infinity is a string.
    pub fn to_json(&self, value: &Value) -> serde_json::Value {
        self.tracer().format_value(value)
    }

    /// An intent in the trace format.
    pub fn intent_json(&self, submission: &Submission) -> serde_json::Value {
        self.tracer().format_intent(submission)
    }

    fn tracer(&self) -> Tracer<'_> {
        Tracer { state: &self.state, behaviors: &self.behaviors }
    }
}
