//! Classifies a project's files.

use faset_runtime::output::is_run_artifact;
use faset_runtime::scene::SIDECAR_SUFFIX;
use std::path::Path;

const ASSET_EXTENSIONS: [&str; 5] = ["png", "jpg", "jpeg", "gltf", "glb"];
/// Scenes, glTF buffers, and the formats in which gameplay code commonly reads its own data.
const DATA_EXTENSIONS: [&str; 10] = ["json", "jsonc", "bin", "csv", "ron", "toml", "tsv", "txt", "yaml", "yml"];
/// Files that have those extensions and belong to development tools.
const TOOL_FILES: [&str; 6] =
    ["cargo.toml", "clippy.toml", "cmakelists.txt", "deny.toml", "rust-toolchain.toml", "rustfmt.toml"];

/// Whether `file` is an image or a model.
pub(super) fn is_asset(file: &str) -> bool {
    has_extension(file, &ASSET_EXTENSIONS)
}

/// Whether the file at `path` is shipped although no scene refers to it, because gameplay code may load it.
pub(super) fn is_loadable(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    // A sidecar is shipped with its source.
    let is_metadata = name.ends_with(".schema.json") || name.ends_with(SIDECAR_SUFFIX);
    (is_asset(&name) || has_extension(&name, &DATA_EXTENSIONS))
        && !(is_metadata || is_screenshot(&name) || TOOL_FILES.contains(&name.as_str()))
        // A pipe would block the read.
        && !(path.is_file() && is_run_artifact(path))
}

/// Whether the window's screenshot key gives files this name.
fn is_screenshot(file_name: &str) -> bool {
    let number = file_name.strip_prefix("screenshot-").and_then(|rest| rest.strip_suffix(".png"));
    number.is_some_and(|number| number.parse::<u64>().is_ok())
}

fn has_extension(file: &str, extensions: &[&str]) -> bool {
    file.rsplit_once('.').is_some_and(|(_, actual)| extensions.iter().any(|known| known.eq_ignore_ascii_case(actual)))
}
