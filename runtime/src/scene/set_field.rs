//! Sets one field of a component. Edits, template overrides and write-back all use [`set_field`].

use super::components::{BuiltinType, FieldScope, to_scene_fields};
use crate::jsonc::{ValueErrors, key, value_error};
use faset_gameplay::serialization::Value;
use faset_gameplay::{Component, Dimension};

/// Sets `field` in `fields`, the scene form of a built-in component or behavior called `type_name`.
pub(super) fn set_field(type_name: &str, fields: &mut Value, field: &str, value: &Value, scope: FieldScope) {
    match BuiltinType::find(type_name) {
        Some(builtin) => (builtin.set_field)(fields, field, value, scope),
        None => set_behavior_field(fields, field, value),
    }
}

/// Sets the field at `path`, such as `motor/speed`, and creates the missing objects on the path.
///
/// A path through a value that is not an object becomes a literal key, which deserialization then rejects.
pub(crate) fn set_behavior_field(fields: &mut Value, path: &str, value: &Value) {
    if fields.get(path).is_none()
        && let Some((name, rest)) = path.split_once('/')
        && let mut inner @ (Value::Map(_) | Value::Null) = fields.get(name).cloned().unwrap_or(Value::Null)
    {
        set_behavior_field(&mut inner, rest, value);
        fields.set(name, inner);
    } else {
        fields.set(path, value.clone());
    }
}

/// A copy of a live component with `field` set to `value`. The caller validates the result.
pub(crate) fn set_component_field(
    component: &Component,
    field: &str,
    value: &Value,
    dimension: Dimension,
) -> Result<Component, ValueErrors> {
    let builtin = BuiltinType::of(component);
    if builtin.read_only_fields.contains(&field) {
        let message = format_args!("this field cannot be changed; create a new {}", builtin.type_name);
        return Err(ValueErrors(vec![value_error([key(field)], message)]));
    }
    let mut fields = to_scene_fields(component, dimension);
    set_field(builtin.type_name, &mut fields, field, value, FieldScope::AllItems);
    let parsed = builtin.parse((builtin.scene_type)(dimension), &fields, dimension);
    parsed.value.filter(|_| parsed.errors.is_empty()).ok_or(ValueErrors(parsed.errors))
}
