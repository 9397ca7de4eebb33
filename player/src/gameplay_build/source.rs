//! The origin of a game's code.

use super::error::GameplayError;
use super::package::Package;
use faset_runtime::Library;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub enum GameplaySource {
    /// The scene has no behaviors.
    None,
    /// The code is statically linked into the player.
    Linked,
    /// A dynamic library that is already built, and that may be replaced while the game runs.
    Prebuilt(PathBuf),
    /// A shipped game's dynamic library, which is loaded in place and never reloaded.
    Shipped(PathBuf),
    /// A package that Cargo builds.
    Package(Package),
}

impl GameplaySource {
    /// Builds the dynamic library if necessary and returns its path, or `None` if this source has no library.
    pub fn build_library(&self) -> Result<Option<PathBuf>, GameplayError> {
        Ok(match self {
            Self::None | Self::Linked => None,
            Self::Prebuilt(path) | Self::Shipped(path) => Some(path.clone()),
            Self::Package(package) => Some(package.build_library()?),
        })
    }

    /// Builds and loads the dynamic library, if this source has one.
    pub fn load_library(&self) -> Result<Option<Library>, GameplayError> {
        Ok(match self {
            Self::None | Self::Linked => None,
            Self::Prebuilt(path) => Some(Library::load(path)?),
            Self::Shipped(path) => Some(Library::open_in_place(path)?),
            Self::Package(package) => Some(package.load_library()?),
        })
    }

    /// Lists the library, or the files on which the package's latest build depends.
    pub fn list_input_files(&self) -> Vec<PathBuf> {
        match self {
            Self::None | Self::Linked => Vec::new(),
            Self::Prebuilt(path) | Self::Shipped(path) => vec![path.clone()],
            Self::Package(package) => package.get_input_stamps().list_paths(),
        }
    }
}
