//! The behavior instances of one world.
//!
//! Each instance lives in a reference-counted [`Slot`]. Several lists, all sorted by execution order, share the slots:
//! one of all instances, one per type, one per entity and one per [`UpdatePhase`]. A removal empties the slot and
//! leaves it in the long lists as a tombstone, so that its amortized cost is constant.
//!
//! Rust cannot report whether a type overrides a trait method. A type therefore starts in every update phase, and is
//! unsubscribed from a phase when the default callback runs and reports itself.

use super::panic::{self, CaughtError};
use super::registration::{AnyBehavior, Registration};
use crate::abi::{CallMarker, ExecutionOrder, GameplayFunction, Instance};
use crate::{Behavior, Entity, Result};
use rustc_hash::FxHashMap;
use std::any::{Any, TypeId};
use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

/// A phase whose callback runs on every instance that implements it.
#[derive(Clone, Copy)]
pub(super) enum UpdatePhase {
    FixedUpdate,
    AfterStep,
    LateUpdate,
}

const UPDATE_PHASE_COUNT: usize = 3;

/// The storage of one instance.
pub(crate) struct Slot {
    pub(super) instance: Instance,
    pub(super) order: ExecutionOrder,
    /// `None` in a tombstone. It is mutably borrowed while one of its callbacks runs, except `late_update`.
    pub(super) behavior: RefCell<Option<Box<dyn AnyBehavior>>>,
}

impl Slot {
    /// Borrows the behavior as a `B`. Returns `None` while it is mutably borrowed.
    pub(crate) fn borrow<B: Behavior>(&self) -> Option<Ref<'_, B>> {
        let behavior = self.behavior.try_borrow().ok()?;
        Ref::filter_map(behavior, |behavior| (behavior.as_deref()? as &dyn Any).downcast_ref()).ok()
    }

    pub(super) fn serialize_state(&self, output: &mut Vec<u8>) -> Result {
        self.behavior.borrow().as_ref().map_or(Ok(()), |behavior| behavior.serialize_state(output))
    }

    pub(super) fn is_removed(&self) -> bool {
        self.behavior.try_borrow().is_ok_and(|behavior| behavior.is_none())
    }
}

/// Slots in execution order, including tombstones.
#[derive(Default)]
struct CallbackList {
    slots: Vec<Rc<Slot>>,
    tombstone_count: usize,
}

impl CallbackList {
    fn insert_slot(&mut self, slot: &Rc<Slot>) {
        // A new entity sorts last, so most insertions skip the search.
        if self.slots.last().is_none_or(|last| last.order <= slot.order) {
            self.slots.push(slot.clone());
        } else {
            insert_sorted(&mut self.slots, slot);
        }
    }

    /// Counts one removed slot, and compacts the list when more than a quarter of it is tombstones.
    fn count_tombstone(&mut self) {
        self.tombstone_count += 1;
        if self.tombstone_count * 4 > self.slots.len() {
            self.slots.retain(|slot| !slot.is_removed());
            self.tombstone_count = 0;
        }
    }
}

fn insert_sorted(slots: &mut Vec<Rc<Slot>>, slot: &Rc<Slot>) {
    slots.insert(slots.partition_point(|other| other.order <= slot.order), slot.clone());
}

/// One behavior type and its instances.
struct TypeEntry {
    registration: Registration,
    instances: CallbackList,
    /// Indexed by [`UpdatePhase`].
    is_unsubscribed: [Cell<bool>; UPDATE_PHASE_COUNT],
}

pub(crate) struct Store {
    /// Indexed by [`Instance::type_index`].
    types: Vec<TypeEntry>,
    all_instances: CallbackList,
    /// Indexed by [`UpdatePhase`].
    update_lists: [CallbackList; UPDATE_PHASE_COUNT],
    /// These lists are short and have no tombstones.
    slots_by_entity: FxHashMap<Entity, Vec<Rc<Slot>>>,
    /// Whether an update list still contains instances of an unsubscribed type.
    needs_pruning: Cell<bool>,
    /// The indices of the types that are not plain.
    checked_types: Vec<usize>,
    pub(super) call_marker: Option<&'static CallMarker>,
}

