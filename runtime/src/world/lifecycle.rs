//! The first phase of a tick: adds and removes entities, components and scenes.
//!
//! Additions complete in batches, so that they can refer to each other in any order. Bodies enter physics first, then
//! their joints, then their buffered intents, and `on_start` runs last.

use super::behaviors::Behaviors;
use super::command_queue::Command;
use super::error::{Result, WorldError};
use super::random::StreamKey;
use super::record::{BehaviorSlot, Record};
use super::spawner::{Origin, find_in_bundle, intern_behavior_name};
use super::state::State;
use crate::scene::{Scene, SceneEntity};
use faset_gameplay::abi::{BundleData, ExecutionOrder, Instance, Phase};
use faset_gameplay::serialization::Value;
use faset_gameplay::{ComponentType, Entity, Joint, RigidBody};
use std::sync::Arc;

/// The maximum number of scenes that one tick starts, when each one's `on_start` loads the next.
const MAX_SCENE_LOADS_PER_TICK: usize = 8;

/// The entities whose new components are not complete yet.
#[derive(Default)]
struct Additions {
    /// Those with a body that was pending, and so may have buffered intents.
    bodies: Vec<Entity>,
    joints: Vec<Entity>,
    behaviors: Vec<Entity>,
}

/// Applies structural changes. [`Lifecycle::finish`] must be called after the last one.
pub(super) struct Lifecycle<'a> {
    pub state: &'a mut State,
    pub behaviors: &'a mut Behaviors,
    additions: Additions,
    spawn_edit_count: u64,
    /// The joints that could not be attached. Each is also a diagnostic.
    pub joint_errors: Vec<(Entity, WorldError)>,
}

impl<'a> Lifecycle<'a> {
    pub fn new(state: &'a mut State, behaviors: &'a mut Behaviors) -> Self {
        Self { state, behaviors, additions: Additions::default(), spawn_edit_count: 0, joint_errors: Vec::new() }
    }

    /// Executes the queued commands. Those that `on_destroy` queues meanwhile wait for the next tick.
    ///
    /// A loaded scene starts as in tick 0, and the rest of this tick is then its tick 1: the commands of its `on_start`
    /// are executed too.
    pub fn execute_commands(&mut self) {
        let mut load_count = 0;
        let mut commands = self.state.commands.take_all().into_iter();
        while let Some(command) = commands.next() {
            match command {
                Command::Activate(entity) => self.activate_entity(entity),
                Command::Destroy(entity) => self.destroy_subtree(entity),
                Command::Add(entity, bundle, stream_key) => {
                    if let Err(error) = self.add_bundle(entity, *bundle, stream_key) {
                        self.state.add_diagnostic(entity, error);
                    }
                }
                Command::AddSceneBehavior(entity, slot) => {
                    self.remove_component(entity, &slot.name);
                    self.state.entities.update(entity, |record| record.insert_behavior(*slot));
                    self.additions.behaviors.push(entity);
                }
                Command::AttachJoint(entity) => self.additions.joints.push(entity),
                Command::Remove(entity, type_name) => self.remove_component(entity, &type_name),
                Command::LoadScene { .. } if load_count == MAX_SCENE_LOADS_PER_TICK => {
                    self.state.commands.push(command)
                }
                Command::LoadScene { file, carried } => match self.state.edition.load_scene(&file) {
                    Ok(scene) => {
                        self.replace_scene(scene, carried);
                        load_count += 1;
                        commands = self.state.commands.take_all().into_iter();
                    }
                    Err(error) => self.state.add_diagnostic(Entity::NONE, error),
                },
            }
        }
    }

    /// Spawns the entities of `scene` in an empty world, and runs their `on_start`.
    pub fn start_scene(&mut self, scene: Arc<Scene>, carried: Value) {
        self.state.reset_to_scene(scene.clone(), carried);
        if let Err(error) = self.spawn_active(&scene.entities, StreamKey::default()) {
            self.state.add_diagnostic(Entity::NONE, error);
        }
        self.start_additions();
    }

    fn replace_scene(&mut self, scene: Arc<Scene>, carried: Value) {
        let entities = self.state.entities.collect_active().into_iter();
        let running: Vec<_> = entities.flat_map(|(entity, record)| self.running_behaviors(entity, record)).collect();
        self.run_on_destroy(&running);
        self.behaviors.instances().clear();
        self.additions = Additions::default();
        self.state.clock.hold_back();
        self.start_scene(scene, carried);
        self.state.clock.advance();
    }

