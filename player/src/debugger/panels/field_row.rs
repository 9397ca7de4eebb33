//! One row of the inspector: a field's name, its editor and its menu.

use super::field_editor::edit_value;
use super::format::{format_field, format_key, format_number, iter_fields};
use super::style::{TEXT_COLOR, WARNING_COLOR, show_hint};
use super::value_layout::ValueLayout;
use crate::debugger::command::{Command, SceneField};
use crate::debugger::time_control::TimeCommand;
use crate::debugger::view::DebugView;
use egui_macroquad::egui::{
    self, Align, Color32, CursorIcon, Label, Layout, PopupCloseBehavior, Response, RichText, Sense, Ui, vec2,
};
use faset_gameplay::serialization::Value as GameplayValue;
use faset_runtime::World;
use faset_runtime::replay::{Edit, Expectation};
use faset_runtime::world::{escape_pointer_token, format_entity_pointer};
use serde_json::{Value, json};

/// The `within` of an expectation on floats that the menu creates.
const EXPECTATION_TOLERANCE: f64 = 0.001;
/// The maximum number of "Plot" items in a menu.
const MAX_PLOT_ITEMS: usize = 12;
/// In points.
const LABEL_WIDTH: f32 = 100.0;
const MENU_WIDTH: f32 = 190.0;

/// What an edit of a row changes.
#[derive(Clone, Copy, PartialEq)]
pub enum FieldTarget<'a> {
    ReadOnly,
    Velocity,
    /// A field of the component or behavior with this type name.
    Component(&'a str),
    Gravity,
    PhysicsSubsteps,
}

#[derive(Clone, Copy)]
pub struct FieldRow<'a> {
    /// The entity's path or id. Empty for a simulation setting.
    pub entity_address: &'a str,
    pub target: FieldTarget<'a>,
    /// The field's name, or `outer/inner` for a nested field.
    pub field_path: &'a str,
    pub value: &'a Value,
    /// The value's path in the entity's part of the trace, if it is traced.
    pub trace_path: Option<&'a str>,
}

impl<'a> FieldRow<'a> {
    pub fn new(entity_address: &'a str, target: FieldTarget<'a>, field_path: &'a str, value: &'a Value) -> Self {
        Self { entity_address, target, field_path, value, trace_path: None }
    }

    pub fn with_trace_path(self, trace_path: &'a str) -> Self {
        Self { trace_path: Some(trace_path), ..self }
    }

