//! The Inspect tab: the selected entity's state and components, and the simulation settings.

use super::field_row::{FieldRow, FieldTarget};
use super::format::{format_behavior_field_path, format_key, is_trace_field_relevant, iter_fields};
use super::ground_contacts::show_ground_contacts;
use super::style::{MUTED_COLOR, show_hint};
use crate::debugger::command::Command;
use crate::debugger::view::DebugView;
use egui_macroquad::egui::{Button, CollapsingHeader, Label, RichText, Ui};
use faset_gameplay::serialization::Value as GameplayValue;
use faset_gameplay::{ComponentType, Entity, Transform};
use faset_runtime::render_extract::EntityLabel;
use faset_runtime::scene::to_scene_fields;
use faset_runtime::world::{escape_pointer_token, format_entity_pointer};
use serde_json::{Value, json};

/// The maximum number of rows for one struct or map.
const MAX_NESTED_FIELDS: usize = 200;
const TRANSFORM_TARGET: FieldTarget = FieldTarget::Component(Transform::TYPE_NAME);

pub fn show_inspector(ui: &mut Ui, view: &DebugView, commands: &mut Vec<Command>) {
    match (view.observer.selected_address(), view.selected_entity) {
        (Some(id), Some(entity)) => show_entity(ui, id, entity, view, commands),
        (Some(id), None) => show_hint(ui, format!("{id} does not exist at this tick.")),
        (None, _) => show_hint(ui, "Click an entity, in the view or in the list."),
    }
    let simulation = view.world().to_json(&GameplayValue::of(&view.world().simulation()));
    CollapsingHeader::new("Simulation").default_open(true).show_unindented(ui, |ui| {
        for (name, target) in [("gravity", FieldTarget::Gravity), ("physics_substeps", FieldTarget::PhysicsSubsteps)] {
            FieldRow::new("", target, name, &simulation[name]).show(ui, view, commands);
        }
    });
    show_hint(ui, "Drag or type a value to change it from the next tick. Click its name for more.");
}

fn show_entity(ui: &mut Ui, id: &str, entity: Entity, view: &DebugView, commands: &mut Vec<Command>) {
    let world = view.world();
    let Some((record, transform)) = world.record(entity).zip(world.transform(entity)) else { return };
    let trace = world.value_at(&format_entity_pointer(id, "")).unwrap_or(Value::Null);
    ui.horizontal(|ui| {
        let is_following = view.camera.is_following();
        if ui.add(Button::new("Follow").selected(is_following)).clicked() {
            commands.push(Command::SetFollowing(!is_following));
        }
        let EntityLabel { title, detail } = EntityLabel::from_record(record);
        ui.add(Label::new(RichText::new(title).strong()).truncate());
        ui.add(
            Label::new(RichText::new(record.template().filter(|_| title == id).unwrap_or(detail)).color(MUTED_COLOR))
                .truncate(),
        );
    });

    for (name, value) in iter_fields(&trace) {
        let target = match name {
            _ if name == "text" || !is_trace_field_relevant(name, record, view.has_gravity()) => continue,
            "position" | "rotation" => TRANSFORM_TARGET,
            "velocity" => FieldTarget::Velocity,
            _ => FieldTarget::ReadOnly,
        };
        FieldRow::new(id, target, name, value).with_trace_path(name).show(ui, view, commands);
    }
    let motion = world.motion(entity);
    if let Some(motion) = motion.as_ref().filter(|motion| motion.mass > 0.0) {
        FieldRow::new(id, FieldTarget::ReadOnly, "mass", &json!(motion.mass)).show(ui, view, commands);
    }
    let scale_target = if motion.is_some() { FieldTarget::ReadOnly } else { TRANSFORM_TARGET };
    let scale = world.to_json(&GameplayValue::of(&transform.scale));
    FieldRow::new(id, scale_target, "scale", &scale).show(ui, view, commands);

    if record.has_moving_body() && view.has_gravity() {
        let header = CollapsingHeader::new("Why grounded").default_open(true);
        header.show_unindented(ui, |ui| show_ground_contacts(ui, world, entity, commands));
    }
    for (behavior_type, fields) in iter_fields(&trace["behaviors"]) {
        CollapsingHeader::new(behavior_type).default_open(true).show_unindented(ui, |ui| {
            for (name, value) in iter_fields(fields) {
                let trace_path = format_behavior_field_path(behavior_type, name);
                let row = FieldRow::new(id, FieldTarget::Component(behavior_type), name, value);
                show_behavior_field(ui, row.with_trace_path(&trace_path), view, commands);
            }
        });
    }
    for component in record.components.iter() {
        let type_name = component.type_name();
        CollapsingHeader::new(type_name).show_unindented(ui, |ui| {
            for (name, value) in iter_fields(&world.to_json(&to_scene_fields(component, world.dimension()))) {
                FieldRow::new(id, FieldTarget::Component(type_name), name, value).show(ui, view, commands);
            }
        });
    }
}

/// Shows a struct or a map as a tree of rows, and any other value as one row.
fn show_behavior_field(ui: &mut Ui, row: FieldRow, view: &DebugView, commands: &mut Vec<Command>) {
    if !has_addressable_fields(row.value) {
        row.show(ui, view, commands);
        return;
    }
    CollapsingHeader::new(format_key(view.world(), row.label())).id_salt(row.field_path).show(ui, |ui| {
        for (name, value) in iter_fields(row.value).take(MAX_NESTED_FIELDS) {
            let field_path = &format!("{}/{name}", row.field_path);
            let trace_path = row.trace_path.map(|path| format!("{path}/{name}"));
            let nested_row = FieldRow { field_path, value, trace_path: trace_path.as_deref(), ..row };
            show_behavior_field(ui, nested_row, view, commands);
        }
    });
}

/// Whether `value` is an object whose keys can be used in a field path without escaping.
fn has_addressable_fields(value: &Value) -> bool {
    value.as_object().is_some_and(|fields| fields.keys().all(|key| escape_pointer_token(key) == *key))
}