    /// Spawns the entity of an edit, and activates it in this tick.
    pub fn spawn_from_edit(&mut self, source: SceneEntity) -> Result {
        let mut stream_key = StreamKey::default();
        if source.id.is_empty() {
            self.spawn_edit_count += 1;
            stream_key = stream_key.with_number(self.state.clock.tick()).with_number(self.spawn_edit_count);
        }
        self.spawn_active(&[source], stream_key)
    }

    fn spawn_active(&mut self, sources: &[SceneEntity], stream_key: StreamKey) -> Result {
        for entity in self.state.spawner().spawn_scene_entities(sources, Origin::Scene(stream_key))? {
            self.activate_entity(entity);
        }
        Ok(())
    }

    /// Destroys `root` and its descendants, with their joints. Does nothing for a stale handle.
    pub fn destroy_subtree(&mut self, root: Entity) {
        let subtree = self.state.entities.subtree(root);
        let running: Vec<_> = subtree.flat_map(|(entity, record)| self.running_behaviors(entity, record)).collect();
        self.stop_behaviors(&running);
        // The subtree is traversed again, because `on_destroy` may have spawned children.
        let subtree: Vec<_> = self.state.entities.subtree(root).map(|(entity, _)| entity).collect();
        for entity in subtree.into_iter().rev() {
            self.state.joints().remove(entity);
            self.remove_body(entity);
            self.remove_record(entity);
        }
    }

    /// Completes the new bodies and joints, so that physics can be read and changed.
    pub fn commit_physics(&mut self) {
        let state = &mut *self.state;
        state.bodies.physics_mut().commit();
        let mut joints = std::mem::take(&mut self.additions.joints);
        joints.sort_by_key(|&joint| state.entities.order_of(joint));
        joints.dedup();
        for joint in joints {
            if let Err(error) = state.joints().attach(joint) {
                state.add_diagnostic(joint, &error);
                self.joint_errors.push((joint, error));
            }
        }
        for entity in self.additions.bodies.drain(..) {
            state.bodies.flush_pending(&mut state.entities, entity);
        }
    }

    /// Completes all additions, and runs `on_start` for the new behaviors in entity order.
    pub fn finish(mut self) {
        self.start_additions();
    }

    fn start_additions(&mut self) {
        self.commit_physics();
        let mut entities = std::mem::take(&mut self.additions.behaviors);
        entities.sort_by_key(|&entity| self.state.entities.order_of(entity));
        let mut started = Vec::new();
        for entity in entities {
            self.create_instances(entity, &mut started);
        }
        if !started.is_empty() {
            self.behaviors.run_phase(self.state, &Phase::Start(started[..].into()));
        }
    }

    fn activate_entity(&mut self, entity: Entity) {
        self.state.entities.update(entity, |record| record.is_pending = false);
        let Some(record) = self.state.entities.get(entity) else { return };
        if record.get::<Joint>().is_some() {
            self.additions.joints.push(entity);
        }
        if !record.behaviors.is_empty() {
            self.additions.behaviors.push(entity);
        }
        self.insert_body(entity);
    }

    /// Inserts the entity's body, if it has one, into physics. It replaces any body that is there.
    fn insert_body(&mut self, entity: Entity) {
        let State { entities, bodies, .. } = self.state;
        if let Some(record) = entities.get(entity)
            && let Some(body) = record.body()
        {
            bodies.physics_mut().insert(entity, &record.transform, body, record.lineage.to_body_group());
            if bodies.is_pending(entity) {
                self.additions.bodies.push(entity);
            }
        }
    }

    fn add_bundle(&mut self, entity: Entity, bundle: BundleData, stream_key: StreamKey) -> Result {
        let Some(record) = self.state.entities.get(entity) else { return Ok(()) };
        let adds_body = find_in_bundle::<RigidBody>(&bundle).is_some();
        if adds_body && record.body().is_some() {
            self.store_body_pose(entity);
        } else if !adds_body && let Some(&transform) = find_in_bundle(&bundle) {
            self.state.component_editor().set_transform(entity, transform)?;
        }
        if find_in_bundle::<Joint>(&bundle).is_some() {
            self.remove_component(entity, Joint::TYPE_NAME);
            self.additions.joints.push(entity);
        }
        let tick = self.state.clock.tick();
        self.state.entities.update(entity, |record| {
            for component in bundle.components {
                record.insert_component(component, tick);
            }
        });
        if adds_body {
            self.insert_body(entity);
        }
        for behavior in bundle.behaviors {
            let name = intern_behavior_name(self.state.edition.library(), &behavior.name)?;
            self.remove_component(entity, &name);
            let slot = BehaviorSlot::new(name, &behavior.state, stream_key);
            self.state.entities.update(entity, |record| record.push_behavior(slot));
            self.additions.behaviors.push(entity);
        }
        Ok(())
    }

