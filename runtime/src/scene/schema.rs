//! Generates the JSON Schema of scenes from the types that parse them.

use super::Simulation;
use super::components::{BuiltinType, to_scene_fields};
use super::instance::InstanceFields;
use super::json_schema::to_json_schema;
use super::parsed_entity::{ComponentFields, EMPTY_FIELDS, EntityFields};
use super::scene_file::SceneFields;
use crate::input::InputSource;
use crate::json_value::to_json_value;
use crate::plugin::Library;
use faset_gameplay::Dimension;
use faset_gameplay::serialization::{EntityReference, TypeSchema, Value};
use serde::Serialize;
use serde_json::{Value as Json, json};

/// The JSON Schema (draft 7) of scenes that may use `library`'s behaviors.
///
/// It covers names and types. Ranges, and rules that involve other entities, are checked only by the loader.
pub fn build_schema(library: &Library) -> Json {
    let list_of = |definition: &str| json!({"type": "array", "items": {"$ref": format!("#/definitions/{definition}")}});
    let mut entity = to_json_schema(&TypeSchema::of::<EntityFields>());
    entity["required"] = json!(["id"]);
    entity["properties"]["components"] = list_of("component");
    let mut instance = to_json_schema(&TypeSchema::of::<InstanceFields>());
    instance["required"] = json!(["id", "source"]);
    instance["properties"]["additions"] = list_of("entity");

    let mut scene = to_json_schema(&TypeSchema::of::<SceneFields>());
    let properties = &mut scene["properties"];
    properties["format"] = json!({"const": "faset.scene"});
    properties["version"] = json!({"const": 1});
    properties["dimension"] = json!({"enum": [2, 3], "default": 3});
    properties["entities"] = list_of("entity");
    properties["instances"] = list_of("instance");
    annotate_properties(&mut properties["simulation"], "default", Value::of(&Simulation::default()).fields());
    let input = &mut properties["input"]["properties"];
    let source_names = json!({"enum": Vec::from_iter(InputSource::ALL.iter().map(|source| source.name()))});
    input["buttons"]["additionalProperties"]["items"] = source_names.clone();
    for direction in ["negative", "positive"] {
        input["axes"]["additionalProperties"]["properties"][direction]["items"] = source_names.clone();
    }
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A Faset scene",
        "allowComments": true,
        "allowTrailingCommas": true,
        "type": "object",
        "required": ["format", "version"],
        "properties": properties,
        "additionalProperties": false,
        "definitions": {"entity": entity, "component": build_component_schema(library), "instance": instance},
    })
}

/// A component, with the schema of its `fields` selected by its `type`.
fn build_component_schema(library: &Library) -> Json {
    let mut types: Vec<(&str, Json)> = Vec::new();
    for (name, builtin, dimension) in BuiltinType::scene_types() {
        let mut fields = (builtin.json_schema)(dimension);
        let defaults = builtin.parse(name, &EMPTY_FIELDS, dimension);
        add_defaults(&mut fields, defaults.value.map(|value| to_scene_fields(&value, dimension)), &defaults.references);
        types.push((name, fields));
    }
    let instances = library.create_instances();
    for (type_index, info) in (0..).zip(library.types()) {
        let mut fields = to_json_schema(&info.schema);
        fields["description"] = json!(info.doc);
        let field_docs = info.fields.iter().filter(|(_, doc)| !doc.is_empty());
        annotate_properties(&mut fields, "description", field_docs.map(|(name, doc)| (&**name, doc)));
        let defaults = instances.deserialize_fields(type_index, Dimension::Three, &EMPTY_FIELDS);
        add_defaults(&mut fields, defaults.value, &defaults.references);
        types.push((&info.name, fields));
    }

    let mut component = to_json_schema(&TypeSchema::of::<ComponentFields>());
    component["required"] = json!(["type"]);
    component["properties"]["type"] = json!({"enum": types.iter().map(|(name, _)| name).collect::<Vec<_>>()});
    let to_condition = |(name, fields)| {
        json!({
            "if": {"properties": {"type": {"const": name}}, "required": ["type"]},
            "then": {"properties": {"fields": fields}},
        })
    };
    component["allOf"] = types.into_iter().map(to_condition).collect();
    component
}

fn add_defaults(schema: &mut Json, defaults: Option<Value>, references: &[EntityReference]) {
    let Some(mut defaults) = defaults else { return };
    defaults.map_entities(&mut |handle| {
        let reference = handle.as_placeholder().and_then(|index| references.get(index));
        reference.map_or(Value::Null, |reference| reference.id.as_str().into())
    });
    annotate_properties(schema, "default", defaults.fields());
}

/// Sets `keyword` on each named property of an object's `schema`.
fn annotate_properties<'a>(schema: &mut Json, keyword: &str, values: impl Iterator<Item = (&'a str, impl Serialize)>) {
    for (name, value) in values {
        if let Some(property) = schema.get_mut("properties").and_then(|properties| properties.get_mut(name)) {
            property[keyword] = to_json_value(&value);
        }
    }
}