impl Store {
    pub(super) fn new(registrations: Vec<Registration>) -> Self {
        let checked_types = (0..registrations.len()).filter(|&index| !registrations[index].is_plain()).collect();
        let types = registrations.into_iter().map(|registration| TypeEntry {
            registration,
            instances: CallbackList::default(),
            is_unsubscribed: Default::default(),
        });
        Self {
            types: types.collect(),
            all_instances: CallbackList::default(),
            update_lists: Default::default(),
            slots_by_entity: FxHashMap::default(),
            needs_pruning: Cell::new(false),
            checked_types,
            call_marker: None,
        }
    }

    pub(super) fn registrations(&self) -> impl Iterator<Item = &Registration> {
        self.types.iter().map(|entry| &entry.registration)
    }

    pub(super) fn registration(&self, type_index: u32) -> &Registration {
        &self.types[type_index as usize].registration
    }

    /// Records that `function` is about to run, until the next call or [`Store::clear_call_marker`].
    #[inline]
    pub(super) fn mark_call(&self, instance: Instance, function: GameplayFunction) {
        if let Some(marker) = self.call_marker {
            marker.set(instance, function);
        }
    }

    #[inline]
    pub(super) fn clear_call_marker(&self) {
        if let Some(marker) = self.call_marker {
            marker.clear();
        }
    }

    /// Runs `body`, which calls `function`, with the call marked and its panics caught.
    pub(super) fn call_gameplay<T>(
        &self,
        instance: Instance,
        function: GameplayFunction,
        body: impl FnOnce() -> Result<T>,
    ) -> Result<T, Box<CaughtError>> {
        self.mark_call(instance, function);
        let result = panic::run_guarded(body);
        self.clear_call_marker();
        result
    }

    /// Creates `instance` from `state`. If it exists, this replaces its state and ignores `order`.
    pub(super) fn insert_instance(
        &mut self,
        instance: Instance,
        order: ExecutionOrder,
        state: &[u8],
    ) -> Result<(), Box<CaughtError>> {
        let registration = self.registration(instance.type_index);
        let behavior =
            self.call_gameplay(instance, GameplayFunction::Deserialize, || registration.create_behavior(state))?;
        if let Some(slot) = self.find_slot(instance) {
            self.replace_behavior(slot, Some(behavior));
            return Ok(());
        }
        let slot = Rc::new(Slot { instance, order, behavior: RefCell::new(Some(behavior)) });
        insert_sorted(self.slots_by_entity.entry(instance.entity).or_default(), &slot);
        self.visit_lists(instance.type_index, |list| list.insert_slot(&slot));
        Ok(())
    }

    pub(super) fn remove_instance(&mut self, instance: Instance) {
        let Some(entity_slots) = self.slots_by_entity.get_mut(&instance.entity) else { return };
        let Some(index) = entity_slots.iter().position(|slot| slot.instance == instance) else { return };
        let slot = entity_slots.remove(index);
        if entity_slots.is_empty() {
            self.slots_by_entity.remove(&instance.entity);
        }
        self.replace_behavior(&slot, None);
        self.visit_lists(instance.type_index, CallbackList::count_tombstone);
    }

    pub(super) fn remove_all_instances(&mut self) {
        for slot in std::mem::take(&mut self.all_instances).slots {
            self.replace_behavior(&slot, None);
        }
        self.slots_by_entity.clear();
        self.update_lists = Default::default();
        for entry in &mut self.types {
            entry.instances = CallbackList::default();
        }
    }

    fn replace_behavior(&self, slot: &Slot, behavior: Option<Box<dyn AnyBehavior>>) {
        let previous = slot.behavior.replace(behavior);
        // A panic in a behavior's `Drop` must not cross the ABI. It is discarded because it may occur outside a tick.
        let _ = self.call_gameplay(slot.instance, GameplayFunction::Drop, || {
            drop(previous);
            Ok(())
        });
    }

