//! Mouse input over the game while the panels are open: selecting, dragging bodies and moving the camera.

use crate::debugger::camera::CameraMotion;
use crate::debugger::command::Command;
use crate::debugger::mouse_spring::MouseSpring;
use crate::debugger::picking::{Pick, pick_entity};
use crate::debugger::view::DebugView;
use crate::render::Viewport;
use egui_macroquad::egui::{PointerButton, Pos2, Sense, Ui};
use faset_gameplay::Dimension;
use faset_gameplay::glam::{Vec2, Vec3};

/// The view depth of the orbit pivot when nothing is at the center of the view, in meters.
const DEFAULT_PIVOT_DEPTH: f32 = 12.0;
/// The factor by which Shift speeds up the fly camera.
const FAST_FLY_FACTOR: f32 = 4.0;
/// A longer frame moves the fly camera only this far, in seconds.
const MAX_FLY_STEP: f32 = 0.25;

/// Converts a position in points to pixels.
pub fn to_pixel(position: Pos2, viewport: Viewport) -> Vec2 {
    Vec2::new(position.x, position.y) * viewport.pixels_per_point
}

/// Fills the remaining area, which contains `viewport`.
pub fn show_viewport(ui: &mut Ui, view: &DebugView, viewport: Viewport, commands: &mut Vec<Command>) {
    // Without `Sense::FOCUSABLE`, which would let it take the keyboard.
    let response = ui.allocate_response(ui.available_size(), Sense::CLICK | Sense::DRAG);
    let to_screen = |position: Pos2| viewport.pixel_to_screen(to_pixel(position, viewport));
    let mouse_position = response.interact_pointer_pos().or(response.hover_pos());

    let mut has_spring = view.has_mouse_spring;
    if has_spring && (mouse_position.is_none() || !response.is_pointer_button_down_on()) {
        commands.push(Command::SetMouseSpring(None));
        has_spring = false;
    }
    let Some(mouse_position) = mouse_position else { return };
    let (from, to) = (to_screen(mouse_position - response.drag_delta()), to_screen(mouse_position));
    let is_3d = view.world().dimension() == Dimension::Three;
    if is_3d && view.input.is_fly_button_held() && response.is_pointer_button_down_on() {
        fly_camera(view, from, to, ui.input(|input| input.unstable_dt), commands);
        return;
    }
    if response.hovered() && view.input.wheel_notches != 0.0 {
        move_camera(view, CameraMotion::Zoom { notches: view.input.wheel_notches, center: to }, commands);
    }
    if view.input.is_game_gesture() {
        return;
    }

    let press_position = ui.input(|input| input.pointer.press_origin().filter(|_| input.pointer.primary_pressed()));
    if response.is_pointer_button_down_on()
        && let Some(pick) = press_position.and_then(|position| pick_at(view, to_screen(position)))
    {
        has_spring = grab_body(view, pick, commands);
    }
    if response.clicked() {
        let pick = pick_at(view, to);
        commands.push(pick.map_or(Command::Select(None), |pick| Command::select_entity(view.world(), pick.entity)));
    }

    if has_spring && response.dragged() {
        commands.push(Command::DragMouseSpring { screen_position: to });
    } else if !has_spring && from != to {
        let is_pan = !is_3d || response.dragged_by(PointerButton::Middle) || view.input.is_shift_held();
        let motion = if is_pan { CameraMotion::Pan { from, to } } else { CameraMotion::Orbit { from, to } };
        move_camera(view, motion, commands);
    }
}

fn fly_camera(view: &DebugView, from: Vec2, to: Vec2, frame_seconds: f32, commands: &mut Vec<Command>) {
    if from != to {
        move_camera(view, CameraMotion::Look { from, to }, commands);
    }
    if view.input.wheel_notches != 0.0 {
        move_camera(view, CameraMotion::ChangeFlySpeed { notches: view.input.wheel_notches }, commands);
    }
    let direction = view.input.compute_fly_direction();
    if direction != Vec3::ZERO {
        let speed_factor = if view.input.is_shift_held() { FAST_FLY_FACTOR } else { 1.0 };
        let displacement = direction * speed_factor * frame_seconds.min(MAX_FLY_STEP);
        move_camera(view, CameraMotion::Fly { displacement }, commands);
    }
}

/// Attaches the mouse spring to the picked entity and selects it, if it can be dragged. Returns whether it can.
fn grab_body(view: &DebugView, Pick { entity, point }: Pick, commands: &mut Vec<Command>) -> bool {
    // The spring's impulses would discard the recorded future, so in the past a drag only moves the camera.
    let spring = MouseSpring::new(view.world(), entity, point, view.playback.viewpoint())
        .filter(|_| !view.playback.has_recorded_future());
    let is_grabbed = spring.is_some();
    commands.push(Command::SetMouseSpring(spring));
    if is_grabbed {
        commands.push(Command::select_entity(view.world(), entity));
    }
    is_grabbed
}

fn move_camera(view: &DebugView, motion: CameraMotion, commands: &mut Vec<Command>) {
    if !view.camera.is_detached() {
        let depth = pick_at(view, Vec2::splat(0.5)).map(|pick| view.playback.viewpoint().view_depth(pick.point));
        let pivot_depth = depth.filter(|depth| *depth > 0.0).unwrap_or(DEFAULT_PIVOT_DEPTH);
        commands.push(Command::DetachCamera { pivot_depth });
    }
    commands.push(Command::MoveCamera(motion));
}

/// Picks nothing in the margins around the viewport.
fn pick_at(view: &DebugView, screen_position: Vec2) -> Option<Pick> {
    if screen_position != screen_position.clamp(Vec2::ZERO, Vec2::ONE) {
        return None;
    }
    pick_entity(view.world(), view.extractor, view.playback.viewpoint(), screen_position)
}
