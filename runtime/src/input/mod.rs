//! Input, from physical sources to the actions that a tick reads.
//!
//! The player reports [`InputSource`] presses by frame. An [`ActionMapper`] applies the scene's [`Binding`]s and
//! produces action values by tick. Only those values are recorded, so a replay does not depend on the bindings.

mod action;
mod action_mapper;
mod source;
mod state;

pub use action::{Action, ActionError, ActionValue, Binding, default_actions, validate_action_value};
pub(crate) use action::{ActionKind, find_action};
pub use action_mapper::ActionMapper;
pub use source::InputSource;
pub use state::InputState;
