//! Saves a run up to its current tick as a replay.
//!
//! A replay names no build, so after a reload its hashes come from a new run with the latest one. That run is done in
//! slices of time, so that a window stays responsive.

use super::input_log::InputLog;
use super::recording::Recording;
use super::tick_results::{HASH_INTERVAL, create_hash_line};
use crate::output::{OutputError, OutputFile};
use crate::replay::{Check, Line};
use crate::world::World;
use std::time::{Duration, Instant};

/// Whether a saved replay reproduces the session that it was saved from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saved {
    /// It ends in the session's current state.
    AsShown,
    /// The session mixed several builds, and the latest build alone gives a different result for the same input.
    Differs,
}

/// A replay that is being prepared; see [`Session::start_export`](super::Session::start_export).
pub struct ReplayExport {
    /// The input through the last tick, with the latest edition and no reload.
    input_log: InputLog,
    /// The periodic hashes before the last tick, as far as they are known.
    hashes: Vec<Line<Check>>,
    /// The session's own hash at the last tick.
    shown_hash: Line<Check>,
    /// `None` if the session's hashes are valid for the replay.
    rerun: Option<World>,
}

impl ReplayExport {
    pub(super) fn new(recording: Recording, world: &World) -> Self {
        let (tick, edition) = (world.tick(), recording.edition);
        let valid_hashes = recording.hashes.filter(|_| recording.input_log.reloads().is_empty());
        Self {
            input_log: InputLog::new(edition.clone(), Recording { hashes: None, ..recording }.build_replay(tick, tick)),
            hashes: valid_hashes.into_iter().flatten().filter(|line| line.tick < tick).cloned().collect(),
            shown_hash: create_hash_line(world),
            rerun: valid_hashes.is_none().then(|| World::new(edition.clone(), world.threads())),
        }
    }

    /// Runs ticks for about `duration`. Returns whether [`ReplayExport::write`] has none left to run.
    pub fn advance(&mut self, duration: Duration) -> bool {
        let (start_time, last_tick) = (Instant::now(), self.shown_hash.tick);
        while let Some(world) = self.rerun.as_mut().filter(|world| world.tick() < last_tick) {
            if world.tick().is_multiple_of(HASH_INTERVAL) {
                self.hashes.push(create_hash_line(world));
            }
            self.input_log.run_next_tick(world);
            if start_time.elapsed() >= duration {
                return world.tick() == last_tick;
            }
        }
        true
    }

    /// The fraction of its ticks that have run, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.rerun.as_ref().map_or(1.0, |world| world.tick() as f32 / self.shown_hash.tick.max(1) as f32)
    }

    /// Runs the remaining ticks, and writes the replay with a final hash.
    pub fn write(mut self, output: &OutputFile) -> Result<Saved, OutputError> {
        self.advance(Duration::MAX);
        let final_hash = self.rerun.as_ref().map_or_else(|| self.shown_hash.clone(), create_hash_line);
        let saved = if final_hash == self.shown_hash { Saved::AsShown } else { Saved::Differs };
        let recording = Recording {
            input_log: &self.input_log,
            hashes: Some(&self.hashes),
            edition: self.input_log.first_edition(),
        };
        let mut replay = recording.build_replay(final_hash.tick, final_hash.tick);
        replay.checks.push(final_hash);
        recording.write_file(&replay, output, false).map(|_| saved)
    }
}
