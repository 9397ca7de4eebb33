//! One run of a game: a session and the outputs that observe its ticks.
//!
//! The window, the console and the headless mode each drive a [`Run`]. The session is private, so every tick passes
//! through [`Run::step`], which notifies the observers of new ticks. A tick that is replayed after a seek is not new.
//!
//! An observer that cannot write its output is removed. Its error stops the run, and [`Run::finish`] returns it.

mod failure_reporter;
mod outputs;
mod profile;
mod trace;

pub use failure_reporter::format_failure;

use crate::cli::{PlayArgs, PlayMode};
use crate::error_report::format_error;
use crate::exit_status::ExitStatus;
use crate::frame_timings::FrameTimings;
use crate::gameplay_build::{FileWatcher, GameplayResolver, GameplaySource, WatchEvent, rebuild_edition};
use crate::loader::{LoadedGame, validate_replay_entities};
use crate::output::{self, format_write_error};
use crate::{interrupt, terminal};
use anyhow::{Context, Result};
use failure_reporter::FailureReporter;
use faset_runtime::output::{OutputError, OutputFile, OutputGuard, OutputKind};
use faset_runtime::render_extract::RenderExtractor;
use faset_runtime::replay::{Edit, Expectation, Replay};
use faset_runtime::timeline::{Difference, Options, Recorder, ReplayExport, Resimulation, Saved};
use faset_runtime::world::{Report, WorldError, format_entity_pointer};
use faset_runtime::{Edition, Session, World};
use outputs::{FlagOutputs, list_input_files};
use profile::ProfileWriter;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;
use trace::TraceWriter;

/// Describes [`Saved::Differs`].
pub const DIVERGENCE_MESSAGE: &str = "run from tick 0 under the latest build, the replay diverges from this session";
/// The length of a headless run without `--ticks` or a replay.
const DEFAULT_TICK_COUNT: u64 = 600;
/// The number of recent ticks that the timing percentiles cover, for `--profile` and for the Timings panel.
const PROFILE_SAMPLE_COUNT: usize = 1_000_000;
const PANEL_SAMPLE_COUNT: usize = 240;

/// The progress of a hot reload.
pub enum ReloadEvent {
    BuildStarted,
    /// The latest build and scenes are in use. `notes` describe the state that could not be migrated.
    Reloaded {
        notes: Vec<String>,
    },
    /// The previous build and scenes remain in use.
    Failed {
        error_report: String,
    },
}

pub struct Run {
    session: Session,
    session_options: Options,
    timing_sample_count: usize,
    last_tick: Option<u64>,
    gameplay_source: GameplaySource,
    /// Started by the first [`Self::poll_reload`].
    file_watcher: Option<FileWatcher>,
    output_guard: OutputGuard,
    recorder: Option<Recorder>,
    trace: Option<TraceWriter>,
    profile: Option<ProfileWriter>,
    failure_reporter: FailureReporter,
    output_error: Option<anyhow::Error>,
}

