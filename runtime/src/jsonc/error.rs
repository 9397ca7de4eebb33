//! The error for a file that cannot be used.

use super::{ErrorList, sanitize_for_terminal};
use crate::limits::FILE_BYTES;
use crate::output::OutputError;
use crate::project_path::PathErrorKind;
use std::{fmt, io};

/// Every error found in a file. `Display` gives a complete report in which each error starts with `error:`.
#[derive(Clone, PartialEq, Eq)]
pub struct FileError(Box<Repr>);

#[derive(Clone, PartialEq, Eq)]
enum Repr {
    WholeFile { name: String, kind: FileErrorKind },
    Contents(ErrorList),
}

/// An error that concerns a file as a whole. The message continues from the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages document the variants")]
pub enum FileErrorKind {
    #[error("does not exist{}", suggestion.as_ref().map_or_default(|name| format!("; did you mean `{name}`?")))]
    NotFound { suggestion: Option<String> },
    #[error("cannot be read: {description}")]
    Unreadable { kind: io::ErrorKind, description: String },
    #[error("cannot be written: {description}")]
    Unwritable { kind: io::ErrorKind, description: String },
    #[error("is a directory")]
    Directory,
    #[error("is not a regular file")]
    NotRegularFile,
    #[error("is larger than the limit of {} MiB", FILE_BYTES >> 20)]
    TooLarge,
    #[error("is not UTF-8 or UTF-16 text; save it as UTF-8")]
    UnsupportedEncoding,
    #[error("is empty; expected a {expected} file")]
    Empty { expected: &'static str },
    #[error("has a name that is not valid on every operating system")]
    NonPortableName,
    #[error(transparent)]
    InvalidPath(PathErrorKind),
    #[error("is a symbolic link that leaves the project")]
    LinkOutsideProject,
    #[error("is built in and has no file on disk")]
    InMemory,
    #[error("has no entity `{id}`: a value of a spawned or instanced entity cannot be saved to this file")]
    MissingEntity { id: String },
}

impl FileErrorKind {
    pub(crate) fn from_read_error(error: &io::Error) -> Self {
        Self::Unreadable { kind: error.kind(), description: error.to_string() }
    }

    pub(crate) fn from_write_error(error: OutputError) -> Self {
        Self::Unwritable { description: error.cause.to_string(), kind: io::Error::from(error).kind() }
    }
}

impl FileError {
    pub(crate) fn new(name: &str, kind: FileErrorKind) -> Self {
        Self(Box::new(Repr::WholeFile { name: name.to_owned(), kind }))
    }

    /// The error, if it concerns the whole file and not locations in its text.
    pub fn kind(&self) -> Option<&FileErrorKind> {
        match &*self.0 {
            Repr::WholeFile { kind, .. } => Some(kind),
            Repr::Contents(_) => None,
        }
    }

    /// The report without its leading `error:`, for use inside another message.
    pub fn message(&self) -> String {
        match &*self.0 {
            Repr::WholeFile { name, kind } => sanitize_for_terminal(&format!("{name} {kind}")),
            Repr::Contents(errors) => errors.render_without_first_label(),
        }
    }
}

impl From<ErrorList> for FileError {
    fn from(errors: ErrorList) -> Self {
        debug_assert!(!errors.is_empty());
        Self(Box::new(Repr::Contents(errors)))
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "error: {}", self.message())
    }
}

/// The same as `Display`, so that `unwrap` prints the report.
impl fmt::Debug for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for FileError {}
