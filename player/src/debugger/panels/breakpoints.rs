//! The Break tab.

use super::style::{ERROR_COLOR, WARNING_COLOR, show_hint};
use crate::debugger::command::Command;
use crate::debugger::view::DebugView;
use egui_macroquad::egui::{TextEdit, Ui};

const EXAMPLE_CONDITION: &str = r#"{"at": "/entities/actor/position/1", "below": 0}"#;

pub fn show_breakpoints(ui: &mut Ui, view: &DebugView, commands: &mut Vec<Command>) {
    let breakpoints = view.breakpoints;
    let mut flags = breakpoints.flags();
    ui.strong("Pause");
    ui.checkbox(&mut flags.on_diagnostic, "on a new diagnostic");
    ui.checkbox(&mut flags.on_collision, "when the selection collides");
    if view.has_gravity() || flags.on_grounded_change {
        ui.checkbox(&mut flags.on_grounded_change, "when the selection's grounded changes");
    }
    ui.checkbox(&mut flags.on_condition, "when this condition becomes true:");
    if flags != breakpoints.flags() {
        commands.push(Command::SetBreakpointFlags(flags));
    }

    let mut text = breakpoints.condition_text().to_owned();
    let editor = TextEdit::multiline(&mut text).code_editor().desired_rows(3).desired_width(f32::INFINITY);
    if ui.add(editor.hint_text(EXAMPLE_CONDITION)).changed() {
        commands.push(Command::SetBreakCondition(text));
    }
    if let Some(error) = breakpoints.condition_error() {
        ui.colored_label(ERROR_COLOR, error.to_string());
    } else if let Some(warning) = breakpoints.path_warning() {
        ui.colored_label(WARNING_COLOR, warning.to_string());
    } else {
        show_hint(ui, "Use the syntax of a replay's expect. A value's menu in the inspector fills it in.");
    }
}
