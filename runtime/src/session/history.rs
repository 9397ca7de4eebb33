//! Snapshots at adaptive intervals, within a memory budget.
//!
//! Taking snapshots must cost a small fraction of the run time on any scene, and stepping back must feel immediate. The
//! interval therefore follows the measured cost of ticks and of snapshots. The wall clock thus decides how fast a tick
//! is restored, but never its content.

use super::input_log::InputLog;
use crate::world::{Snapshot, World};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A snapshot is due when the ticks since the previous one took this many times as long as a snapshot does.
const SIMULATION_TO_SNAPSHOT_RATIO: u32 = 14;
/// The minimum simulation time between snapshots. Running this much again is imperceptible.
const MIN_SIMULATION_TIME: Duration = Duration::from_millis(2);
/// During a rewind, snapshots are at least this many times their own cost apart.
const REWIND_SIMULATION_TO_SNAPSHOT_RATIO: u32 = 3;
/// The snapshots within this many ticks of the current one are evicted last.
const RECENT_TICKS: u64 = 600;
/// The simulation time between prefetched snapshots.
const PREFETCH_INTERVAL: Duration = Duration::from_millis(5);
/// A gap is prefetched when its end is within this many ticks of the current one.
const PREFETCH_DISTANCE: u64 = 60;
/// The prefetch runs this many ticks for each tick that is rewound, so that it stays ahead.
const PREFETCH_TICKS_PER_REWOUND_TICK: u64 = 3;
/// A longer rewind is a jump, which another is unlikely to follow, so it starts no prefetch.
const MAX_REWIND_STEP: u64 = 16;

/// A second world that fills a gap between snapshots before a rewind reaches it.
struct Prefetch {
    world: World,
    end_tick: u64,
}

pub(super) struct History {
    /// Sorted by tick. The first is of tick 0 and is never evicted.
    snapshots: Vec<Arc<Snapshot>>,
    bytes: usize,
    budget_bytes: usize,
    /// Running estimates.
    snapshot_time: Duration,
    tick_time: Duration,
    /// The simulation time from the latest snapshot to the current tick.
    time_since_snapshot: Duration,
    prefetch: Option<Prefetch>,
}

impl History {
    /// Takes the first snapshot of `world`, which is at tick 0.
    pub fn new(budget_bytes: usize, world: &mut World) -> Self {
        debug_assert_eq!(world.tick(), 0);
        let mut history = Self {
            snapshots: Vec::new(),
            bytes: 0,
            budget_bytes,
            snapshot_time: Duration::ZERO,
            tick_time: Duration::ZERO,
            time_since_snapshot: Duration::ZERO,
            prefetch: None,
        };
        history.take_snapshot(world);
        history
    }

