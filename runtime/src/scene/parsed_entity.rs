//! Parses and validates one entity.

use super::components::{BUILTIN_PREFIX, BuiltinType, EntityContext, map_references, validate_component};
use super::{SceneBehavior, SceneEntity};
use crate::jsonc::{ValueErrors, key, prefix_error, validate_version, value_error};
use crate::limits;
use crate::plugin::{BehaviorInstances, Library};
use faset_gameplay::serialization::{
    self, Deserialized, EntityReference, ErrorTarget, PathSegment, UnknownName, Value, ValueError,
};
use faset_gameplay::{Component, ComponentType, Dimension, Entity, Transform};
use serde::Deserialize;
use serde::de::IgnoredAny;

pub(super) static EMPTY_FIELDS: Value = Value::Map(Vec::new());
pub(super) const TRANSFORM_FIELDS: [&str; 3] = ["position", "rotation", "scale"];

#[derive(Default, Deserialize)]
#[expect(dead_code, reason = "the deserializer rejects keys that are not declared")]
pub(super) struct EntityFields {
    id: Option<String>,
    name: Option<String>,
    parent: Option<String>,
    components: Option<Vec<IgnoredAny>>,
    origin: Option<IgnoredAny>,
    source_id: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "the deserializer rejects keys that are not declared")]
pub(super) struct ComponentFields {
    id: Option<String>,
    r#type: String,
    version: Option<u32>,
    fields: Option<IgnoredAny>,
    origin: Option<IgnoredAny>,
    source_id: Option<IgnoredAny>,
}

/// An entity's `components`, or none if they are missing or invalid.
pub(super) fn get_components(entity: &Value) -> &[Value] {
    if let Some(Value::List(components)) = entity.get("components") { components } else { &[] }
}

/// A component's `type`, or an empty string if it is missing or invalid.
pub(super) fn get_component_type(component: &Value) -> &str {
    component.get("type").and_then(Value::as_str).unwrap_or("")
}

pub(super) fn get_component_fields(component: &Value) -> &Value {
    component.get("fields").filter(|fields| **fields != Value::Null).unwrap_or(&EMPTY_FIELDS)
}

/// Whether an entity in the scene format has a component that is not built in.
pub(crate) fn has_behaviors(entity: &Value) -> bool {
    get_components(entity).iter().any(|component| !get_component_type(component).starts_with(BUILTIN_PREFIX))
}

/// Parses and validates an entity outside any scene. Its parent and references are unresolved, and its id may be empty.
pub(crate) fn parse_entity(value: &Value, dimension: Dimension, library: &Library) -> Result<SceneEntity, ValueErrors> {
    let mut errors = Vec::new();
    let mut parsed = ParsedEntity::parse(value, dimension, &mut errors);
    parsed.validate_components(dimension, &mut errors);
    parsed.deserialize_behaviors(library, &library.create_instances(), dimension, &mut errors);
    let errors = errors.into_iter().map(|error| ValueError { path: error.find_source_path(value), ..error.cause });
    ValueErrors::check(errors.collect()).map(|()| parsed.entity)
}

/// An error in an entity.
#[derive(Clone, Debug)]
pub(super) struct EntityError {
    /// The type of the component whose fields the path is relative to. If `None`, it is relative to the entity.
    pub component: Option<String>,
    pub cause: ValueError,
}

impl EntityError {
    pub fn in_entity(cause: ValueError) -> Self {
        Self { component: None, cause }
    }

    pub fn in_component(scene_type: &str, cause: ValueError) -> Self {
        Self { component: Some(scene_type.to_owned()), cause }
    }

    /// The path of the error in `entity`, the entity as it is written.
    pub fn find_source_path(&self, entity: &Value) -> Vec<PathSegment> {
        let mut path = self.cause.path.clone();
        let Some(mut scene_type) = self.component.as_deref() else { return path };
        // A built-in component's validation also checks the entity's transform.
        if scene_type.starts_with(BUILTIN_PREFIX)
            && self.cause.target == ErrorTarget::Value
            && matches!(&path[..], [PathSegment::Key(field), ..] if TRANSFORM_FIELDS.contains(&field.as_str()))
        {
            scene_type = Transform::TYPE_NAME;
        }
        let components = get_components(entity);
        let Some(index) = components.iter().position(|component| get_component_type(component) == scene_type) else {
            return Vec::new();
        };
        let fields = get_component_fields(&components[index]);
        if let Some(builtin) = BuiltinType::find_scene_type(scene_type) {
            (builtin.map_error_path)(fields, &mut path);
        }
        let member = if path.is_empty() && matches!(fields, Value::Map(_)) { "type" } else { "fields" };
        [key("components"), PathSegment::Index(index), key(member)].into_iter().chain(path).collect()
    }
}

