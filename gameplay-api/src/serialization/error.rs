//! The errors and entity references that deserialization finds, with their paths.

use serde::{Deserialize, Serialize};

/// One segment of a path into a value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
pub enum PathSegment {
    /// A key of an object.
    Key(String),
    /// An index into a list.
    Index(usize),
}

/// The part of an object's entry that an error refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
pub enum ErrorTarget {
    /// The value.
    Value,
    /// The key, which is unknown.
    Key,
    /// The second occurrence of a duplicate key.
    RepeatedKey,
}

/// One error in a value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
pub struct ValueError {
    /// The path to the invalid entry.
    pub path: Vec<PathSegment>,
    /// The part of that entry that is invalid.
    pub target: ErrorTarget,
    /// The description of the error, without the path.
    pub message: String,
}

impl ValueError {
    /// Formats the path, as in `colliders[1].radius`.
    pub fn path_string(&self) -> String {
        let segments = self.path.iter().map(|segment| match segment {
            PathSegment::Key(key) => format!(".{}", key.escape_debug()),
            PathSegment::Index(index) => format!("[{index}]"),
        });
        segments.collect::<String>().trim_start_matches('.').to_owned()
    }
}

impl std::fmt::Display for ValueError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.target {
            ErrorTarget::Value if !self.path.is_empty() => {
                write!(formatter, "`{}`: {}", self.path_string(), self.message)
            }
            _ => formatter.write_str(&self.message),
        }
    }
}

impl std::error::Error for ValueError {}

/// An entity id in a value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
pub struct EntityReference {
    /// The path to the id.
    pub path: Vec<PathSegment>,
    /// The id as written in the input.
    pub id: String,
}
