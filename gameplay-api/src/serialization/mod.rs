//! Dynamic values, the error-collecting deserializer and the MessagePack encoding. Gameplay code does not use them.

mod deserializer;
mod error;
mod message_pack;
pub mod plain_data;
mod round_trip;
pub mod skipped_field;
mod type_schema;
mod unknown_name;
mod value;
mod wrapped_null;

pub use deserializer::{Deserialized, deserialize};
pub use error::{EntityReference, ErrorTarget, PathSegment, ValueError};
pub use message_pack::MAX_STATE_DEPTH;
pub(crate) use round_trip::{RoundTripError, check_round_trip};
pub use type_schema::TypeSchema;
pub use unknown_name::UnknownName;
pub use value::Value;

use crate::Result;
use message_pack::{Encoder, Format};
use serde::{Deserialize, Serialize};

/// The initial size of an output buffer in bytes, chosen so that a typical request does not reallocate.
const INITIAL_CAPACITY: usize = 128;

/// Like [`encode_named`], but appends to `bytes`.
pub fn append_named(data: &impl Serialize, bytes: &mut Vec<u8>) -> Result {
    Ok(Encoder::new(bytes, Format::Named).encode(data)?)
}

/// Encodes `data` with structs as maps, so that it can be read after the fields change.
pub fn encode_named(data: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(INITIAL_CAPACITY);
    append_named(data, &mut bytes)?;
    Ok(bytes)
}

/// Encodes `data` with structs as arrays. It is for this crate's types, whose field order the ABI version fixes.
pub fn encode(data: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(INITIAL_CAPACITY);
    Encoder::new(&mut bytes, Format::Compact).encode(data).expect("serializing a built-in type to a `Vec` cannot fail");
    bytes
}

/// Decodes the output of [`encode`] or [`encode_named`].
pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    Ok(message_pack::decode(bytes)?)
}