/// Where an entity reference is written.
#[derive(Clone, Debug)]
pub(super) struct ReferenceSite {
    pub scene_type: String,
    /// Relative to the component's fields.
    pub path: Vec<PathSegment>,
}

/// An entity with its built-in components parsed. Its ids are as written, and its behaviors need the library.
#[derive(Clone, Debug)]
pub(super) struct ParsedEntity {
    pub entity: SceneEntity,
    /// The type name and fields of each behavior that is not yet deserialized.
    pub raw_behaviors: Vec<(String, Value)>,
    /// One for each of `entity.references`.
    pub reference_sites: Vec<ReferenceSite>,
    /// The types of the components that had parse errors, and so hold default values.
    pub incomplete_components: Vec<String>,
}

impl ParsedEntity {
    /// An entity with no components.
    pub fn new(id: &str, name: Option<&str>, parent: Option<&str>) -> Self {
        let entity = SceneEntity {
            id: id.into(),
            path: None,
            name: name.filter(|name| *name != id).map(Into::into),
            parent: parent.filter(|parent| !parent.is_empty()).map(Into::into),
            transform: Transform::default(),
            components: Vec::new(),
            behaviors: Vec::new(),
            references: Vec::new(),
            instance: None,
        };
        Self { entity, raw_behaviors: Vec::new(), reference_sites: Vec::new(), incomplete_components: Vec::new() }
    }

    /// Parses everything that needs no library. An invalid value takes its default.
    pub fn parse(value: &Value, dimension: Dimension, errors: &mut Vec<EntityError>) -> Self {
        let header = serialization::deserialize::<EntityFields>(value, dimension);
        errors.extend(header.errors.into_iter().map(EntityError::in_entity));
        let header = header.value.unwrap_or_default();
        let id = header.id.unwrap_or_default();
        if id.len() > limits::ID_BYTES {
            let message = format_args!("longer than the limit of {} bytes", limits::ID_BYTES);
            errors.push(EntityError::in_entity(value_error([key("id")], message)));
        }
        let mut parsed = Self::new(&id, header.name.as_deref(), header.parent.as_deref());
        let components = get_components(value);
        if components.len() > limits::COMPONENTS {
            let message = format_args!("more components than the limit of {}", limits::COMPONENTS);
            errors.push(EntityError::in_entity(value_error([key("components")], message)));
            return parsed;
        }
        for (index, component) in components.iter().enumerate() {
            let mut header_errors = Vec::new();
            let is_parsable = validate_component_header(component, &components[..index], dimension, &mut header_errors);
            let add_prefix = |error| prefix_error([key("components"), PathSegment::Index(index)], error);
            errors.extend(header_errors.into_iter().map(add_prefix).map(EntityError::in_entity));
            if is_parsable {
                parsed.add_component(get_component_type(component), get_component_fields(component), dimension, errors);
            }
        }
        parsed
    }

    /// Parses a built-in component, or stores a behavior's fields.
    pub fn add_component(
        &mut self,
        scene_type: &str,
        fields: &Value,
        dimension: Dimension,
        errors: &mut Vec<EntityError>,
    ) {
        let Some(builtin) = BuiltinType::find_scene_type(scene_type) else {
            return self.raw_behaviors.push((scene_type.to_owned(), fields.clone()));
        };
        let Deserialized { mut value, references, errors: parse_errors } = builtin.parse(scene_type, fields, dimension);
        if !parse_errors.is_empty() {
            self.incomplete_components.push(scene_type.to_owned());
        }
        errors.extend(parse_errors.into_iter().map(|error| EntityError::in_component(scene_type, error)));
        if !references.is_empty() {
            let renumber = self.add_references(scene_type, references);
            let map = |component| map_references(&component, &renumber).expect("its descriptor maps its references");
            value = value.map(map);
        }
        match value {
            Some(Component::Transform(transform)) => self.entity.transform = *transform,
            component => self.entity.components.extend(component),
        }
    }

