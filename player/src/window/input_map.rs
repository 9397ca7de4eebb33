//! Maps each [`InputSource`] to one of macroquad's keys or mouse buttons.

use faset_runtime::input::InputSource;
use macroquad::miniquad::{KeyCode, MouseButton};

/// A key or a mouse button, as the window library reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Key(KeyCode),
    MouseButton(MouseButton),
}

/// Returns `None` for a control that scenes cannot bind.
pub fn find_source(control: Control) -> Option<InputSource> {
    InputSource::ALL.iter().copied().find(|&source| map_source(source) == control)
}

pub fn is_mouse_button(source: InputSource) -> bool {
    matches!(map_source(source), Control::MouseButton(_))
}

pub fn is_function_key(source: InputSource) -> bool {
    use InputSource::{F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12};
    matches!(source, F1 | F2 | F3 | F4 | F5 | F6 | F7 | F8 | F9 | F10 | F11 | F12)
}

/// The match has no wildcard arm, so that a new source does not compile until it is mapped.
fn map_source(source: InputSource) -> Control {
    match source {
        InputSource::A => Control::Key(KeyCode::A),
        InputSource::B => Control::Key(KeyCode::B),
        InputSource::C => Control::Key(KeyCode::C),
        InputSource::D => Control::Key(KeyCode::D),
        InputSource::E => Control::Key(KeyCode::E),
        InputSource::F => Control::Key(KeyCode::F),
        InputSource::G => Control::Key(KeyCode::G),
        InputSource::H => Control::Key(KeyCode::H),
        InputSource::I => Control::Key(KeyCode::I),
        InputSource::J => Control::Key(KeyCode::J),
        InputSource::K => Control::Key(KeyCode::K),
        InputSource::L => Control::Key(KeyCode::L),
        InputSource::M => Control::Key(KeyCode::M),
        InputSource::N => Control::Key(KeyCode::N),
        InputSource::O => Control::Key(KeyCode::O),
        InputSource::P => Control::Key(KeyCode::P),
        InputSource::Q => Control::Key(KeyCode::Q),
        InputSource::R => Control::Key(KeyCode::R),
        InputSource::S => Control::Key(KeyCode::S),
        InputSource::T => Control::Key(KeyCode::T),
        InputSource::U => Control::Key(KeyCode::U),
        InputSource::V => Control::Key(KeyCode::V),
        InputSource::W => Control::Key(KeyCode::W),
        InputSource::X => Control::Key(KeyCode::X),
        InputSource::Y => Control::Key(KeyCode::Y),
        InputSource::Z => Control::Key(KeyCode::Z),
        InputSource::Digit0 => Control::Key(KeyCode::Key0),
        InputSource::Digit1 => Control::Key(KeyCode::Key1),
        InputSource::Digit2 => Control::Key(KeyCode::Key2),
        InputSource::Digit3 => Control::Key(KeyCode::Key3),
        InputSource::Digit4 => Control::Key(KeyCode::Key4),
        InputSource::Digit5 => Control::Key(KeyCode::Key5),
        InputSource::Digit6 => Control::Key(KeyCode::Key6),
        InputSource::Digit7 => Control::Key(KeyCode::Key7),
        InputSource::Digit8 => Control::Key(KeyCode::Key8),
        InputSource::Digit9 => Control::Key(KeyCode::Key9),
        InputSource::F1 => Control::Key(KeyCode::F1),
        InputSource::F2 => Control::Key(KeyCode::F2),
        InputSource::F3 => Control::Key(KeyCode::F3),
        InputSource::F4 => Control::Key(KeyCode::F4),
        InputSource::F5 => Control::Key(KeyCode::F5),
        InputSource::F6 => Control::Key(KeyCode::F6),
        InputSource::F7 => Control::Key(KeyCode::F7),
        InputSource::F8 => Control::Key(KeyCode::F8),
        InputSource::F9 => Control::Key(KeyCode::F9),
        InputSource::F10 => Control::Key(KeyCode::F10),
        InputSource::F11 => Control::Key(KeyCode::F11),
        InputSource::F12 => Control::Key(KeyCode::F12),
        InputSource::Left => Control::Key(KeyCode::Left),
        InputSource::Right => Control::Key(KeyCode::Right),
        InputSource::Up => Control::Key(KeyCode::Up),
        InputSource::Down => Control::Key(KeyCode::Down),
        InputSource::Space => Control::Key(KeyCode::Space),
        InputSource::Enter => Control::Key(KeyCode::Enter),
        InputSource::Tab => Control::Key(KeyCode::Tab),
        InputSource::Escape => Control::Key(KeyCode::Escape),
        InputSource::Backspace => Control::Key(KeyCode::Backspace),
        InputSource::Delete => Control::Key(KeyCode::Delete),
        InputSource::Insert => Control::Key(KeyCode::Insert),
        InputSource::Home => Control::Key(KeyCode::Home),
        InputSource::End => Control::Key(KeyCode::End),
        InputSource::PageUp => Control::Key(KeyCode::PageUp),
        InputSource::PageDown => Control::Key(KeyCode::PageDown),
        InputSource::LeftShift => Control::Key(KeyCode::LeftShift),
        InputSource::RightShift => Control::Key(KeyCode::RightShift),
        InputSource::LeftControl => Control::Key(KeyCode::LeftControl),
        InputSource::RightControl => Control::Key(KeyCode::RightControl),
        InputSource::LeftAlt => Control::Key(KeyCode::LeftAlt),
        InputSource::RightAlt => Control::Key(KeyCode::RightAlt),
        InputSource::Comma => Control::Key(KeyCode::Comma),
        InputSource::Period => Control::Key(KeyCode::Period),
        InputSource::Minus => Control::Key(KeyCode::Minus),
        InputSource::Equal => Control::Key(KeyCode::Equal),
        InputSource::Slash => Control::Key(KeyCode::Slash),
        InputSource::MouseLeft => Control::MouseButton(MouseButton::Left),
        InputSource::MouseRight => Control::MouseButton(MouseButton::Right),
        InputSource::MouseMiddle => Control::MouseButton(MouseButton::Middle),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_source_has_a_distinct_control() {
        for &source in InputSource::ALL {
            assert_eq!(find_source(map_source(source)), Some(source));
        }
        assert_eq!(find_source(Control::Key(KeyCode::Unknown)), None);
    }
}