    /// Removes the built-in component or the behavior called `type_name`, if the entity has it.
    pub fn remove_component(&mut self, entity: Entity, type_name: &str) {
        let Some(record) = self.state.entities.get(entity) else { return };
        if record.find_component(type_name).is_none() {
            let type_index = self.state.edition.library().type_index(type_name);
            let running =
                self.running_behaviors(entity, record).find(|instance| Some(instance.type_index) == type_index);
            self.stop_behaviors(running.as_slice());
        } else if type_name == RigidBody::TYPE_NAME {
            self.store_body_pose(entity);
            self.remove_body(entity);
        } else if type_name == Joint::TYPE_NAME {
            self.state.joints().remove(entity);
        }
        self.state.entities.update(entity, |record| {
            record.remove_component(type_name);
            record.remove_behavior(type_name);
        });
    }

    /// Copies a body's pose from physics into its record, before the body is removed or replaced.
    fn store_body_pose(&mut self, entity: Entity) {
        let State { entities, bodies, .. } = self.state;
        bodies.physics_mut().commit();
        if let Some(transform) = entities.get_active(entity).map(|record| bodies.local_transform(entity, record)) {
            entities.update(entity, |record| record.transform = transform);
        }
    }

    /// Removes a body and its joints from physics, and destroys the joint entities that have nothing else.
    fn remove_body(&mut self, entity: Entity) {
        let Some(record) = self.state.entities.get_active(entity).filter(|record| record.body().is_some()) else {
            return;
        };
        let joints = record.joints.clone();
        for &joint in &joints {
            self.state.joints().remove(joint);
        }
        self.state.bodies.physics_mut().remove(entity);
        let is_empty =
            |record: &Record| record.components.is_empty() && record.behaviors.is_empty() && record.children.is_empty();
        for joint in joints {
            if self.state.entities.get(joint).is_some_and(is_empty) {
                self.remove_record(joint);
            }
        }
    }

    fn remove_record(&mut self, entity: Entity) {
        self.state.bodies.remove_pending(entity);
        self.state.entities.destroy(entity);
    }

    /// The entity's behaviors that have started.
    fn running_behaviors(&self, entity: Entity, record: &Record) -> impl Iterator<Item = Instance> {
        let library = self.state.edition.library();
        let running = record.behaviors.iter().filter(|slot| slot.initial_state.is_none());
        running.filter_map(move |slot| Some(Instance { entity, type_index: library.type_index(&slot.name)? }))
    }

    fn run_on_destroy(&mut self, instances: &[Instance]) {
        // The callbacks may read physics.
        self.state.bodies.physics_mut().commit();
        self.behaviors.run_phase(self.state, &Phase::Destroy(instances.into()));
    }

    fn stop_behaviors(&mut self, instances: &[Instance]) {
        if !instances.is_empty() {
            self.run_on_destroy(instances);
            for &instance in instances {
                self.behaviors.instances().remove(instance);
            }
        }
    }

    /// Moves the initial states of the entity's new behaviors into the library, and appends them to `started`.
    fn create_instances(&mut self, entity: Entity, started: &mut Vec<Instance>) {
        let (mut new_behaviors, entity_order) = (Vec::new(), self.state.entities.order_of(entity));
        self.state.entities.update(entity, |record| {
            for slot in &mut record.behaviors {
                if let Some(initial_state) = slot.initial_state.take() {
                    new_behaviors.push((slot.name.clone(), ExecutionOrder(entity_order, slot.order), initial_state));
                }
            }
        });
        for (name, order, initial_state) in new_behaviors {
            match self.create_instance(entity, &name, order, &initial_state) {
                Ok(instance) => started.push(instance),
                Err(error) => {
                    self.state.entities.update(entity, |record| record.remove_behavior(&name));
                    self.state.add_diagnostic(entity, format_args!("{name} cannot start: {error}"));
                }
            }
        }
    }

    fn create_instance(&self, entity: Entity, name: &str, order: ExecutionOrder, state: &[u8]) -> Result<Instance> {
        // A hot reload may have removed the type since the behavior was added.
        let type_index = self.state.edition.library().type_index(name);
        let type_index = type_index.ok_or_else(|| WorldError::UnexportedBehavior { name: name.into() })?;
        let instance = Instance { entity, type_index };
        self.behaviors.instances().insert(instance, order, state)?;
        Ok(instance)
    }
}