    /// Calls `visit` on each [`CallbackList`] that holds instances of `type_index`.
    fn visit_lists(&mut self, type_index: u32, mut visit: impl FnMut(&mut CallbackList)) {
        let entry = &mut self.types[type_index as usize];
        for (list, is_unsubscribed) in self.update_lists.iter_mut().zip(&entry.is_unsubscribed) {
            if !is_unsubscribed.get() {
                visit(list);
            }
        }
        visit(&mut self.all_instances);
        visit(&mut entry.instances);
    }

    /// Returns all slots, including tombstones.
    pub(super) fn all_slots(&self) -> &[Rc<Slot>] {
        &self.all_instances.slots
    }

    /// Returns the slots that are subscribed to `phase`, including tombstones.
    pub(super) fn update_slots(&self, phase: UpdatePhase) -> &[Rc<Slot>] {
        &self.update_lists[phase as usize].slots
    }

    /// Returns the slots of each type that is not plain, including tombstones.
    pub(super) fn checked_slots_by_type(&self) -> impl Iterator<Item = &[Rc<Slot>]> {
        self.checked_types.iter().map(|&index| &self.types[index].instances.slots[..])
    }

    pub(super) fn entity_slots(&self, entity: Entity) -> &[Rc<Slot>] {
        self.slots_by_entity.get(&entity).map_or(&[], Vec::as_slice)
    }

    pub(super) fn find_slot(&self, instance: Instance) -> Option<&Slot> {
        self.entity_slots(instance.entity).iter().find(|slot| slot.instance == instance).map(Rc::as_ref)
    }

    pub(crate) fn find_slot_by_type<B: Behavior>(&self, entity: Entity) -> Option<&Slot> {
        let mut slots = self.entity_slots(entity).iter().map(Rc::as_ref);
        slots.find(|slot| self.registration(slot.instance.type_index).behavior_type_id() == TypeId::of::<B>())
    }

    pub(crate) fn list_entities_with<B: Behavior>(&self) -> Vec<Entity> {
        let entry = self.types.iter().find(|entry| entry.registration.behavior_type_id() == TypeId::of::<B>());
        let Some(entry) = entry else { return Vec::new() };
        entry.instances.slots.iter().filter(|slot| !slot.is_removed()).map(|slot| slot.instance.entity).collect()
    }

    /// Unsubscribes a type from `phase`. The list is being iterated, so [`Store::prune_update_lists`] changes it later.
    pub(super) fn unsubscribe_type(&self, type_index: u32, phase: UpdatePhase) {
        self.types[type_index as usize].is_unsubscribed[phase as usize].set(true);
        self.needs_pruning.set(true);
    }

