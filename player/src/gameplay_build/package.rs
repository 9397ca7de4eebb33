//! A gameplay package, and what its latest build read.

use super::build_inputs::{list_build_inputs, list_possible_inputs};
use super::cargo::{BuildReport, run_build};
use super::error::GameplayError;
use super::profile::BuildProfile;
use crate::file_scan::FileStamps;
use anyhow::{Context, Result};
use cargo_metadata::MetadataCommand;
use faset_runtime::Library;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

/// A Cargo package with a `cdylib` target.
#[derive(Clone, Debug)]
pub struct Package {
    pub(super) name: String,
    /// The directory of its manifest.
    pub(super) directory: PathBuf,
    pub(super) profile: BuildProfile,
    workspace_directory: PathBuf,
    /// Clones share it, because the watcher's thread builds while the run protects the inputs from its outputs.
    latest_build: Arc<Mutex<LatestBuild>>,
}

#[derive(Debug, Default)]
struct LatestBuild {
    /// The files that it depends on, as it read them.
    inputs: FileStamps,
    /// The files that the latest successful build read.
    confirmed_inputs: Vec<PathBuf>,
    /// The [`Library::path`] of its result, if that was loaded.
    loaded_path: Option<PathBuf>,
}

impl PartialEq for Package {
    fn eq(&self, other: &Self) -> bool {
        (&self.directory, self.profile) == (&other.directory, other.profile)
    }
}

impl Package {
    /// Lists the `cdylib` packages of the workspace that contains `directory`. Outside a workspace, Cargo is not run.
    pub(super) fn list_in_workspace(directory: &Path) -> Result<Vec<Self>> {
        let directory = std::path::absolute(directory)?;
        if !directory.ancestors().any(|ancestor| ancestor.join("Cargo.toml").exists()) {
            return Ok(Vec::new());
        }
        let metadata = MetadataCommand::new()
            .current_dir(&directory)
            .no_deps()
            .exec()
            .with_context(|| format!("Cargo cannot read the workspace of {}", directory.display()))?;
        let libraries =
            metadata.packages.iter().filter(|package| package.targets.iter().any(|target| target.is_cdylib()));
        let packages = libraries.filter_map(|package| {
            Some(Self {
                name: package.name.to_string(),
                directory: package.manifest_path.parent()?.into(),
                profile: BuildProfile::default(),
                workspace_directory: metadata.workspace_root.clone().into(),
                latest_build: Arc::default(),
            })
        });
        Ok(packages.collect())
    }

    /// Builds the dynamic library and returns its path.
    pub(super) fn build_library(&self) -> Result<PathBuf, GameplayError> {
        let start_time = SystemTime::now();
        let stamps_at_start = {
            let mut latest_build = self.lock_latest_build();
            latest_build.loaded_path = None;
            latest_build.inputs.read_again()
        };
        let mut report = BuildReport::default();
        let result = run_build(&self.name, &self.directory, self.profile, &mut report);

        let mut latest_build = self.lock_latest_build();
        let confirmed_inputs = result.as_ref().ok().and_then(|path| list_build_inputs(path, &self.directory, &report));
        let mut paths = match confirmed_inputs {
            Some(paths) => {
                latest_build.confirmed_inputs = paths;
                Vec::new()
            }
            None => list_possible_inputs(&self.directory, &self.workspace_directory, &report),
        };
        paths.extend_from_slice(&latest_build.confirmed_inputs);
        latest_build.inputs = FileStamps::reconstruct(paths, &stamps_at_start, start_time);
        // Cargo writes the lock file itself, which must not cause another build.
        latest_build.inputs.insert_current(self.workspace_directory.join("Cargo.lock"));
        result
    }

    /// Builds the dynamic library and loads a copy of it.
    pub(super) fn load_library(&self) -> Result<Library, GameplayError> {
        let library = Library::load(&self.build_library()?)?;
        self.lock_latest_build().loaded_path = library.path().map(Path::to_owned);
        Ok(library)
    }

    /// Whether `library` is the result of the latest build that was started.
    pub(super) fn is_latest_build(&self, library: &Library) -> bool {
        library.path().is_some() && self.lock_latest_build().loaded_path.as_deref() == library.path()
    }

    /// Returns the files whose modification requires a rebuild, as the latest build read them.
    pub(super) fn get_input_stamps(&self) -> FileStamps {
        self.lock_latest_build().inputs.clone()
    }

    fn lock_latest_build(&self) -> MutexGuard<'_, LatestBuild> {
        self.latest_build.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
