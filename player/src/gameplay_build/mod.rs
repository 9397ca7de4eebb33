//! Finds, builds and reloads a game's gameplay library.
//!
//! Only the command line and the Cargo workspace select code. A scene or a replay cannot, so opening an untrusted file
//! runs no code that it names.

mod build_inputs;
mod cargo;
mod error;
mod package;
mod profile;
mod reload;
mod resolver;
mod source;
mod watcher;

pub use error::GameplayError;
pub use profile::BuildProfile;
pub use reload::rebuild_edition;
pub use resolver::{GameplayResolver, find_directory_source};
pub use source::GameplaySource;
pub use watcher::{FileWatcher, WatchEvent};
