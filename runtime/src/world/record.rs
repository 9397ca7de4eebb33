//! The data of one entity.

use super::hasher::{StateHasher, hash_encoded};
use super::membership::Membership;
use super::random::{RandomStream, StreamKey};
use crate::scene::EntityContext;
use faset_gameplay::{BodyType, Builtin, Component, Dimension, Entity, RigidBody, Sprite, Transform};
use serde::Serialize;
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::sync::Arc;

/// One entity, without its running behaviors' state and its body's state in physics.
#[derive(Clone, Debug)]
pub struct Record {
    /// Unique among the live entities.
    pub id: Arc<str>,
    /// For an entity of an instance in the scene, `instance/id`, which is accepted wherever its id is.
    pub path: Option<Arc<str>>,
    /// `None` if it is missing or equal to the id.
    pub name: Option<Arc<str>>,
    /// Its position in the entity order, which is the order of creation unless a reload has changed it.
    pub order: u64,
    /// Its parent.
    pub parent: Option<Entity>,
    /// Its built-in components other than the transform.
    pub components: Vec<Component>,
    /// The tick at which its sprite's `frames` were set.
    pub flipbook_start: u64,
    /// For a dynamic or kinematic body, only the scale is current: physics holds the pose.
    pub(crate) transform: Transform,
    /// By their `order`.
    pub(super) children: BTreeMap<u64, Entity>,
    pub(super) behaviors: Vec<BehaviorSlot>,
    /// The entities whose joints are attached to this body.
    pub(super) joints: Vec<Entity>,
    pub(super) membership: Option<Membership>,
    /// Equal for the entities of one kind that come from the same scene entity, by the same kinds of spawner. It is
    /// their group in physics.
    pub(super) lineage: StreamKey,
    /// Spawned, but not active until the command queue reaches it.
    pub(crate) is_pending: bool,
    /// Queued for destruction, so a new entity may take its id.
    pub(super) is_destroy_queued: bool,
}

/// A behavior of an entity.
#[derive(Clone, Debug, Serialize)]
pub(super) struct BehaviorSlot {
    pub name: Arc<str>,
    /// Its position in the entity's component order.
    pub order: u32,
    /// Its encoded state until it starts. From then on the library holds the state.
    #[serde(skip)]
    pub initial_state: Option<Arc<[u8]>>,
    pub random: RandomStream,
}

impl BehaviorSlot {
    /// A behavior that has not started. `entity_key` is the key from which its entity's random streams derive.
    pub fn new(name: Arc<str>, state: &[u8], entity_key: StreamKey) -> Self {
        let random = RandomStream::new(entity_key.with_name(&name));
        Self { name, order: 0, initial_state: Some(state.into()), random }
    }
}

impl Record {
    /// A pending entity with no components.
    pub(super) fn new(id: Arc<str>) -> Self {
        Self {
            id,
            path: None,
            name: None,
            order: 0,
            parent: None,
            components: Vec::new(),
            flipbook_start: 0,
            transform: Transform::default(),
            children: BTreeMap::new(),
            behaviors: Vec::new(),
            joints: Vec::new(),
            membership: None,
            lineage: StreamKey::default(),
            is_pending: true,
            is_destroy_queued: false,
        }
    }

    /// Its path if it has one, and else its id. [`World::find`](crate::World::find) accepts both.
    pub fn address(&self) -> &str {
        self.path.as_ref().unwrap_or(&self.id)
    }

    /// [`Record::address`], for an error.
    pub(super) fn to_address(&self) -> Arc<str> {
        self.path.as_ref().unwrap_or(&self.id).clone()
    }

    /// The path of the template file that defines it, if it is part of an instance.
    pub fn template(&self) -> Option<&str> {
        self.membership.as_ref().map(|membership| &*membership.instance.file)
    }

    /// Its built-in component of type `C`, other than the transform.
    pub fn get<C: Builtin>(&self) -> Option<&C> {
        self.components.iter().find_map(C::of)
    }

