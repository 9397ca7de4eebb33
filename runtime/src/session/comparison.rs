//! Finds the first difference between a resimulation and the run that it replaces.
//!
//! The old run is repeated on a copy in lockstep. Hashes and byte comparisons rule out most ticks, and JSON is
//! compared only where they differ.

use super::input_log::InputLog;
use super::json_diff::{FieldDifference, decode_state, diff_json};
use crate::json_pointer::format_entity_pointer;
use crate::plugin::SavedStates;
use crate::world::World;
use faset_gameplay::abi::Instance;
use faset_gameplay::{Entity, Text};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::Value as Json;
use std::fmt;

/// The first difference between a resimulation and the old run.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// The tick.
    pub tick: u64,
    /// The entity's path, or else its id.
    pub entity: String,
    /// The field's path within the entity's part of the trace, such as `position/1`.
    pub field: String,
    /// The value in the old run.
    pub old: Json,
    /// The value in the new run.
    pub new: Json,
}

impl Difference {
    fn in_field(tick: u64, id: &str, FieldDifference { path, old, new }: FieldDifference) -> Self {
        Self { tick, entity: id.into(), field: path, old, new }
    }

    fn in_existence(tick: u64, id: &str, exists_in_new: bool) -> Self {
        let (old, new) = ((!exists_in_new).into(), exists_in_new.into());
        Self { tick, entity: id.into(), field: "existence".into(), old, new }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { tick, entity, field, old, new } = self;
        write!(formatter, "tick {tick}: {field} of {entity:?} was {old} and is {new}")
    }
}

/// A behavior's encoded state in both runs.
struct StatePair {
    old: Vec<u8>,
    new: Vec<u8>,
}

pub(super) struct RunComparison {
    old_world: World,
    old_input_log: InputLog,
    difference: Option<Difference>,
    /// The first behavior field that differs before any tick has run, because the author changed it.
    initial_difference: Option<Difference>,
    /// The entity id and path of each such field. Later comparisons ignore them.
    ignored_fields: FxHashSet<(String, String)>,
    /// The difference between the two entity storages' hashes at the last tick.
    storage_hash_offset: u64,
    /// For each new instance, the last unequal pair of states that had no relevant difference.
    equivalent_states: FxHashMap<Instance, StatePair>,
}

impl RunComparison {
    /// Compares the two worlds at the tick from which the resimulation starts.
    pub fn new(old_world: World, old_input_log: InputLog, new_world: &World) -> Self {
        let mut comparison = Self {
            old_world,
            old_input_log,
            difference: None,
            initial_difference: None,
            ignored_fields: FxHashSet::default(),
            storage_hash_offset: 0,
            equivalent_states: FxHashMap::default(),
        };
        let initial = comparison.compare_behaviors(new_world);
        comparison.ignored_fields =
            initial.iter().map(|change| (change.entity.clone(), change.field.clone())).collect();
        comparison.initial_difference = initial.into_iter().next();
        comparison.difference = comparison.compare_entities(new_world);
        comparison
    }

    /// Advances the old run to `new_world`'s tick and compares them, until a difference has been found.
    pub fn compare_next_tick(&mut self, new_world: &World) {
        if self.difference.is_none() {
            self.old_input_log.run_next_tick(&mut self.old_world);
            debug_assert_eq!(self.old_world.tick(), new_world.tick());
            let in_behaviors = self.compare_behaviors(new_world).into_iter().next();
            self.difference = in_behaviors.or_else(|| self.compare_entities(new_world));
        }
    }

    /// The result, with the paths of `new_world`'s scene in place of ids.
    pub fn into_difference(self, new_world: &World) -> Option<Difference> {
        let Difference { tick, entity, field, old, new } = self.difference.or(self.initial_difference)?;
        let entity =
            new_world.scene().find_path(&entity).or(self.old_world.scene().find_path(&entity)).unwrap_or(&entity);
        let (old, new) = (self.old_world.replace_ids_with_paths(old), new_world.replace_ids_with_paths(new));
        Some(Difference { tick, entity: entity.into(), field, old, new })
    }

