//! A shipped game's project file. It lists what `ship` wrote, so that the next `ship` replaces exactly that.

use crate::commands::shipped_game::GAME_DIRECTORY;
use anyhow::{Result, ensure};
use faset_runtime::scene::{PROJECT_FILE, ProjectFile, Scene, normalize_path};
use serde_json::json;
use std::path::Path;

const FILES_KEY: &str = "shipped_files";

/// Returns its path in the output directory.
pub(super) fn get_project_file_path() -> String {
    format!("{GAME_DIRECTORY}/{PROJECT_FILE}")
}

/// `other_files` are the paths of the rest of the output, relative to the output directory.
pub(super) fn format_project_file<'a>(start_scene: &Scene, other_files: impl Iterator<Item = &'a String>) -> String {
    let project = json!({
        "format": "faset.project",
        "version": 1,
        "name": start_scene.name,
        "start_scene": start_scene.file,
        FILES_KEY: Vec::from_iter(other_files),
    });
    format!("{project:#}\n")
}

/// Lists the files that an earlier `ship` wrote to `output_directory`. If there are none, it must be empty or missing.
pub(super) fn list_previous_output(output_directory: &Path) -> Result<Vec<String>> {
    let mut files = match ProjectFile::read(&output_directory.join(GAME_DIRECTORY))? {
        Some(project_file) => project_file.parse_strings(FILES_KEY, normalize_path)?,
        None => Vec::new(),
    };
    if files.is_empty() {
        // A hidden entry, such as `.gitkeep` or what a killed `ship` left, is no sign of a mistaken directory.
        let mut entries = output_directory.read_dir().into_iter().flatten().flatten();
        ensure!(
            entries.all(|entry| entry.file_name().as_encoded_bytes().starts_with(b".")),
            "{} is not empty, and has no list of files from an earlier `ship`; specify another directory",
            output_directory.display()
        );
    } else {
        files.push(get_project_file_path());
    }
    Ok(files)
}
