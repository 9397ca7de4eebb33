//! The `format` and `version` keys that identify a file.

use super::{FileError, FileErrorKind, Member, Source};
use faset_gameplay::serialization::Value;

/// The only version of each format, and of each built-in component.
const VERSION: f64 = 1.0;

/// The kind of a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Scene,
    Replay,
    Project,
}

impl Format {
    /// The value of `format`, without its `faset.` prefix.
    fn name(self) -> &'static str {
        match self {
            Self::Scene => "scene",
            Self::Replay => "replay",
            Self::Project => "project",
        }
    }

    /// Checks that `members`, of the object at offset `start`, declare this format and a supported version.
    pub fn validate_header(self, source: &Source, members: &[Member], start: usize) -> Result<(), FileError> {
        let expected = self.name();
        let parse = |member: &Member| source.parse_value(member.value.clone()).unwrap_or(Value::Null);
        let Some(format) = Member::find(members, "format") else {
            let message = match Member::find(members, "tick") {
                Some(_) if self != Self::Replay => format!("this is a replay, not a {expected} file"),
                _ => format!("`format` is missing: a {expected} file has \"format\": \"faset.{expected}\""),
            };
            return Err(source.error_at(start..start + 1, message));
        };
        let reject = |message: &str| Err(source.error_at(format.value.clone(), message));
        match parse(format).as_str().map_or_default(str::to_ascii_lowercase).strip_prefix("faset.") {
            Some(actual) if actual == expected => {}
            Some(actual @ ("scene" | "replay" | "project")) => {
                return reject(&format!("this is a {actual} file, not a {expected} file"));
            }
            _ => return reject(&format!("`format`: expected \"faset.{expected}\"")),
        }
        let Some(version) = Member::find(members, "version") else {
            return reject("`version` is missing: write \"version\": 1");
        };
        validate_version(&parse(version)).map_err(|error| source.error_at(version.value.clone(), error))
    }

    /// The top-level members of a file that must be exactly one object of this format.
    pub fn scan_document(self, source: &Source) -> Result<Vec<Member>, FileError> {
        let Some(start) = source.json.find(|character: char| !character.is_ascii_whitespace()) else {
            return Err(FileError::new(&source.name, FileErrorKind::Empty { expected: self.name() }));
        };
        let members = source.scan_members(start..source.json.len()).map_err(|error| source.to_file_error(error))?;
        self.validate_header(source, &members, start)?;
        let members_end = members.last().map_or(start, |member| member.value.end);
        let trailing = source.json[members_end..].split_once('}').map_or("", |(_, rest)| rest.trim_ascii_start());
        if trailing.is_empty() {
            return Ok(members);
        }
        let offset = source.json.len() - trailing.len();
        let message = format!("unexpected text after the end of the {}; check for an extra bracket", self.name());
        Err(source.error_at(offset..offset + 1, message))
    }
}

/// An unsupported `version` of a file or a built-in component.
#[derive(Debug, thiserror::Error)]
pub(crate) enum VersionError {
    #[error("`version` {0} is newer than this player, which reads version {VERSION}")]
    TooNew(f64),
    #[error("`version`: expected the number {VERSION}, with no quotes")]
    Quoted,
    #[error("`version`: expected {VERSION}")]
    Invalid,
}

pub(crate) fn validate_version(version: &Value) -> Result<(), VersionError> {
    match version.as_f64() {
        Some(VERSION) => Ok(()),
        Some(newer) if newer > VERSION => Err(VersionError::TooNew(newer)),
        None if version.as_str().is_some() => Err(VersionError::Quoted),
        _ => Err(VersionError::Invalid),
    }
}
