//! Validates a `set` edit as far as that is possible without the entity that it changes.

use crate::jsonc::{key, value_error};
use crate::plugin::Library;
use crate::scene::{BuiltinType, set_behavior_field};
use faset_gameplay::Dimension;
use faset_gameplay::serialization::{ErrorTarget, PathSegment, UnknownName, Value, ValueError};

/// The errors in the names and in the type of `value`. Their paths are relative to the edit's object.
pub(super) fn validate_set(
    component: &str,
    field: &str,
    value: &Value,
    dimension: Dimension,
    library: &Library,
) -> Vec<ValueError> {
    let mut fields = Value::Map(Vec::new());
    if let Some(builtin) = BuiltinType::find(component) {
        if let Err(error) = builtin.require_field(field) {
            return vec![value_error([key("field")], error)];
        }
        fields.set(field, value.clone());
        let find_errors = |dimension| {
            let mut errors = builtin.find_type_errors(&fields, dimension);
            // Whether a known key applies depends on the entity's other fields, such as its `shape`.
            errors.retain(|error| error.target == ErrorTarget::Value);
            select_errors(errors, field)
        };
        // A later scene of the run may have the other dimension.
        let is_valid = [Dimension::Two, Dimension::Three].into_iter().any(|other| find_errors(other).is_empty());
        return if is_valid { Vec::new() } else { find_errors(dimension) };
    }
    let Some(type_index) = library.type_index(component) else {
        let known_names = BuiltinType::scene_type_names().chain(library.names().iter().map(|name| &**name));
        return vec![value_error([key("component")], UnknownName::new("component", component, known_names))];
    };
    set_behavior_field(&mut fields, field, value);
    // In 2D a vector may have two numbers or three, so that dimension accepts the most.
    select_errors(library.create_instances().deserialize_fields(type_index, Dimension::Two, &fields).errors, field)
}

/// The errors that concern `field` itself and not its missing siblings, each at the edit's `field` or `value`.
fn select_errors(errors: Vec<ValueError>, field: &str) -> Vec<ValueError> {
    let depth = field.split('/').count();
    let is_on_path = |error: &&ValueError| {
        let mut segments = error.path.iter().zip(field.split('/'));
        !error.path.is_empty()
            && segments.all(|(segment, name)| matches!(segment, PathSegment::Key(key) if key == name))
    };
    let relocate = |error: &ValueError| match error.target {
        ErrorTarget::Key if error.path.len() <= depth => Some(value_error([key("field")], &error.message)),
        _ if error.path.len() >= depth => Some(value_error([key("value")], error)),
        _ => None,
    };
    errors.iter().filter(is_on_path).filter_map(relocate).collect()
}
