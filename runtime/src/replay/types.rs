//! A parsed replay.

use super::Expectation;
use crate::edit::Edit;
use crate::state_hash::StateHash;
use serde::Serialize;
use std::ops::RangeInclusive;

/// Edits and checks. Each list is sorted by tick, and within a tick is in file order.
#[derive(Clone, Debug, Default)]
pub struct Replay {
    /// Input and other changes to the game. Their ticks start at 1.
    pub edits: Vec<Line<Edit>>,
    /// The conditions that must hold after their ticks.
    pub checks: Vec<Line<Check>>,
}

impl Replay {
    /// The highest tick of any line.
    pub fn last_tick(&self) -> Option<u64> {
        self.edits.last().map(|line| line.tick).max(self.checks.last().map(|line| line.tick))
    }
}

/// A value that belongs to a tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Line<T> {
    /// The tick.
    pub tick: u64,
    /// Its line number, from 1, if it was read from a file.
    pub number: Option<usize>,
    /// The value.
    pub content: T,
}

impl<T> Line<T> {
    /// A line that does not come from a file.
    pub(crate) fn new(tick: u64, content: T) -> Self {
        Self { tick, number: None, content }
    }

    /// Another value at the same tick and line number.
    pub(crate) fn with_content<U>(&self, content: U) -> Line<U> {
        Line { tick: self.tick, number: self.number, content }
    }
}

/// A condition that must hold after a tick.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    /// A condition on the tick's trace line.
    Expect(Box<Expectation>),
    /// The expected hash of the state.
    Hash(StateHash),
}

impl Check {
    pub(crate) fn is_expectation(&self) -> bool {
        matches!(self, Self::Expect(_))
    }
}

/// The sorted `lines` up to and including `tick`.
pub(crate) fn lines_through<T>(lines: &[Line<T>], tick: u64) -> &[Line<T>] {
    &lines[..lines.partition_point(|line| line.tick <= tick)]
}

pub(crate) fn lines_in<T>(lines: &[Line<T>], ticks: RangeInclusive<u64>) -> &[Line<T>] {
    let lines = lines_through(lines, *ticks.end());
    &lines[lines.partition_point(|line| line.tick < *ticks.start())..]
}

pub(crate) fn lines_at<T>(lines: &[Line<T>], tick: u64) -> &[Line<T>] {
    lines_in(lines, tick..=tick)
}

/// Removes the sorted `lines` after `tick`.
pub(crate) fn truncate_after<T>(lines: &mut Vec<Line<T>>, tick: u64) {
    lines.truncate(lines_through(lines, tick).len());
}
