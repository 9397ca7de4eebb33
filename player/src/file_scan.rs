//! Finds source files, and detects changes to files by polling.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use walkdir::{DirEntry, WalkDir};

/// The maximum number of entries that [`list_watched_entries`] visits.
const MAX_WATCHED_ENTRIES: usize = 50_000;

/// The metadata that changes when a file is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileStamp {
    modified: SystemTime,
    length: u64,
}

impl FileStamp {
    /// Returns `None` if `path` does not exist or its metadata is unreadable.
    pub fn read(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self { modified: metadata.modified().ok()?, length: metadata.len() })
    }
}

/// Files and directories, each with its stamp, or with `None` if it was missing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileStamps(BTreeMap<PathBuf, Option<FileStamp>>);

impl FileStamps {
    pub fn read(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut stamps = Self::default();
        stamps.insert_missing(paths);
        stamps
    }

    /// Returns the stamps that `paths` had at `time`, when `known_stamps` were read. Any other file that has been
    /// modified since counts as missing, so that it differs from its current stamp.
    pub fn reconstruct(paths: Vec<PathBuf>, known_stamps: &Self, time: SystemTime) -> Self {
        let stamps = paths.into_iter().map(|path| {
            let known_stamp = known_stamps.0.get(&path).copied();
            let stamp = known_stamp.unwrap_or_else(|| FileStamp::read(&path).filter(|stamp| stamp.modified < time));
            (path, stamp)
        });
        Self(stamps.collect())
    }

    /// Returns the current stamps of the same paths.
    pub fn read_again(&self) -> Self {
        Self::read(self.list_paths())
    }

    /// Whether nothing has changed since these stamps were read.
    pub fn is_current(&self) -> bool {
        self.0.iter().all(|(path, stamp)| FileStamp::read(path) == *stamp)
    }

    /// Adds or updates `path`.
    pub fn insert_current(&mut self, path: PathBuf) {
        let stamp = FileStamp::read(&path);
        self.0.insert(path, stamp);
    }

    /// Adds those of `paths` that are not yet included.
    pub fn insert_missing(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        for path in paths {
            self.0.entry(path).or_insert_with_key(|path| FileStamp::read(path));
        }
    }

    pub fn list_paths(&self) -> Vec<PathBuf> {
        self.0.keys().cloned().collect()
    }
}

/// Lists the files under `root` that `is_watched` accepts, and every directory. A directory's stamp changes when an
/// entry is added or removed.
pub fn list_watched_entries(root: &Path, is_watched: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let entries = walk_source_tree(root).take(MAX_WATCHED_ENTRIES).flatten();
    entries.filter(|entry| entry.file_type().is_dir() || is_watched(entry.path())).map(DirEntry::into_path).collect()
}

/// Iterates over `root` and the entries under it, skipping hidden entries and build output.
pub fn walk_source_tree(root: &Path) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> + use<> {
    WalkDir::new(root).into_iter().filter_entry(|entry| entry.depth() == 0 || !is_hidden_or_build_output(entry))
}

fn is_hidden_or_build_output(entry: &DirEntry) -> bool {
    entry.file_name().to_string_lossy().starts_with('.')
        || (entry.file_type().is_dir() && is_build_output(entry.path()))
}

/// Cargo tags its output directory as a cache, whatever its name and location, unless the directory already existed.
pub fn is_build_output(directory: &Path) -> bool {
    directory.join("CACHEDIR.TAG").exists()
        || (directory.ends_with("target") && directory.with_file_name("Cargo.toml").exists())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn a_file_that_changed_during_a_build_is_not_current_whether_or_not_it_was_known() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("module.rs");
        let build_start = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
        let write_file = |time| std::fs::File::create(&path).unwrap().set_modified(time).unwrap();
        let is_current =
            |known_stamps| FileStamps::reconstruct(vec![path.clone()], known_stamps, build_start).is_current();

        write_file(build_start - Duration::from_secs(10));
        let (known_stamps, no_stamps) = (FileStamps::read([path.clone()]), FileStamps::default());
        assert_eq!([&known_stamps, &no_stamps].map(is_current), [true, true]);
        write_file(build_start + Duration::from_secs(10));
        assert_eq!([&known_stamps, &no_stamps].map(is_current), [false, false]);
    }
}
