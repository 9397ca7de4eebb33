//! Selects the gameplay code for a scene.

use super::error::GameplayError;
use super::package::Package;
use super::profile::BuildProfile;
use super::source::GameplaySource;
use anyhow::{Context, Result};
use faset_runtime::Library;
use faset_runtime::scene::ParsedScene;
use std::path::Path;

/// The maximum number of behavior types that an error message lists, and of entities per type.
const MAX_LISTED_TYPES: usize = 10;
const MAX_LISTED_ENTITIES: usize = 3;

/// Finds and loads the gameplay code for scenes. It caches Cargo's metadata and the loaded libraries.
#[derive(Default)]
pub struct GameplayResolver {
    /// The source that `--gameplay` names.
    explicit_source: Option<GameplaySource>,
    /// The gameplay packages of the current directory's workspace, once they are needed.
    workspace_packages: Option<Vec<Package>>,
    libraries: Vec<(GameplaySource, Library)>,
    profile: BuildProfile,
}

impl GameplayResolver {
    /// `explicit_path` is the value of `--gameplay`.
    pub fn new(explicit_path: Option<&Path>) -> Result<Self> {
        Ok(Self { explicit_source: explicit_path.map(resolve_explicit_path).transpose()?, ..Self::default() })
    }

    /// A resolver that selects `source` for every scene.
    pub fn from_source(source: GameplaySource) -> Self {
        Self { explicit_source: Some(source), ..Self::default() }
    }

    /// Makes the sources that this resolver returns build in `profile`.
    pub fn with_profile(self, profile: BuildProfile) -> Self {
        Self { profile, ..self }
    }

    /// Returns the source of the behaviors in `scene`, which was read from `scene_path`.
    pub fn find_scene_source(&mut self, scene_path: &Path, scene: &ParsedScene) -> Result<GameplaySource> {
        let mut source = match &self.explicit_source {
            Some(source) => source.clone(),
            None => self.find_workspace_source(scene_path, scene)?,
        };
        if let GameplaySource::Package(package) = &mut source {
            package.profile = self.profile;
        }
        Ok(source)
    }

    fn find_workspace_source(&mut self, scene_path: &Path, scene: &ParsedScene) -> Result<GameplaySource> {
        let behavior_types = scene.behavior_types();
        // For a debug build the package is selected at once, so that a behavior that is added later gets this profile.
        if behavior_types.is_empty() && self.profile != BuildProfile::Debug {
            return Ok(GameplaySource::None);
        }
        let packages = match &mut self.workspace_packages {
            Some(packages) => packages,
            None => self.workspace_packages.insert(Package::list_in_workspace(Path::new("."))?),
        };
        let source = select_package(packages, scene_path);
        source.or(behavior_types.is_empty().then_some(GameplaySource::None)).with_context(|| {
            let (types, candidates) = (format_behavior_types(&behavior_types), format_candidates(packages));
            format!("the scene needs a gameplay crate for {types}. {candidates}. Specify one with --gameplay")
        })
    }

    /// Builds and loads `source` on the first call for it. A source without a library gives an empty one.
    pub fn load_library(&mut self, source: &GameplaySource) -> Result<Library, GameplayError> {
        if let Some((_, library)) = self.libraries.iter().find(|(cached_source, _)| cached_source == source) {
            return Ok(library.clone());
        }
        let library = source.load_library()?.unwrap_or_default();
        self.libraries.push((source.clone(), library.clone()));
        Ok(library)
    }
}

/// Returns the source at `explicit_path` if that is given, and otherwise the gameplay package for `directory`.
pub fn find_directory_source(directory: &Path, explicit_path: Option<&Path>) -> Result<GameplaySource> {
    if let Some(path) = explicit_path {
        return resolve_explicit_path(path);
    }
    let packages = Package::list_in_workspace(directory)?;
    let source = select_package(&packages, directory);
    if source.is_none() && !packages.is_empty() {
        tracing::warn!(
            "this workspace has several gameplay crates; specify one with --gameplay to include its behaviors"
        );
    }
    Ok(source.unwrap_or(GameplaySource::None))
}

/// Interprets `--gameplay`: a directory, a manifest or a Rust file selects a package, and any other path is a library.
fn resolve_explicit_path(path: &Path) -> Result<GameplaySource> {
    let is_source_file = path.extension().is_some_and(|extension| extension == "toml" || extension == "rs");
    if !path.is_dir() && !is_source_file {
        return Ok(GameplaySource::Prebuilt(path.into()));
    }
    let path = path.canonicalize().with_context(|| format!("--gameplay: cannot read {}", path.display()))?;
    let directory = if is_source_file { path.parent().unwrap_or(&path) } else { &path };
    let packages = Package::list_in_workspace(directory)?;
    select_package(&packages, &path).with_context(|| {
        format!("--gameplay: {} is not in a gameplay crate. {}", path.display(), format_candidates(&packages))
    })
}

/// Selects the innermost package that contains `path`, or else the only package.
fn select_package(packages: &[Package], path: &Path) -> Option<GameplaySource> {
    let containing_package = path.canonicalize().ok().and_then(|path| {
        packages
            .iter()
            .filter(|package| package.directory.canonicalize().is_ok_and(|directory| path.starts_with(directory)))
            .max_by_key(|package| package.directory.components().count())
    });
    let only_package = if let [package] = packages { Some(package) } else { None };
    containing_package.or(only_package).cloned().map(GameplaySource::Package)
}

/// `behavior_types` has each type's name with the ids of its entities.
fn format_behavior_types(behavior_types: &[(String, Vec<String>)]) -> String {
    let entries = behavior_types.iter().take(MAX_LISTED_TYPES).map(|(name, ids)| {
        let ellipsis = if ids.len() > MAX_LISTED_ENTITIES { ", …" } else { "" };
        format!("{name} (on {}{ellipsis})", ids[..ids.len().min(MAX_LISTED_ENTITIES)].join(", "))
    });
    entries.collect::<Vec<_>>().join(", ")
}

fn format_candidates(packages: &[Package]) -> String {
    if packages.is_empty() {
        return "There is no package with `crate-type = [\"cdylib\"]` in a Cargo workspace here".into();
    }
    let entries = packages.iter().map(|package| format!("{} ({})", package.name, package.directory.display()));
    format!("The candidates are {}", entries.collect::<Vec<_>>().join(", "))
}
