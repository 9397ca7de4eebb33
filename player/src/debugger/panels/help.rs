//! The lists of keys in the help window and in the status bar.

use super::style::{ACCENT_COLOR, show_heading};
use crate::debugger::shortcuts;
use egui_macroquad::egui::{Align2, Area, Context, Frame, Grid, Order, Ui};
use faset_gameplay::Dimension;
use faset_runtime::World;
use faset_runtime::input::{Action, Binding};

const MOUSE_GESTURES: [(&str, &str); 3] = [
    ("Click", "Select an entity; with Ctrl if the playing game uses that button"),
    ("Drag a body", "Pull it with a spring"),
    ("Wheel", "Zoom"),
];
const MOUSE_GESTURES_2D: [(&str, &str); 1] = [("Drag", "Pan")];
const MOUSE_GESTURES_3D: [(&str, &str); 2] = [
    ("Drag", "Orbit; with Shift or the middle button, pan"),
    ("Hold the right button", "Look around, and fly with W, A, S, D, Q and E"),
];

pub fn show_help(context: &Context, world: &World) {
    let area = Area::new("help".into()).anchor(Align2::CENTER_CENTER, [0.0; 2]).order(Order::Foreground);
    area.interactable(false).show(context, |ui| {
        Frame::window(ui.style()).inner_margin(14.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let action_rows =
                iter_read_actions(world).map(|action| (format_bindings(action).join(" or "), &*action.name));
            show_key_table(ui, "The game", action_rows);
            let shortcut_rows = shortcuts::DESCRIPTIONS.map(|(source, description)| (source.to_string(), description));
            show_key_table(ui, "The player", shortcut_rows);
            let camera_gestures: &[_] =
                if world.dimension() == Dimension::Two { &MOUSE_GESTURES_2D } else { &MOUSE_GESTURES_3D };
            let gesture_rows = MOUSE_GESTURES.iter().chain(camera_gestures);
            show_key_table(ui, "With the panels open", gesture_rows.map(|&(gesture, effect)| (gesture.into(), effect)));
        });
    });
}

/// Formats the main shortcuts and the first binding of each action as one line.
pub fn format_key_summary(world: &World, is_paused: bool) -> String {
    let shortcuts = if is_paused {
        ["P play", "N step", "Backspace back", "F1 help"]
    } else {
        ["P pause", "Backspace rewind", "F2 debugger", "F1 help"]
    };
    let mut entries = Vec::from(shortcuts.map(String::from));
    for action in iter_read_actions(world) {
        if let Some(binding) = format_bindings(action).first() {
            entries.push(format!("{binding} {}", action.name));
        }
    }
    entries.join("  ·  ")
}

/// The scene's actions that gameplay has read so far. Every scene has the default actions, and most use only some.
pub fn iter_read_actions(world: &World) -> impl Iterator<Item = &Action> {
    world.scene().actions.iter().filter(|action| world.read_actions().any(|name| *name == *action.name))
}

/// Shows nothing if `rows` is empty.
fn show_key_table<'a>(ui: &mut Ui, title: &str, rows: impl IntoIterator<Item = (String, &'a str)>) {
    let mut rows = rows.into_iter().peekable();
    if rows.peek().is_none() {
        return;
    }
    show_heading(ui, title);
    Grid::new(title).min_col_width(140.0).show(ui, |ui| {
        for (keys, description) in rows {
            ui.colored_label(ACCENT_COLOR, keys);
            ui.label(description);
            ui.end_row();
        }
    });
}

/// Formats each alternative binding of `action`: a source for a button, and a `negative/positive` pair for an axis.
fn format_bindings(action: &Action) -> Vec<String> {
    match &action.binding {
        Binding::Button(sources) => sources.iter().map(ToString::to_string).collect(),
        Binding::Axis { negative, positive } => (0..negative.len().max(positive.len()))
            .map(|index| [negative, positive].map(|sources| sources.get(index).map_or("–", |source| source.name())))
            .map(|names| names.join("/"))
            .collect(),
    }
}
