//! The range of ticks that is marked on the timeline.

use std::ops::Range;

#[derive(Default)]
pub struct LoopRange {
    start: Option<u64>,
    end: Option<u64>,
    is_looping: bool,
}

impl LoopRange {
    pub fn start(&self) -> Option<u64> {
        self.start
    }

    pub fn end(&self) -> Option<u64> {
        self.end
    }

    pub fn is_looping(&self) -> bool {
        self.is_looping
    }

    /// The range to repeat, if looping is on and the range is not empty. An unset start is tick 0.
    pub fn active_range(&self) -> Option<Range<u64>> {
        Some(self.start.unwrap_or(0)..self.end?).filter(|range| self.is_looping && !range.is_empty())
    }

    /// Sets the start to `tick`, or clears it if it is set.
    pub fn toggle_start(&mut self, tick: u64) {
        self.start = if self.start.is_some() { None } else { Some(tick) };
    }

    /// Sets the end to `tick`, or clears it if it is set.
    pub fn toggle_end(&mut self, tick: u64) {
        self.end = if self.end.is_some() { None } else { Some(tick) };
    }

    /// An end that is unset, or is not after the start, becomes `last_recorded_tick`.
    pub fn toggle_looping(&mut self, last_recorded_tick: u64) {
        self.is_looping = !self.is_looping;
        if self.end.is_none_or(|end| self.start.is_some_and(|start| end <= start)) {
            self.end = Some(last_recorded_tick);
        }
    }

    pub fn stop_looping(&mut self) {
        self.is_looping = false;
    }
}