    /// Removes the instances of unsubscribed types from the update lists.
    pub(super) fn prune_update_lists(&mut self) {
        if !self.needs_pruning.take() {
            return;
        }
        for (phase_index, list) in self.update_lists.iter_mut().enumerate() {
            list.slots.retain(|slot| !self.types[slot.instance.type_index as usize].is_unsubscribed[phase_index].get());
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        // This catches panics in the behaviors' `Drop`.
        self.remove_all_instances();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::abi::Guest;
    use crate::behavior;
    use crate::serialization::{self, Value};

    #[behavior("test.counter")]
    struct Counter {
        count: u32,
    }

    impl Behavior for Counter {}

    #[behavior("test.panicking_drop")]
    struct PanickingDrop {
        /// `false` in the default value, which deserialization creates and drops.
        should_panic: bool,
    }

    impl Behavior for PanickingDrop {}

    impl Drop for PanickingDrop {
        fn drop(&mut self) {
            assert!(!self.should_panic, "a panic in `drop`");
        }
    }

    fn create_store() -> Store {
        Store::new(vec![Registration::of::<Counter>(), Registration::of::<PanickingDrop>()])
    }

    fn create_counter_instance(entity_index: u32) -> Instance {
        Instance { entity: Entity::new(entity_index, 1), type_index: 0 }
    }

    fn insert_counter(store: &mut Store, entity_index: u32, count: u32) {
        let state = serialization::encode_named(&Counter { count }).unwrap();
        let order = ExecutionOrder(entity_index.into(), 0);
        store.insert_instance(create_counter_instance(entity_index), order, &state).unwrap();
    }

    fn list_entity_indices(slots: &[Rc<Slot>]) -> Vec<usize> {
        slots.iter().map(|slot| slot.instance.entity.index()).collect()
    }

    /// Saves `entity` and returns the `count` of each saved instance.
    fn save_counts(store: &mut Store, entity: Entity) -> Vec<u32> {
        let (mut headers, mut states) = (Vec::new(), Vec::new());
        store.save(entity, (&mut headers).into(), (&mut states).into());
        let mut remaining = &states[..];
        let states = headers.iter().map(|header| remaining.split_off(..header.length).unwrap());
        states.map(|state| serialization::decode::<Counter>(state).unwrap().count).collect()
    }

    #[test]
    fn instances_are_sorted_by_execution_order() {
        let mut store = create_store();
        for index in [2, 0, 3, 1] {
            insert_counter(&mut store, index, index * 10);
        }
        assert_eq!(list_entity_indices(store.update_slots(UpdatePhase::FixedUpdate)), [0, 1, 2, 3]);
        assert_eq!(store.list_entities_with::<Counter>(), [0, 1, 2, 3].map(|index| Entity::new(index, 1)));
        assert_eq!(save_counts(&mut store, Entity::NONE), [0, 10, 20, 30]);
        assert_eq!(save_counts(&mut store, Entity::new(2, 1)), [20]);
    }

    #[test]
    fn inserting_an_existing_instance_replaces_its_state() {
        let mut store = create_store();
        insert_counter(&mut store, 0, 1);
        insert_counter(&mut store, 0, 2);
        assert_eq!(save_counts(&mut store, Entity::NONE), [2]);
    }

    #[test]
    fn invalid_state_is_reported_and_changes_nothing() {
        let mut store = create_store();
        insert_counter(&mut store, 0, 1);
        let (state, mut error) = (serialization::encode(&"text"), Vec::new());
        assert!(!store.insert(create_counter_instance(0), ExecutionOrder(0, 0), state[..].into(), (&mut error).into()));
        assert!(!error.is_empty());
        assert_eq!(save_counts(&mut store, Entity::NONE), [1]);
    }

    #[test]
    fn removed_instances_are_hidden_immediately_and_compacted_later() {
        let mut store = create_store();
        for index in 0..8 {
            insert_counter(&mut store, index, index);
        }
        store.remove_instance(create_counter_instance(3));
        assert_eq!(store.all_slots().len(), 8);
        assert!(store.find_slot_by_type::<Counter>(Entity::new(3, 1)).is_none());
        assert_eq!(store.list_entities_with::<Counter>().len(), 7);
        assert_eq!(save_counts(&mut store, Entity::NONE), [0, 1, 2, 4, 5, 6, 7]);

        store.remove_instance(create_counter_instance(0));
        store.remove_instance(create_counter_instance(7));
        assert_eq!(list_entity_indices(store.all_slots()), [1, 2, 4, 5, 6]);
    }

    #[test]
    fn an_unsubscribed_type_leaves_only_that_phase() {
        let mut store = create_store();
        insert_counter(&mut store, 0, 0);
        store.unsubscribe_type(0, UpdatePhase::AfterStep);
        store.prune_update_lists();
        insert_counter(&mut store, 1, 0);
        assert!(store.update_slots(UpdatePhase::AfterStep).is_empty());
        assert_eq!(list_entity_indices(store.update_slots(UpdatePhase::FixedUpdate)), [0, 1]);
    }

    #[test]
    fn a_panic_in_drop_is_contained() {
        let mut store = create_store();
        let state = serialization::encode(&Value::Map(vec![("should_panic".into(), Value::Bool(true))]));
        let instances = [0, 1].map(|index| Instance { entity: Entity::new(index, 1), type_index: 1 });
        for instance in instances {
            store.insert_instance(instance, ExecutionOrder(0, 0), &state).unwrap();
        }
        store.remove_instance(instances[0]);
        assert_eq!(store.list_entities_with::<PanickingDrop>(), [instances[1].entity]);
        drop(store);
    }
}
