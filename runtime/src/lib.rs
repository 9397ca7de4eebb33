//! A headless, deterministic runtime for physics gameplay.
//!
//! A [`World`] is the game at one tick, a [`Session`] adds history, reloads and checks, and a [`Playtest`] drives a
//! session from a `#[test]`.
//!
//! Each module depends only on those before it in this order: `limits`, `output`, `jsonc`, `plugin`, `input`, `edit`,
//! `scene`, `replay`, `world`, `session`, `render_extract`.

mod edit;
pub mod input;
mod json_pointer;
mod json_value;
mod jsonc;
pub mod limits;
pub mod output;
mod playtest;
mod plugin;
mod project_path;
pub mod render_extract;
pub mod replay;
pub mod scene;
mod session;
mod state_hash;
pub mod world;

pub use faset_physics::{Threads, dedicate_current_thread};
pub use jsonc::{FileError, FileErrorKind, SyntaxError, ValueErrors, sanitize_for_terminal};
pub use playtest::Playtest;
pub use plugin::{CallSite, CallTracker, Library, LibraryError, StateError};
pub use session::Session;
pub use world::{Edition, World};

/// A [`Session`] and the types around it: its options and results, the frame clock and the recorder.
pub mod timeline {
    pub use crate::session::{
        CheckFailure, DEFAULT_HISTORY_BYTES, DiagnosticLogger, Difference, FrameClock, FrameTicks, HASH_INTERVAL, Mark,
        NoSuchValue, Options, PathMonitor, Recorder, ReplayExport, Resimulation, Saved, Session, UnmatchedPath, Why,
        find_unknown_entity,
    };
}
