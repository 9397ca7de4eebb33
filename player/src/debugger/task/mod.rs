//! Operations that may run many ticks. Each frame advances one for a limited time, so the window stays responsive.

mod change_search;
mod resimulation;
mod save_replay;
mod seek;

pub use change_search::ChangeSearch;
pub use resimulation::ResimulationTask;
pub use save_replay::SaveReplayTask;
pub use seek::SeekTask;

use super::observer::Observer;
use super::status::Status;
use crate::playback::Playback;
use std::task::Poll;
use std::time::Instant;

/// What a task, or a command that moves in time, may change.
pub struct TaskContext<'a> {
    pub playback: &'a mut Playback,
    pub observer: &'a mut Observer,
    pub status: &'a mut Status,
}

/// Nothing else may change the timeline while a task exists. Dropping it cancels it.
pub trait Task {
    /// What it does, as in "seeking to tick 900".
    fn describe(&self) -> String;

    /// From 0 to 1.
    fn progress(&self) -> f32;

    /// Does at least one step, and more until `deadline`.
    fn advance(&mut self, context: &mut TaskContext, deadline: Instant) -> Poll<()>;
}
