//! What a session keeps about each tick that has run: periodic hashes, marks and failed checks.

use super::checks::CheckFailure;
use super::input_log::InputLog;
use crate::replay::{Check, Line, lines_at, truncate_after};
use crate::world::World;

/// The number of ticks between the hashes of a recording.
pub const HASH_INTERVAL: u64 = 60;

/// An event on the timeline, other than an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// The tick had this number of diagnostics.
    Diagnostics(usize),
    /// Code or scenes were reloaded after the tick.
    Reload,
}

#[derive(Clone)]
pub(super) struct TickResults {
    last_tick: u64,
    /// `None` if they are not computed. They end at the first reload, since a replay has only one edition.
    hashes: Option<Vec<Line<Check>>>,
    marks: Vec<Line<Mark>>,
    failures: Vec<Line<CheckFailure>>,
    /// The failures since [`TickResults::take_new_failures`].
    new_failures: Vec<Line<CheckFailure>>,
}

/// The hash check for `world`'s tick.
pub(super) fn create_hash_line(world: &World) -> Line<Check> {
    Line::new(world.tick(), Check::Hash(world.hash()))
}

impl TickResults {
    pub fn new(computes_hashes: bool) -> Self {
        let hashes = computes_hashes.then(Vec::new);
        Self { last_tick: 0, hashes, marks: Vec::new(), failures: Vec::new(), new_failures: Vec::new() }
    }

    /// The last tick that has run.
    pub fn last_tick(&self) -> u64 {
        self.last_tick
    }

    pub fn hashes(&self) -> Option<&[Line<Check>]> {
        self.hashes.as_deref()
    }

    pub fn marks(&self) -> &[Line<Mark>] {
        &self.marks
    }

    pub fn failures(&self) -> &[Line<CheckFailure>] {
        &self.failures
    }

    pub fn diagnostic_count(&self) -> usize {
        self.marks.iter().map(|mark| if let Mark::Diagnostics(count) = mark.content { count } else { 0 }).sum()
    }

    /// Records `world`'s tick, which is new, and evaluates its checks.
    pub fn record_tick(&mut self, world: &World, input_log: &InputLog) {
        let tick = world.tick();
        debug_assert!(tick == 0 || tick == self.last_tick + 1, "new ticks are consecutive");
        self.last_tick = tick;
        let diagnostic_count = world.report().diagnostics.len();
        if diagnostic_count > 0 {
            self.marks.push(Line::new(tick, Mark::Diagnostics(diagnostic_count)));
        }
        for line in lines_at(input_log.checks(), tick) {
            self.evaluate_check(line, world);
        }
        if let Some(hashes) = &mut self.hashes
            && tick.is_multiple_of(HASH_INTERVAL)
            && input_log.reloads().is_empty()
        {
            hashes.push(create_hash_line(world));
        }
    }

    /// Evaluates `line` against `world`, which is at its tick.
    pub fn evaluate_check(&mut self, line: &Line<Check>, world: &World) {
        debug_assert_eq!(line.tick, world.tick());
        let Err(failure) = line.content.check(world) else { return };
        // After one hash mismatch, every later hash differs too.
        let is_redundant =
            failure.is_hash_mismatch() && self.failures.iter().any(|earlier| earlier.content.is_hash_mismatch());
        let failure = line.with_content(failure);
        if !is_redundant {
            self.new_failures.push(failure.clone());
        }
        self.failures.insert(self.failures.partition_point(|other| other.tick <= line.tick), failure);
    }

    pub fn take_new_failures(&mut self) -> Vec<Line<CheckFailure>> {
        std::mem::take(&mut self.new_failures)
    }

    pub fn mark_reload(&mut self, tick: u64) {
        self.marks.push(Line::new(tick, Mark::Reload));
    }

    pub fn discard_after(&mut self, tick: u64) {
        self.last_tick = tick;
        if let Some(hashes) = &mut self.hashes {
            truncate_after(hashes, tick);
        }
        truncate_after(&mut self.marks, tick);
        truncate_after(&mut self.failures, tick);
    }
}
