//! The row of buttons above the timeline.

use crate::debugger::command::Command;
use crate::debugger::time_control::TimeCommand;
use crate::debugger::view::DebugView;
use egui_macroquad::egui::{Button, ComboBox, Response, Ui, vec2};

const SPEEDS: [f64; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// In points.
const MIN_BUTTON_WIDTH: f32 = 26.0;
/// A loop button's text changes when it is clicked, which must not move the next button.
const LOOP_BOUND_BUTTON_WIDTH: f32 = 72.0;

pub fn show_transport(ui: &mut Ui, view: &DebugView, commands: &mut Vec<Command>) {
    show_playback_controls(ui, view, commands);
    ui.separator();
    show_loop_controls(ui, view, commands);
    ui.separator();
    show_run_controls(ui, view, commands);
}

fn show_playback_controls(ui: &mut Ui, view: &DebugView, commands: &mut Vec<Command>) {
    let playback = view.playback;
    if show_button(ui, "⏮", "Restart: go to tick 0").clicked() {
        commands.push(TimeCommand::Restart.into());
    }
    if show_button(ui, "⏪", "Step back one tick (Backspace)").clicked() {
        commands.push(TimeCommand::PauseAt(playback.tick().saturating_sub(1)).into());
    }
    if show_button(ui, if playback.is_paused() { "▶" } else { "⏸" }, "Play or pause (P)").clicked() {
        commands.extend([TimeCommand::TogglePause.into(), Command::KeepPanelsOpen]);
    }
    if show_button(ui, "⏩", "Step one tick (N)").clicked() {
        commands.push(Command::StepForward);
    }
    if show_button(ui, "⏭", "Go to the end of the recording").clicked() {
        commands.push(TimeCommand::PauseAt(view.session().end()).into());
    }
    let current_speed = playback.clock().speed;
    ComboBox::from_id_salt("speed").width(56.0).selected_text(format!("{current_speed}×")).show_ui(ui, |ui| {
        for speed in SPEEDS {
            if ui.selectable_label(speed == current_speed, format!("{speed}×")).clicked() {
                commands.push(TimeCommand::SetSpeed(speed).into());
            }
        }
    });
}

fn show_loop_controls(ui: &mut Ui, view: &DebugView, commands: &mut Vec<Command>) {
    let loop_range = view.time_control.loop_range();
    for (name, bound, command) in [
        ("From", loop_range.start(), TimeCommand::ToggleLoopStart.into()),
        ("To", loop_range.end(), TimeCommand::ToggleLoopEnd.into()),
    ] {
        let text = bound.map_or(format!("{name} here"), |tick| format!("{name} {tick}"));
        let button = Button::new(text).selected(bound.is_some()).min_size(vec2(LOOP_BOUND_BUTTON_WIDTH, 0.0));
        if ui.add(button).on_hover_text("Set or clear this end of the range").clicked() {
            commands.push(command);
        }
    }
    let button = Button::new("Loop").selected(loop_range.is_looping());
    if ui.add(button).on_hover_text("Repeat the range, each time with the latest build").clicked() {
        commands.extend([TimeCommand::ToggleLooping.into(), Command::KeepPanelsOpen]);
    }
}

fn show_run_controls(ui: &mut Ui, view: &DebugView, commands: &mut Vec<Command>) {
    let resimulate_tooltip = "Rerun the input with the latest build, from the range's start or from tick 0 (F5)";
    if show_button(ui, "Resimulate", resimulate_tooltip).clicked() {
        commands.push(TimeCommand::Resimulate.into());
    }
    if show_button(ui, "Save replay", "Write the run up to this tick, with its expectations (F6)").clicked() {
        commands.push(TimeCommand::SaveReplay.into());
    }
    if !view.playback.pending_edits().is_empty()
        && show_button(ui, "Undo edits", "Discard the edits that are queued for the next tick").clicked()
    {
        commands.push(Command::CancelEdits);
    }
    if !view.observer.history.ghost().is_empty()
        && show_button(ui, "Hide ghost", "Discard the previous run's path").clicked()
    {
        commands.push(Command::ClearGhost);
    }
    if view.observer.history.plotted_field().is_some()
        && show_button(ui, "Hide plot", "To plot a number, use its menu in the inspector").clicked()
    {
        commands.push(Command::PlotField(None));
    }
}

fn show_button(ui: &mut Ui, text: &str, tooltip: &str) -> Response {
    ui.add(Button::new(text).min_size(vec2(MIN_BUTTON_WIDTH, 0.0))).on_hover_text(tooltip)
}
