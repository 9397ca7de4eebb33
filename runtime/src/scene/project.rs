//! The project directory. A scene's paths are relative to it, and no read leaves it.

use super::project_file::ProjectFile;
use crate::jsonc::{FileError, FileErrorKind, Source, read_file};
use crate::project_path::normalize_path;
use faset_gameplay::serialization::UnknownName;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The name of the file that marks a project directory.
pub const PROJECT_FILE: &str = "project.faset.json";
/// The number of bytes at each end of a file in which [`Project::scene_files`] searches for the format name.
const FORMAT_SEARCH_BYTES: usize = 1 << 16;
/// The maximum number of directory entries in a listing. A scene without a project file can be in any directory.
const MAX_DIRECTORY_ENTRIES: usize = 200_000;

/// A game's files. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Project(Arc<Storage>);

#[derive(Debug)]
enum Storage {
    /// A canonical path.
    Directory(PathBuf),
    Memory(BTreeMap<String, Vec<u8>>),
}

impl Project {
    /// The project of a scene file, and the scene's path in it.
    ///
    /// The project directory is the nearest ancestor with a `project.faset.json`, or else the scene's own directory.
    pub fn locate(scene_path: &Path) -> Result<(Self, String), FileError> {
        let name = scene_path.display().to_string();
        let scene = canonicalize(scene_path, &name)?;
        let directory = scene.parent().filter(|_| !scene.is_dir());
        let directory = directory.ok_or_else(|| FileError::new(&name, FileErrorKind::Directory))?;
        let root = directory.ancestors().find(|ancestor| ancestor.join(PROJECT_FILE).is_file()).unwrap_or(directory);
        let file = scene.strip_prefix(root).ok().and_then(Path::to_str).and_then(|file| normalize_path(file).ok());
        let file = file.ok_or_else(|| FileError::new(&name, FileErrorKind::NonPortableName))?;
        Ok((Self(Arc::new(Storage::Directory(root.to_owned()))), file))
    }

    /// The `start_scene` of the `project.faset.json` in `directory`, if that file exists and sets it.
    pub fn start_scene(directory: &Path) -> Result<Option<PathBuf>, FileError> {
        let Some(project_file) = ProjectFile::read(directory)? else { return Ok(None) };
        let start_scene = project_file.parse_path("start_scene", |file| {
            let root = canonicalize(&directory.join("."), &directory.display().to_string())?;
            Self(Arc::new(Storage::Directory(root))).canonicalize(file).map(drop)
        })?;
        Ok(start_scene.map(|file| directory.join(file)))
    }

    /// A project that exists only in memory, from each file's path and bytes.
    pub fn in_memory(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let files = files.into_iter().map(|(file, bytes)| (normalize_path(&file).unwrap_or(file), bytes));
        Self(Arc::new(Storage::Memory(files.collect())))
    }

    /// The project directory; `None` in memory.
    pub fn root(&self) -> Option<&Path> {
        if let Storage::Directory(root) = &*self.0 { Some(root) } else { None }
    }

    /// The absolute path of `file`, which need not exist. `None` in memory, and for a path that leaves the project.
    pub fn to_absolute_path(&self, file: &str) -> Option<PathBuf> {
        let file = normalize_path(file).ok()?;
        Some(file.split('/').fold(self.root()?.to_owned(), |path, segment| path.join(segment)))
    }

    /// Reads a regular file of the project, within the size limit.
    pub fn read(&self, file: &str) -> Result<Vec<u8>, FileError> {
        match &*self.0 {
            Storage::Directory(_) => read_file(&self.canonicalize(file)?, &self.display_name(file)),
            Storage::Memory(files) => {
                let bytes = files.get(&normalize_file(file)?).cloned();
                bytes.ok_or_else(|| FileError::new(file, FileErrorKind::NotFound { suggestion: None }))
            }
        }
    }

