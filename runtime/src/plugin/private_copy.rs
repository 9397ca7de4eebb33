//! Copies a library, so that the original can be rebuilt while the copy is loaded.
//!
//! The dynamic loader identifies a library by its path, so each copy has a new one. A native debugger reads the debug
//! information from that path, so the path stays valid until the process exits.

use std::env::consts::DLL_EXTENSION;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// Each anonymous copy holds a file descriptor, and a process often has a limit of 1,024.
const MAX_ANONYMOUS_COPIES: usize = 512;
const DIRECTORY_PREFIX: &str = "faset-libraries-";
const LOCK_FILE: &str = "lock";

/// Writes `bytes` to a file without a name in `directory`, and returns a path to it. The system deletes the file when
/// the process ends, even if it is killed. Returns `None` where that is not possible.
pub(super) fn create_anonymous_copy(bytes: &[u8], directory: &Path) -> Option<PathBuf> {
    static OPEN_FILES: Mutex<Vec<File>> = Mutex::new(Vec::new());
    let mut open_files = OPEN_FILES.lock().unwrap_or_else(PoisonError::into_inner);
    if open_files.len() >= MAX_ANONYMOUS_COPIES {
        return None;
    }
    let mut file = tempfile::tempfile_in(directory).ok()?;
    let path = super::os::find_open_file_path(&file)?;
    file.write_all(bytes).ok()?;
    open_files.push(file);
    Some(path)
}

/// Writes `bytes` to a new file in the temporary directory, an anonymous one if possible, and returns its path.
pub(super) fn create_temporary_copy(bytes: &[u8]) -> io::Result<PathBuf> {
    static DIRECTORY: Mutex<Option<CopyDirectory>> = Mutex::new(None);
    if let Some(path) = create_anonymous_copy(bytes, &std::env::temp_dir()) {
        return Ok(path);
    }
    match &mut *DIRECTORY.lock().unwrap_or_else(PoisonError::into_inner) {
        Some(directory) => directory.write_copy(bytes),
        empty => empty.insert(CopyDirectory::create(&std::env::temp_dir())?).write_copy(bytes),
    }
}

/// The copies of a process that cannot load an anonymous file. The next such process deletes them.
struct CopyDirectory {
    path: PathBuf,
    copy_count: u64,
    /// Locked for as long as the process runs.
    _lock_file: File,
}

impl CopyDirectory {
    fn create(parent: &Path) -> io::Result<Self> {
        remove_abandoned_directories(parent);
        let directory = tempfile::Builder::new().prefix(DIRECTORY_PREFIX).tempdir_in(parent)?;
        // The lock file gets its name only once it is locked, so that no other process takes it for abandoned.
        let lock_file = tempfile::NamedTempFile::new_in(&directory)?;
        lock_file.as_file().lock()?;
        let lock_file = lock_file.persist(directory.path().join(LOCK_FILE))?;
        Ok(Self { path: directory.keep(), copy_count: 0, _lock_file: lock_file })
    }

    fn write_copy(&mut self, bytes: &[u8]) -> io::Result<PathBuf> {
        self.copy_count += 1;
        let path = self.path.join(format!("gameplay_{}.{DLL_EXTENSION}", self.copy_count));
        fs::write(&path, bytes).map(|()| path)
    }
}

fn remove_abandoned_directories(parent: &Path) {
    for entry in parent.read_dir().into_iter().flatten().flatten() {
        let is_abandoned = entry.file_name().to_string_lossy().starts_with(DIRECTORY_PREFIX)
            && File::open(entry.path().join(LOCK_FILE)).is_ok_and(|lock_file| lock_file.try_lock().is_ok());
        if is_abandoned {
            // It may belong to another user.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_directory_is_removed_only_after_its_lock_is_released() {
        let parent = tempfile::tempdir().unwrap();
        let mut first = CopyDirectory::create(parent.path()).unwrap();
        let copy_paths = [b"1", b"2"].map(|bytes| first.write_copy(bytes).unwrap());
        let second = CopyDirectory::create(parent.path()).unwrap();
        assert_eq!(copy_paths.map(|path| fs::read(path).unwrap()), [b"1", b"2"]);

        first._lock_file.unlock().unwrap();
        CopyDirectory::create(parent.path()).unwrap();
        assert_eq!((first.path.exists(), second.path.exists()), (false, true));
    }
}
