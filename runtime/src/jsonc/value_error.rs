//! Errors located by a path in a value, before they are given a source span.

use super::MAX_ERRORS;
use faset_gameplay::serialization::{ErrorTarget, PathSegment, ValueError};
use std::fmt::{self, Display};

/// The path segment for an object key.
pub(crate) fn key(name: &str) -> PathSegment {
    PathSegment::Key(name.to_owned())
}

/// An error in the value at `path`.
pub(crate) fn value_error(path: impl IntoIterator<Item = PathSegment>, message: impl Display) -> ValueError {
    ValueError { path: path.into_iter().collect(), target: ErrorTarget::Value, message: message.to_string() }
}

/// Makes the path of `error` relative to an enclosing value.
pub(crate) fn prefix_error(prefix: impl IntoIterator<Item = PathSegment>, mut error: ValueError) -> ValueError {
    error.path.splice(..0, prefix);
    error
}

/// One or more errors in a value, displayed on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueErrors(pub Vec<ValueError>);

impl ValueErrors {
    /// Succeeds if `errors` is empty.
    pub(crate) fn check(errors: Vec<ValueError>) -> Result<(), Self> {
        if errors.is_empty() { Ok(()) } else { Err(Self(errors)) }
    }
}

impl Display for ValueErrors {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let messages: Vec<_> = self.0.iter().take(MAX_ERRORS).map(ValueError::to_string).collect();
        formatter.write_str(&messages.join("; "))
    }
}

impl std::error::Error for ValueErrors {}
