//! An entity during loading: its parsed form, its source location and its overrides.

use super::components::FieldScope;
use super::parsed_entity::{
    EntityError, ParsedEntity, TRANSFORM_FIELDS, get_component_fields, get_component_type, get_components,
};
use super::set_field::set_field;
use crate::jsonc::{ErrorList, Source, Span, key};
use faset_gameplay::serialization::{ErrorTarget, PathSegment, Value};
use faset_gameplay::{ComponentType, Dimension, Transform};
use std::fmt::Display;
use std::sync::Arc;

/// The scope of the scene's own entities. Every other scope is a template instance.
pub(super) const ROOT_SCOPE: usize = 0;
/// Longer ids are truncated in messages.
const MAX_DISPLAYED_ID_BYTES: usize = 100;

/// Where a value is written.
#[derive(Clone, Debug)]
pub(super) struct SourceLocation {
    pub source: Arc<Source>,
    pub span: Span,
}

impl SourceLocation {
    /// Parses the value again, since only its typed form is kept. It is null if it has a syntax error.
    pub fn reparse(&self) -> Value {
        self.source.parse_value(self.span.clone()).unwrap_or(Value::Null)
    }

    /// Reports an error at `path` within this value.
    pub fn report(&self, path: &[PathSegment], target: ErrorTarget, message: impl Display, errors: &mut ErrorList) {
        if !errors.is_full() {
            errors.push(&self.source, self.source.locate(self.span.clone(), path, target), message);
        }
    }
}

/// An instance's override of one field of an entity.
#[derive(Clone, Debug)]
pub(super) struct AppliedOverride {
    pub scene_type: String,
    pub field: String,
    pub value: Value,
    /// The instance that it is written in.
    pub instance: SourceLocation,
    /// Its index in that instance's `overrides`.
    pub index: usize,
}

/// Identifies an entity's text in a file. All unmodified copies of a template entity have the same one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SourceKey {
    source_address: usize,
    offset: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub location: SourceLocation,
    pub parsed: ParsedEntity,
    /// Its id in its own file.
    pub source_id: Arc<str>,
    /// The index of the instance that it belongs to, or [`ROOT_SCOPE`].
    pub scope: usize,
    /// The index of its parent's node, once that is resolved.
    pub parent: Option<usize>,
    pub is_suppressed: bool,
    overrides: Vec<AppliedOverride>,
}

impl Node {
    pub fn new(location: SourceLocation, parsed: ParsedEntity) -> Self {
        let (source_id, overrides) = (parsed.entity.id.clone(), Vec::new());
        Self { location, parsed, source_id, scope: ROOT_SCOPE, parent: None, is_suppressed: false, overrides }
    }

    /// `None` if overrides make it differ from its text.
    pub fn source_key(&self) -> Option<SourceKey> {
        let SourceLocation { source, span } = &self.location;
        self.overrides
            .is_empty()
            .then_some(SourceKey { source_address: Arc::as_ptr(source).addr(), offset: span.start })
    }

    /// Parses the entity again with further overrides.
    pub fn apply_overrides(&mut self, overrides: Vec<AppliedOverride>, dimension: Dimension, errors: &mut ErrorList) {
        let [sets_position, sets_rotation, sets_scale] = TRANSFORM_FIELDS.map(|field| {
            overrides.iter().any(|applied| applied.scene_type == Transform::TYPE_NAME && applied.field == field)
        });
        self.overrides.extend(overrides);
        let mut entity_errors = Vec::new();
        let parsed = ParsedEntity::parse(&self.build_overridden_value(), dimension, &mut entity_errors);
        for error in &entity_errors {
            self.report(error, errors);
        }
        // Inner instances have already assigned its id, and may have moved or reparented it.
        let old = std::mem::replace(&mut self.parsed, parsed).entity;
        let entity = &mut self.parsed.entity;
        (entity.id, entity.parent) = (old.id, old.parent);
        entity.transform = Transform {
            position: if sets_position { entity.transform.position } else { old.transform.position },
            rotation: if sets_rotation { entity.transform.rotation } else { old.transform.rotation },
            scale: if sets_scale { entity.transform.scale } else { old.transform.scale },
        };
    }

    /// Reports `error` at the override that set the invalid field, or else at the entity.
    pub fn report(&self, error: &EntityError, errors: &mut ErrorList) {
        if errors.is_full() {
            return;
        }
        let id = &self.source_id[..self.source_id.floor_char_boundary(MAX_DISPLAYED_ID_BYTES)];
        let subject = if id.is_empty() { "entity".to_owned() } else { format!("entity `{id}`") };
        let component = error.component.as_ref().map_or_default(|scene_type| format!(", {scene_type}"));
        let message = format!("{subject}{component}: {}", error.cause);

        let entity = self.build_overridden_value();
        let (path, target) = (error.find_source_path(&entity), error.cause.target);
        if let [_, PathSegment::Index(index), _, PathSegment::Key(field), rest @ ..] = &path[..]
            && let Some(scene_type) = get_components(&entity).get(*index).map(get_component_type)
            && let Some(applied) =
                self.overrides.iter().rfind(|applied| applied.scene_type == scene_type && applied.field == *field)
        {
            let prefix = [key("overrides"), PathSegment::Index(applied.index)];
            if rest.is_empty() && target != ErrorTarget::Value {
                let path = [prefix, [key("address"), key("field")]].concat();
                applied.instance.report(&path, ErrorTarget::Value, message, errors);
            } else {
                applied.instance.report(&[&prefix[..], &[key("value")], rest].concat(), target, message, errors);
            }
        } else {
            self.location.report(&path, target, message, errors);
        }
    }

    /// The entity as it would be written with its overrides.
    fn build_overridden_value(&self) -> Value {
        let mut entity = self.location.reparse();
        let mut components = get_components(&entity).to_vec();
        for component in &mut components {
            let scene_type = get_component_type(component).to_owned();
            let overrides = self.overrides.iter().filter(|applied| applied.scene_type == scene_type);
            // Setting `shape` removes the keys that the new shape does not use. Applying it first leaves those that
            // other overrides set, so that they are reported and not ignored.
            let (shapes, others): (Vec<_>, Vec<_>) = overrides.partition(|applied| applied.field == "shape");
            if shapes.is_empty() && others.is_empty() {
                continue;
            }
            let mut fields = get_component_fields(component).clone();
            for applied in shapes.into_iter().chain(others) {
                set_field(&scene_type, &mut fields, &applied.field, &applied.value, FieldScope::Key);
            }
            component.set("fields", fields);
        }
        entity.set("components", Value::List(components));
        entity
    }
}
