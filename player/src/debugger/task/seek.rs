//! Seeks to a recorded tick that has not run yet, such as the end of a replay that was just opened.

use super::{Task, TaskContext};
use std::task::Poll;
use std::time::Instant;

pub struct SeekTask {
    start_tick: u64,
    current_tick: u64,
    target_tick: u64,
}

impl SeekTask {
    pub fn new(start_tick: u64, target_tick: u64) -> Self {
        Self { start_tick, current_tick: start_tick, target_tick }
    }
}

impl Task for SeekTask {
    fn describe(&self) -> String {
        format!("seeking to tick {}", self.target_tick)
    }

    fn progress(&self) -> f32 {
        (self.current_tick - self.start_tick) as f32 / (self.target_tick - self.start_tick) as f32
    }

    fn advance(&mut self, context: &mut TaskContext, deadline: Instant) -> Poll<()> {
        while self.current_tick < self.target_tick && !context.playback.run().is_finished() {
            self.current_tick += 1;
            context.playback.seek(self.current_tick);
            context.observer.record_tick(context.playback.world());
            if Instant::now() >= deadline {
                return Poll::Pending;
            }
        }
        Poll::Ready(())
    }
}
