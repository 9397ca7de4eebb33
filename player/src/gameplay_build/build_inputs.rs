//! Finds the files on which a build depends. They are listed once per build, and only polled in between.

use super::cargo::BuildReport;
use crate::file_scan::list_watched_entries;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const MANIFEST_FILE: &str = "Cargo.toml";
/// The files that configure a build in their own directory or under it.
const CONFIG_FILES: [&str; 4] = [".cargo/config.toml", ".cargo/config", "rust-toolchain.toml", "rust-toolchain"];

/// Lists the inputs of a successful build, or returns `None` if `library_path` has no dep-info file beside it.
pub(super) fn list_build_inputs(
    library_path: &Path,
    package_directory: &Path,
    report: &BuildReport,
) -> Option<Vec<PathBuf>> {
    let dep_info = std::fs::read_to_string(library_path.with_extension("d")).ok()?;
    let mut paths = list_settings_files(package_directory, &report.manifests);
    for path in parse_dep_info(&dep_info).iter().map(|path| package_directory.join(path)) {
        if path.is_dir() {
            // A build script's `rerun-if-changed` names it.
            paths.extend(list_watched_entries(&path, |_| true));
        } else if !report.generated_directories.iter().any(|directory| path.starts_with(directory)) {
            paths.push(path);
        }
    }
    Some(paths)
}

/// Lists what the fix for a failed build may change. Such a build writes no dep-info file, and may have stopped before
/// it found a module or a dependency, so these are the sources and directories of every local package.
pub(super) fn list_possible_inputs(
    package_directory: &Path,
    workspace_directory: &Path,
    report: &BuildReport,
) -> Vec<PathBuf> {
    let mut pending_manifests = vec![package_directory.join(MANIFEST_FILE), workspace_directory.join(MANIFEST_FILE)];
    pending_manifests.extend_from_slice(&report.manifests);
    let (mut manifests, mut source_directories) = (BTreeSet::new(), BTreeSet::from([package_directory.to_owned()]));
    while let Some(manifest) = pending_manifests.pop() {
        let manifest = manifest.canonicalize().unwrap_or(manifest);
        if !manifests.insert(manifest.clone()) {
            continue;
        }
        for path in read_manifest_paths(&manifest) {
            if is_rust_file(&path) {
                source_directories.extend(path.parent().map(Path::to_owned));
            } else {
                pending_manifests.push(path.join(MANIFEST_FILE));
                source_directories.insert(path);
            }
        }
    }

    let mut paths = list_settings_files(package_directory, &Vec::from_iter(manifests));
    paths.extend(source_directories.iter().flat_map(|directory| list_watched_entries(directory, is_rust_file)));
    paths.extend(
        report
            .error_files
            .iter()
            .map(|file| workspace_directory.join(file))
            .filter(|path| !report.generated_directories.iter().any(|directory| path.starts_with(directory))),
    );
    paths
}

fn is_rust_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}

/// Lists `manifests`, the workspace manifests from which they may inherit, and Cargo's configuration files.
fn list_settings_files(package_directory: &Path, manifests: &[PathBuf]) -> Vec<PathBuf> {
    let parent_directories = manifests.iter().flat_map(|manifest| manifest.ancestors().skip(2));
    let parent_manifests = parent_directories.map(|directory| directory.join(MANIFEST_FILE));
    let config_files =
        package_directory.ancestors().flat_map(|directory| CONFIG_FILES.map(|file| directory.join(file)));
    parent_manifests.chain(config_files).filter(|path| path.is_file()).chain(manifests.iter().cloned()).collect()
}

/// Returns the value of each `path` key in a manifest: its path dependencies, and the root files of its targets.
fn read_manifest_paths(manifest: &Path) -> Vec<PathBuf> {
    let table = std::fs::read_to_string(manifest).ok().and_then(|text| text.parse::<toml::Table>().ok());
    let mut tables = Vec::from_iter(&table);
    let mut paths = Vec::new();
    while let Some(table) = tables.pop() {
        paths
            .extend(table.get("path").and_then(toml::Value::as_str).map(|path| manifest.with_file_name("").join(path)));
        tables.extend(table.values().filter_map(toml::Value::as_table));
    }
    paths
}

/// Returns the prerequisites of the Makefile rule that Cargo writes. It escapes only spaces.
fn parse_dep_info(text: &str) -> Vec<PathBuf> {
    // A path cannot contain a null character.
    let rule = text.lines().next().unwrap_or_default().replace("\\ ", "\0");
    rule.split(' ').skip(1).filter(|word| !word.is_empty()).map(|word| word.replace('\0', " ").into()).collect()
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    #[test]
    fn a_dep_info_path_may_have_spaces_colons_and_backslashes() {
        let paths = super::parse_dep_info("C:\\my\\ game\\game.dll: C:\\my\\ game\\lib.rs src/a:\\ b.rs\n");
        assert_eq!(paths, ["C:\\my game\\lib.rs", "src/a: b.rs"].map(PathBuf::from));
    }
}
