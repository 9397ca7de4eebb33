//! The debugger's keyboard shortcuts.

use super::command::Command;
use super::time_control::TimeCommand;
use faset_runtime::input::InputSource;

/// The rows of the help window. The window handles Escape itself, because a shipped game has no debugger.
pub const DESCRIPTIONS: [(InputSource, &str); 11] = [
    (InputSource::P, "Pause or play"),
    (InputSource::N, "Step one tick while paused"),
    (InputSource::Backspace, "Step back one tick; hold to rewind"),
    (InputSource::F1, "Toggle this help"),
    (InputSource::F2, "Toggle the debugger's panels"),
    (InputSource::F3, "Toggle collider outlines"),
    (InputSource::F5, "Resimulate the input with the latest build"),
    (InputSource::F6, "Save the run as a replay"),
    (InputSource::F12, "Save a screenshot"),
    (InputSource::Home, "Return to the game's camera"),
    (InputSource::Escape, "Cancel a long operation, or else quit"),
];

pub fn map_press(source: InputSource, is_repeat: bool, is_paused: bool) -> Option<Command> {
    Some(match source {
        InputSource::N if is_paused => Command::StepForward,
        _ if is_repeat => return None,
        InputSource::P => TimeCommand::TogglePause.into(),
        InputSource::Backspace => TimeCommand::StartRewind.into(),
        InputSource::F1 => Command::ToggleHelp,
        InputSource::F2 => Command::TogglePanels,
        InputSource::F3 => Command::ToggleOutlines,
        InputSource::F5 => TimeCommand::Resimulate.into(),
        InputSource::F6 => TimeCommand::SaveReplay.into(),
        InputSource::F12 => Command::TakeScreenshot,
        InputSource::Home => Command::ResetCamera,
        _ => return None,
    })
}

pub fn map_release(source: InputSource) -> Option<Command> {
    (source == InputSource::Backspace).then_some(TimeCommand::StopRewind.into())
}
