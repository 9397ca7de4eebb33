//! Adds, removes and reorders an entity's behaviors, and moves the running ones to the new library.

use super::entity_changes::Change;
use super::scope::{Scope, Scopes};
use super::warnings::Warnings;
use crate::plugin::Library;
use crate::world::behaviors::Behaviors;
use crate::world::command_queue::Command;
use crate::world::error::{Result, WorldError};
use crate::world::merge::merge_values;
use crate::world::placeholders::resolve_value;
use crate::world::record::{BehaviorSlot, Record};
use crate::world::state::State;
use crate::world::state_migration::{SceneValues, migrate_state};
use faset_gameplay::Entity;
use faset_gameplay::abi::{ExecutionOrder, Instance};
use faset_gameplay::serialization::{self, Value};

/// Applies the changes that need no running state. [`migrate_behaviors`] applies the others.
pub(super) fn apply_behavior_changes(state: &mut State, scope: Scope, Change { entity, old, new }: Change) {
    // An earlier reload in the same tick may have queued behaviors with values that are now outdated.
    let requeued_names = state.commands.cancel_scene_behaviors(entity);
    for behavior in old.behaviors.iter().filter(|behavior| new.find_behavior(&behavior.name).is_none()) {
        state.commands.push(Command::Remove(entity, behavior.name.to_string()));
    }
    let [old_references, new_references] = [old, new].map(|source| scope.resolve_references(state, source));
    for (order, behavior) in (0..).zip(&new.behaviors) {
        let fields = resolve_value(&behavior.state, &new_references);
        let Some(old_behavior) = old.find_behavior(&behavior.name).filter(|_| !requeued_names.contains(&behavior.name))
        else {
            let (encoded, stream_key) = (serialization::encode(&fields), scope.origin.derive_stream_key(new));
            let slot = BehaviorSlot { order, ..BehaviorSlot::new(behavior.name.clone(), &encoded, stream_key) };
            state.commands.push(Command::AddSceneBehavior(entity, slot.into()));
            continue;
        };
        let slot = state.entities.get(entity).and_then(|record| record.find_behavior(&behavior.name));
        if let Some(Ok(initial)) = slot.and_then(|slot| slot.initial_state.as_deref()).map(serialization::decode) {
            let merged = merge_values(&resolve_value(&old_behavior.state, &old_references), &fields, &initial);
            state
                .entities
                .update(entity, |record| record.set_initial_state(&behavior.name, &serialization::encode(&merged)));
        }
    }
    state.entities.update(entity, |record| {
        // Those that gameplay has added run after the file's.
        for (extra_index, slot) in (new.behaviors.len()..).zip(&mut record.behaviors) {
            slot.order =
                new.behaviors.iter().position(|behavior| behavior.name == slot.name).unwrap_or(extra_index) as u32;
        }
        record.behaviors.sort_by_key(|slot| slot.order);
    });
}

/// Recreates every running behavior in the new library, and removes those that it cannot load.
pub(super) fn migrate_behaviors(
    state: &mut State,
    behaviors: &mut Behaviors,
    old_library: &Library,
    scopes: &Scopes,
    warnings: &mut Warnings,
) {
    let old_states = behaviors.replace_library(state.edition.library()).save_all();
    for (saved, encoded) in old_states.iter() {
        let (entity, name) = (saved.instance.entity, old_library.type_name(saved.instance.type_index));
        let Some(record) = state.entities.get(entity) else { continue };
        let migrator = Migrator { state, behaviors, scopes, entity, record };
        if let Err(error) = migrator.migrate_behavior(name, encoded, warnings) {
            warnings.add(record.address(), format_args!("{name} was removed: {error}"));
            state.entities.update(entity, |record| record.remove_behavior(name));
        }
    }
}

/// Migrates the behaviors of one entity.
struct Migrator<'a> {
    state: &'a State,
    behaviors: &'a Behaviors,
    scopes: &'a Scopes,
    entity: Entity,
    record: &'a Record,
}

impl Migrator<'_> {
    fn migrate_behavior(&self, name: &str, encoded: &[u8], warnings: &mut Warnings) -> Result {
        let &Self { state, behaviors, entity, record, .. } = self;
        let type_index = state.edition.library().type_index(name);
        let type_index = type_index.ok_or_else(|| WorldError::UnexportedBehavior { name: name.into() })?;
        let [old, new] = self.get_scene_values(name).unwrap_or_default();
        let live = serialization::decode(encoded).unwrap_or(Value::Map(Vec::new()));
        let deserialize =
            |fields: &Value| behaviors.instances().deserialize_fields(type_index, state.dimension(), fields);
        let migration = migrate_state(live, old, new, deserialize);
        for error in &migration.reset_fields {
            warnings.add(record.address(), format_args!("{name} {error}; the field was reset to its initial value"));
        }
        let find = |id: &str| state.entities.find_by_address(&state.scene, id).unwrap_or(Entity::NONE);
        let references: Vec<_> = migration.references.iter().map(|reference| find(&reference.id)).collect();
        let encoded = serialization::encode(&resolve_value(&migration.state, &references));
        let order = ExecutionOrder(record.order, record.find_behavior(name).map_or(0, |slot| slot.order));
        Ok(behaviors.instances().insert(Instance { entity, type_index }, order, &encoded)?)
    }

    /// The behavior's values in the old and in the new version of the file that defines its entity.
    fn get_scene_values(&self, name: &str) -> Option<[SceneValues<'_>; 2]> {
        let (scope, id) = self.scopes.for_record(self.record)?;
        Some([&scope.diff.old, &scope.diff.new].map(|version| {
            let values = version.get(id).and_then(|source| {
                let behavior = source.find_behavior(name)?;
                let fields = resolve_value(&behavior.state, &scope.resolve_references(self.state, source));
                Some(SceneValues { fields, explicit_fields: &behavior.explicit_fields })
            });
            values.unwrap_or_default()
        }))
    }
}
