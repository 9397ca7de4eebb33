//! Collects the window's keyboard and mouse events in order.

use super::input_map::{Control, find_source, is_mouse_button};
use faset_gameplay::glam::Vec2;
use faset_runtime::input::InputSource;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug)]
pub enum InputEvent {
    Press {
        source: InputSource,
        is_repeat: bool,
    },
    Release(InputSource),
    /// The new position, in pixels from the top left.
    MouseMove(Vec2),
    /// In notches. Positive is away from the user.
    Wheel(f32),
}

pub struct EventQueue {
    subscriber_id: usize,
    events: Vec<InputEvent>,
    /// Detects key repeats. Miniquad's own flag is incorrect after a key was released in another window.
    held_sources: BTreeSet<InputSource>,
}

impl EventQueue {
    pub fn new() -> Self {
        Self { subscriber_id: register_input_subscriber(), events: Vec::new(), held_sources: BTreeSet::new() }
    }

    /// Returns the events since the previous call.
    pub fn take_events(&mut self) -> Vec<InputEvent> {
        repeat_all_miniquad_input(self, self.subscriber_id);
        std::mem::take(&mut self.events)
    }

    fn press_control(&mut self, control: Control) {
        if let Some(source) = find_source(control) {
            self.events.push(InputEvent::Press { source, is_repeat: !self.held_sources.insert(source) });
        }
    }

    fn release_control(&mut self, control: Control) {
        let released_source = find_source(control);
        self.release_matching(|source| Some(source) == released_source);
    }

    fn release_matching(&mut self, predicate: impl Fn(InputSource) -> bool) {
        self.events.extend(self.held_sources.extract_if(.., |source| predicate(*source)).map(InputEvent::Release));
    }
}

impl EventHandler for EventQueue {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, code: KeyCode, _: KeyMods, _: bool) {
        self.press_control(Control::Key(code));
    }

    fn key_up_event(&mut self, code: KeyCode, _: KeyMods) {
        self.release_control(Control::Key(code));
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.events.push(InputEvent::MouseMove(Vec2::new(x, y)));
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        // The unit of `y` depends on the platform.
        self.events.push(InputEvent::Wheel(y.clamp(-1.0, 1.0)));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.press_control(Control::MouseButton(button));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, _: f32, _: f32) {
        // Macroquad reports `Unknown` when the mouse reenters the window with no button held.
        if button == MouseButton::Unknown {
            self.release_matching(is_mouse_button);
        } else {
            self.release_control(Control::MouseButton(button));
        }
    }

    /// Miniquad also calls this when the window loses focus, after which it receives no release events.
    fn window_minimized_event(&mut self) {
        self.release_matching(|_| true);
    }
}
