//! `faset_player ship`: packages a game in a directory that runs without Rust.

mod file_kind;
mod manifest;
mod patterns;
mod project_scan;
mod references;

use super::package_name::{derive_executable_stem, derive_title};
use super::shipped_game::{GAME_DIRECTORY, get_library_file_name};
use crate::cli::ShipArgs;
use crate::gameplay_build::{BuildProfile, GameplayResolver};
use crate::interrupt;
use crate::loader::{NO_SCENE_MESSAGE, find_default_scene};
use crate::output::DirectoryWriter;
use crate::terminal::print_message;
use anyhow::{Context, Result, ensure};
use faset_runtime::Library;
use faset_runtime::scene::{ExternalReferences, PROJECT_FILE, ParsedScene, Project};
use indicatif::HumanBytes;
use patterns::FilePatterns;
use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

pub fn ship_game(args: &ShipArgs) -> Result<()> {
    let output_directory = &args.output_directory;
    let previous_files = manifest::list_previous_output(output_directory)?;
    let scene_path = match &args.scene {
        Some(path) => path.clone(),
        None => find_default_scene(Path::new(""))?.context(NO_SCENE_MESSAGE)?,
    };
    let (project, scene_file) = Project::locate(&scene_path)?;
    let root = project.root().context("the project has no directory")?;
    let patterns = FilePatterns::read(root)?;
    let parsed_scene = ParsedScene::read(&project, &scene_file)?;
    let mut resolver = GameplayResolver::new(args.gameplay.as_deref())?.with_profile(BuildProfile::Ship);
    let library_path = resolver.find_scene_source(&scene_path, &parsed_scene)?.build_library()?;
    let library = library_path.as_deref().map(Library::open_in_place).transpose()?.unwrap_or_default();
    let scene = parsed_scene.validate(&library, ExternalReferences::Rejected)?;

    let selected_files = project_scan::select_files(root, &patterns)?;
    let game_files = references::add_referenced_files(&project, &scene, &library, selected_files)?;
    // The key is the path in the output directory.
    let mut source_paths = BTreeMap::new();
    for file in game_files.iter().filter(|file| !is_reserved_name(file)) {
        if patterns.is_excluded(file, false) {
            tracing::warn!("{file} matches `exclude`, but is shipped because a scene or a model refers to it");
        }
        source_paths.insert(format!("{GAME_DIRECTORY}/{file}"), project.canonicalize(file)?);
    }
    if let Some(path) = library_path {
        warn_about_home_directory(&path);
        source_paths.insert(format!("{GAME_DIRECTORY}/{}", get_library_file_name()), path);
    }
    let executable_name = format!("{}{EXE_SUFFIX}", derive_executable_stem(&derive_title(root)));
    source_paths.insert(executable_name.clone(), std::env::current_exe().context("cannot find the player's file")?);

    let project_file = manifest::format_project_file(&scene, source_paths.keys());
    let sizes = write_output(output_directory, &source_paths, &project_file, &previous_files)?;
    for (relative_path, &size) in &sizes {
        print_message(format!("{:>12}  {relative_path}", HumanBytes(size).to_string()));
    }
    print_message(format!(
        "Shipped {} files, {}. {} plays the game, and its directory can be moved.",
        sizes.len(),
        HumanBytes(sizes.values().sum()),
        output_directory.join(executable_name).display()
    ));
    Ok(())
}

/// Whether a project file at this path would replace a generated one, or hide that the directory is a shipped game.
fn is_reserved_name(file: &str) -> bool {
    [PROJECT_FILE, &get_library_file_name(), "Cargo.toml"].iter().any(|name| name.eq_ignore_ascii_case(file))
}

/// Replaces `previous_files` with the new output, and returns the size of each of its files.
fn write_output(
    output_directory: &Path,
    source_paths: &BTreeMap<String, PathBuf>,
    project_file: &str,
    previous_files: &[String],
) -> Result<BTreeMap<String, u64>> {
    interrupt::install_handler();
    let mut writer = DirectoryWriter::create(output_directory)?;
    let project_path = manifest::get_project_file_path();
    writer.write_file(&project_path, project_file.as_bytes())?;
    let mut sizes = BTreeMap::from([(project_path, project_file.len() as u64)]);
    for (relative_path, source_path) in source_paths {
        sizes.insert(relative_path.clone(), writer.copy_file(relative_path, source_path)?);
        ensure!(!interrupt::is_interrupted(), "interrupted, so nothing was written");
    }
    writer.commit(previous_files)?;
    Ok(sizes)
}

/// The build removes the compiler's own paths, but not those in a prebuilt library or from `env!`.
fn warn_about_home_directory(library_path: &Path) {
    let Some(home) = std::env::home_dir().filter(|home| home.parent().is_some()) else { return };
    let prefix = home.join("").display().to_string();
    if std::fs::read(library_path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(&prefix)) {
        tracing::warn!("the gameplay library contains the path {prefix}, which the game's users can read");
    }
}
