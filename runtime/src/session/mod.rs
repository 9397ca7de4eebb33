//! A run of a game with its past and its recorded future.
//!
//! The `input_log` is the source of truth: with it, any tick can be computed again. The `history` of snapshots is only
//! a cache. A tick is *new* the first time that it runs on the current timeline, and only new ticks are logged, checked
//! and hashed (`diagnostic_logger`, `tick_results`, `determinism`).

mod checks;
mod clock;
mod comparison;
mod determinism;
mod diagnostic_logger;
mod dry_run;
mod export;
mod history;
mod input_log;
mod json_diff;
mod options;
mod past;
mod path_monitor;
mod recorder;
mod recording;
mod resimulation;
mod tick_results;
mod why;

pub use checks::CheckFailure;
pub use clock::{FrameClock, FrameTicks};
pub use comparison::Difference;
pub use diagnostic_logger::DiagnosticLogger;
pub use dry_run::find_unknown_entity;
pub use export::{ReplayExport, Saved};
pub use options::{DEFAULT_HISTORY_BYTES, Options};
pub use path_monitor::{PathMonitor, UnmatchedPath};
pub use recorder::Recorder;
pub use resimulation::Resimulation;
pub use tick_results::{HASH_INTERVAL, Mark};
pub use why::{NoSuchValue, Why};

use crate::edit::Edit;
use crate::output::{OutputGuard, OutputKind};
use crate::replay::{Check, Expectation, Line, Replay, lines_at};
use crate::world::{Edition, World, WorldError};
use determinism::DeterminismChecker;
use history::History;
use input_log::InputLog;
use past::Past;
use path_monitor::AbsenceMonitors;
use recording::Recording;
use std::io;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;
use tick_results::TickResults;

/// A game with a timeline. The window, the console and a headless run each drive one.
pub struct Session {
    world: World,
    input_log: InputLog,
    history: Option<History>,
    results: TickResults,
    determinism: Option<DeterminismChecker>,
    logger: DiagnosticLogger,
    options: Options,
    latest_edition: Arc<Edition>,
    /// The last tick whose input is recorded.
    end_tick: u64,
    /// The last tick whose input has been played, under any build. A reload in the past does not lower it.
    last_played_tick: u64,
    /// The added expectations that have not been evaluated. They survive a branch of the timeline.
    unevaluated_checks: Vec<Line<Check>>,
    absence_monitors: AbsenceMonitors,
    /// The next tick, if it has received live edits. Its first live edit branches the timeline.
    edited_tick: Option<u64>,
}

/// # Reads
impl Session {
    /// The game at the current tick.
    pub fn world(&self) -> &World {
        &self.world
    }

    pub(crate) fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The current tick.
    pub fn tick(&self) -> u64 {
        self.world.tick()
    }

    /// The last tick that has run on this timeline.
    pub fn reached(&self) -> u64 {
        self.results.last_tick()
    }

    /// The last tick whose input is recorded. Before it, the session is in the past.
    pub fn end(&self) -> u64 {
        self.end_tick
    }

    /// The latest code and scenes. The current tick may have run with older ones.
    pub fn newest(&self) -> &Arc<Edition> {
        &self.latest_edition
    }

    /// The recorded input and edits, sorted by tick.
    pub fn edits(&self) -> &[Line<Edit>] {
        self.input_log.edits()
    }

    /// The replay's checks and the added expectations, sorted by tick.
    pub fn checks(&self) -> &[Line<Check>] {
        self.input_log.checks()
    }

    /// The diagnostics and reloads of this timeline, sorted by tick.
    pub fn marks(&self) -> &[Line<Mark>] {
        self.results.marks()
    }

    /// The number of diagnostics on this timeline.
    pub fn diagnostic_count(&self) -> usize {
        self.results.diagnostic_count()
    }

    /// The checks that failed on this timeline, sorted by tick.
    pub fn failures(&self) -> &[Line<CheckFailure>] {
        self.results.failures()
    }

