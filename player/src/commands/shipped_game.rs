//! The layout of a shipped game, and how the player detects that it is one.

use crate::cli::PlayArgs;
use crate::gameplay_build::GameplaySource;
use anyhow::{Context, Result};
use faset_runtime::scene::{PROJECT_FILE, Project};
use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};

/// A player that has this directory beside its executable plays the game in it, without the debugger.
pub const GAME_DIRECTORY: &str = "faset-game";

/// The gameplay library's file name in [`GAME_DIRECTORY`].
pub fn get_library_file_name() -> String {
    format!("gameplay{DLL_SUFFIX}")
}

/// Whether `directory` has the layout of a shipped game.
pub fn has_shipped_game(directory: &Path) -> bool {
    let game_directory = directory.join(GAME_DIRECTORY);
    // A directory with a Cargo manifest is a source project that happens to have the same name.
    game_directory.join(PROJECT_FILE).exists() && !game_directory.join("Cargo.toml").exists()
}

pub struct ShippedGame {
    game_directory: PathBuf,
    scene_path: PathBuf,
}

impl ShippedGame {
    /// Looks for a game beside the running executable.
    pub fn detect() -> Result<Option<Self>> {
        let Ok(executable) = std::env::current_exe().and_then(|path| path.canonicalize()) else { return Ok(None) };
        if !executable.parent().is_some_and(has_shipped_game) {
            return Ok(None);
        }
        let game_directory = executable.with_file_name(GAME_DIRECTORY);
        Ok(Project::start_scene(&game_directory)?.map(|scene_path| Self { game_directory, scene_path }))
    }

    /// Makes `args` select this game, with the history and the debugging flags off, and returns its code.
    ///
    /// The game's directory becomes the working directory, so that gameplay code finds its data files as it does in the
    /// project. The paths in `args` keep their meaning.
    pub fn enter(self, args: &mut PlayArgs) -> Result<GameplaySource> {
        let paths = [&mut args.replay, &mut args.record, &mut args.trace, &mut args.capture, &mut args.profile];
        for path in paths.into_iter().flatten().filter(|path| *path != Path::new("-")) {
            *path = std::path::absolute(&path).with_context(|| format!("cannot resolve {}", path.display()))?;
        }
        std::env::set_current_dir(&self.game_directory)
            .with_context(|| format!("cannot enter {}", self.game_directory.display()))?;
        args.scene = Some(self.scene_path);
        args.history = 0;
        args.paused = false;
        args.debug_build = false;
        args.debug_physics = false;
        args.console = false;

        let library_path = self.game_directory.join(get_library_file_name());
        // A game without behaviors has no library, and never looks for a crate.
        Ok(if library_path.exists() { GameplaySource::Shipped(library_path) } else { GameplaySource::None })
    }
}
