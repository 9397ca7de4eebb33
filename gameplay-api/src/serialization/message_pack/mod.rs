//! MessagePack that represents every value of serde's data model exactly.
//!
//! `rmp-serde` is not used because it writes `Some(None)` as `None`, and recurses without a limit when it encodes. The
//! format is the same as that crate's, except:
//!
//! - A [wrapped null](super::wrapped_null) is a one-byte extension that holds the number of `Some` levels.
//! - A 128-bit integer is an ordinary integer if it fits in 64 bits, and otherwise a decimal string.
//! - A type with a human-readable form uses it, so that it is the same in scenes, traces and saved state.

mod decoder;
mod encoder;
mod error;
#[cfg(test)]
mod tests;

pub(super) use decoder::decode;
pub(super) use encoder::{Encoder, Format};
pub(crate) use error::CodecError;

/// The maximum nesting depth of lists, maps, structs and enums in a gameplay type. A trace line adds four levels, and
/// stays within the 128 that JSON parsers accept.
pub const MAX_STATE_DEPTH: usize = 120;
/// The maximum nesting depth of options and newtypes in a gameplay type. They recurse without adding a container.
const MAX_WRAPPER_DEPTH: usize = u8::MAX as usize;
/// The extension type of a wrapped null.
const WRAPPED_NULL_TYPE: u8 = 0;
const NULL_MARKER: u8 = rmp::Marker::Null.to_u8();
const EXTENSION_MARKER: u8 = rmp::Marker::FixExt1.to_u8();
