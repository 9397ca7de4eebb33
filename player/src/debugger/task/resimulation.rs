//! Reruns the recorded input with the latest build, and reports the first difference.

use super::{Task, TaskContext};
use crate::debugger::status::MessageTarget;
use crate::playback::Playback;
use faset_runtime::timeline::{Difference, Resimulation};
use std::task::Poll;
use std::time::Instant;

pub struct ResimulationTask {
    start_tick: u64,
    /// `None` once it has finished.
    resimulation: Option<Resimulation>,
}

impl ResimulationTask {
    pub fn new(playback: &Playback, start_tick: u64) -> Self {
        Self { start_tick, resimulation: Some(playback.run().start_resimulation(start_tick)) }
    }

    fn report_result(&self, difference: Option<Difference>, context: &mut TaskContext) {
        // The start tick itself does not run again, unless it is tick 0.
        let first_changed_tick = if self.start_tick == 0 { 0 } else { self.start_tick + 1 };
        context.observer.invalidate_from(first_changed_tick);
        context.observer.log_buffer.record_resimulation(context.playback.session(), first_changed_tick);
        match difference {
            Some(difference) => {
                let target =
                    MessageTarget { tick: difference.tick, entity_address: Some(difference.entity.as_str().into()) };
                context.status.show_link(format!("resimulated; the first difference is at {difference}"), target);
            }
            None => context.status.show_info(format!("resimulated from tick {}: no difference", self.start_tick)),
        }
    }
}

impl Task for ResimulationTask {
    fn describe(&self) -> String {
        format!("resimulating from tick {}", self.start_tick)
    }

    fn progress(&self) -> f32 {
        self.resimulation.as_ref().map_or(1.0, Resimulation::progress)
    }

    fn advance(&mut self, context: &mut TaskContext, deadline: Instant) -> Poll<()> {
        // The old path becomes the ghost, and cannot be sampled afterward.
        if context.observer.history.sample_visible_path(context.playback.session(), deadline).is_pending() {
            return Poll::Pending;
        }
        let time_budget = deadline.saturating_duration_since(Instant::now());
        let Some(resimulation) = self.resimulation.take_if(|resimulation| resimulation.advance(time_budget)) else {
            return Poll::Pending;
        };
        let difference = context.playback.run_mut().finish_resimulation(resimulation);
        context.playback.reset_after_jump();
        self.report_result(difference, context);
        Poll::Ready(())
    }
}
