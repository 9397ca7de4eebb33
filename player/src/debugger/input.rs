//! The state of the keys and the mouse, for gestures in the view.

use faset_gameplay::glam::Vec3;
use faset_runtime::input::InputSource;
use std::collections::BTreeSet;

/// The keys of the fly camera, each with its direction in the camera's local space.
const FLY_KEYS: [(InputSource, Vec3); 6] = [
    (InputSource::W, Vec3::NEG_Z),
    (InputSource::S, Vec3::Z),
    (InputSource::A, Vec3::NEG_X),
    (InputSource::D, Vec3::X),
    (InputSource::Q, Vec3::NEG_Y),
    (InputSource::E, Vec3::Y),
];
const MOUSE_BUTTONS: [InputSource; 3] = [InputSource::MouseLeft, InputSource::MouseRight, InputSource::MouseMiddle];

/// egui's own modifier state is not used: on X11 it lags by one key event.
#[derive(Default)]
pub struct DebugInput {
    /// The held keys, and the held mouse buttons that the game did not receive.
    held_sources: BTreeSet<InputSource>,
    /// Whether the game received the last press of a mouse button. egui sees that press too.
    is_game_gesture: bool,
    /// The wheel motion since the panels last ran. Positive is away from the user.
    pub wheel_notches: f32,
}

impl DebugInput {
    pub fn record_press(&mut self, source: InputSource, is_game_input: bool) {
        let is_mouse_button = MOUSE_BUTTONS.contains(&source);
        if is_mouse_button {
            self.is_game_gesture = is_game_input;
        }
        if !(is_mouse_button && is_game_input) {
            self.held_sources.insert(source);
        }
    }

    pub fn record_release(&mut self, source: InputSource) {
        self.held_sources.remove(&source);
    }

    pub fn is_game_gesture(&self) -> bool {
        self.is_game_gesture
    }

    /// Whether the debugger has a mouse button held.
    pub fn is_dragging(&self) -> bool {
        self.is_any_held(&MOUSE_BUTTONS)
    }

    pub fn is_fly_button_held(&self) -> bool {
        self.is_any_held(&[InputSource::MouseRight])
    }

    pub fn is_control_held(&self) -> bool {
        self.is_any_held(&[InputSource::LeftControl, InputSource::RightControl])
    }

    pub fn is_shift_held(&self) -> bool {
        self.is_any_held(&[InputSource::LeftShift, InputSource::RightShift])
    }

    /// The unit direction of the held fly keys in the camera's local space, or zero.
    pub fn compute_fly_direction(&self) -> Vec3 {
        let held_keys = FLY_KEYS.iter().filter(|(key, _)| self.held_sources.contains(key));
        held_keys.map(|(_, direction)| direction).sum::<Vec3>().normalize_or_zero()
    }

    fn is_any_held(&self, sources: &[InputSource]) -> bool {
        sources.iter().any(|source| self.held_sources.contains(source))
    }
}

/// Whether the fly camera uses `source`.
pub fn is_fly_key(source: InputSource) -> bool {
    FLY_KEYS.iter().any(|&(key, _)| key == source) || matches!(source, InputSource::LeftShift | InputSource::RightShift)
}
