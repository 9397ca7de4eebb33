//! The replay format, which input scripts, recordings and tests share: one JSON object on each line.

mod entity_validation;
mod expectation;
mod file;
mod line;
mod set_validation;
#[cfg(test)]
mod tests;
mod types;
mod version;
mod writer;

pub use crate::edit::Edit;
pub use crate::input::ActionValue;
pub use crate::state_hash::StateHash;
pub use expectation::Expectation;
pub use file::ReplayFile;
pub use line::{LineError, parse_expectation, parse_line};
pub use types::{Check, Line, Replay};
pub(crate) use types::{lines_at, lines_in, lines_through, truncate_after};
pub use version::{SIMULATION_VERSION, VersionMismatch};
pub(crate) use writer::{Header, append_lines, find_undeclared_action, write_replay};
