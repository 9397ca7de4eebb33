//! Checks that a value is restored exactly from its encoding.

use super::message_pack::{self, CodecError, Encoder, Format};
use super::skipped_field::include_skipped_fields;
use super::value::Value;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt;

/// Why a value is not restored exactly.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum RoundTripError {
    Encode(CodecError),
    Decode(CodecError),
    /// The keys that lead to the first value that differs.
    Changed(Vec<String>),
}

impl fmt::Display for RoundTripError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Encode(error) => write!(formatter, "serializing it fails: {error}"),
            Self::Decode(error) => write!(formatter, "deserializing it fails: {error}"),
            Self::Changed(keys) if keys.is_empty() => formatter.write_str("it differs after deserialization"),
            Self::Changed(keys) => write!(
                formatter,
                "field `{}` differs after deserialization, as it does with `#[serde(skip)]` or a lossy `Serialize`",
                keys.join("/").escape_debug()
            ),
        }
    }
}

impl std::error::Error for RoundTripError {}

/// Encodes and decodes `data`, and compares the copy with it. Data that is larger than `max_bytes` passes unchecked.
pub(crate) fn check_round_trip<T: Serialize + DeserializeOwned>(
    data: &T,
    max_bytes: usize,
) -> Result<(), RoundTripError> {
    let encode = |data: &T, format| {
        let mut bytes = Vec::new();
        Encoder::new(&mut bytes, format).with_max_bytes(max_bytes).encode(data).map_err(RoundTripError::Encode)?;
        Ok(bytes)
    };
    let result = encode(data, Format::Named).and_then(|bytes| {
        let copy: T = message_pack::decode(&bytes).map_err(RoundTripError::Decode)?;
        include_skipped_fields(|| {
            compare_encoded(&encode(data, Format::Comparable)?, &encode(&copy, Format::Comparable)?)
        })
    });
    if result == Err(RoundTripError::Encode(CodecError::TooLarge)) { Ok(()) } else { result }
}

fn compare_encoded(original: &[u8], copy: &[u8]) -> Result<(), RoundTripError> {
    if original == copy {
        return Ok(());
    }
    let decode = |bytes| message_pack::decode(bytes).map(sort_entries).map_err(RoundTripError::Decode);
    let (original, copy) = (decode(original)?, decode(copy)?);
    if original == copy { Ok(()) } else { Err(RoundTripError::Changed(find_changed_keys(&original, &copy))) }
}

/// Sorts the entries of every map, because a hash map's copy has another order.
fn sort_entries(value: Value) -> Value {
    match value {
        Value::List(items) => Value::List(items.into_iter().map(sort_entries).collect()),
        Value::Map(entries) => {
            let mut entries: Vec<_> =
                entries.into_iter().map(|(key, value)| (sort_entries(key), sort_entries(value))).collect();
            entries.sort_by_cached_key(|(key, _)| super::encode(key));
            Value::Map(entries)
        }
        scalar => scalar,
    }
}

/// Follows the first differing field of two unequal values, as deep as both have named fields.
fn find_changed_keys<'a>(mut original: &'a Value, mut copy: &'a Value) -> Vec<String> {
    let mut keys = Vec::new();
    while let (Value::Map(_), Value::Map(_)) = (original, copy)
        && let Some((key, _)) =
            original.fields().chain(copy.fields()).find(|(key, _)| original.get(key) != copy.get(key))
    {
        keys.push(key.to_owned());
        (original, copy) = (original.get(key).unwrap_or(&Value::Null), copy.get(key).unwrap_or(&Value::Null));
    }
    keys
}