    /// The last segment of `field_path`.
    pub fn label(&self) -> &'a str {
        self.field_path.rsplit_once('/').map_or(self.field_path, |(_, name)| name)
    }

    /// If an edit of this field is pending, the row is highlighted and shows that edit's value.
    pub fn show(&self, ui: &mut Ui, view: &DebugView, commands: &mut Vec<Command>) {
        let world = view.world();
        let pending = view.playback.pending_edits().iter().find_map(|edit| Some((edit, self.read_edit(edit, world)?)));
        let displayed_value = pending.as_ref().map_or(self.value, |(_, value)| value);
        let show_cells = |ui: &mut Ui| {
            let label = self.show_label(ui, world, if pending.is_some() { WARNING_COLOR } else { TEXT_COLOR });
            let menu_id = ui.id().with("menu");
            if label.clicked() || label.secondary_clicked() {
                ui.memory_mut(|memory| memory.toggle_popup(menu_id));
            }
            egui::popup_below_widget(ui, menu_id, &label, PopupCloseBehavior::CloseOnClick, |ui| {
                ui.set_min_width(MENU_WIDTH);
                self.show_trace_menu_items(ui, world, commands);
                self.show_scene_menu_item(ui, displayed_value, world, commands);
            });
            if self.target == FieldTarget::ReadOnly {
                ui.add(Label::new(format_field(world, self.label(), displayed_value)).wrap());
            } else if let Some(edit) = self.show_editor(ui, displayed_value, world) {
                let replaced_edit = pending.as_ref().map(|&(edit, _)| edit.clone());
                commands.push(Command::QueueEdit { edit, replaced_edit });
            }
        };
        ui.push_id((self.entity_address, self.field_path), |ui| ui.horizontal(show_cells));
    }

    /// Returns the edit that the user made to `value`, if any.
    fn show_editor(&self, ui: &mut Ui, value: &Value, world: &World) -> Option<Edit> {
        let layout = ValueLayout::infer(world.dimension(), self.label(), value);
        let displayed_value = world.replace_ids_with_paths(layout.to_displayed(value));
        let new_value = edit_value(ui, &displayed_value);
        if let Some(angle) = displayed_value.as_f64().filter(|_| layout != ValueLayout::Unchanged) {
            show_hint(ui, format!("{}°", format_number((angle.to_degrees() * 10.0).round() / 10.0)));
        }
        self.create_edit(&layout.to_stored(new_value?, value))
    }

    fn show_label(&self, ui: &mut Ui, world: &World, color: Color32) -> Response {
        let cell = ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 18.0), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(LABEL_WIDTH);
            let label = Label::new(RichText::new(format_key(world, self.label())).color(color))
                .truncate()
                .sense(Sense::click());
            ui.add(label).on_hover_cursor(CursorIcon::PointingHand)
        });
        cell.inner
    }

    fn show_trace_menu_items(&self, ui: &mut Ui, world: &World, commands: &mut Vec<Command>) {
        let Some(trace_path) = self.trace_path else { return };
        let pointer = format_entity_pointer(self.entity_address, trace_path);
        if show_menu_item(ui, "Go to its last change").clicked() {
            commands.push(TimeCommand::GoToLastChange { pointer: pointer.clone() }.into());
        }
        if show_menu_item(ui, "Expect it in the saved replay").clicked() {
            let expectation = Box::new(create_expectation(&pointer, self.value));
            commands.push(Command::AddExpectation {
                expectation,
                value_text: format_field(world, self.label(), self.value),
            });
        }
        if show_menu_item(ui, "Pause when it has this value").clicked() {
            commands.push(Command::SetBreakCondition(json!(create_expectation(&pointer, self.value)).to_string()));
        }
        let mut suffixes = list_plottable_pointers(self.value);
        let layout = ValueLayout::infer(world.dimension(), self.label(), self.value);
        for suffix in suffixes.drain(layout.shown_indices(suffixes.len())).take(MAX_PLOT_ITEMS) {
            if show_menu_item(ui, &format!("Plot {}{suffix}", self.field_path)).clicked() {
                commands.push(Command::PlotField(Some(format!("{trace_path}{suffix}"))));
            }
        }
    }

    /// Offers to write `value` to the scene file, or explains why that is not possible.
    fn show_scene_menu_item(&self, ui: &mut Ui, value: &Value, world: &World, commands: &mut Vec<Command>) {
        let name = self.field_path.to_owned();
        let field = match self.target {
            FieldTarget::ReadOnly | FieldTarget::Velocity => {
                if self.trace_path.is_none() {
                    show_hint(ui, "It is fixed when the body is created.");
                }
                return;
            }
            FieldTarget::Component(_) if is_instanced(world, self.entity_address) => {
                show_hint(ui, "To keep a value, change its template or add an override.");
                return;
            }
            FieldTarget::Component(component) => {
                SceneField::Component { entity_id: self.entity_address.into(), component: component.into(), name }
            }
            FieldTarget::Gravity | FieldTarget::PhysicsSubsteps => SceneField::Simulation { name },
        };
        if show_menu_item(ui, "Write it to the scene file").clicked() {
            commands.push(Command::WriteToScene { field, value: value.clone() });
        }
    }

    /// Returns the edit that sets this field to `value`, or `None` if it is read-only or `value` has another type.
    fn create_edit(&self, value: &Value) -> Option<Edit> {
        let entity = self.entity_address.to_owned();
        let parse_vector = || serde_json::from_value(value.clone()).ok();
        Some(match self.target {
            FieldTarget::ReadOnly => return None,
            FieldTarget::Velocity => Edit::Velocity { entity, value: parse_vector()? },
            FieldTarget::Component(component) => Edit::Set {
                entity,
                component: component.into(),
                field: self.field_path.into(),
                value: GameplayValue::of(value),
            },
            FieldTarget::Gravity => Edit::Simulation { gravity: parse_vector(), physics_substeps: None },
            FieldTarget::PhysicsSubsteps => {
                // The clamp only makes the cast lossless. The runtime validates the range.
                Edit::Simulation { gravity: None, physics_substeps: Some(value.as_i64()?.clamp(0, 1000) as u32) }
            }
        })
    }

    /// The inverse of [`Self::create_edit`]. Returns `None` if `edit` changes another field.
    fn read_edit(&self, edit: &Edit, world: &World) -> Option<Value> {
        let value = match edit {
            Edit::Velocity { value, .. } | Edit::Simulation { gravity: Some(value), .. } => GameplayValue::of(value),
            Edit::Simulation { physics_substeps, .. } => GameplayValue::of(physics_substeps),
            Edit::Set { value, .. } => value.clone(),
            _ => return None,
        };
        Some(world.to_json(&value)).filter(|value| self.create_edit(value).as_ref() == Some(edit))
    }
}

fn is_instanced(world: &World, address: &str) -> bool {
    world.find(address).and_then(|entity| world.record(entity)).is_some_and(|record| record.template().is_some())
}

fn show_menu_item(ui: &mut Ui, text: &str) -> Response {
    ui.selectable_label(false, text)
}

/// Floats and float vectors are compared with a tolerance, and other values exactly.
fn create_expectation(pointer: &str, value: &Value) -> Expectation {
    let is_float =
        value.is_f64() || value.as_array().is_some_and(|items| !items.is_empty() && items.iter().all(Value::is_f64));
    let expectation = Expectation { at: pointer.into(), ..Expectation::default() };
    if is_float {
        Expectation { near: Some(value.clone()), within: Some(EXPECTATION_TOLERANCE), ..expectation }
    } else {
        Expectation { equals: Some(value.clone()), ..expectation }
    }
}

/// Lists the JSON Pointers, relative to `value`, of its numbers and booleans.
fn list_plottable_pointers(value: &Value) -> Vec<String> {
    let list_nested = |segment: String, nested: &Value| {
        list_plottable_pointers(nested).into_iter().map(move |suffix| format!("/{segment}{suffix}"))
    };
    match value {
        Value::Number(_) | Value::Bool(_) => vec![String::new()],
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(index, item)| list_nested(index.to_string(), item)).collect()
        }
        _ => iter_fields(value).flat_map(|(key, nested)| list_nested(escape_pointer_token(key), nested)).collect(),
    }
}
