//! The host side of the gameplay ABI: loads a library and calls into it.

mod call_tracker;
mod instances;
mod library;
mod loader;
mod os;
mod private_copy;

pub use call_tracker::{CallSite, CallTracker};
pub use instances::StateError;
pub(crate) use instances::{BehaviorInstances, SavedStates};
pub use library::Library;
pub use loader::LibraryError;
