//! Loads and validates a scene, its gameplay code and a replay.

use crate::assets::validate_asset_limits;
use crate::cli::PlayArgs;
use crate::demo;
use crate::file_scan::FileStamps;
use crate::gameplay_build::{BuildProfile, GameplayResolver, GameplaySource};
use anyhow::{Result, bail};
use faset_runtime::replay::{Check, Replay, ReplayFile};
use faset_runtime::scene::{ExternalReferences, PROJECT_FILE, ParsedScene, Project};
use faset_runtime::timeline::find_unknown_entity;
use faset_runtime::{Edition, FileError, Library};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub const NO_SCENE_MESSAGE: &str = "there is no scene in the current directory; specify one with --scene";

/// A validated game that is ready to run.
pub struct LoadedGame {
    pub edition: Arc<Edition>,
    pub gameplay_source: GameplaySource,
    /// Empty if there is no `replay_file`.
    pub replay: Replay,
    pub replay_file: Option<ReplayFile>,
    /// The time spent on parsing and validating the scene. It excludes the build.
    pub load_time: Duration,
}

impl LoadedGame {
    /// Loads the game that `args` select, or the demo if there is no scene.
    pub fn from_args(args: &PlayArgs) -> Result<Self> {
        let profile = if args.debug_build { BuildProfile::Debug } else { BuildProfile::Play };
        Self::from_args_with_resolver(args, GameplayResolver::new(args.gameplay.as_deref())?.with_profile(profile))
    }

    /// Like [`Self::from_args`], but `resolver` selects the code.
    pub fn from_args_with_resolver(args: &PlayArgs, mut resolver: GameplayResolver) -> Result<Self> {
        let replay_file = args.replay.as_deref().map(ReplayFile::open).transpose()?;
        let scene_path = match args.scene.clone().or_else(|| replay_file.as_ref()?.scene()) {
            Some(path) => Some(path),
            None => find_default_scene(Path::new(""))?,
        };
        let mut game = match scene_path {
            Some(path) => Self::from_scene(&path, &mut resolver)?,
            None if args.gameplay.is_some() => bail!(NO_SCENE_MESSAGE),
            None => Self::new(demo::create_edition()?, GameplaySource::Linked, Duration::ZERO),
        };
        if args.debug_build && !matches!(game.gameplay_source, GameplaySource::Package(_)) {
            tracing::warn!("--debug-build has no effect, because the player builds no crate for this game");
        }
        validate_asset_limits(game.edition.project(), game.edition.start())?;
        if let Some(file) = &replay_file {
            game.replay = file.read(game.edition.start(), game.edition.library())?;
        }
        game.replay_file = replay_file;
        Ok(game)
    }

    /// Loads the scene at `scene_path` and the gameplay code that it needs.
    pub fn from_scene(scene_path: &Path, resolver: &mut GameplayResolver) -> Result<Self> {
        let parse_start = Instant::now();
        let (project, scene_file) = Project::locate(scene_path)?;
        let mut parsed_scene = ParsedScene::read(&project, &scene_file)?;
        let stamps = FileStamps::read(parsed_scene.files().iter().filter_map(|file| project.to_absolute_path(file)));
        let parse_time = parse_start.elapsed();

        let gameplay_source = match resolver.find_scene_source(scene_path, &parsed_scene) {
            Ok(source) => source,
            Err(reason) => {
                let scene_errors = parsed_scene.validate(&Library::default(), ExternalReferences::Rejected).err();
                bail!(MissingGameplayError { scene_errors, reason });
            }
        };
        let library = resolver.load_library(&gameplay_source)?;
        // A first build takes a while, and the watcher sees only what changes after this.
        if !stamps.is_current() {
            parsed_scene = ParsedScene::read(&project, &scene_file)?;
        }

        let validation_start = Instant::now();
        let scene = parsed_scene.validate(&library, ExternalReferences::Rejected)?;
        let load_time = parse_time + validation_start.elapsed();
        Ok(Self::new(Edition::new(project, scene, library), gameplay_source, load_time))
    }

    fn new(edition: Arc<Edition>, gameplay_source: GameplaySource, load_time: Duration) -> Self {
        Self { edition, gameplay_source, replay: Replay::default(), replay_file: None, load_time }
    }
}

/// A scene has behaviors, but no gameplay crate was found for it. Displays a complete report.
#[derive(Debug, thiserror::Error)]
pub struct MissingGameplayError {
    /// The result of validating without a library: each unknown type's location, and the scene's other errors.
    scene_errors: Option<FileError>,
    reason: anyhow::Error,
}

impl fmt::Display for MissingGameplayError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(scene_errors) = &self.scene_errors {
            writeln!(formatter, "{scene_errors}")?;
        }
        write!(formatter, "error: {}", self.reason)
    }
}

/// Returns the start scene of the project in `directory`, or else its `scene.json`.
pub fn find_default_scene(directory: &Path) -> Result<Option<PathBuf>> {
    if directory.join(PROJECT_FILE).exists()
        && let Some(start_scene) = Project::start_scene(directory)?
    {
        return Ok(Some(start_scene));
    }
    Ok(Some(directory.join("scene.json")).filter(|path| path.exists()))
}

/// Rejects a replay that edits an entity which does not exist at that tick. This may simulate the replay.
pub fn validate_replay_entities(edition: &Arc<Edition>, replay: &Replay, file: &ReplayFile) -> Result<(), FileError> {
    let Some(line) = find_unknown_entity(edition, replay) else { return Ok(()) };
    let error = file.error_at(line.number.unwrap_or(1), &format!("at tick {}: {}", line.tick, line.content));
    let is_recording = replay.checks.iter().any(|line| matches!(line.content, Check::Hash(_)));
    // Another version may number its spawned entities differently, and its recordings must still play.
    let Some(mismatch) = file.find_version_mismatch().filter(|_| is_recording) else { return Err(error) };
    tracing::warn!("{}\n{mismatch}", error.message());
    Ok(())
}