    /// The first check after the last tick that has run. A later hash counts only if gameplay has quit.
    pub fn first_unreached_check(&self) -> Option<Line<CheckFailure>> {
        // A reload in the past does not make the later checks unreached.
        let last_tick = if self.world.has_quit() { self.reached() } else { self.last_played_tick };
        let is_required = |line: &&Line<Check>| line.content.is_expectation() || self.world.has_quit();
        let line = self.checks().iter().filter(|line| line.tick > last_tick).find(is_required)?;
        Some(line.with_content(CheckFailure::NotReached { last_tick }))
    }

    /// A warning for each `"exists": false` expectation whose pointer is probably misspelled.
    pub fn path_warnings(&self) -> Vec<Line<UnmatchedPath>> {
        self.absence_monitors.collect_warnings(self.checks(), self.past(), self.reached())
    }

    /// Describes the first tick that gave two different results, and the behavior that caused it.
    pub fn nondeterminism(&self) -> Option<&str> {
        self.determinism.as_ref()?.failure()
    }

    /// An estimate of the memory that the snapshots use.
    pub fn history_bytes(&self) -> usize {
        self.history.as_ref().map_or(0, History::bytes)
    }

    /// Calls `visit` with the world at each of `ticks` that has been reached. The ticks run again on a copy.
    pub fn scan(&self, ticks: RangeInclusive<u64>, visit: impl FnMut(&World)) {
        self.past().scan(*ticks.start()..=self.reached().min(*ticks.end()), visit);
    }

    /// A copy of the world at `tick`, which has been reached.
    pub fn world_at(&self, tick: u64) -> World {
        self.past().compute_world(tick)
    }

    /// Runs the next recorded tick on a `copy` from [`Session::world_at`].
    pub fn step_copy(&self, copy: &mut World) {
        self.input_log.run_next_tick(copy);
    }

    /// Finds the last tick, up to the current one, at which the value at a JSON Pointer into the trace changed.
    pub fn why(&self, pointer: &str) -> Result<Why, NoSuchValue> {
        why::find_last_change(self.past(), pointer)
    }

    /// Writes the run up to the current tick as a replay, with hashes at intervals and at its last tick.
    ///
    /// A replay names no code, so after a reload its hashes are those of a new run with the latest build.
    pub fn save(&self, path: &Path) -> io::Result<Saved> {
        let output = OutputGuard::default().request(path, OutputKind::Replay)?;
        Ok(self.start_export().write(&output)?)
    }

    /// Starts [`Session::save`] as work that can be done in slices or canceled.
    pub fn start_export(&self) -> ReplayExport {
        ReplayExport::new(self.recording(), &self.world)
    }

    fn past(&self) -> Past<'_> {
        Past { world: &self.world, input_log: &self.input_log, history: self.history.as_ref() }
    }

    fn recording(&self) -> Recording<'_> {
        Recording { input_log: &self.input_log, hashes: self.results.hashes(), edition: &self.latest_edition }
    }
}

/// # Moving in time
impl Session {
    /// Starts at tick 0, with `replay` as the recorded future.
    pub fn new(edition: Arc<Edition>, replay: Replay, options: Options) -> Self {
        let mut absence_monitors = AbsenceMonitors::default();
        for line in &replay.checks {
            absence_monitors.add(&line.content, 0);
        }
        let mut session = Self {
            last_played_tick: 0,
            unevaluated_checks: Vec::new(),
            absence_monitors,
            world: World::new(edition.clone(), options.threads),
            end_tick: replay.last_tick().unwrap_or(0),
            input_log: InputLog::new(edition.clone(), replay),
            history: None,
            results: TickResults::new(options.hashes),
            determinism: options.check_determinism.then(DeterminismChecker::default),
            logger: DiagnosticLogger::default(),
            options,
            latest_edition: edition,
            edited_tick: None,
        };
        session.start_timeline();
        session
    }

    /// Runs the next tick with its recorded edits.
    pub fn step(&mut self) {
        self.run_next_tick(None);
        self.evaluate_added_checks(self.tick());
    }

