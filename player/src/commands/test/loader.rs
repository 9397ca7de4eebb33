//! Finds each test's scene, and builds each gameplay library only once.
//!
//! Validating a scene runs gameplay code, which may crash, so that is left to the workers.

use super::case::{Fixture, TestCase};
use super::runner::GameFiles;
use crate::gameplay_build::{GameplayError, GameplayResolver};
use crate::loader::{LoadedGame, find_default_scene};
use anyhow::{Result, bail};
use faset_runtime::replay::ReplayFile;
use faset_runtime::scene::{ParsedScene, Project};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub struct TestLoader {
    resolver: GameplayResolver,
    /// By the scene's canonical path.
    games: BTreeMap<PathBuf, GameFiles>,
    /// The scenes and their templates.
    input_paths: Vec<PathBuf>,
}

impl TestLoader {
    /// `gameplay_path` is the value of `--gameplay`.
    pub fn new(gameplay_path: Option<&Path>) -> Result<Self> {
        Ok(Self { resolver: GameplayResolver::new(gameplay_path)?, games: BTreeMap::new(), input_paths: Vec::new() })
    }

    /// Fails only if the gameplay code does not build or load. An invalid replay or scene gives a case that fails.
    pub fn load_case(&mut self, replay_path: &Path) -> Result<TestCase> {
        match self.load_fixture(replay_path) {
            Err(error) if error.is::<GameplayError>() => Err(error),
            fixture => Ok(TestCase::new(replay_path.into(), fixture)),
        }
    }

    /// The files that the loaded cases read, other than their replays.
    pub fn into_input_paths(self) -> Vec<PathBuf> {
        self.input_paths
    }

    fn load_fixture(&mut self, replay_path: &Path) -> Result<Fixture> {
        let replay_file = ReplayFile::open(replay_path)?;
        let scene_path = match replay_file.scene() {
            Some(path) => path,
            None => find_nearest_scene(replay_path)?,
        };
        let canonical_path = scene_path.canonicalize().unwrap_or_else(|_| scene_path.clone());
        if !self.games.contains_key(&canonical_path) {
            let game = self.prepare_game(&scene_path)?;
            self.games.insert(canonical_path.clone(), game);
        }
        Ok(Fixture { replay_file, game: self.games[&canonical_path].clone() })
    }

    fn prepare_game(&mut self, scene_path: &Path) -> Result<GameFiles> {
        let (project, scene_file) = Project::locate(scene_path)?;
        let scene = ParsedScene::read(&project, &scene_file)?;
        self.input_paths.extend(scene.files().iter().filter_map(|file| project.to_absolute_path(file)));
        let library = match self.resolver.find_scene_source(scene_path, &scene) {
            Ok(source) => self.resolver.load_library(&source)?,
            // This fails in the same way, with a report that locates each unknown behavior.
            Err(_) => LoadedGame::from_scene(scene_path, &mut self.resolver)?.edition.library().clone(),
        };
        Ok(GameFiles { scene_path: scene_path.into(), library_path: library.path().map(Into::into) })
    }
}

/// Searches the ancestors of `replay_path`, and then the current directory, for a default scene.
fn find_nearest_scene(replay_path: &Path) -> Result<PathBuf> {
    for directory in replay_path.ancestors().skip(1).chain([Path::new("")]) {
        if let Some(scene_path) = find_default_scene(directory)? {
            return Ok(scene_path);
        }
    }
    bail!("the replay names no scene, and no parent directory has a project or a scene.json")
}
