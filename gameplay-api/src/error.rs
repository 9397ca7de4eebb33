//! The error type of gameplay code.

use std::fmt;
use std::panic::Location;

/// The result of callbacks and most API calls. An error from a callback becomes a diagnostic, and the tick continues.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// An error message with its source location in gameplay code. `?` converts any standard error into one.
pub struct Error(Box<ErrorData>);

/// Boxed so that `Result<()>` is the size of a pointer.
struct ErrorData {
    message: String,
    location: &'static Location<'static>,
}

impl Error {
    /// Creates an error at the caller's source location.
    #[cold]
    #[track_caller]
    pub fn new(message: impl fmt::Display) -> Self {
        Self(Box::new(ErrorData { message: message.to_string(), location: Location::caller() }))
    }

    /// Returns the source location at which the error was created.
    pub fn location(&self) -> &'static Location<'static> {
        self.0.location
    }
}

impl<E: std::error::Error> From<E> for Error {
    #[track_caller]
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{self} ({})", self.location())
    }
}
