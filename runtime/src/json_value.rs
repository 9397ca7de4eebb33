//! Converts serializable data to `serde_json` values.

use serde::Serialize;

/// Converts through text, so that an `f32` keeps its shortest form: 0.3, not 0.30000001192092896.
///
/// Returns null for data that JSON cannot represent, such as a map with non-string keys.
pub(crate) fn to_json_value(data: &impl Serialize) -> serde_json::Value {
    serde_json::to_vec(data).and_then(|text| serde_json::from_slice(&text)).unwrap_or(serde_json::Value::Null)
}
