//! The three-way merge that applies a scene's changes to values that play has also changed.

use faset_gameplay::serialization::{self, Value};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// [`merge_values`] for typed data. If the merged fields do not form a valid `T`, the result is `new`.
pub(super) fn merge_typed<T: Serialize + DeserializeOwned + Clone>(old: &T, new: &T, live: &T) -> T {
    let merged = merge_values(&Value::of(old), &Value::of(new), &Value::of(live));
    serialization::decode(&serialization::encode(&merged)).unwrap_or_else(|_| new.clone())
}

/// `live`, with each field in which `new` differs from `old` taken from `new`.
pub(super) fn merge_values(old: &Value, new: &Value, live: &Value) -> Value {
    if old == new {
        return live.clone();
    }
    let (Value::Map(_), Value::Map(new_entries), Value::Map(_)) = (old, new, live) else { return new.clone() };
    // Different enum variants, and maps with non-string keys, have no fields to pair up.
    let is_struct = new.fields().count() == new_entries.len() && new.fields().any(|(key, _)| live.get(key).is_some());
    if !is_struct {
        return new.clone();
    }
    let merged = new.fields().map(|(key, new)| match (old.get(key), live.get(key)) {
        (Some(old), Some(live)) => (key.into(), merge_values(old, new, live)),
        _ => (key.into(), new.clone()),
    });
    let added_by_play = live.fields().filter(|(key, _)| old.get(key).is_none() && new.get(key).is_none());
    Value::Map(merged.chain(added_by_play.map(|(key, value)| (key.into(), value.clone()))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value as Json, json};

    fn merge_json(old: Json, new: Json, live: Json) -> Json {
        merge_typed(&old, &new, &live)
    }

    #[test]
    fn only_the_fields_that_the_scene_changed_replace_live_ones() {
        let old = json!({"health": 3, "motor": {"speed": 4, "jump": 1}, "removed": 0});
        let new = json!({"health": 3, "motor": {"speed": 6, "jump": 1}});
        let live = json!({"health": 1, "motor": {"speed": 4, "jump": 2}, "removed": 0, "added": 5});
        assert_eq!(merge_json(old, new, live), json!({"health": 1, "motor": {"speed": 6, "jump": 2}, "added": 5}));
    }

    #[test]
    fn a_changed_enum_variant_replaces_the_live_one() {
        let new = json!({"ball": {"radius": 2}});
        assert_eq!(merge_json(json!({"ball": {"radius": 1}}), new.clone(), json!({"box": {"size": 1}})), new);
    }
}
