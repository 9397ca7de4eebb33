//! Writes a set of files to a directory: all of them, or none.

use super::files::format_write_error;
use anyhow::{Context, Result, bail};
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// Collects files in a staging directory, from which [`Self::commit`] moves them. Dropping it removes that directory.
pub struct DirectoryWriter {
    directory: PathBuf,
    /// It is on the file system of `directory`, so that moving a file needs no space.
    staging_directory: PathBuf,
    /// The staged files' paths in `directory`. Each is staged under its index.
    relative_paths: Vec<String>,
    _lock_file: File,
}

impl DirectoryWriter {
    /// `directory` need not exist, and is not created yet.
    pub fn create(directory: &Path) -> Result<Self> {
        let format_error = || format_write_error(directory);
        let absolute_directory = std::path::absolute(directory).with_context(format_error)?;
        let parent = absolute_directory.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(directory);
        // The name is fixed, so that a retry reuses and removes what a killed process left.
        let name = absolute_directory.file_name().unwrap_or_default().to_string_lossy();
        let staging_directory = parent.join(format!(".{name}.faset-staging"));
        if staging_directory.is_symlink() {
            bail!("{}: {} is a symbolic link", format_error(), staging_directory.display());
        }
        fs::create_dir_all(&staging_directory).with_context(format_error)?;
        let lock_file = File::options().create(true).append(true).read(true).open(staging_directory.join("lock"));
        let lock_file =
            lock_file.inspect_err(|_| drop(fs::remove_dir(&staging_directory))).with_context(format_error)?;
        // Some file systems have no locks, which is no reason to fail.
        if let Err(TryLockError::WouldBlock) = lock_file.try_lock() {
            bail!("another process is writing {}", directory.display());
        }
        let writer =
            Self { directory: directory.into(), staging_directory, relative_paths: Vec::new(), _lock_file: lock_file };
        let files_directory = writer.staging_directory.join("files");
        let _ = fs::remove_dir_all(&files_directory);
        fs::create_dir(files_directory).with_context(format_error)?;
        Ok(writer)
    }

    /// Stages a file with `contents`.
    pub fn write_file(&mut self, relative_path: &str, contents: &[u8]) -> Result<()> {
        let result = fs::write(self.add_file(relative_path), contents);
        result.with_context(|| format_write_error(&self.directory.join(relative_path)))
    }

    /// Stages a copy of the file at `source_path`, with its permissions, and returns its size.
    pub fn copy_file(&mut self, relative_path: &str, source_path: &Path) -> Result<u64> {
        fs::copy(source_path, self.add_file(relative_path)).with_context(|| {
            format!("cannot copy {} to {}", source_path.display(), self.directory.join(relative_path).display())
        })
    }

    /// Removes `obsolete_files` from the directory and moves the staged files into it. Any other file at the path of a
    /// staged one is an error. After an error, the directory is as it was.
    pub fn commit(self, obsolete_files: &[String]) -> Result<()> {
        let mut undo_log = Vec::new();
        self.move_files(obsolete_files, &mut undo_log).inspect_err(|_| {
            for step in undo_log.into_iter().rev() {
                if let Err(error) = step.undo() {
                    tracing::error!("cannot restore {}: {error}", self.directory.display());
                }
            }
        })
    }

    fn add_file(&mut self, relative_path: &str) -> PathBuf {
        self.relative_paths.push(relative_path.to_owned());
        self.get_staged_path("new", self.relative_paths.len() - 1)
    }

    fn get_staged_path(&self, prefix: &str, index: usize) -> PathBuf {
        self.staging_directory.join(format!("files/{prefix}-{index}"))
    }

    fn move_files(&self, obsolete_files: &[String], undo_log: &mut Vec<Step>) -> Result<()> {
        for (index, relative_path) in obsolete_files.iter().enumerate() {
            let path = self.directory.join(relative_path);
            let parents = || Path::new(relative_path).ancestors().skip(1).filter(|parent| parent.file_name().is_some());
            // What a symbolic link leads to was not written here.
            let is_linked = parents().any(|parent| self.directory.join(parent).is_symlink());
            if is_linked || !path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
                continue;
            }
            move_file(&path, &self.get_staged_path("old", index), undo_log)
                .with_context(|| format!("cannot replace {}", path.display()))?;
            // Only an empty directory can be removed.
            let parents = parents().map(|parent| self.directory.join(parent));
            undo_log.extend(parents.take_while(|parent| fs::remove_dir(parent).is_ok()).map(Step::RemovedDirectory));
        }
        for (index, relative_path) in self.relative_paths.iter().enumerate() {
            let path = self.directory.join(relative_path);
            if path.symlink_metadata().is_ok() {
                bail!("{} already exists, so nothing was written", path.display());
            }
            create_parent_directories(&path, undo_log)
                .and_then(|()| move_file(&self.get_staged_path("new", index), &path, undo_log))
                .with_context(|| format_write_error(&path))?;
        }
        Ok(())
    }
}

impl Drop for DirectoryWriter {
    fn drop(&mut self) {
        if let Err(error) = fs::remove_dir_all(&self.staging_directory) {
            tracing::warn!("cannot remove {}: {error}", self.staging_directory.display());
        }
    }
}

/// A change that a commit has made.
enum Step {
    MovedFile { from: PathBuf, to: PathBuf },
    CreatedDirectory(PathBuf),
    RemovedDirectory(PathBuf),
}

impl Step {
    fn undo(self) -> io::Result<()> {
        match self {
            Self::MovedFile { from, to } => fs::rename(to, from),
            Self::CreatedDirectory(path) => fs::remove_dir(path),
            Self::RemovedDirectory(path) => fs::create_dir(path),
        }
    }
}

fn move_file(from: &Path, to: &Path, undo_log: &mut Vec<Step>) -> io::Result<()> {
    fs::rename(from, to)?;
    undo_log.push(Step::MovedFile { from: from.into(), to: to.into() });
    Ok(())
}

fn create_parent_directories(path: &Path, undo_log: &mut Vec<Step>) -> io::Result<()> {
    let parents: Vec<_> = path.ancestors().skip(1).filter(|parent| parent.file_name().is_some()).collect();
    for parent in parents.into_iter().rev().filter(|parent| !parent.is_dir()) {
        fs::create_dir(parent)?;
        undo_log.push(Step::CreatedDirectory(parent.into()));
    }
    Ok(())
}