    /// The first entity that is missing from one run, or whose pose, motion or text differs.
    fn compare_entities(&mut self, new: &World) -> Option<Difference> {
        let (old, tick) = (&self.old_world, new.tick());
        // The storage hash is a sum, so a difference that has not changed, such as a color, leaves the offset equal.
        let offset = old.state().entities.hash().wrapping_sub(new.state().entities.hash());
        let is_offset_equal = std::mem::replace(&mut self.storage_hash_offset, offset) == offset;
        if is_offset_equal && old.state().compute_physics_hash() == new.state().compute_physics_hash() {
            return None;
        }
        for (new_entity, record) in new.entities() {
            let Some(old_entity) = old.find(&record.id) else {
                return Some(Difference::in_existence(tick, &record.id, true));
            };
            if get_observable_state(old, old_entity) == get_observable_state(new, new_entity) {
                continue;
            }
            let pointer = format_entity_pointer(&record.id, "");
            if let (Some(old_json), Some(new_json)) = (old.value_at(&pointer), new.value_at(&pointer))
                && let Some(difference) =
                    diff_json(&old_json, &new_json, "").into_iter().find(|field| !field.path.starts_with("behaviors"))
            {
                return Some(Difference::in_field(tick, &record.id, difference));
            }
        }
        let (_, removed) = old.entities().into_iter().find(|(_, record)| new.find(&record.id).is_none())?;
        Some(Difference::in_existence(tick, &removed.id, false))
    }

    /// The differing behavior fields that both runs have, except `ignored_fields`.
    fn compare_behaviors(&mut self, new: &World) -> Vec<Difference> {
        let old = &self.old_world;
        let (old_states, new_states) = (old.save_behaviors(), new.save_behaviors());
        if old_states.iter().map(|(_, state)| state).eq(new_states.iter().map(|(_, state)| state)) {
            return Vec::new();
        }
        let old_by_name: FxHashMap<_, _> =
            name_states(old, &old_states).map(|named| ((named.id, named.type_name), named.state)).collect();
        let mut differences = Vec::new();
        for NamedState { instance, id, type_name, state } in name_states(new, &new_states) {
            let Some(&old_state) = old_by_name.get(&(id, type_name)).filter(|&&old_state| old_state != state) else {
                continue;
            };
            if self.equivalent_states.get(&instance).is_some_and(|pair| pair.old == old_state && pair.new == state) {
                continue;
            }
            let path = format!("behaviors/{type_name}");
            let mut fields = diff_json(&decode_state(old, old_state), &decode_state(new, state), &path);
            fields.retain(|field| !self.ignored_fields.contains(&(id.into(), field.path.clone())));
            if fields.is_empty() {
                self.equivalent_states.insert(instance, StatePair { old: old_state.into(), new: state.into() });
            }
            differences.extend(fields.into_iter().map(|field| Difference::in_field(new.tick(), id, field)));
        }
        differences
    }
}

/// The values of an entity's trace that do not belong to a behavior, without the cost of formatting them.
fn get_observable_state(world: &World, entity: Entity) -> impl PartialEq {
    let pose = world.transform(entity).map(|transform| (transform.position, transform.rotation));
    let velocities = world.motion(entity).map(|motion| (motion.velocity, motion.angular_velocity));
    let text = world.record(entity).and_then(|record| record.get::<Text>()).map(|text| &text.text);
    (pose, velocities, world.grounded(entity), text)
}

/// A behavior's state with the names that identify it across runs, in which handles and type indices differ.
struct NamedState<'a> {
    instance: Instance,
    id: &'a str,
    type_name: &'a str,
    state: &'a [u8],
}

fn name_states<'a>(world: &'a World, states: &'a SavedStates) -> impl Iterator<Item = NamedState<'a>> {
    states.iter().filter_map(|(saved, state)| {
        let instance = saved.instance;
        let type_name = world.library().type_name(instance.type_index);
        Some(NamedState { instance, id: world.id(instance.entity)?, type_name, state })
    })
}
