//! Reads and formats trace values for display.

use super::value_layout::ValueLayout;
use faset_gameplay::Dimension;
use faset_runtime::World;
use faset_runtime::world::{Record, escape_pointer_token};
use serde_json::Value;

const MAX_ITEMS: usize = 12;
const MAX_STRING_CHARS: usize = 200;

/// Formats `value` with at most three decimals.
pub fn format_number(value: f64) -> String {
    // Adding zero converts -0 to 0.
    ((value * 1e3).round() / 1e3 + 0.0).to_string()
}

/// Formats `value` on one line, truncating long strings and collections.
fn format_value(value: &Value) -> String {
    match value {
        Value::Number(number) if let Some(float) = number.as_f64().filter(|_| number.is_f64()) => format_number(float),
        Value::String(text) => text.chars().take(MAX_STRING_CHARS).collect(),
        Value::Array(items) => format!("[{}]", join_truncated(items.iter().map(format_value))),
        Value::Object(fields) => {
            join_truncated(fields.iter().map(|(key, value)| format!("{key} {}", format_value(value))))
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

fn join_truncated(items: impl ExactSizeIterator<Item = String>) -> String {
    let ellipsis = if items.len() > MAX_ITEMS { ", …" } else { "" };
    items.take(MAX_ITEMS).collect::<Vec<_>>().join(", ") + ellipsis
}

/// Iterates over the fields of `value`. It has none unless it is an object.
pub fn iter_fields(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value))
}

/// The path of a behavior's field in its entity's part of the trace.
pub fn format_behavior_field_path(behavior_type: &str, field: &str) -> String {
    format!("behaviors/{}/{}", escape_pointer_token(behavior_type), escape_pointer_token(field))
}

/// Formats the trace value of the field `name` on one line, with paths for ids and, in 2D, angles for rotations.
pub fn format_field(world: &World, name: &str, value: &Value) -> String {
    format_value(&apply_layouts(world.dimension(), name, &world.replace_ids_with_paths(value.clone())))
}

/// Converts `value` and each value within it to its displayed layout.
fn apply_layouts(dimension: Dimension, name: &str, value: &Value) -> Value {
    match (ValueLayout::infer(dimension, name, value), value) {
        (ValueLayout::Unchanged, Value::Array(items)) => {
            items.iter().map(|item| apply_layouts(dimension, name, item)).collect()
        }
        (ValueLayout::Unchanged, Value::Object(fields)) => {
            fields.iter().map(|(key, value)| (key, apply_layouts(dimension, key, value))).collect()
        }
        (layout, _) => layout.to_displayed(value),
    }
}

/// Whether the top-level trace value `name` says something about the entity of `record`.
pub fn is_trace_field_relevant(name: &str, record: &Record, has_gravity: bool) -> bool {
    match name {
        "path" | "behaviors" => false,
        "velocity" => record.has_moving_body(),
        "grounded" => record.has_moving_body() && has_gravity,
        _ => true,
    }
}

/// The key of a map may be an entity's id, which is shown as its path.
pub fn format_key<'a>(world: &'a World, key: &'a str) -> &'a str {
    world.find(key).map_or(key, |entity| world.display_name(entity))
}