    /// Goes to the tick `target`. A tick that has run before logs nothing.
    pub fn seek(&mut self, target: u64) {
        let start = self.tick();
        let is_rewind = target < start;
        match &mut self.history {
            Some(history) if is_rewind || history.latest_through(target).tick() > start => {
                history.restore(target, &mut self.world);
            }
            None if is_rewind => self.world.restart(self.input_log.first_edition().clone()),
            _ => {}
        }
        while self.tick() < target {
            self.run_next_tick(is_rewind.then_some(target));
        }
        if is_rewind && let Some(history) = &mut self.history {
            history.prefetch_snapshots(&self.world, &self.input_log, start - target);
        }
        self.evaluate_added_checks(target);
    }

    /// Starts to time ticks; see [`World::time_ticks`].
    pub fn time_ticks(&mut self, window: usize) {
        self.world.time_ticks(window);
    }

    /// Ends the run: evaluates the expectations that were added for a later tick which has run, and logs how often
    /// each diagnostic was repeated.
    pub fn close_journal(&mut self) {
        self.evaluate_added_checks(self.reached());
        self.logger.log_repeat_counts();
    }

    /// The checks that have failed since the previous call, except hash mismatches after the first.
    pub fn take_new_failures(&mut self) -> Vec<Line<CheckFailure>> {
        self.results.take_new_failures()
    }

    /// Evaluates the expectations that were added for a tick through `last_tick` after that tick had run.
    fn evaluate_added_checks(&mut self, last_tick: u64) {
        let due_checks: Vec<_> = self.unevaluated_checks.extract_if(.., |line| line.tick <= last_tick).collect();
        for line in due_checks {
            let copy = (line.tick != self.tick()).then(|| self.world_at(line.tick));
            self.results.evaluate_check(&line, copy.as_ref().unwrap_or(&self.world));
        }
    }

    /// Begins a timeline at the world's tick 0.
    fn start_timeline(&mut self) {
        debug_assert_eq!(self.tick(), 0);
        self.results = TickResults::new(self.options.hashes);
        self.history = self.options.history_bytes.map(|budget| History::new(budget, &mut self.world));
        if let Some(checker) = &mut self.determinism {
            checker.check_first_tick(&self.world);
        }
        self.observe_new_tick();
    }

    /// `rewind_target` is set while ticks run again to reach an earlier tick.
    fn run_next_tick(&mut self, rewind_target: Option<u64>) {
        let is_new = self.tick() == self.reached();
        let start_time = self.history.is_some().then(Instant::now);
        match &mut self.determinism {
            Some(checker) if is_new => checker.run_tick_twice(&mut self.world, &self.input_log),
            _ => self.input_log.run_next_tick(&mut self.world),
        }
        if let (Some(history), Some(start_time)) = (&mut self.history, start_time) {
            history.record_tick(&mut self.world, start_time.elapsed(), rewind_target);
        }
        if is_new {
            self.observe_new_tick();
        }
    }

    fn observe_new_tick(&mut self) {
        let tick = self.tick();
        self.end_tick = self.end_tick.max(tick);
        self.last_played_tick = self.last_played_tick.max(tick);
        self.unevaluated_checks.retain(|line| line.tick != tick);
        self.absence_monitors.observe(&self.world);
        self.edited_tick.take_if(|edited_tick| *edited_tick <= tick);
        if self.options.log {
            self.logger.log_report(tick, self.world.report());
        }
        self.results.record_tick(&self.world, &self.input_log);
    }
}

/// # Changing the timeline
impl Session {
    /// Adds an edit to the next tick. In the past, this discards the recorded future and switches to the latest build.
    pub fn edit(&mut self, edit: Edit) -> Result<(), WorldError> {
        self.edit_all(vec![edit])
    }

    /// As [`Session::edit`] for several edits, in order. If one is invalid, none is added.
    pub fn edit_all(&mut self, edits: Vec<Edit>) -> Result<(), WorldError> {
        let next_tick = self.tick() + 1;
        let is_first_edit = self.edited_tick != Some(next_tick);
        let earlier_edits = if is_first_edit { &[] } else { lines_at(self.input_log.edits(), next_tick) };
        self.world.check_edits(earlier_edits.iter().map(|line| &line.content), &edits)?;
        if is_first_edit && !edits.is_empty() {
            self.branch_timeline();
            self.edited_tick = Some(next_tick);
        }
        for edit in edits {
            self.input_log.append_edit(Line::new(next_tick, edit));
        }
        Ok(())
    }

