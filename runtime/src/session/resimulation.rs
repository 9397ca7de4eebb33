//! Runs recorded input again under the latest build, in slices of time.
//!
//! The work is done on a fork of the session, so that a window stays responsive and the user can cancel it.

use super::Session;
use super::comparison::{Difference, RunComparison};
use std::time::{Duration, Instant};

/// A resimulation in progress; see [`Session::start_resimulation`]. Dropping it cancels it.
pub struct Resimulation {
    session: Session,
    /// The tick of the fork, from which it runs to `start_tick` unchanged.
    fork_tick: u64,
    start_tick: u64,
    last_tick: u64,
    /// `None` before `start_tick`.
    comparison: Option<RunComparison>,
}

impl Resimulation {
    /// `session` is a fork at or before `start_tick`.
    pub(super) fn new(session: Session, start_tick: u64, last_tick: u64) -> Self {
        debug_assert!(session.tick() <= start_tick && start_tick <= last_tick);
        Self { fork_tick: session.tick(), session, start_tick, last_tick, comparison: None }
    }

    /// Runs ticks for about `duration`, and at least one. Returns whether the resimulation is complete.
    pub fn advance(&mut self, duration: Duration) -> bool {
        let start_time = Instant::now();
        while !self.is_complete() {
            self.run_next_stage();
            if start_time.elapsed() >= duration {
                break;
            }
        }
        self.is_complete()
    }

    /// The fraction of its ticks that have run, from 0 to 1.
    pub fn progress(&self) -> f32 {
        (self.session.tick() - self.fork_tick) as f32 / (self.last_tick - self.fork_tick).max(1) as f32
    }

    /// Runs the remaining ticks. Returns the new timeline and its first difference from the old one.
    pub(super) fn complete(mut self) -> (Session, Option<Difference>) {
        self.advance(Duration::MAX);
        let difference = self.comparison.and_then(|comparison| comparison.into_difference(self.session.world()));
        (self.session, difference)
    }

    fn is_complete(&self) -> bool {
        self.comparison.is_some() && (self.session.tick() == self.last_tick || self.session.world().has_quit())
    }

    fn run_next_stage(&mut self) {
        let session = &mut self.session;
        match &mut self.comparison {
            None if session.tick() < self.start_tick => session.step(),
            None => {
                let (old_input_log, snapshot) = (session.input_log.clone(), session.world.snapshot());
                let old_world =
                    if snapshot.is_exact() { session.world.fork(&snapshot) } else { session.world_at(snapshot.tick()) };
                session.continue_with_latest_edition();
                self.comparison = Some(RunComparison::new(old_world, old_input_log, &session.world));
            }
            Some(comparison) => {
                session.step();
                comparison.compare_next_tick(&session.world);
            }
        }
    }
}