    /// Validates the transform and then, if that is valid, the other built-in components.
    pub fn validate_components(&self, dimension: Dimension, errors: &mut Vec<EntityError>) {
        let SceneEntity { transform, parent, components, .. } = &self.entity;
        let context = EntityContext { transform, has_parent: parent.is_some(), dimension };
        if !transform.is_finite() {
            let transform_errors = validate_component(&(*transform).into(), context).into_iter();
            return errors.extend(transform_errors.map(|error| EntityError::in_component(Transform::TYPE_NAME, error)));
        }
        for component in components {
            for error in validate_component(component, context) {
                let builtin = BuiltinType::of(component);
                let scene_type = (builtin.scene_type)(dimension);
                let is_caused_by_parse_error = self.incomplete_components.iter().any(|other| other == scene_type)
                    && matches!(error.path.last(), Some(PathSegment::Key(field)) if builtin.required_fields.contains(&&**field));
                if !is_caused_by_parse_error {
                    errors.push(EntityError::in_component(scene_type, error));
                }
            }
        }
    }

    /// Moves `raw_behaviors` into the entity. `instances` belongs to `library`.
    pub fn deserialize_behaviors(
        &mut self,
        library: &Library,
        instances: &BehaviorInstances,
        dimension: Dimension,
        errors: &mut Vec<EntityError>,
    ) {
        self.entity.behaviors.reserve_exact(self.raw_behaviors.len());
        for (name, fields) in std::mem::take(&mut self.raw_behaviors) {
            let Some(type_index) = library.type_index(&name) else {
                let known_names = library.names().iter().map(|name| &**name).chain(BuiltinType::scene_type_names());
                let error = value_error([], UnknownName::new("component type", &name, known_names));
                errors.push(EntityError::in_component(&name, error));
                continue;
            };
            let parsed = instances.deserialize_fields(type_index, dimension, &fields);
            errors.extend(parsed.errors.into_iter().map(|error| EntityError::in_component(&name, error)));
            let Some(mut state) = parsed.value else { continue };
            let renumber = self.add_references(&name, parsed.references);
            state.map_entities(&mut |handle| Value::Entity(renumber(handle)));
            let explicit_fields = fields.fields().map(|(field, _)| field.to_owned()).collect();
            let name = library.type_name(type_index).clone();
            self.entity.behaviors.push(SceneBehavior { name, state, explicit_fields });
        }
    }

    /// Appends a component's references. Returns the function that converts its placeholders to the entity's numbering.
    fn add_references(
        &mut self,
        scene_type: &str,
        references: Vec<EntityReference>,
    ) -> impl Fn(Entity) -> Entity + use<> {
        let offset = self.entity.references.len();
        for EntityReference { path, id } in references {
            self.entity.references.push(id.into());
            self.reference_sites.push(ReferenceSite { scene_type: scene_type.to_owned(), path });
        }
        move |handle| handle.as_placeholder().map_or(handle, |index| Entity::placeholder(offset + index))
    }
}

/// Validates the keys around a component's `fields`. Returns whether the fields can be parsed.
fn validate_component_header(
    component: &Value,
    earlier_components: &[Value],
    dimension: Dimension,
    errors: &mut Vec<ValueError>,
) -> bool {
    let mut header = serialization::deserialize::<ComponentFields>(component, dimension);
    errors.append(&mut header.errors);
    let Some(ComponentFields { r#type: scene_type, version, .. }) = header.value else { return false };
    let is_builtin = scene_type.starts_with(BUILTIN_PREFIX);
    let error = if is_builtin && BuiltinType::find_scene_type(&scene_type).is_none() {
        value_error([key("type")], UnknownName::new("component type", &scene_type, BuiltinType::scene_type_names()))
    } else if earlier_components.iter().any(|earlier| get_component_type(earlier) == scene_type) {
        value_error([key("type")], format_args!("the entity already has a `{scene_type}`"))
    } else if is_builtin
        && let Some(Err(error)) = version.map(|version| validate_version(&Value::Unsigned(version.into())))
    {
        value_error([key("version")], error)
    } else {
        return true;
    };
    errors.push(error);
    false
}