    /// The sorted paths of its files, except hidden files, `target/`, `vendor/` and nested projects.
    pub fn files(&self) -> Vec<String> {
        let root = match &*self.0 {
            Storage::Directory(root) => root,
            Storage::Memory(files) => return files.keys().cloned().collect(),
        };
        let is_excluded = |entry: &walkdir::DirEntry| {
            let is_cargo_name = entry.depth() == 1 && (entry.file_name() == "target" || entry.file_name() == "vendor");
            entry.file_name().as_encoded_bytes().starts_with(b".")
                || (entry.file_type().is_dir() && (is_cargo_name || entry.path().join(PROJECT_FILE).exists()))
        };
        let entries = walkdir::WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
        let entries = entries.filter_entry(|entry| !is_excluded(entry)).take(MAX_DIRECTORY_ENTRIES).flatten();
        let files = entries.filter(|entry| entry.path().is_file());
        files.filter_map(|entry| normalize_path(entry.path().strip_prefix(root).ok()?.to_str()?).ok()).collect()
    }

    /// The scene files among [`Project::files`].
    pub fn scene_files(&self) -> Vec<String> {
        self.files().into_iter().filter(|file| self.is_scene_file(file)).collect()
    }

    pub(super) fn read_source(&self, file: &str) -> Result<Source, FileError> {
        self.decode_source(file, self.read(file)?)
    }

    pub(super) fn decode_source(&self, file: &str, bytes: Vec<u8>) -> Result<Source, FileError> {
        Source::decode(self.display_name(file), bytes)
    }

    /// The path of `file` with symbolic links resolved, which must be inside the project.
    pub fn canonicalize(&self, file: &str) -> Result<PathBuf, FileError> {
        let (Some(root), Some(path)) = (self.root(), self.to_absolute_path(&normalize_file(file)?)) else {
            return Err(FileError::new(file, FileErrorKind::InMemory));
        };
        let name = self.display_name(file);
        let canonical = canonicalize(&path, &name)?;
        if canonical.starts_with(root) {
            Ok(canonical)
        } else {
            Err(FileError::new(&name, FileErrorKind::LinkOutsideProject))
        }
    }

    /// Whether `file` is a JSON file that names the scene format. It is not parsed.
    pub fn is_scene_file(&self, file: &str) -> bool {
        let name = file.to_ascii_lowercase();
        if !(name.ends_with(".json") || name.ends_with(".jsonc")) || name.ends_with(".schema.json") {
            return false;
        }
        let Ok(bytes) = self.read(file) else { return false };
        let ends = bytes.chunks(FORMAT_SEARCH_BYTES).take(1).chain(bytes.rchunks(FORMAT_SEARCH_BYTES).take(1));
        // Without its zero bytes, ASCII text in UTF-16 is the same as in UTF-8.
        let nonzero_bytes: Vec<u8> = ends.flatten().copied().filter(|&byte| byte != 0).collect();
        String::from_utf8_lossy(&nonzero_bytes).contains("\"faset.scene\"")
    }

    /// The name of `file` in reports: relative to the current directory if it is inside it, and else absolute.
    fn display_name(&self, file: &str) -> String {
        let Some(path) = self.to_absolute_path(file) else { return file.to_owned() };
        let current_directory = Path::new(".").canonicalize().unwrap_or_default();
        path.strip_prefix(current_directory).unwrap_or(&path).display().to_string()
    }
}

/// [`normalize_path`] with a [`FileError`].
pub(super) fn normalize_file(file: &str) -> Result<String, FileError> {
    normalize_path(file).map_err(|error| FileError::new(file, FileErrorKind::InvalidPath(error.kind)))
}

/// Resolves `path`. If it does not exist, the error suggests a similar name in the same directory.
fn canonicalize(path: &Path, display_name: &str) -> Result<PathBuf, FileError> {
    path.canonicalize().map_err(|error| {
        if error.kind() != std::io::ErrorKind::NotFound {
            return FileError::new(display_name, FileErrorKind::from_read_error(&error));
        }
        let entries = path.with_file_name(".").read_dir().into_iter().flatten().flatten().take(MAX_DIRECTORY_ENTRIES);
        let sibling_names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        let name = path.file_name().map_or_default(|name| name.to_string_lossy());
        let candidates = sibling_names.iter().map(String::as_str).filter(|sibling| *sibling != name);
        let suggestion = UnknownName::new("file", &name, candidates).suggestion().map(str::to_owned);
        FileError::new(display_name, FileErrorKind::NotFound { suggestion })
    })
}