    /// Adds an expectation to the recording at `tick`. It is evaluated as soon as the session is at or after that tick.
    pub fn expect_at(&mut self, tick: u64, expectation: Expectation) {
        let line = Line::new(tick, Check::Expect(expectation.into()));
        self.absence_monitors.add(&line.content, self.reached() + 1);
        self.input_log.insert_check(line.clone());
        self.unevaluated_checks.push(line);
        self.evaluate_added_checks(self.tick());
    }

    /// Adds an expectation about the current tick to the recording.
    pub fn expect(&mut self, expectation: Expectation) {
        self.expect_at(self.tick(), expectation);
    }

    /// Hot-reloads `edition` after the current tick, and returns a warning for each thing that could not be preserved.
    ///
    /// In the past, this keeps the later input and discards the later states.
    pub fn reload(&mut self, edition: Arc<Edition>) -> Vec<String> {
        self.latest_edition = edition;
        self.logger.log_repeat_counts();
        self.switch_to_latest_edition()
    }

    /// Runs the recorded input again with the latest build, from the tick `from` to the current one. The new run
    /// replaces the history.
    ///
    /// Returns the first difference from the old run. A behavior field that the author changed differs from the first
    /// tick, so it is returned only if the change had no other effect.
    pub fn resimulate(&mut self, from: u64) -> Option<Difference> {
        self.finish_resimulation(self.start_resimulation(from))
    }

    /// Starts [`Session::resimulate`] as work that can be done in slices or canceled. This session does not change.
    pub fn start_resimulation(&self, from: u64) -> Resimulation {
        let start_tick = from.min(self.tick());
        let fork = Self {
            world: self.world_at(self.past().snapshot_tick_through(start_tick)),
            input_log: self.input_log.clone(),
            history: self.history.as_ref().map(History::fork),
            results: self.results.clone(),
            determinism: self.determinism.clone(),
            logger: self.logger.clone(),
            latest_edition: self.latest_edition.clone(),
            unevaluated_checks: self.unevaluated_checks.clone(),
            absence_monitors: self.absence_monitors.clone(),
            ..*self
        };
        Resimulation::new(fork, start_tick, self.tick())
    }

    /// Completes `resimulation` and replaces the timeline with it. Any change since its start is lost.
    pub fn finish_resimulation(&mut self, resimulation: Resimulation) -> Option<Difference> {
        let (mut session, difference) = resimulation.complete();
        session.world.take_timings_from(&mut self.world);
        *self = session;
        difference
    }

    /// Makes the current tick the end of the timeline.
    fn branch_timeline(&mut self) {
        let tick = self.tick();
        let has_later_lines = self.end_tick > tick || self.checks().last().is_some_and(|line| line.tick > tick);
        if has_later_lines {
            self.input_log.discard_lines_after(tick);
            for line in &self.unevaluated_checks {
                self.input_log.insert_check(line.clone());
            }
        }
        (self.end_tick, self.last_played_tick) = (tick, tick);
        self.continue_with_latest_edition();
    }

    /// Makes the following ticks new, and runs them with the latest build.
    fn continue_with_latest_edition(&mut self) {
        self.discard_later_states();
        if !Arc::ptr_eq(self.world.edition(), &self.latest_edition) {
            for warning in self.switch_to_latest_edition() {
                tracing::warn!("{warning}");
            }
        }
    }

    fn switch_to_latest_edition(&mut self) -> Vec<String> {
        let (tick, edition) = (self.tick(), self.latest_edition.clone());
        self.discard_later_states();
        self.input_log.add_reload(tick, edition.clone());
        if tick == 0 {
            self.world.restart(edition);
            self.start_timeline();
            return Vec::new();
        }
        let warnings = self.world.adopt(edition);
        self.results.mark_reload(tick);
        if let Some(history) = &mut self.history {
            history.take_snapshot(&mut self.world);
        }
        warnings
    }

    fn discard_later_states(&mut self) {
        let tick = self.tick();
        if tick < self.reached() {
            self.input_log.discard_reloads_after(tick);
        }
        self.results.discard_after(tick);
        if let Some(history) = &mut self.history {
            history.discard_after(tick);
        }
    }
}
