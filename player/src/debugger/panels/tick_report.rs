//! The Tick tab: the current tick's input, intents, events, messages and values, with the log and the diagnostics.

use super::format::{format_behavior_field_path, format_field, format_number, is_trace_field_relevant, iter_fields};
use super::help::iter_read_actions;
use super::style::{
    ACCENT_COLOR, ERROR_COLOR, MUTED_COLOR, TEXT_COLOR, WARNING_COLOR, show_heading, show_hint, show_link,
};
use super::value_layout::ValueLayout;
use crate::debugger::command::Command;
use crate::debugger::log_buffer::{LogEntry, RepeatedDiagnostic};
use crate::debugger::observer::ValueChange;
use crate::debugger::status::MessageTarget;
use crate::debugger::time_control::TimeCommand;
use crate::debugger::view::DebugView;
use egui_macroquad::egui::{Color32, Ui};
use faset_gameplay::Entity;
use faset_gameplay::abi::LogLevel;
use faset_runtime::World;
use faset_runtime::world::format_entity_pointer;
use serde_json::Value;

const MAX_ROWS_PER_LIST: usize = 30;

/// A clickable line of a list.
struct Row {
    text: String,
    color: Color32,
    target: MessageTarget,
}

impl Row {
    /// A row about `entity` at the current tick.
    fn new(world: &World, entity: Entity, text: String) -> Self {
        let target = MessageTarget {
            tick: world.tick(),
            entity_address: world.id(entity).map(|_| world.display_name(entity).into()),
        };
        Self { text, color: TEXT_COLOR, target }
    }
}

pub fn show_tick_report(ui: &mut Ui, view: &DebugView, commands: &mut Vec<Command>) {
    let world = view.world();
    let tick = world.tick();
    ui.horizontal(|ui| {
        ui.strong(format!("Tick {tick}"));
        if let Some(id) = view.observer.selected_address() {
            let button = ui.small_button(format!("{id}  ×"));
            if button.on_hover_text("Show all entities").clicked() {
                commands.push(Command::Select(None));
            }
        }
    });
    if let Some(change) = view.observer.last_change.as_ref().filter(|change| change.why.tick == tick) {
        show_link(ui, format_change(world, change), WARNING_COLOR);
    }

    let selected = view.selected_entity;
    let diagnostics = view.observer.log_buffer.diagnostics().iter().rev();
    show_list(ui, "Diagnostics", diagnostics.map(|diagnostic| create_diagnostic_row(diagnostic, tick)), commands);
    show_list(ui, "Input", iter_input_rows(world), commands);
    show_list(ui, "Intents", iter_intent_rows(world, selected), commands);
    show_list(ui, "Events", iter_event_rows(world, selected), commands);
    show_list(ui, "Messages", iter_message_rows(world, selected), commands);
    if let Some(id) = view.observer.selected_address() {
        show_values(ui, view, id, commands);
    }
    let logs = view.observer.log_buffer.logs().iter().rev().filter(|entry| entry.tick <= tick);
    show_list(ui, "Log", logs.map(|entry| create_log_row(entry, tick)), commands);
}

/// Shows nothing if `rows` is empty.
fn show_list(ui: &mut Ui, title: &str, rows: impl Iterator<Item = Row>, commands: &mut Vec<Command>) {
    let mut rows = rows.peekable();
    if rows.peek().is_some() {
        show_heading(ui, title);
    }
    for Row { text, color, target } in rows.by_ref().take(MAX_ROWS_PER_LIST) {
        if show_link(ui, text, color).clicked() {
            commands.push(Command::GoTo(target));
        }
    }
    if rows.next().is_some() {
        show_hint(ui, "More rows are omitted.");
    }
}

fn format_change(world: &World, ValueChange { pointer, why }: &ValueChange) -> String {
    let name = pointer.rsplit('/').next().unwrap_or("");
    let [old, new] = [&why.from, &why.to]
        .map(|value| value.as_ref().map_or("nothing".into(), |value| format_field(world, name, value)));
    let suffix = if why.reloaded { ", at a reload" } else { "" };
    if why.tick == 0 {
        format!("{pointer} has been {new} since tick 0{suffix}")
    } else {
        format!("{pointer} changed from {old} to {new} in this tick{suffix}")
    }
}

fn create_diagnostic_row(RepeatedDiagnostic { first, last_tick }: &RepeatedDiagnostic, current_tick: u64) -> Row {
    let is_current = (first.tick..=*last_tick).contains(&current_tick);
    Row {
        text: if *last_tick > first.tick { format!("{first}, until tick {last_tick}") } else { first.to_string() },
        color: if is_current { ERROR_COLOR } else { ERROR_COLOR.gamma_multiply(0.7) },
        target: first.into(),
    }
}

fn create_log_row(&LogEntry { tick, ref line }: &LogEntry, current_tick: u64) -> Row {
    let entity_address = line.path.as_ref().or(line.entity.as_ref());
    Row {
        text: format!("tick {tick}, {}: {}", entity_address.map_or("", |address| address), line.message),
        color: match line.level {
            LogLevel::Warn | LogLevel::Error => WARNING_COLOR,
            _ if tick == current_tick => TEXT_COLOR,
            _ => MUTED_COLOR,
        },
        target: MessageTarget { tick, entity_address: entity_address.cloned() },
    }
}

