//! JSON with comments and trailing commas: decoding, source spans, error reports and format-preserving edits.
//!
//! A [`Source`] holds the text twice: as written, and with comments and trailing commas replaced by spaces. Both have
//! the same byte offsets, so `serde_json` parses the second while reports and edits use the first. Values are parsed
//! one span at a time, so a large scene is never held as one tree.

mod error;
mod error_list;
mod format;
mod patch;
mod source;
mod spans;
mod syntax;
mod value_error;

pub use error::{FileError, FileErrorKind};
pub use error_list::sanitize_for_terminal;
pub(crate) use error_list::{ErrorList, MAX_ERRORS};
pub(crate) use format::{Format, validate_version};
pub(crate) use patch::Patch;
pub(crate) use source::{Source, read_file};
pub(crate) use spans::{Member, Span};
pub use syntax::SyntaxError;
pub(crate) use syntax::SyntaxErrorKind;
pub use value_error::ValueErrors;
pub(crate) use value_error::{key, prefix_error, value_error};
