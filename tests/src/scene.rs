//! Builds scene files as JSON values. `dimension` is 2 or 3.

use serde_json::{Value, json};

/// Returns a scene with default settings.
pub fn make_scene(dimension: u8, entities: impl IntoIterator<Item = Value>) -> Value {
    json!({"format": "faset.scene", "version": 1, "dimension": dimension, "entities": Vec::from_iter(entities)})
}

/// Returns a scene in which the unit box `box` falls 1.5 m onto `floor`, and comes to rest at y = 0.5.
pub fn make_falling_box_scene(dimension: u8) -> Value {
    make_scene(dimension, [make_floor(dimension), make_body(dimension, "box", [0.0, 2.0], json!({}), [])])
}

/// Returns a built-in component or a behavior.
pub fn make_component(type_name: &str, fields: Value) -> Value {
    json!({"type": type_name, "fields": fields})
}

/// Returns a [`Scripted`](crate::Scripted) behavior with default fields.
pub fn make_scripted_component() -> Value {
    json!({"type": "test.scripted"})
}

/// Returns a root entity.
pub fn make_entity(id: &str, components: impl IntoIterator<Item = Value>) -> Value {
    json!({"id": id, "components": Vec::from_iter(components)})
}

/// Returns `entity` as a child of `parent_id`.
pub fn make_child(parent_id: &str, mut entity: Value) -> Value {
    entity["parent"] = parent_id.into();
    entity
}

/// Returns an entity with the fields `transform` in its `faset.transform`, and one other component.
pub fn make_transformed_entity(id: &str, transform: Value, type_name: &str, fields: Value) -> Value {
    make_entity(id, [make_component("faset.transform", transform), make_component(type_name, fields)])
}

/// Returns an entity with a `faset.sprite` at `position`.
pub fn make_sprite(id: &str, position: impl Into<Value>, fields: Value) -> Value {
    make_transformed_entity(id, json!({"position": position.into()}), "faset.sprite", fields)
}

/// Returns an entity with a rigid body at (`x`, `y`, 0). With no `body_fields` it is a dynamic unit box of 1 kg.
pub fn make_body(
    dimension: u8,
    id: &str,
    [x, y]: [f64; 2],
    body_fields: Value,
    other_components: impl IntoIterator<Item = Value>,
) -> Value {
    let transform = make_component("faset.transform", json!({"position": [x, y, 0]}));
    let body = make_component(&format!("faset.rigid_body_{dimension}d"), body_fields);
    make_entity(id, [transform, body].into_iter().chain(other_components))
}

/// Returns the static box `floor`, which is 100 m wide and has its top at y = 0.
pub fn make_floor(dimension: u8) -> Value {
    make_body(dimension, "floor", [0.0, -0.5], json!({"body_type": "static", "half_extents": [50, 0.5, 50]}), [])
}
