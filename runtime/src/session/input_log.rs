//! Everything that reaches a run from outside. It determines every tick.

use crate::edit::Edit;
use crate::replay::{Check, Line, Replay, lines_at, truncate_after};
use crate::world::{Edition, World};
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct InputLog {
    /// The edition of tick 0.
    first_edition: Arc<Edition>,
    replay: Replay,
    /// Each later edition, at the tick after which it was loaded.
    reloads: Vec<Line<Arc<Edition>>>,
    revision: u64,
}

impl InputLog {
    pub fn new(first_edition: Arc<Edition>, replay: Replay) -> Self {
        Self { first_edition, replay, reloads: Vec::new(), revision: 0 }
    }

    /// Runs `world`'s next tick with its edits, and then applies the reloads that followed it.
    pub fn run_next_tick(&self, world: &mut World) {
        let tick = world.tick() + 1;
        world.step(lines_at(&self.replay.edits, tick).iter().map(|line| &line.content));
        for reload in lines_at(&self.reloads, tick) {
            world.adopt(reload.content.clone());
        }
    }

    pub fn first_edition(&self) -> &Arc<Edition> {
        &self.first_edition
    }

    pub fn edits(&self) -> &[Line<Edit>] {
        &self.replay.edits
    }

    pub fn checks(&self) -> &[Line<Check>] {
        &self.replay.checks
    }

    pub fn reloads(&self) -> &[Line<Arc<Edition>>] {
        &self.reloads
    }

    /// A counter that increases with every change other than appending an edit. A recorder then rewrites its file.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn append_edit(&mut self, line: Line<Edit>) {
        debug_assert!(self.replay.edits.last().is_none_or(|last| last.tick <= line.tick), "edits are sorted by tick");
        self.replay.edits.push(line);
    }

    pub fn insert_check(&mut self, line: Line<Check>) {
        let checks = &mut self.replay.checks;
        checks.insert(checks.partition_point(|other| other.tick <= line.tick), line);
        self.revision += 1;
    }

    /// Records that `edition` was loaded after `tick`. At tick 0 it replaces the first edition.
    pub fn add_reload(&mut self, tick: u64, edition: Arc<Edition>) {
        // A recorded hash is valid only for the ticks that ran with the old code.
        self.replay.checks.retain(|line| line.content.is_expectation() || (tick > 0 && line.tick <= tick));
        if tick == 0 {
            self.first_edition = edition;
        } else {
            debug_assert!(self.reloads.last().is_none_or(|last| last.tick <= tick), "reloads are sorted by tick");
            self.reloads.push(Line::new(tick, edition));
        }
        self.revision += 1;
    }

    /// Discards the edits and checks after `tick`.
    pub fn discard_lines_after(&mut self, tick: u64) {
        truncate_after(&mut self.replay.edits, tick);
        truncate_after(&mut self.replay.checks, tick);
        self.revision += 1;
    }

    /// Discards the reloads after `tick`, when the ticks after it are about to run as new ones.
    pub fn discard_reloads_after(&mut self, tick: u64) {
        truncate_after(&mut self.reloads, tick);
        self.revision += 1;
    }
}
