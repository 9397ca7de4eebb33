//! The only way to write a file.
//!
//! An [`OutputFile`] is a path that may be written: it is no input and no other output of the run ([`OutputGuard`]),
//! and any file there is of the same [`OutputKind`], or of no kind that an author keeps. The file is replaced
//! atomically, so a failed write leaves it unchanged.

mod file;
mod guard;
mod kind;

pub use file::{OutputFile, StagedFile};
pub use guard::OutputGuard;
pub use kind::{OutputKind, SCREENSHOT_SOFTWARE, is_run_artifact};

use std::io;
use std::path::PathBuf;

/// Why a file cannot be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct OutputError {
    /// The path as it was given.
    pub path: PathBuf,
    /// The cause.
    pub cause: OutputErrorCause,
}

/// The cause of an [`OutputError`].
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages document the variants")]
pub enum OutputErrorCause {
    #[error("that would overwrite an input of this run")]
    Input,
    #[error("that would overwrite another output of this run")]
    OtherOutput,
    #[error("that would overwrite {actual} with {expected}; choose another name, or delete the file")]
    OtherKind { actual: OutputKind, expected: OutputKind },
    #[error("that would overwrite a file that is not {0}; choose another name, or delete the file")]
    UnknownKind(OutputKind),
    #[error("it is a directory")]
    Directory,
    #[error("the file is read-only")]
    ReadOnly,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<OutputError> for io::Error {
    fn from(error: OutputError) -> Self {
        let kind = match &error.cause {
            OutputErrorCause::Io(cause) => cause.kind(),
            OutputErrorCause::Directory => io::ErrorKind::IsADirectory,
            OutputErrorCause::ReadOnly => io::ErrorKind::PermissionDenied,
            _ => io::ErrorKind::AlreadyExists,
        };
        Self::new(kind, error)
    }
}
