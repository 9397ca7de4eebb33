//! The trait that describes a built-in component to the scene format.

use crate::scene::json_schema::to_json_schema;
use crate::scene::validator::Validator;
use faset_gameplay::serialization::{self, Deserialized, PathSegment, TypeSchema, Value};
use faset_gameplay::{Component, ComponentType, Dimension, Entity, Transform};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// What validation needs to know about a component's entity.
#[derive(Clone, Copy)]
pub(crate) struct EntityContext<'a> {
    pub transform: &'a Transform,
    pub has_parent: bool,
    pub dimension: Dimension,
}

/// How far a change to a field reaches when a list item can set the same key, as a body's `colliders` can.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::scene) enum FieldScope {
    /// The component's own key, which the items use as a default. This is what a template override means.
    Key,
    /// The effective value, so every item too. This is what an edit means.
    AllItems,
}

/// Everything that the scene format knows about one built-in component type: parsing, validation, schema and assets.
///
/// The defaults suit a struct that scenes write exactly as serde does, with no asset and no entity reference.
pub(in crate::scene) trait ComponentDescriptor: ComponentType + Serialize + DeserializeOwned {
    /// Fields without a valid default. If the component fails to parse, their validation errors are only noise.
    const REQUIRED_FIELDS: &[&str] = &[];
    /// Fields that an edit cannot change in a running game.
    const READ_ONLY_FIELDS: &[&str] = &[];

    /// Checks the values, whether they come from a scene or from gameplay.
    fn validate(&self, validator: &mut Validator, entity: EntityContext);

    /// Its `type` in a scene of that dimension.
    fn scene_type(_dimension: Dimension) -> &'static str {
        Self::TYPE_NAME
    }

    /// Deserializes `fields`, without validating the values.
    fn parse(fields: &Value, dimension: Dimension) -> Deserialized<Self> {
        serialization::deserialize(fields, dimension)
    }

    /// Converts a parsed value to its canonical form, so that equivalent scenes have equal hashes.
    fn normalize(&mut self, _dimension: Dimension) {}

    /// The inverse of [`Self::parse`]. Entity references stay handles.
    fn to_fields(&self, _dimension: Dimension) -> Value {
        Value::of(self)
    }

    /// Sets `field` in the scene form `fields`, and removes the keys that the change makes invalid.
    fn set_field(fields: &mut Value, field: &str, value: &Value, _scope: FieldScope) {
        fields.set(field, value.clone());
    }

    /// Converts the `path` of a validation error to the path at which `fields` has that value.
    fn map_error_path(_fields: &Value, _path: &mut Vec<PathSegment>) {}

    /// The JSON Schema of its fields, without their defaults.
    fn json_schema(_dimension: Dimension) -> serde_json::Value {
        to_json_schema(&TypeSchema::of::<Self>())
    }

    /// The project file that it uses.
    fn asset_path(&self) -> Option<&str> {
        None
    }

    /// A copy with `map` applied to each entity reference; `None` for a type that has no references.
    fn map_references(&self, _map: &dyn Fn(Entity) -> Entity) -> Option<Component> {
        None
    }
}
