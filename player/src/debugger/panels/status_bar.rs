//! The status bar at the bottom of the window.

use super::help::format_key_summary;
use super::style::{ACCENT_COLOR, ERROR_COLOR, MUTED_COLOR, PANEL_COLOR, SUCCESS_COLOR, TEXT_COLOR, WARNING_COLOR};
use crate::debugger::command::Command;
use crate::debugger::status::{Message, Severity};
use crate::debugger::task::Task;
use crate::debugger::time_control::TimeCommand;
use crate::debugger::view::DebugView;
use egui_macroquad::egui::{Button, Context, Frame, Label, Margin, ProgressBar, RichText, Sense, TopBottomPanel, Ui};

/// In points.
const PROGRESS_BAR_WIDTH: f32 = 160.0;
const PROGRESS_BAR_HEIGHT: f32 = 8.0;

/// The bar's height is fixed, so that a message does not resize the game. With the panels it has a row for messages.
/// Without them, the latest message replaces the list of keys, and is not clickable.
pub fn show_status_bar(context: &Context, view: &DebugView, are_panels_visible: bool, commands: &mut Vec<Command>) {
    let diagnostic_message = view.observer.log_buffer.latest_diagnostic().map(|diagnostic| Message {
        text: diagnostic.to_string(),
        severity: Severity::Error,
        target: Some(diagnostic.into()),
    });
    let mut messages = diagnostic_message.iter().chain(view.status.message());
    let row_count = if are_panels_visible { 2.0 } else { 1.0 };
    let panel = TopBottomPanel::bottom("status")
        .frame(Frame::NONE.fill(PANEL_COLOR).inner_margin(Margin::symmetric(8, 2)))
        .show_separator_line(are_panels_visible)
        .exact_height(row_count * context.style().spacing.interact_size.y + 4.0);
    panel.show(context, |ui| {
        ui.spacing_mut().item_spacing = [14.0, 0.0].into();
        if are_panels_visible {
            match messages.next() {
                Some(message) => _ = ui.horizontal(|ui| show_message(ui, message, true, commands)),
                None => ui.add_space(ui.spacing().interact_size.y),
            }
        }
        ui.horizontal(|ui| {
            show_playback_state(ui, view);
            if let Some(task) = view.time_control.task() {
                show_task(ui, task, commands);
            } else if let Some(message) = messages.next_back() {
                show_message(ui, message, are_panels_visible, commands);
            } else {
                let key_summary = format_key_summary(view.world(), view.playback.is_paused());
                ui.add(Label::new(RichText::new(key_summary).color(MUTED_COLOR)).truncate());
            }
        });
    });
}

fn show_message(ui: &mut Ui, message: &Message, is_clickable: bool, commands: &mut Vec<Command>) {
    let color = match message.severity {
        Severity::Info => SUCCESS_COLOR,
        Severity::Warning => WARNING_COLOR,
        Severity::Error => ERROR_COLOR,
    };
    let target = message.target.as_ref().filter(|_| is_clickable);
    let sense = if target.is_some() { Sense::click() } else { Sense::hover() };
    if ui.add(Label::new(RichText::new(&message.text).color(color)).truncate().sense(sense)).clicked() {
        commands.extend(target.cloned().map(Command::GoTo));
    }
}

fn show_task(ui: &mut Ui, task: &dyn Task, commands: &mut Vec<Command>) {
    ui.colored_label(ACCENT_COLOR, task.describe());
    let bar = ProgressBar::new(task.progress()).desired_width(PROGRESS_BAR_WIDTH).desired_height(PROGRESS_BAR_HEIGHT);
    ui.add(bar.fill(ACCENT_COLOR));
    if ui.add(Button::new("Cancel").shortcut_text("Escape").small()).clicked() {
        commands.push(TimeCommand::CancelTask.into());
    }
}

fn show_playback_state(ui: &mut Ui, view: &DebugView) {
    let playback = view.playback;
    ui.label(RichText::new(format!("tick {}", playback.tick())).monospace().color(TEXT_COLOR));
    if playback.is_paused() {
        ui.colored_label(WARNING_COLOR, "paused");
    }
    if playback.clock().speed != 1.0 {
        ui.colored_label(WARNING_COLOR, format!("{}×", playback.clock().speed));
    }
    if view.time_control.loop_range().active_range().is_some() {
        ui.colored_label(ACCENT_COLOR, "looping");
    }
    if playback.has_recorded_future() && playback.has_pending_input() {
        ui.colored_label(ERROR_COLOR, "the next tick discards the recorded future");
    } else if playback.has_recorded_future() {
        ui.colored_label(ACCENT_COLOR, format!("recorded to {}", view.session().end()));
    }
    if view.status.is_building() {
        ui.colored_label(ACCENT_COLOR, "building…");
    }
    if view.camera.is_detached() {
        ui.colored_label(ACCENT_COLOR, "free camera (Home)");
    }
}
