//! Selects the files of a project that are shipped whether or not a scene refers to them.

use super::file_kind::is_loadable;
use super::patterns::FilePatterns;
use crate::commands::shipped_game::has_shipped_game;
use crate::file_scan::is_build_output;
use anyhow::{Result, ensure};
use faset_runtime::scene::{PROJECT_FILE, normalize_path};
use ignore::{IncrementalIgnore, WalkBuilder};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// A scene without a project file can be in any directory, and symbolic links can multiply a tree.
const MAX_DIRECTORY_ENTRIES: usize = 200_000;

/// What is shipped from a file or a directory, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Selection {
    Nothing,
    /// What a pattern of `include` matches that names the hidden or generated entry at this depth.
    Named(usize),
    /// What `include` matches.
    Included,
    /// That, and the loadable files.
    Loadable,
}

/// Returns the paths of the selected files in the project whose canonical directory is `root`.
pub(super) fn select_files(root: &Path, patterns: &FilePatterns) -> Result<Vec<String>> {
    let mut git_ignore = create_git_matcher(root);
    let mut entries = WalkDir::new(root).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    // The selection of each directory above the current entry, by depth.
    let mut parent_selections = vec![Selection::Loadable];
    let (mut files, mut entry_count) = (Vec::new(), 0);
    while let Some(entry) = entries.next() {
        entry_count += 1;
        ensure!(
            entry_count <= MAX_DIRECTORY_ENTRIES,
            "{} has more than {MAX_DIRECTORY_ENTRIES} files and directories; list some in `exclude` in {PROJECT_FILE}",
            root.display()
        );
        let entry = match entry {
            Ok(entry) => entry,
            // A link that is dangling or that leads to its own parent has no files to ship.
            Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
            Err(error) => return Err(error.into()),
        };
        parent_selections.truncate(entry.depth());
        let relative_path = entry.path().strip_prefix(root)?;
        let path = Vec::from_iter(relative_path.iter().map(|name| name.to_string_lossy())).join("/");
        let is_directory = entry.file_type().is_dir();
        let selection =
            parent_selections[entry.depth() - 1].min(classify_entry(&entry, &path, patterns, &mut git_ignore));
        let is_selected = match selection {
            Selection::Nothing => false,
            Selection::Named(depth) => {
                is_directory || patterns.is_included_under(&path, &PathBuf::from_iter(relative_path.iter().take(depth)))
            }
            Selection::Included if is_directory => patterns.has_include_patterns(),
            Selection::Loadable if is_directory || is_loadable(entry.path()) => true,
            Selection::Included | Selection::Loadable => patterns.is_included(&path),
        };
        match (is_selected && is_readable_in_game(root, &entry, &path), is_directory) {
            (true, true) => parent_selections.push(selection),
            (false, true) => entries.skip_current_dir(),
            (true, false) if entry.file_type().is_file() => files.push(path),
            (_, false) => {}
        }
    }
    for pattern in patterns.list_unmatched_includes(&files) {
        tracing::warn!("{PROJECT_FILE}: `include`: {pattern:?} selects no file");
    }
    Ok(files)
}

/// In a Git repository, the rules are Git's. Elsewhere, they are those of the project's own `.gitignore` files.
fn create_git_matcher(root: &Path) -> IncrementalIgnore {
    let is_in_repository = root.ancestors().any(|directory| directory.join(".git").exists());
    let mut builder = WalkBuilder::new(root);
    builder.standard_filters(false).git_ignore(true).current_dir(root);
    builder.require_git(is_in_repository).parents(is_in_repository);
    builder.git_exclude(is_in_repository).git_global(is_in_repository);
    builder.build_matchers().pop().expect("there is one matcher per root")
}

fn classify_entry(
    entry: &DirEntry,
    path: &str,
    patterns: &FilePatterns,
    git_ignore: &mut IncrementalIgnore,
) -> Selection {
    let is_directory = entry.file_type().is_dir();
    if patterns.is_excluded(path, is_directory) || (is_directory && has_shipped_game(entry.path())) {
        return Selection::Nothing;
    }
    let is_foreign_directory = is_directory
        && (["target", "vendor"].contains(&path)
            || is_build_output(entry.path())
            || entry.path().join(PROJECT_FILE).exists());
    if is_foreign_directory || entry.file_name().as_encoded_bytes().starts_with(b".") {
        let is_named = patterns.is_named_by_include(Path::new(path));
        return if is_named { Selection::Named(entry.depth()) } else { Selection::Nothing };
    }
    if git_ignore.matched(path, is_directory).is_ignore() { Selection::Included } else { Selection::Loadable }
}

/// Whether a scene could refer to `entry`. If not, this logs the reason.
fn is_readable_in_game(root: &Path, entry: &DirEntry, path: &str) -> bool {
    let reason = if entry.file_name().to_str().is_none() || normalize_path(path).as_deref() != Ok(path) {
        "its name is not valid on every operating system"
    } else if entry.path_is_symlink() && !entry.path().canonicalize().is_ok_and(|target| target.starts_with(root)) {
        "it is a symbolic link that leaves the project"
    } else {
        return true;
    };
    tracing::warn!("{path} is not shipped: {reason}");
    false
}
