//! Validates the outputs of a run against its inputs.

use crate::cli::PlayArgs;
use crate::gameplay_build::GameplaySource;
use crate::output::is_stdout_path;
use anyhow::{Context, Result, ensure};
use faset_runtime::Edition;
use faset_runtime::output::{OutputFile, OutputGuard, OutputKind};
use faset_runtime::scene::{AssetIndex, PROJECT_FILE};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The files that the flags name.
pub(super) struct FlagOutputs {
    /// `None` also for standard output.
    pub trace: Option<OutputFile>,
    pub record: Option<OutputFile>,
    pub profile: Option<OutputFile>,
}

impl FlagOutputs {
    /// Also validates `--capture`, which is requested again at the end, when more of the inputs are known.
    pub fn reserve(guard: &mut OutputGuard, args: &PlayArgs) -> Result<Self> {
        let file_flags = [("--record", &args.record), ("--profile", &args.profile), ("--capture", &args.capture)];
        for (flag, path) in file_flags {
            ensure!(
                path.as_deref() != Some(Path::new("-")),
                "{flag} takes a file; only --trace can go to standard output"
            );
        }
        let mut reserve = |flag: &'static str, path: Option<&Path>, kind| {
            path.map(|path| guard.reserve(path, kind).context(flag)).transpose()
        };
        let outputs = Self {
            trace: reserve("--trace", args.trace.as_deref().filter(|path| !is_stdout_path(path)), OutputKind::Trace)?,
            record: reserve("--record", args.record.as_deref(), OutputKind::Replay)?,
            profile: reserve("--profile", args.profile.as_deref(), OutputKind::Profile)?,
        };
        if let Some(path) = &args.capture {
            guard.request(path, OutputKind::Image).context("--capture")?;
        }
        Ok(outputs)
    }

    pub fn has_any(args: &PlayArgs) -> bool {
        [&args.trace, &args.record, &args.profile, &args.capture].iter().any(|path| path.is_some())
    }
}

/// Lists the assets, the project file, the scenes and the code that a game has used so far.
pub(super) fn list_input_files(edition: &Edition, gameplay_source: &GameplaySource) -> Vec<PathBuf> {
    let (asset_index, scenes) = (AssetIndex::new(edition.project()), edition.loaded_scenes());
    let references: BTreeSet<_> = scenes.iter().flat_map(|scene| scene.assets()).collect();
    let sources = references.into_iter().filter_map(|reference| asset_index.resolve(reference).ok());
    let asset_files = sources.flat_map(|source| source.metadata_files.into_iter().chain([source.file]));
    let project_files = asset_files.chain([PROJECT_FILE.to_owned()]);
    let project_paths = project_files.filter_map(|file| edition.project().to_absolute_path(&file));
    project_paths.chain(edition.paths()).chain(gameplay_source.list_input_files()).collect()
}
