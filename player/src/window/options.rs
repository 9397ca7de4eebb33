//! The window's settings.

use crate::cli::WindowSize;
use std::path::PathBuf;

pub struct WindowOptions {
    pub size: Option<WindowSize>,
    /// Ignored without the debugger, which is needed to resume.
    pub starts_paused: bool,
    /// Whether collider outlines are initially on.
    pub shows_outlines: bool,
    /// The PNG file to which the last frame is saved.
    pub capture_path: Option<PathBuf>,
    /// Whether the debugger's shortcuts, panels and status bar exist. A shipped game has none.
    pub has_debugger: bool,
}