    /// Its children, in entity order.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = Entity> {
        self.children.values().copied()
    }

    /// The type names of its behaviors, in execution order.
    pub fn behavior_names(&self) -> impl Iterator<Item = &str> {
        self.behaviors.iter().map(|slot| &*slot.name)
    }

    /// The entities whose joints are attached to its body.
    pub fn joints(&self) -> &[Entity] {
        &self.joints
    }

    /// Whether it is active and has a dynamic or kinematic body.
    pub fn has_moving_body(&self) -> bool {
        !self.is_pending && self.body().is_some_and(|body| body.body_type != BodyType::Static)
    }

    /// The rigid body component, if the entity has one.
    pub fn body(&self) -> Option<&Arc<RigidBody>> {
        self.components
            .iter()
            .find_map(|component| if let Component::RigidBody(body) = component { Some(body) } else { None })
    }

    /// The context in which its components are validated.
    pub(super) fn to_context(&self, dimension: Dimension) -> EntityContext<'_> {
        EntityContext { transform: &self.transform, has_parent: self.parent.is_some(), dimension }
    }

    pub(super) fn find_component(&self, type_name: &str) -> Option<&Component> {
        self.components.iter().find(|component| component.type_name() == type_name)
    }

    pub(super) fn find_behavior(&self, name: &str) -> Option<&BehaviorSlot> {
        self.behaviors.iter().find(|slot| &*slot.name == name)
    }

    /// Adds `component` or replaces the one of its type. A sprite with new `frames` starts its animation at `tick`.
    pub(super) fn insert_component(&mut self, component: Component, tick: u64) {
        if let Some(transform) = Transform::of(&component) {
            self.transform = *transform;
            return;
        }
        if let Some(new) = Sprite::of(&component)
            && self.get::<Sprite>().is_none_or(|old| old.frames != new.frames)
        {
            self.flipbook_start = tick;
        }
        self.store_component(component);
    }

    pub(super) fn insert_body(&mut self, body: Arc<RigidBody>) {
        self.store_component(Component::RigidBody(body));
    }

    fn store_component(&mut self, component: Component) {
        match self.components.iter_mut().find(|old| old.type_name() == component.type_name()) {
            Some(old) => *old = component,
            None => self.components.push(component),
        }
    }

    pub(super) fn remove_component(&mut self, type_name: &str) {
        self.components.retain(|component| component.type_name() != type_name);
    }

    pub(super) fn find_behavior_mut(&mut self, name: &str) -> Option<&mut BehaviorSlot> {
        self.behaviors.iter_mut().find(|slot| &*slot.name == name)
    }

    /// Adds a behavior after the others, in place of any with its name.
    pub(super) fn push_behavior(&mut self, slot: BehaviorSlot) {
        self.remove_behavior(&slot.name);
        let order = self.behaviors.last().map_or(0, |last| last.order.saturating_add(1));
        self.behaviors.push(BehaviorSlot { order, ..slot });
    }

    /// Adds a behavior at the position of its `order`, which no other one has.
    pub(super) fn insert_behavior(&mut self, slot: BehaviorSlot) {
        self.behaviors.insert(self.behaviors.partition_point(|other| other.order < slot.order), slot);
    }

    /// Replaces the initial state of the behavior `name`, which has not started.
    pub(super) fn set_initial_state(&mut self, name: &str, state: &[u8]) {
        if let Some(slot) = self.find_behavior_mut(name) {
            slot.initial_state = Some(state.into());
        }
    }

    pub(super) fn remove_behavior(&mut self, name: &str) {
        self.behaviors.retain(|slot| &*slot.name != name);
    }

    pub(super) fn compute_hash(&self, entity: Entity) -> u64 {
        let mut hasher = StateHasher::with_capacity(256);
        let Self { id, order, parent, transform, is_pending, is_destroy_queued, flipbook_start, .. } = self;
        hasher.write_data(&(entity, id, order, parent, transform, is_pending, is_destroy_queued, flipbook_start));
        // The order in which a scene lists the built-in components has no effect, so it must not change the hash.
        let mut components: SmallVec<_, 4> = self.components.iter().collect();
        components.sort_by_key(|component| component.type_name());
        hasher.write_data(&(&components[..], &self.behaviors));
        for state in self.behaviors.iter().filter_map(|slot| slot.initial_state.as_ref()) {
            hasher.write_u64(hash_encoded(state));
        }
        hasher.finish()
    }
}
