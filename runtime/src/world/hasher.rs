//! The building blocks of the state hash. Replays store that hash, so its byte stream is part of their format.
//!
//! Nothing here uses `std::hash`, whose bytes depend on the processor and may change in any Rust release.

use faset_gameplay::serialization::{self, Value};
use serde::Serialize;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// Buffers bytes and hashes them in one call, which is faster than XXH3's streaming interface for small writes.
pub(super) struct StateHasher(Vec<u8>);

impl StateHasher {
    pub fn with_capacity(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    /// Writes `data` as MessagePack, which includes the names of enum variants but not of fields.
    pub fn write_data(&mut self, data: &impl Serialize) {
        let result = rmp_serde::encode::write(&mut self.0, data);
        debug_assert!(result.is_ok(), "the runtime's own types always serialize: {result:?}");
    }

    pub fn write_bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    pub fn write_u64(&mut self, value: u64) {
        self.write_bytes(&value.to_le_bytes());
    }

    pub fn finish(&self) -> u64 {
        xxh3_64(&self.0)
    }
}

impl From<Vec<u8>> for StateHasher {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }
}

/// Hashes encoded behavior state, independently of the order of its map entries.
pub(crate) fn hash_encoded(state: &[u8]) -> u64 {
    serialization::decode(state).map_or_else(|_| xxh3_64(state), |value| hash_value(&value))
}

/// Hashes `value`, independently of the order of its map entries. The literal seeds distinguish the variants.
pub(super) fn hash_value(value: &Value) -> u64 {
    let mix = |seed: u64, bits: u64| xxh3_64_with_seed(&bits.to_le_bytes(), seed);
    match value {
        Value::Null => 0,
        Value::Bool(value) => mix(1, u64::from(*value)),
        Value::Unsigned(number) => mix(2, *number),
        Value::Negative(number) => mix(3, number.cast_unsigned()),
        // The sign and the payload of a computed NaN depend on the processor.
        Value::F32(number) if number.is_nan() => mix(4, u64::MAX),
        Value::F64(number) if number.is_nan() => mix(5, u64::MAX),
        Value::F32(number) => mix(4, number.to_bits().into()),
        Value::F64(number) => mix(5, number.to_bits()),
        Value::Text(text) => xxh3_64(text.as_bytes()),
        Value::Bytes(bytes) => xxh3_64(bytes),
        Value::Entity(entity) => mix(entity.index() as u64, entity.generation().into()),
        Value::List(items) => items.iter().map(hash_value).fold(6, mix),
        Value::Map(entries) => {
            entries.iter().map(|(key, value)| mix(hash_value(key), hash_value(value))).fold(7, u64::wrapping_add)
        }
    }
}
