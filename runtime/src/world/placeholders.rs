//! Replaces the placeholder handles in scene data with the handles of live entities.
//!
//! `references[index]` is the entity for `Entity::placeholder(index)`. A missing one becomes `Entity::NONE`.

use crate::scene::map_references;
use faset_gameplay::serialization::Value;
use faset_gameplay::{Component, Entity};

fn resolve_handle(handle: Entity, references: &[Entity]) -> Entity {
    handle.as_placeholder().map_or(handle, |index| references.get(index).copied().unwrap_or(Entity::NONE))
}

pub(super) fn resolve_value(value: &Value, references: &[Entity]) -> Value {
    let mut value = value.clone();
    value.map_entities(&mut |handle| Value::Entity(resolve_handle(handle, references)));
    value
}

pub(super) fn resolve_component(component: &Component, references: &[Entity]) -> Component {
    map_references(component, &|handle| resolve_handle(handle, references)).unwrap_or_else(|| component.clone())
}
