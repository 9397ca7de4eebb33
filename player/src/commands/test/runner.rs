//! Simulates replays in a worker process.

use crate::error_report::format_error;
use crate::loader::validate_replay_entities;
use crate::run::format_failure;
use crate::worker::JobRunner;
use anyhow::{Result, ensure};
use faset_runtime::replay::{Check, Replay, ReplayFile};
use faset_runtime::timeline::Options;
use faset_runtime::world::Diagnostic;
use faset_runtime::{CallTracker, Edition, Library, Session, Threads};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

/// The maximum number of failures that are reported per replay.
const MAX_REPORTED_FAILURES: usize = 10;

/// The files of a game. Serde supports every `OsString`, but only the `PathBuf` that is valid Unicode.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GameFiles {
    pub scene_path: OsString,
    /// The parent's [`Library::path`].
    pub library_path: Option<OsString>,
}

#[derive(Serialize, Deserialize)]
pub struct ReplayJob {
    pub replay_path: OsString,
    pub game: GameFiles,
    /// Whether hashes are computed and not checked.
    pub updates_hashes: bool,
    pub checks_determinism: bool,
    /// Whether other workers use the other cores.
    pub is_single_threaded: bool,
}

/// The result of a replay that ran to its end.
#[derive(Serialize, Deserialize)]
pub struct ReplayReport {
    /// Sorted by tick.
    pub failures: Vec<Failure>,
    pub warnings: Vec<String>,
    pub has_hash_mismatch: bool,
    /// Whether an expectation or a hash failed or was not reached.
    pub has_failed_check: bool,
    /// With `updates_hashes`, the simulated hash of each tick for which the replay has one.
    pub hashes: BTreeMap<u64, u64>,
}

#[derive(Serialize, Deserialize)]
pub struct Failure {
    pub tick: u64,
    pub message: String,
}

/// Loads each scene and each library once.
#[derive(Default)]
pub struct ReplayRunner {
    libraries: BTreeMap<Option<OsString>, Library>,
    editions: BTreeMap<GameFiles, Arc<Edition>>,
}

impl JobRunner for ReplayRunner {
    const NAME: &'static str = "test";
    type Job = ReplayJob;
    /// The error is the formatted report of an invalid scene or replay.
    type Output = Result<ReplayReport, String>;

    fn run_job(&mut self, job: ReplayJob) -> Self::Output {
        faset_runtime::dedicate_current_thread();
        self.run_replay(&job).map_err(|error| format_error(&error))
    }
}

impl ReplayRunner {
    fn run_replay(&mut self, job: &ReplayJob) -> Result<ReplayReport> {
        let edition = self.load_edition(&job.game)?;
        let replay_file = ReplayFile::open(job.replay_path.as_ref())?;
        let replay = replay_file.read(edition.start(), edition.library())?;
        ensure!(!replay.checks.is_empty(), "the replay checks nothing: it has no `expect` and no `hash`");
        validate_replay_entities(&edition, &replay, &replay_file)?;
        Ok(Playthrough::simulate(edition, replay, job).into_report(job))
    }

    fn load_edition(&mut self, game: &GameFiles) -> Result<Arc<Edition>> {
        let library = self.load_library(&game.library_path)?;
        if let Some(tracker) = CallTracker::current() {
            tracker.set_library(&library);
        }
        if !self.editions.contains_key(game) {
            self.editions.insert(game.clone(), Edition::load(game.scene_path.as_ref(), library)?);
        }
        Ok(self.editions[game].clone())
    }

    fn load_library(&mut self, path: &Option<OsString>) -> Result<Library> {
        if !self.libraries.contains_key(path) {
            let library = path.as_ref().map(|path| Library::open_in_place(path.as_ref())).transpose()?;
            self.libraries.insert(path.clone(), library.unwrap_or_default());
        }
        Ok(self.libraries[path].clone())
    }
}

/// A replay that has been simulated to its end.
struct Playthrough {
    session: Session,
    first_diagnostic: Option<Diagnostic>,
    /// See [`ReplayReport::hashes`].
    hashes: BTreeMap<u64, u64>,
}

impl Playthrough {
    fn simulate(edition: Arc<Edition>, replay: Replay, job: &ReplayJob) -> Self {
        let last_tick = replay.last_tick().unwrap_or(0);
        let hash_lines =
            replay.checks.iter().filter(|line| job.updates_hashes && matches!(line.content, Check::Hash(_)));
        let mut hashes: BTreeMap<_, _> = hash_lines.map(|line| (line.tick, 0)).collect();
        let threads = if job.is_single_threaded { Threads::Fixed(NonZeroUsize::MIN) } else { Threads::Auto };
        let options = Options { threads, check_determinism: job.checks_determinism, log: false, ..Options::straight() };
        let mut session = Session::new(edition, replay, options);
        let mut first_diagnostic = None;
        loop {
            let world = session.world();
            if first_diagnostic.is_none() {
                first_diagnostic = world.report().diagnostics.first().cloned();
            }
            if let Some(hash) = hashes.get_mut(&world.tick()) {
                *hash = world.hash().0;
            }
            if world.tick() == last_tick || world.has_quit() || session.nondeterminism().is_some() {
                return Self { session, first_diagnostic, hashes };
            }
            session.step();
        }
    }

    /// Only the first hash mismatch is a failure, and none is if `job` updates the hashes.
    fn into_report(self, job: &ReplayJob) -> ReplayReport {
        let (session, replay_path) = (&self.session, Some(Path::new(&job.replay_path)));
        let failed_expectations = session.failures().iter().filter(|failure| !failure.content.is_hash_mismatch());
        let hash_mismatch = session.failures().iter().find(|failure| failure.content.is_hash_mismatch());
        let unreached_check = session.first_unreached_check();
        let mut failures: Vec<Failure> = failed_expectations
            .chain(hash_mismatch.filter(|_| !job.updates_hashes))
            .chain(&unreached_check)
            .map(|failure| Failure { tick: failure.tick, message: format_failure(replay_path, failure) })
            .collect();
        let has_failed_check = !failures.is_empty();
        if let Some(diagnostic) = &self.first_diagnostic {
            let message = format!("{diagnostic}\n  total diagnostics: {}", session.diagnostic_count());
            failures.push(Failure { tick: diagnostic.tick, message });
        }
        if let Some(nondeterminism) = session.nondeterminism() {
            failures.push(Failure { tick: session.tick(), message: nondeterminism.to_string() });
        }
        failures.sort_by_key(|failure| failure.tick);
        failures.truncate(MAX_REPORTED_FAILURES);
        ReplayReport {
            failures,
            warnings: session.path_warnings().iter().map(|warning| format_failure(replay_path, warning)).collect(),
            has_hash_mismatch: hash_mismatch.is_some(),
            has_failed_check,
            hashes: self.hashes,
        }
    }
}
