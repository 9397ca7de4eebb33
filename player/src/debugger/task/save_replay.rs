//! Saves the run as a replay. After a reload, that runs every tick again for its hashes.

use super::{Task, TaskContext};
use crate::debugger::files;
use faset_runtime::timeline::{ReplayExport, Session};
use std::task::Poll;
use std::time::Instant;

/// It holds `None` once it has finished.
pub struct SaveReplayTask(Option<ReplayExport>);

impl SaveReplayTask {
    pub fn new(session: &Session) -> Self {
        Self(Some(session.start_export()))
    }
}

impl Task for SaveReplayTask {
    fn describe(&self) -> String {
        "saving the replay".into()
    }

    fn progress(&self) -> f32 {
        self.0.as_ref().map_or(1.0, ReplayExport::progress)
    }

    fn advance(&mut self, context: &mut TaskContext, deadline: Instant) -> Poll<()> {
        let time_budget = deadline.saturating_duration_since(Instant::now());
        let Some(export) = self.0.take_if(|export| export.advance(time_budget)) else { return Poll::Pending };
        context.status.show_result(files::save_replay(context.playback.run(), export));
        Poll::Ready(())
    }
}
