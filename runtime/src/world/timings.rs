//! Measures the duration of ticks. Nothing here affects a result.

use serde::Serialize;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub(super) enum TickPhase {
    Changes,
    FixedUpdate,
    Physics,
    Events,
    AfterStep,
}

/// In the order of [`TickPhase`].
const PHASE_NAMES: [&str; 5] = ["changes", "fixed_update", "physics", "events", "after_step"];

/// Statistics of a repeated operation, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Summary {
    /// The sum of all samples.
    pub total_ms: f64,
    /// The median of the latest samples.
    pub p50_ms: f32,
    /// The 95th percentile of the latest samples.
    pub p95_ms: f32,
    /// The maximum of the latest samples.
    pub max_ms: f32,
}

/// The durations of a repeated operation.
#[derive(Debug, Default)]
pub struct TimingSeries {
    total: Duration,
    latest_ms: VecDeque<f32>,
}

impl TimingSeries {
    /// Adds a sample, and keeps the latest `window` samples.
    pub fn push(&mut self, duration: Duration, window: usize) {
        self.total += duration;
        if self.latest_ms.len() >= window {
            self.latest_ms.pop_front();
        }
        self.latest_ms.push_back(duration.as_secs_f32() * 1e3);
    }

    /// The total of all samples, and the percentiles of the latest.
    pub fn summary(&self) -> Summary {
        let mut samples = Vec::from(self.latest_ms.clone());
        samples.sort_by(f32::total_cmp);
        let percentile = |percent| samples.get(samples.len().saturating_sub(1) * percent / 100).copied().unwrap_or(0.0);
        let total_ms = self.total.as_secs_f64() * 1e3;
        Summary { total_ms, p50_ms: percentile(50), p95_ms: percentile(95), max_ms: percentile(100) }
    }
}

/// The time that each behavior type took in one tick, by type index.
#[derive(Debug, Default)]
pub(super) struct BehaviorTimes(Vec<Duration>);

impl BehaviorTimes {
    pub fn add(&mut self, type_index: u32, duration: Duration) {
        let index = type_index as usize;
        self.0.resize(self.0.len().max(index + 1), Duration::ZERO);
        self.0[index] += duration;
    }
}

#[derive(Debug)]
struct TickTimer {
    tick_start: Instant,
    phase_start: Instant,
}

/// The durations of ticks, by phase and by behavior type.
#[derive(Debug, Default)]
pub struct Timings {
    /// The number of ticks that the percentiles cover. At 0, ticks are not timed.
    window: usize,
    /// Set during a tick that is timed.
    timer: Option<TickTimer>,
    phases: [TimingSeries; PHASE_NAMES.len()],
    ticks: TimingSeries,
    behaviors: BTreeMap<Arc<str>, TimingSeries>,
}

impl Timings {
    /// Each phase in order, and then the whole `tick`.
    pub fn phases(&self) -> impl Iterator<Item = (&'static str, Summary)> {
        let series = PHASE_NAMES.into_iter().zip(&self.phases).chain([("tick", &self.ticks)]);
        series.map(|(name, series)| (name, series.summary()))
    }

    /// Each behavior type, over the ticks in which it ran.
    pub fn behaviors(&self) -> impl Iterator<Item = (&str, Summary)> {
        self.behaviors.iter().map(|(name, series)| (&**name, series.summary()))
    }

    pub(super) fn new(window: usize) -> Self {
        Self { window, ..Self::default() }
    }

    /// Returns whether the tick is timed. If so, [`Timings::end_tick`] must follow.
    pub(super) fn begin_tick(&mut self) -> bool {
        self.timer = (self.window > 0).then(Instant::now).map(|now| TickTimer { tick_start: now, phase_start: now });
        self.timer.is_some()
    }

    pub(super) fn end_phase(&mut self, phase: TickPhase) {
        if let Some(timer) = &mut self.timer {
            let now = Instant::now();
            self.phases[phase as usize].push(now - std::mem::replace(&mut timer.phase_start, now), self.window);
        }
    }

    pub(super) fn end_tick(&mut self, behavior_times: BehaviorTimes, behavior_names: &[Arc<str>]) {
        let timer = self.timer.take().expect("`begin_tick` started the timer");
        self.ticks.push(timer.phase_start - timer.tick_start, self.window);
        for (duration, name) in behavior_times.0.into_iter().zip(behavior_names) {
            if !duration.is_zero() {
                self.behaviors.entry(name.clone()).or_default().push(duration, self.window);
            }
        }
    }
}