    /// A history that shares this one's snapshots.
    pub fn fork(&self) -> Self {
        Self { snapshots: self.snapshots.clone(), time_since_snapshot: Duration::ZERO, prefetch: None, ..*self }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The latest snapshot at or before `tick`.
    pub fn latest_through(&self, tick: u64) -> &Snapshot {
        &self.snapshots[self.count_through(tick) - 1]
    }

    /// Restores `world` to the latest snapshot at or before `tick`.
    pub fn restore(&mut self, tick: u64, world: &mut World) {
        world.restore(self.latest_through(tick));
        self.time_since_snapshot = Duration::ZERO;
    }

    /// Accounts for a tick that took `duration`, and takes a snapshot if one is due.
    pub fn record_tick(&mut self, world: &mut World, duration: Duration, rewind_target: Option<u64>) {
        self.tick_time = (self.tick_time * 7 + duration) / 8;
        self.time_since_snapshot += duration;
        if self.latest_through(world.tick()).tick() == world.tick() {
            self.time_since_snapshot = Duration::ZERO;
            return;
        }
        let is_due = match rewind_target {
            // One step back is usually followed by more. Snapshots at halving distances keep those short.
            Some(target) => {
                let remaining_ticks = target - world.tick();
                let min_time = (self.snapshot_time * REWIND_SIMULATION_TO_SNAPSHOT_RATIO).max(MIN_SIMULATION_TIME / 2);
                remaining_ticks.is_power_of_two()
                    && self.time_since_snapshot >= min_time
                    && self.tick_time.mul_f64(remaining_ticks as f64) >= min_time
            }
            None => {
                self.time_since_snapshot >= (self.snapshot_time * SIMULATION_TO_SNAPSHOT_RATIO).max(MIN_SIMULATION_TIME)
            }
        };
        if is_due {
            self.take_snapshot(world);
        }
    }

    /// After a rewind of `rewound_ticks`, does part of the work that crossing the next gap would need at once.
    pub fn prefetch_snapshots(&mut self, world: &World, input_log: &InputLog, rewound_ticks: u64) {
        if rewound_ticks > MAX_REWIND_STEP {
            self.prefetch = None;
            return;
        }
        let interval = PREFETCH_INTERVAL.max(self.snapshot_time * REWIND_SIMULATION_TO_SNAPSHOT_RATIO);
        let interval_ticks = interval.div_duration_f64(self.tick_time).max(1.0) as u64;
        let Some(mut prefetch) = self.prefetch.take().or_else(|| self.start_prefetch(world, interval_ticks)) else {
            return;
        };
        for _ in 0..rewound_ticks * PREFETCH_TICKS_PER_REWOUND_TICK {
            input_log.run_next_tick(&mut prefetch.world);
            let remaining_ticks = prefetch.end_tick - prefetch.world.tick();
            if remaining_ticks.is_multiple_of(interval_ticks) {
                self.take_snapshot(&mut prefetch.world);
            }
            if remaining_ticks <= interval_ticks {
                return;
            }
        }
        self.prefetch = Some(prefetch);
    }

    pub fn discard_after(&mut self, tick: u64) {
        self.prefetch = None;
        let kept_count = self.count_through(tick);
        self.bytes -= self.snapshots.drain(kept_count..).map(|snapshot| snapshot.bytes()).sum::<usize>();
    }

    /// Stores a snapshot of `world` in place of any at its tick, and evicts others to stay within the budget.
    pub fn take_snapshot(&mut self, world: &mut World) {
        let start_time = Instant::now();
        let (tick, snapshot) = (world.tick(), Arc::new(world.snapshot()));
        let index = self.snapshots.binary_search_by_key(&tick, |snapshot| snapshot.tick());
        if let Ok(index) = index {
            self.bytes -= self.snapshots.remove(index).bytes();
        }
        // Without an inexact snapshot, its tick is reached by running from an earlier one.
        if snapshot.is_exact() {
            self.bytes += snapshot.bytes();
            self.snapshots.insert(index.unwrap_or_else(|index| index), snapshot);
        }
        while self.bytes > self.budget_bytes
            && let Some(index) = self.choose_eviction(tick)
        {
            self.bytes -= self.snapshots.remove(index).bytes();
        }
        // The estimate rises slowly, because one slow snapshot may be caused by the scheduler.
        let duration = start_time.elapsed();
        self.snapshot_time =
            if self.snapshot_time.is_zero() { duration } else { duration.min(self.snapshot_time * 3 / 2) };
        self.time_since_snapshot = Duration::ZERO;
    }

    /// A prefetch for the nearest gap before `world`'s tick that is at least two intervals long.
    fn start_prefetch(&self, world: &World, interval_ticks: u64) -> Option<Prefetch> {
        let gaps = self.snapshots[..self.count_through(world.tick())].array_windows().rev();
        let mut nearby_gaps = gaps.take_while(|[_, end]| world.tick() - end.tick() < PREFETCH_DISTANCE);
        let [start, end] = nearby_gaps.find(|[start, end]| (end.tick() - start.tick()) / 2 >= interval_ticks)?;
        Some(Prefetch { world: world.fork(start), end_tick: end.tick() })
    }

    fn count_through(&self, tick: u64) -> usize {
        self.snapshots.partition_point(|snapshot| snapshot.tick() <= tick)
    }

    /// The index of the snapshot whose removal leaves the shortest gap, weighted so that distant gaps are longer.
    fn choose_eviction(&self, current_tick: u64) -> Option<usize> {
        let compute_cost = |index: usize| {
            let tick = self.snapshots[index].tick();
            let next_tick = self.snapshots.get(index + 1).map_or(tick, |next| next.tick());
            let gap = (next_tick - self.snapshots[index - 1].tick()) as f64;
            match tick.abs_diff(current_tick) {
                0 => f64::INFINITY,
                1..=RECENT_TICKS => gap,
                distance => gap / (distance as f64).sqrt(),
            }
        };
        let costs = (1..self.snapshots.len()).map(|index| (index, compute_cost(index)));
        costs.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(index, _)| index)
    }
}
