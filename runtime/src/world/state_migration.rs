//! Migrates one behavior's state to new code and a changed scene, by field name.

use super::merge::merge_values;
use faset_gameplay::serialization::{Deserialized, EntityReference, ErrorTarget, PathSegment, Value, ValueError};

/// A behavior's initial state in one version of the scene. It is empty for an entity that is not in the scene.
#[derive(Default)]
pub(super) struct SceneValues<'a> {
    pub fields: Value,
    /// The names of the fields that the scene sets. The others have the code's defaults.
    pub explicit_fields: &'a [String],
}

pub(super) struct Migration {
    pub state: Value,
    /// The ids that the placeholders in `state` stand for.
    pub references: Vec<EntityReference>,
    /// An error for each field whose value the new type rejected.
    pub reset_fields: Vec<ValueError>,
}

/// Merges the scene's changes into `live`, and converts the result with `deserialize`, which is the new code's.
/// `live` is null if the old code failed to serialize it.
pub(super) fn migrate_state(
    mut live: Value,
    old: SceneValues,
    new: SceneValues,
    deserialize: impl Fn(&Value) -> Deserialized<Value>,
) -> Migration {
    let mut reset_fields = Vec::new();
    let is_live_lost = live == Value::Null;
    if is_live_lost {
        live = Value::Map(Vec::new());
        let message = "lost all of its fields, because its state cannot be serialized".to_owned();
        reset_fields.push(ValueError { path: Vec::new(), target: ErrorTarget::Value, message });
    }
    for (field, new_value) in new.fields.fields() {
        // A changed default in the code does not affect a running behavior.
        let is_explicit = old.explicit_fields.iter().chain(new.explicit_fields).any(|name| name == field);
        match (old.fields.get(field), live.get(field)) {
            // Play gave the field a value that `skip_serializing_if` omits.
            (Some(old_value), None) if !is_live_lost && (old_value == new_value || !is_explicit) => {}
            (_, None) => live.set(field, new_value.clone()),
            (Some(old_value), Some(live_value)) if is_explicit => {
                live.set(field, merge_values(old_value, new_value, live_value));
            }
            (_, Some(_)) => {}
        }
    }
    let mut parsed = deserialize(&live);
    reset_fields.append(&mut parsed.errors);
    // An unknown key is a field that the author deleted, which needs no warning.
    reset_fields.retain(|error| error.target == ErrorTarget::Value);
    let mut is_changed = false;
    for error in &reset_fields {
        is_changed |= reset_field(&mut live, &new.fields, &error.path);
    }
    if is_changed {
        parsed = deserialize(&live);
    }
    Migration { state: parsed.value.unwrap_or(Value::Null), references: parsed.references, reset_fields }
}

/// Sets the innermost field on `path` that `initial` has to its value there. Returns whether there is one.
fn reset_field(live: &mut Value, initial: &Value, path: &[PathSegment]) -> bool {
    let Some((PathSegment::Key(field), rest)) = path.split_first() else { return false };
    let Some(initial_value) = initial.get(field) else { return false };
    let mut live_value = live.get(field).cloned().unwrap_or(Value::Null);
    let is_inner_reset = reset_field(&mut live_value, initial_value, rest);
    live.set(field, if is_inner_reset { live_value } else { initial_value.clone() });
    true
}
