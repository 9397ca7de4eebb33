//! `faset.transform`.

use super::descriptor::{ComponentDescriptor, EntityContext};
use super::shorthand::expand_scalar_rotation;
use crate::scene::json_schema::to_json_schema;
use crate::scene::validator::Validator;
use faset_gameplay::serialization::{self, Deserialized, TypeSchema, Value};
use faset_gameplay::{Dimension, Transform};
use serde_json::json;

impl ComponentDescriptor for Transform {
    fn validate(&self, validator: &mut Validator, _: EntityContext) {
        validator.require_finite("position", self.position.to_array());
        validator.require_finite("rotation", self.rotation.to_array());
        validator.require_finite("scale", self.scale.to_array());
    }

    fn parse(fields: &Value, dimension: Dimension) -> Deserialized<Self> {
        serialization::deserialize(&expand_scalar_rotation(fields, "rotation", dimension), dimension)
    }

    fn json_schema(_: Dimension) -> serde_json::Value {
        let mut schema = to_json_schema(&TypeSchema::of::<Self>());
        schema["properties"]["rotation"]["type"] = json!(["number", "array"]);
        schema
    }
}
