//! Atomic replacement of a validated output.

use super::{OutputError, OutputErrorCause, OutputKind};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// How much of a file's name its temporary file repeats. File systems limit a name to 255 bytes.
const MAX_PREFIX_BYTES: usize = 200;

/// A file that may be written. [`OutputGuard`](super::OutputGuard) creates one.
#[derive(Clone, Debug)]
pub struct OutputFile {
    /// The path as it was given, for messages.
    path: PathBuf,
    /// The path with symbolic links resolved.
    target: PathBuf,
    /// `None` for an input that is rewritten on purpose.
    kind: Option<OutputKind>,
}

impl OutputFile {
    /// An input that the user asked to change, and whose new content derives from the content that was just read.
    pub fn for_update(path: &Path) -> Result<Self, OutputError> {
        Self::new(path, None)
    }

    pub(super) fn resolve(path: &Path, kind: OutputKind) -> Result<Self, OutputError> {
        Self::new(path, Some(kind))
    }

    fn new(path: &Path, kind: Option<OutputKind>) -> Result<Self, OutputError> {
        match canonicalize_output(path) {
            Ok(target) => Ok(Self { path: path.into(), target, kind }),
            Err(error) => Err(OutputError { path: path.into(), cause: error.into() }),
        }
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn target(&self) -> &Path {
        &self.target
    }

    /// Whether it is a device or a pipe, which is written to and not replaced.
    pub(super) fn is_device(&self) -> bool {
        self.target.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
    }

    /// An error in writing this file.
    pub fn to_error(&self, cause: impl Into<OutputErrorCause>) -> OutputError {
        OutputError { path: self.path.clone(), cause: cause.into() }
    }

    /// Replaces the file with `content`. Returns the open file, positioned at its end.
    pub fn write(&self, content: &[u8]) -> Result<File, OutputError> {
        let mut staged = self.stage()?;
        staged.write_all(content).map_err(|error| self.to_error(error))?;
        staged.commit()
    }

    /// Starts to write the new content beside the file.
    pub fn stage(&self) -> Result<StagedFile, OutputError> {
        let open = || {
            if self.is_device() {
                return Ok((File::create(&self.target)?, None));
            }
            // After a crash, the name says what the file is.
            let name = self.target.file_name().unwrap_or_default().to_string_lossy();
            let prefix = format!("{}.partial-", &name[..name.floor_char_boundary(MAX_PREFIX_BYTES)]);
            let directory = self.target.parent().unwrap_or(&self.target);
            let (file, path) = tempfile::Builder::new()
                .prefix(&prefix)
                .make_in(directory, |name| File::create_new(name))?
                .into_parts();
            io::Result::Ok((file, Some(path)))
        };
        let (file, temporary_path) = open().map_err(|error| self.to_error(error))?;
        Ok(StagedFile { output: self.clone(), file, temporary_path })
    }

    /// Checks that whatever is at the target now may be replaced.
    pub(super) fn check_target(&self) -> Result<(), OutputError> {
        let result = match (self.target.metadata(), self.kind) {
            (Ok(metadata), _) if metadata.is_dir() => Err(OutputErrorCause::Directory),
            (Ok(metadata), _) if metadata.is_file() && metadata.permissions().readonly() => {
                Err(OutputErrorCause::ReadOnly)
            }
            (Ok(metadata), Some(kind)) if metadata.is_file() => kind.check_replacement(&self.target),
            _ => Ok(()),
        };
        result.map_err(|cause| self.to_error(cause))
    }
}

/// The new content of an [`OutputFile`]. Dropping it leaves the existing file unchanged.
pub struct StagedFile {
    output: OutputFile,
    file: File,
    /// `None` for a device.
    temporary_path: Option<TempPath>,
}

impl StagedFile {
    /// Replaces the existing file. Returns the open file, to which more can be appended.
    pub fn commit(self) -> Result<File, OutputError> {
        let Self { output, file, temporary_path } = self;
        let Some(temporary_path) = temporary_path else { return Ok(file) };
        // A long run may have started before the file at the target was created.
        output.check_target()?;
        let replace = || {
            if let Ok(existing) = output.target.metadata() {
                file.set_permissions(existing.permissions())?;
            }
            file.sync_all()?;
            io::Result::Ok(temporary_path.persist(&output.target)?)
        };
        replace().map_err(|error| output.to_error(error))?;
        Ok(file)
    }
}

impl Write for StagedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Like [`Path::canonicalize`], but only the parent directory has to exist.
fn canonicalize_output(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| {
        let directory = std::path::absolute(path)?.parent().unwrap_or(path).canonicalize()?;
        Ok(directory.join(path.file_name().unwrap_or_default()))
    })
}
