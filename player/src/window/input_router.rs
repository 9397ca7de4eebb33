//! Decides whether an input event goes to the game or to the debugger.

use super::events::InputEvent;
use super::input_map::{is_function_key, is_mouse_button};
use crate::debugger::Debugger;
use crate::playback::Playback;
use crate::render::Viewport;
use faset_gameplay::glam::Vec2;
use faset_runtime::input::InputSource;
use std::collections::BTreeSet;

/// The receivers of one frame's events.
pub struct InputTargets<'a> {
    pub playback: &'a mut Playback,
    pub debugger: Option<&'a mut Debugger>,
    /// That of the last drawn frame, which is the one that the user points at.
    pub viewport: Viewport,
}

#[derive(Default)]
pub struct InputRouter {
    /// `None` until the mouse moves.
    mouse_pixel: Option<Vec2>,
    /// The held mouse buttons that the game has received. The game keeps the mouse until they are released.
    game_buttons: BTreeSet<InputSource>,
    /// The held keys that the fly camera has taken. Their repeats must not reach the game after the flight ends.
    camera_keys: BTreeSet<InputSource>,
    is_quit_requested: bool,
}

impl InputRouter {
    /// Whether Escape was pressed, and nothing else took it.
    pub fn is_quit_requested(&self) -> bool {
        self.is_quit_requested
    }

    pub fn route_events(&mut self, events: Vec<InputEvent>, mut targets: InputTargets) {
        for event in events {
            match event {
                InputEvent::MouseMove(pixel) => self.mouse_pixel = Some(pixel),
                InputEvent::Press { source, is_repeat } => self.route_press(source, is_repeat, &mut targets),
                InputEvent::Release(source) => {
                    self.game_buttons.remove(&source);
                    self.camera_keys.remove(&source);
                    targets.playback.release_source(source);
                    if let Some(debugger) = &mut targets.debugger {
                        debugger.handle_release(source, targets.playback);
                    }
                }
                InputEvent::Wheel(notches) => {
                    if let Some(debugger) = &mut targets.debugger {
                        debugger.handle_wheel(notches);
                    }
                }
            }
        }
        self.update_game_mouse(&mut targets);
    }

    /// A press goes to the first of these that takes it: a focused text field, the fly camera, the scene's bindings,
    /// and the debugger's shortcuts and gestures.
    fn route_press(&mut self, source: InputSource, is_repeat: bool, targets: &mut InputTargets) {
        let has_game_mouse = self.update_game_mouse(targets);
        let InputTargets { playback, debugger, .. } = targets;
        let is_offered_to_game = match debugger {
            _ if is_mouse_button(source) => has_game_mouse,
            Some(debugger) if debugger.captures_keyboard() && !is_function_key(source) => return,
            Some(debugger) if debugger.captures_key(source, playback.world()) => {
                self.camera_keys.insert(source);
                false
            }
            _ => !self.camera_keys.contains(&source),
        };
        let is_game_input = is_offered_to_game && playback.press_source(source);
        if is_game_input && is_mouse_button(source) {
            self.game_buttons.insert(source);
            playback.latch_click_position();
        }
        if source == InputSource::Escape && !is_game_input && !is_repeat {
            self.is_quit_requested |= !debugger.as_mut().is_some_and(|debugger| debugger.cancel_operation(playback));
        } else if let Some(debugger) = debugger {
            debugger.handle_press(source, is_repeat, is_game_input, playback);
        }
    }

    /// Gives the game the mouse's position, unless it is outside the viewport or the debugger has captured it. Returns
    /// whether the game has the mouse.
    fn update_game_mouse(&self, InputTargets { playback, debugger, viewport }: &mut InputTargets) -> bool {
        let is_captured = debugger.as_ref().is_some_and(|debugger| debugger.captures_mouse(playback));
        let is_dragging = !self.game_buttons.is_empty();
        let pixel = self.mouse_pixel.filter(|&pixel| is_dragging || (viewport.contains(pixel) && !is_captured));
        playback.set_mouse_position(pixel.map(|pixel| viewport.pixel_to_screen(pixel)));
        pixel.is_some()
    }
}
