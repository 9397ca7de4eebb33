//! The View tab: overlays and the camera.

use super::style::{show_heading, show_hint};
use crate::debugger::command::Command;
use crate::debugger::view::DebugView;
use egui_macroquad::egui::{Button, Ui};
use faset_gameplay::Dimension;

pub fn show_view_settings(ui: &mut Ui, view: &DebugView, commands: &mut Vec<Command>) {
    let mut overlays = view.overlays;
    ui.strong("Overlays");
    ui.checkbox(&mut overlays.outlines, "Outlines");
    ui.checkbox(&mut overlays.sensors, "Sensors");
    ui.checkbox(&mut overlays.joints, "Joints");
    ui.checkbox(&mut overlays.contacts, "Contacts and normals");
    ui.checkbox(&mut overlays.velocities, "Velocities");
    ui.checkbox(&mut overlays.sleep, "Sleep");
    ui.checkbox(&mut overlays.queries, "This tick's queries");
    ui.checkbox(&mut overlays.drawings, "Gameplay's drawings");
    ui.checkbox(&mut overlays.selection_path, "The selection's path");
    if overlays != view.overlays {
        commands.push(Command::SetOverlays(overlays));
    }

    show_heading(ui, "Camera");
    let mut is_following = view.camera.is_following();
    if ui.checkbox(&mut is_following, "Follow the selection").changed() {
        commands.push(Command::SetFollowing(is_following));
    }
    if ui.add_enabled(view.camera.is_detached(), Button::new("Game's camera").shortcut_text("Home")).clicked() {
        commands.push(Command::ResetCamera);
    }
    match view.world().dimension() {
        Dimension::Two => show_hint(ui, "Drag to pan. The wheel zooms."),
        Dimension::Three => {
            show_hint(ui, "Drag to orbit. Shift or the middle button pans, and the wheel zooms.");
            show_hint(ui, "Hold the right button to look around, and to fly with W, A, S, D, Q and E.");
        }
    }
}