fn iter_input_rows(world: &World) -> impl Iterator<Item = Row> {
    iter_read_actions(world).filter_map(|action| {
        let (button, axis) = (world.input().button(&action.name), world.input().axis(&action.name));
        let state = if button.pressed {
            "pressed".into()
        } else if button.held {
            "held".into()
        } else if button.released {
            "released".into()
        } else if axis != 0.0 {
            axis.to_string()
        } else {
            return None;
        };
        Some(Row::new(world, Entity::NONE, format!("{} {state}", action.name)))
    })
}

/// Each intent is formatted from its trace entry, so a new kind of intent needs no code here.
fn iter_intent_rows(world: &World, selected: Option<Entity>) -> impl Iterator<Item = Row> {
    let submissions = world.report().intents.iter();
    submissions.filter(move |submission| passes_filter(selected, [submission.entity, submission.by.entity])).map(
        |submission| {
            let trace = world.intent_json(submission);
            let fields: Vec<String> = iter_fields(&trace)
                .filter(|(key, _)| !["entity", "by", "from"].contains(key))
                .map(|(key, value)| format!("{key} {}", format_field(world, key, value)))
                .collect();
            let (name, submitter) = (world.display_name(submission.entity), trace["by"].as_str().unwrap_or(""));
            let submitter_entity =
                trace.get("from").map_or_default(|_| format!(" of {}", world.display_name(submission.by.entity)));
            Row::new(
                world,
                submission.entity,
                format!("{name}: {}, by {submitter}{submitter_entity}", fields.join(", ")),
            )
        },
    )
}

fn iter_event_rows(world: &World, selected: Option<Entity>) -> impl Iterator<Item = Row> {
    let events =
        world.report().events.iter().filter(move |event| passes_filter(selected, [event.first(), event.second]));
    let collision_rows = events.map(move |event| {
        let pair = format!("{} and {}", world.display_name(event.first()), world.display_name(event.second));
        let collision = &event.collision;
        let [speed, impulse] = [collision.speed, collision.impulse].map(|value| format_number(value.into()));
        let text = match (collision.began, collision.sensor) {
            (true, false) => format!("{pair} collide at {speed} m/s, with {impulse} N·s"),
            (true, true) => format!("{pair} overlap"),
            (false, _) => format!("{pair} separate"),
        };
        let other_entity = if selected == Some(event.second) { event.first() } else { event.second };
        Row::new(world, other_entity, text)
    });
    let broken_joint_rows =
        world.report().broken.iter().map(|&(joint, force)| {
            Row::new(world, joint, format!("{} breaks at {force:.0} N", world.display_name(joint)))
        });
    collision_rows.chain(broken_joint_rows)
}

fn iter_message_rows(world: &World, selected: Option<Entity>) -> impl Iterator<Item = Row> {
    let messages = world.report().messages.iter();
    messages.filter(move |message| passes_filter(selected, [message.from, message.to])).map(|message| {
        let (sender, receiver) = (world.display_name(message.from), world.display_name(message.to));
        let fields = format_field(world, "", &world.to_json(&message.fields()));
        Row::new(world, message.to, format!("{sender} to {receiver}: {} {fields}", message.name))
    })
}

/// Whether a row about `entities` is listed. Without a selection, every row is.
fn passes_filter(selected: Option<Entity>, entities: [Entity; 2]) -> bool {
    selected.is_none_or(|selected| entities.contains(&selected))
}

/// Shows the trace values of the entity at `address`, each as a link to its last change.
fn show_values(ui: &mut Ui, view: &DebugView, address: &str, commands: &mut Vec<Command>) {
    let world = view.world();
    let Some(record) = world.find(address).and_then(|entity| world.record(entity)) else { return };
    let trace = world.value_at(&format_entity_pointer(address, "")).unwrap_or(Value::Null);
    show_heading(ui, "Values");
    show_hint(ui, "Click one to go to the tick that last changed it.");
    for (name, value) in
        iter_fields(&trace).filter(|(name, _)| is_trace_field_relevant(name, record, view.has_gravity()))
    {
        show_value_row(ui, world, name, &format_entity_pointer(address, name), value, commands);
    }
    for (behavior_type, fields) in iter_fields(&trace["behaviors"]) {
        for (name, value) in iter_fields(fields) {
            let pointer = format_entity_pointer(address, &format_behavior_field_path(behavior_type, name));
            show_value_row(ui, world, name, &pointer, value, commands);
        }
    }
}

/// Each element of a short array is a separate link.
fn show_value_row(ui: &mut Ui, world: &World, name: &str, pointer: &str, value: &Value, commands: &mut Vec<Command>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 12.0;
        ui.label(name);
        let mut show_value_link = |pointer: String, value: &Value| {
            if show_link(ui, format_field(world, name, value), ACCENT_COLOR).clicked() {
                commands.push(TimeCommand::GoToLastChange { pointer }.into());
            }
        };
        let item_count = value.as_array().map_or(0, Vec::len);
        let indices = ValueLayout::infer(world.dimension(), name, value).shown_indices(item_count);
        if (1..=4).contains(&indices.len()) {
            for index in indices {
                show_value_link(format!("{pointer}/{index}"), &value[index]);
            }
        } else {
            show_value_link(pointer.into(), value);
        }
    });
}
