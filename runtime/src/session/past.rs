//! Computes earlier ticks on a copy of the world, so that the session stays at its current tick.

use super::history::History;
use super::input_log::InputLog;
use crate::world::World;
use std::ops::RangeInclusive;

#[derive(Clone, Copy)]
pub(super) struct Past<'a> {
    /// The session's current world.
    pub world: &'a World,
    pub input_log: &'a InputLog,
    pub history: Option<&'a History>,
}

impl Past<'_> {
    /// The latest tick at or before `tick` that can be restored without running any.
    pub fn snapshot_tick_through(self, tick: u64) -> u64 {
        self.history.map_or(0, |history| history.latest_through(tick).tick())
    }

    pub fn compute_world(self, tick: u64) -> World {
        let mut world = match self.history {
            Some(history) => self.world.fork(history.latest_through(tick)),
            None => World::new(self.input_log.first_edition().clone(), self.world.threads()),
        };
        while world.tick() < tick {
            self.input_log.run_next_tick(&mut world);
        }
        world
    }

    /// Calls `visit` with the world at each of `ticks`.
    pub fn scan(self, ticks: RangeInclusive<u64>, mut visit: impl FnMut(&World)) {
        if ticks.is_empty() {
            return;
        }
        let mut world = self.compute_world(*ticks.start());
        visit(&world);
        while world.tick() < *ticks.end() {
            self.input_log.run_next_tick(&mut world);
            visit(&world);
        }
    }
}
