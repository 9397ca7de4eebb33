//! `faset.rigid_body_2d` and `faset.rigid_body_3d`.
//!
//! A scene gives one collider's keys beside the body's, or a `colliders` list for which those keys are the defaults.

mod fields;
mod validation;

use super::descriptor::{ComponentDescriptor, EntityContext, FieldScope};
use crate::jsonc::key;
use crate::scene::json_schema::to_json_schema;
use crate::scene::validator::Validator;
use faset_gameplay::serialization::{Deserialized, PathSegment, TypeSchema, Value};
use faset_gameplay::{Dimension, RigidBody};
use fields::{BodyFields, COLLIDER_KEYS, remove_unused_shape_keys};
use serde_json::json;

impl ComponentDescriptor for RigidBody {
    const REQUIRED_FIELDS: &[&str] = &["shape", "points", "indices"];

    fn validate(&self, validator: &mut Validator, entity: EntityContext) {
        validation::validate_body(validator, self, entity);
    }

    fn scene_type(dimension: Dimension) -> &'static str {
        match dimension {
            Dimension::Two => "faset.rigid_body_2d",
            Dimension::Three => "faset.rigid_body_3d",
        }
    }

    fn parse(fields: &Value, dimension: Dimension) -> Deserialized<Self> {
        let mut errors = Vec::new();
        let body = fields::parse_body(fields, dimension, &mut errors);
        Deserialized { value: Some(body), references: Vec::new(), errors }
    }

    fn to_fields(&self, dimension: Dimension) -> Value {
        fields::format_body(self, dimension)
    }

    fn set_field(fields: &mut Value, field: &str, value: &Value, scope: FieldScope) {
        match (scope, fields.get("colliders")) {
            (FieldScope::AllItems, _) if field == "colliders" => {
                // The new colliders inherit the single collider's material, but not its shape.
                fields.remove("shape");
                remove_unused_shape_keys(fields, &Value::Null);
                fields.set(field, value.clone());
            }
            (FieldScope::AllItems, Some(Value::List(colliders))) if COLLIDER_KEYS.contains(&field) => {
                let mut colliders = colliders.clone();
                for collider in &mut colliders {
                    Self::set_field(collider, field, value, FieldScope::Key);
                }
                fields.set("colliders", Value::List(colliders));
            }
            _ => fields.set(field, value.clone()),
        }
        if field == "shape" {
            remove_unused_shape_keys(fields, value);
        }
    }

    /// Validation names a single collider's key on the body, and one of several colliders' keys on its list item.
    fn map_error_path(fields: &Value, path: &mut Vec<PathSegment>) {
        let Some(Value::List(colliders)) = fields.get("colliders") else { return };
        match (&path[..], &colliders[..]) {
            ([PathSegment::Key(name), ..], [collider]) if name != "colliders" && collider.get(name).is_some() => {
                path.splice(..0, [key("colliders"), PathSegment::Index(0)]);
            }
            ([_, PathSegment::Index(index), PathSegment::Key(name), ..], _)
                if fields.get(name).is_some()
                    && colliders.get(*index).is_some_and(|collider| collider.get(name).is_none()) =>
            {
                path.drain(..2);
            }
            _ => {}
        }
    }

    fn json_schema(dimension: Dimension) -> serde_json::Value {
        let mut schema = to_json_schema(&TypeSchema::of::<BodyFields>());
        let properties = &mut schema["properties"];
        let indices = json!({"type": "array", "items": {"type": ["array", "integer"]}});
        properties["colliders"]["items"]["properties"]["indices"] = indices.clone();
        properties["indices"] = indices;
        if dimension == Dimension::Two {
            properties["angular_velocity"]["type"] = json!(["number", "array"]);
        }
        schema
    }
}
