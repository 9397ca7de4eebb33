//! The durations of the phases of recent frames.

use faset_runtime::world::{Summary, TimingSeries};
use std::time::Duration;

/// The phases' keys in `--profile` and names in the Timings panel, in the order of [`FrameDurations`].
const PHASE_NAMES: [&str; 5] = ["ticks", "picture", "panels", "gl_driver", "frame"];
/// The number of recent frames that the percentiles cover.
const SAMPLE_COUNT: usize = 240;

pub struct FrameDurations {
    /// Input handling and simulation.
    pub ticks: Duration,
    /// From `late_update` to the last draw call, excluding `gl_driver`.
    pub rendering: Duration,
    pub panels: Duration,
    pub gl_driver: Duration,
    /// The time since the previous frame started.
    pub frame: Duration,
}

#[derive(Default)]
pub struct FrameTimings([TimingSeries; PHASE_NAMES.len()]);

impl FrameTimings {
    pub fn record_frame(&mut self, FrameDurations { ticks, rendering, panels, gl_driver, frame }: FrameDurations) {
        for (series, duration) in self.0.iter_mut().zip([ticks, rendering, panels, gl_driver, frame]) {
            series.push(duration, SAMPLE_COUNT);
        }
    }

    pub fn summaries(&self) -> impl Iterator<Item = (&'static str, Summary)> {
        PHASE_NAMES.into_iter().zip(self.0.iter().map(TimingSeries::summary))
    }
}
