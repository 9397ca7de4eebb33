//! File paths as scenes write them: relative to the project directory, with either separator.

const SEPARATORS: [char; 2] = ['/', '\\'];

/// A path that cannot name a file in a project.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the path {path:?} {kind}")]
pub struct PathError {
    /// The path as it was given.
    pub path: String,
    /// The rule that it breaks.
    pub kind: PathErrorKind,
}

/// Why a path is invalid. The message continues from the path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages document the variants")]
pub enum PathErrorKind {
    #[error("has a control character; write `/` or `\\\\` for a backslash")]
    ControlCharacter,
    #[error("is absolute; give a path relative to the project directory")]
    Absolute,
    #[error("leaves the project, whose root is the nearest directory with a project.faset.json")]
    OutsideProject,
}

/// Checks `path` without allocating unless it is invalid.
pub(crate) fn validate_path(path: &str) -> Result<(), PathError> {
    let depth = || {
        path.split(SEPARATORS).try_fold(0usize, |depth, segment| match segment {
            "" | "." => Some(depth),
            ".." => depth.checked_sub(1),
            _ => Some(depth + 1),
        })
    };
    let kind = if path.contains(char::is_control) {
        PathErrorKind::ControlCharacter
    } else if path.starts_with(SEPARATORS) || path.contains(':') {
        PathErrorKind::Absolute
    } else if depth().is_none() {
        PathErrorKind::OutsideProject
    } else {
        return Ok(());
    };
    Err(PathError { path: path.to_owned(), kind })
}

/// The canonical form of a path in a project: forward slashes, and no `.` or `..` segments.
pub fn normalize_path(path: &str) -> Result<String, PathError> {
    validate_path(path)?;
    let mut segments = Vec::new();
    for segment in path.split(SEPARATORS) {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    Ok(segments.join("/"))
}
