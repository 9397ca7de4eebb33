//! Finds the differences between two JSON values.

use crate::world::World;
use faset_gameplay::serialization::{self, Value};
use serde_json::Value as Json;

/// An innermost value that differs.
pub(super) struct FieldDifference {
    /// Keys and indices, separated by slashes.
    pub path: String,
    pub old: Json,
    pub new: Json,
}

/// Encoded behavior state in the trace format; null if it could not be serialized.
pub(super) fn decode_state(world: &World, encoded: &[u8]) -> Json {
    world.to_json(&serialization::decode(encoded).unwrap_or(Value::Null))
}

/// The differences, with paths that start with `path`. A key that only one value has is ignored, since it is a field
/// that the code added or removed.
pub(super) fn diff_json(old: &Json, new: &Json, path: &str) -> Vec<FieldDifference> {
    let join = |segment: &str| if path.is_empty() { segment.to_owned() } else { format!("{path}/{segment}") };
    match (old, new) {
        (Json::Object(old), Json::Object(new)) => {
            let common = new.iter().filter_map(|(key, new)| Some((key, old.get(key)?, new)));
            common.flat_map(|(key, old, new)| diff_json(old, new, &join(key))).collect()
        }
        (Json::Array(old), Json::Array(new)) if old.len() == new.len() => {
            let pairs = old.iter().zip(new).enumerate();
            pairs.flat_map(|(index, (old, new))| diff_json(old, new, &join(&index.to_string()))).collect()
        }
        _ if old == new => Vec::new(),
        _ => vec![FieldDifference { path: path.into(), old: old.clone(), new: new.clone() }],
    }
}
