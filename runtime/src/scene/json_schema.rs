//! Converts a [`TypeSchema`] to JSON Schema (draft 7).

use faset_gameplay::serialization::TypeSchema;
use serde_json::{Map, Value as Json, json};

pub(super) fn to_json_schema(schema: &TypeSchema) -> Json {
    match schema {
        TypeSchema::Any => json!({}),
        TypeSchema::Unit => json!({"type": "null"}),
        TypeSchema::Bool => json!({"type": "boolean"}),
        TypeSchema::Integer(min, max) => json!({"type": "integer", "minimum": min, "maximum": max}),
        TypeSchema::Number => json!({"type": "number"}),
        TypeSchema::Text => json!({"type": "string"}),
        TypeSchema::Entity => json!({"type": ["string", "null"], "description": "An entity's id."}),
        TypeSchema::Optional(inner) => make_nullable(to_json_schema(inner)),
        TypeSchema::List(item) => json!({"type": "array", "items": to_json_schema(item)}),
        TypeSchema::Map(value) => json!({"type": "object", "additionalProperties": to_json_schema(value)}),
        TypeSchema::Tuple(name, length) => {
            let (min_length, max_length, items) = match &**name {
                "Vec2" | "Vec3" => (2, 3, json!({"type": "number"})),
                "Vec4" | "Quat" => (4, 4, json!({"type": "number"})),
                "Color" => (3, 4, json!({"type": "number"})),
                _ => (*length, *length, json!({})),
            };
            json!({"type": "array", "minItems": min_length, "maxItems": max_length, "items": items})
        }
        TypeSchema::Struct(fields) => to_object_schema(fields),
        TypeSchema::Enum(variants) => to_enum_schema(variants),
    }
}

fn to_object_schema(fields: &[(String, TypeSchema)]) -> Json {
    let properties: Map<_, _> = fields.iter().map(|(name, schema)| (name.clone(), to_json_schema(schema))).collect();
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}

/// A unit variant is its name, and any other variant is an object with one key.
fn to_enum_schema(variants: &[(String, TypeSchema)]) -> Json {
    let (unit_variants, data_variants): (Vec<_>, Vec<_>) =
        variants.iter().cloned().partition(|(_, schema)| *schema == TypeSchema::Unit);
    let names = json!({"enum": unit_variants.iter().map(|(name, _)| name).collect::<Vec<_>>()});
    let mut object = to_object_schema(&data_variants);
    (object["minProperties"], object["maxProperties"]) = (json!(1), json!(1));
    match (unit_variants.is_empty(), data_variants.is_empty()) {
        (_, true) => names,
        (true, false) => object,
        (false, false) => json!({"anyOf": [names, object]}),
    }
}

fn make_nullable(mut schema: Json) -> Json {
    if let Some(json_type) = schema.get_mut("type").filter(|json_type| json_type.is_string()) {
        *json_type = json!([json_type, "null"]);
    } else if let Some(Json::Array(values)) = schema.get_mut("enum") {
        values.push(Json::Null);
    } else if let Some(Json::Array(alternatives)) = schema.get_mut("anyOf") {
        alternatives.push(to_json_schema(&TypeSchema::Unit));
    }
    schema
}
