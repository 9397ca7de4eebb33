//! The error reports of a rejected build or scene, above the game.

use super::style::{ERROR_COLOR, INSET_COLOR};
use crate::debugger::command::Command;
use crate::debugger::status::Status;
use egui_macroquad::egui::{Context, Frame, Label, RichText, ScrollArea, TopBottomPanel, Ui};

pub fn show_error_banners(context: &Context, status: &Status, commands: &mut Vec<Command>) {
    if let Some(error_report) = status.reload_error() {
        show_banner(context, "reload_error", error_report, |ui| {
            ui.colored_label(ERROR_COLOR, "The change was not loaded, and the game continues without it:");
        });
    }
    if let Some(error_report) = status.scene_error() {
        show_banner(context, "scene_error", error_report, |ui| {
            if ui.button("Dismiss").clicked() {
                commands.push(Command::DismissSceneError);
            }
            ui.colored_label(ERROR_COLOR, "The scene was not opened:");
        });
    }
}

fn show_banner(context: &Context, id: &'static str, error_report: &str, show_title: impl FnOnce(&mut Ui)) {
    TopBottomPanel::top(id).frame(Frame::NONE.fill(INSET_COLOR).inner_margin(8)).show(context, |ui| {
        ui.horizontal(show_title);
        let label = Label::new(RichText::new(error_report.trim()).monospace()).extend();
        let height = context.screen_rect().height() / 3.0;
        let area = ScrollArea::both().max_height(height).min_scrolled_height(height).auto_shrink([false, true]);
        area.show(ui, |ui| ui.add(label));
    });
}
