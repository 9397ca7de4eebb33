//! Widgets that edit a JSON value.

use super::format::format_number;
use egui_macroquad::egui::{DragValue, Key, TextEdit, Ui, vec2};
use serde_json::Value;

/// A larger integer, such as a collision mask, loses digits as an `f64`, so it is edited as text.
const MAX_DRAGGABLE_MAGNITUDE: f64 = (1u64 << 52) as f64;
/// A row of numbers has at least this many columns, so that scalars line up with vectors.
const MIN_COLUMN_COUNT: usize = 3;

/// Shows `value` in the remaining width. Returns the new value if the user changed it.
pub fn edit_value(ui: &mut Ui, value: &Value) -> Option<Value> {
    match value {
        &Value::Bool(mut is_checked) => ui.checkbox(&mut is_checked, "").changed().then_some(is_checked.into()),
        Value::Number(_) if is_draggable(value) => edit_number(ui, value, MIN_COLUMN_COUNT),
        Value::Array(items) if (1..=4).contains(&items.len()) && items.iter().all(is_draggable) => {
            let mut new_value = None;
            for (index, item) in items.iter().enumerate() {
                if let Some(number) = edit_number(ui, item, items.len().max(MIN_COLUMN_COUNT) - index) {
                    new_value.get_or_insert_with(|| value.clone())[index] = number;
                }
            }
            new_value
        }
        _ => edit_text(ui, value),
    }
}

fn is_draggable(value: &Value) -> bool {
    value.as_f64().is_some_and(|number| number.abs() < MAX_DRAGGABLE_MAGNITUDE)
}

/// Shows a draggable number in the first of `column_count` equal columns of the remaining width.
fn edit_number(ui: &mut Ui, value: &Value, column_count: usize) -> Option<Value> {
    let old_number = value.as_f64()?;
    let is_integer = !value.is_f64();
    let mut number = old_number;
    let widget = DragValue::new(&mut number).update_while_editing(false);
    let widget = if is_integer {
        widget.speed(0.1).max_decimals(0)
    } else {
        widget.speed((old_number.abs() * 0.005).max(0.01)).custom_formatter(|number, _| format_number(number))
    };
    let spacing = ui.spacing().item_spacing.x;
    let width = (ui.available_width() + spacing) / column_count as f32 - spacing;
    let response = ui.add_sized(vec2(width.floor().max(20.0), ui.spacing().interact_size.y), widget);
    // When the field loses focus, egui parses its rounded text back. That is not an edit.
    if !response.changed() || number == old_number || number.to_string() == format_number(old_number) {
        return None;
    }
    Some(if is_integer { (number.round() as i64).into() } else { ((number * 1e6).round() / 1e6).into() })
}

/// Edits a string as it is, and any other value as JSON. The change is committed when the field loses focus.
fn edit_text(ui: &mut Ui, value: &Value) -> Option<Value> {
    let id = ui.id().with("text");
    let old_text = value.as_str().map_or_else(|| value.to_string(), String::from);
    let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| old_text.clone());
    let response = ui.add(TextEdit::singleline(&mut text).id(id).desired_width(ui.available_width() - 8.0));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    if !response.lost_focus() || text == old_text || ui.input(|input| input.key_pressed(Key::Escape)) {
        return None;
    }
    match serde_json::from_str(&text) {
        Ok(parsed) if !value.is_string() => Some(parsed),
        _ => Some(Value::String(text)),
    }
}