impl Run {
    /// Validates and opens the outputs, and runs to the tick of `--seek`.
    pub fn start(game: LoadedGame, args: &PlayArgs) -> Result<Self> {
        let LoadedGame { edition, gameplay_source, replay, replay_file, load_time } = game;
        let mut output_guard = OutputGuard::default();
        output_guard.add_inputs(args.replay.clone());
        // Listing the inputs scans the whole scene for assets.
        if FlagOutputs::has_any(args) {
            output_guard.add_inputs(list_input_files(&edition, &gameplay_source));
        }
        let outputs = FlagOutputs::reserve(&mut output_guard, args)?;
        if let Some(file) = &replay_file {
            validate_replay_entities(&edition, &replay, file)?;
        }

        let mode = args.mode();
        let has_history = mode != PlayMode::Headless && args.history > 0;
        let session_options = Options {
            threads: args.threads.unwrap_or_default(),
            history_bytes: has_history.then_some(args.history.saturating_mul(1 << 20)),
            hashes: has_history || args.record.is_some(),
            check_determinism: args.check_determinism,
            log: true,
        };
        let last_tick = match mode {
            PlayMode::Headless => Some(args.ticks.or(replay.last_tick()).unwrap_or(DEFAULT_TICK_COUNT)),
            PlayMode::Window | PlayMode::Console => args.ticks,
        };
        let timing_sample_count = match mode {
            _ if args.profile.is_some() => PROFILE_SAMPLE_COUNT,
            PlayMode::Window => PANEL_SAMPLE_COUNT,
            PlayMode::Console | PlayMode::Headless => 0,
        };

        faset_runtime::dedicate_current_thread();
        let session_start = Instant::now();
        let session = Session::new(edition, replay, session_options);
        let load_time = load_time + session_start.elapsed();
        let mut run = Self {
            session,
            session_options,
            timing_sample_count,
            last_tick,
            gameplay_source,
            file_watcher: None,
            output_guard,
            recorder: outputs.record.map(Recorder::new),
            trace: args
                .trace
                .as_ref()
                .map(|_| TraceWriter::create(outputs.trace, args.select.clone(), mode))
                .transpose()?,
            profile: outputs.profile.map(|output| ProfileWriter::new(output, load_time)),
            failure_reporter: FailureReporter::new(args.replay.clone(), replay_file.as_ref()),
            output_error: None,
        };
        for id in args.select.iter().filter(|id| run.world().find(id).is_none()) {
            tracing::warn!("--select: at tick 0, {}", run.world().why_missing(&format_entity_pointer(id, "")));
        }
        run.begin_timeline();
        run.seek(args.seek.unwrap_or(0));
        Ok(run)
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn world(&self) -> &World {
        self.session.world()
    }

    pub fn tick(&self) -> u64 {
        self.session.tick()
    }

    /// The tick after which the run ends, if it has a fixed length.
    pub fn last_tick(&self) -> Option<u64> {
        self.last_tick
    }

    /// Whether the current tick has no successor.
    pub fn is_finished(&self) -> bool {
        self.last_tick.is_some_and(|last_tick| self.tick() >= last_tick) || self.world().has_quit() || self.is_aborted()
    }

    /// Whether the run must end. Unlike [`Self::is_finished`], seeking backward does not undo this.
    pub fn is_aborted(&self) -> bool {
        interrupt::is_interrupted() || self.output_error.is_some() || self.session.nondeterminism().is_some()
    }

    /// Runs the next tick.
    pub fn step(&mut self) {
        let is_new_tick = self.session.tick() == self.session.reached();
        if is_new_tick {
            self.notify_before_new_tick();
        }
        self.session.step();
        if is_new_tick {
            self.notify_after_new_tick();
        }
        self.log_new_failures();
    }

    /// Moves to `tick`, or to the tick at which the run finishes if that is earlier.
    pub fn seek(&mut self, tick: u64) {
        self.session.seek(tick.min(self.session.reached()));
        self.log_new_failures();
        while self.tick() < tick && !self.is_finished() {
            self.step();
        }
    }

    /// Records `edit` for the next tick. See [`Session::edit`].
    pub fn submit_edit(&mut self, edit: Edit) -> Result<(), WorldError> {
        self.submit_edits(vec![edit])
    }

    /// Records all of `edits` for the next tick, or none.
    pub fn submit_edits(&mut self, edits: Vec<Edit>) -> Result<(), WorldError> {
        self.session.edit_all(edits)
    }

    /// Records `expectation` for `tick`. See [`Session::expect_at`].
    pub fn add_expectation(&mut self, tick: u64, expectation: Expectation) {
        self.session.expect_at(tick, expectation);
        self.log_new_failures();
    }

    /// Starts to rerun the recorded input from `start_tick` to the current tick. The timeline must not change until
    /// [`Self::finish_resimulation`], or until the result is dropped.
    pub fn start_resimulation(&self, start_tick: u64) -> Resimulation {
        self.session.start_resimulation(start_tick)
    }

    /// Replaces the timeline with `resimulation`, and returns the first difference.
    pub fn finish_resimulation(&mut self, resimulation: Resimulation) -> Option<Difference> {
        let difference = self.session.finish_resimulation(resimulation);
        self.log_new_failures();
        difference
    }

    /// Interpolates the frame and runs `late_update`. See [`RenderExtractor::prepare_frame`].
    pub fn prepare_frame(&mut self, extractor: &mut RenderExtractor, blend: f32, delta: f32) -> Report {
        extractor.prepare_frame(&mut self.session, blend, delta)
    }

    /// Rebuilds the code, rereads the scenes and hot-reloads both. Returns notes on the state that was not migrated.
    pub fn rebuild_and_reload(&mut self) -> Result<Vec<String>> {
        let edition = rebuild_edition(&mut self.gameplay_source, self.session.newest())?;
        Ok(self.session.reload(edition))
    }

    /// Hot-reloads the latest edition if the current tick ran under an older one, and returns that reload's notes.
    pub fn reload_if_outdated(&mut self) -> Option<Vec<String>> {
        let latest_edition = self.session.newest().clone();
        if Arc::ptr_eq(self.world().edition(), &latest_edition) {
            return None;
        }
        Some(self.session.reload(latest_edition))
    }

    /// Hot-reloads the edition that the file watcher has built, if there is one. It never blocks.
    pub fn poll_reload(&mut self) -> Option<ReloadEvent> {
        let watcher = self
            .file_watcher
            .get_or_insert_with(|| FileWatcher::start(self.gameplay_source.clone(), self.session.newest().clone()));
        Some(match watcher.poll_event()? {
            WatchEvent::BuildStarted => ReloadEvent::BuildStarted,
            WatchEvent::Failed(error) => {
                let error_report = format_error(&error);
                terminal::print_message(&error_report);
                ReloadEvent::Failed { error_report }
            }
            WatchEvent::Ready(edition) => {
                let notes = self.session.reload(edition);
                tracing::info!("reloaded at tick {}", self.tick());
                for note in &notes {
                    tracing::warn!("{note}");
                }
                ReloadEvent::Reloaded { notes }
            }
        })
    }

    /// Validates a file to write now, against everything that the run reads and writes.
    pub fn request_output(&self, path: &Path, kind: OutputKind) -> Result<OutputFile, OutputError> {
        let mut guard = self.output_guard.clone();
        guard.add_inputs(list_input_files(self.session.newest(), &self.gameplay_source));
        guard.request(path, kind)
    }

    /// Writes `export`, which is from this run's session.
    pub fn save_replay(&self, export: ReplayExport, path: &Path) -> Result<Saved> {
        let saved = export.write(&self.request_output(path, OutputKind::Replay)?)?;
        if saved == Saved::Differs {
            tracing::warn!("{}: {DIVERGENCE_MESSAGE}", path.display());
        }
        Ok(saved)
    }

    /// Saves a replay under an unused name in the project's `replays` directory. The returned path is relative to the
    /// current directory if it is inside it.
    pub fn save_numbered_replay(&self, export: ReplayExport) -> Result<(PathBuf, Saved)> {
        let edition = self.session.newest();
        let directory = edition.project().root().unwrap_or(Path::new("")).join("replays");
        std::fs::create_dir_all(&directory).with_context(|| format_write_error(&directory))?;
        let scene_name = Path::new(&edition.start().file).file_stem().unwrap_or_default().to_string_lossy();
        let path = output::find_unused_path(&directory, &scene_name, "replay.jsonl");
        let saved = self.save_replay(export, &path)?;
        let relative_path = std::env::current_dir().ok().and_then(|current| path.strip_prefix(current).ok());
        Ok((relative_path.unwrap_or(&path).into(), saved))
    }

    /// Starts a new timeline with another scene of the project. This ends the recording.
    pub fn open_scene(&mut self, scene_file: &str) -> Result<()> {
        let latest_edition = self.session.newest();
        let scene_path =
            latest_edition.project().to_absolute_path(scene_file).context("this game has no other scenes")?;
        let edition = if self.gameplay_source == GameplaySource::None {
            let game = LoadedGame::from_scene(&scene_path, &mut GameplayResolver::default())?;
            self.gameplay_source = game.gameplay_source;
            game.edition
        } else {
            Edition::load(&scene_path, latest_edition.library().clone())?
        };
        if let Some(recorder) = self.recorder.take() {
            tracing::warn!("{} ends here: a recording covers one timeline", recorder.path().display());
            recorder.finish(&self.session)?;
        }
        self.session = Session::new(edition, Replay::default(), self.session_options);
        self.file_watcher = None;
        self.begin_timeline();
        Ok(())
    }

    /// Adds the window's frame timings to `--profile`.
    pub fn set_frame_timings(&mut self, timings: &FrameTimings) {
        if let Some(profile) = &mut self.profile {
            profile.set_frame_timings(timings);
        }
    }

    /// Completes the outputs, logs the remaining failures and returns the run's status.
    pub fn finish(&mut self) -> Result<ExitStatus> {
        self.session.close_journal();
        self.log_new_failures();
        self.failure_reporter.log_path_warnings(&self.session);
        // The reader of a pipe may stop the run early, and then later checks do not count.
        let ended_by_reader = self.output_error.as_ref().is_some_and(output::is_broken_pipe);
        let output_errors = [
            self.output_error.take(),
            self.recorder.take().and_then(|recorder| recorder.finish(&self.session).err().map(Into::into)),
            self.trace.take().and_then(|trace| trace.finish().err()),
            self.profile.take().and_then(|profile| profile.finish(&self.session).err()),
        ];
        if let Some(error) = output_errors.into_iter().flatten().find(|error| !output::is_broken_pipe(error)) {
            return Err(error);
        }

        let unreached_check = if ended_by_reader { None } else { self.session.first_unreached_check() };
        if let Some(failure) = &unreached_check {
            self.failure_reporter.log_failure(failure);
        }
        if let Some(nondeterminism) = self.session.nondeterminism() {
            tracing::error!("{nondeterminism}");
        }
        let has_failed = self.session.diagnostic_count() > 0
            || !self.session.failures().is_empty()
            || self.session.nondeterminism().is_some()
            || unreached_check.is_some();
        Ok(if has_failed { ExitStatus::Failure } else { ExitStatus::Success })
    }

    /// Prepares a new session, and notifies the observers of its tick 0.
    fn begin_timeline(&mut self) {
        self.session.time_ticks(self.timing_sample_count);
        self.notify_after_new_tick();
        self.log_new_failures();
    }

    fn log_new_failures(&mut self) {
        self.failure_reporter.log_new_failures(&mut self.session);
    }

    /// Records the tick's input before it runs, so that a crash or a hang leaves a replay that reproduces it.
    fn notify_before_new_tick(&mut self) {
        if let Some(recorder) = &mut self.recorder
            && let Err(error) = recorder.before_step(&self.session)
        {
            self.recorder = None;
            self.output_error = Some(error.into());
        }
    }

    fn notify_after_new_tick(&mut self) {
        if let Some(trace) = &mut self.trace
            && let Err(error) = trace.after_new_tick(&self.session)
        {
            self.trace = None;
            self.output_error = Some(error);
        }
    }
}
