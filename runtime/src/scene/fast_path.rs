//! A fast parser for the valid, plainly written entities that make up large generated levels.
//!
//! It borrows from the source text instead of building a `Value`, and parses each distinct component once. On anything
//! unusual or invalid it gives up, and the general parser produces the result and the errors.

use super::components::{BUILTIN_PREFIX, BuiltinType};
use super::parsed_entity::{EMPTY_FIELDS, ParsedEntity};
use crate::limits;
use faset_gameplay::{Component, Dimension};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawEntity<'a> {
    id: &'a str,
    name: Option<&'a str>,
    parent: Option<&'a str>,
    components: Vec<RawComponent<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawComponent<'a> {
    #[serde(rename = "id")]
    _id: Option<&'a str>,
    r#type: &'a str,
    version: Option<u32>,
    fields: Option<&'a RawValue>,
}

#[derive(Default)]
pub(super) struct FastParser<'a> {
    /// Parsed components by their type and the text of their fields. Entities share them through their `Arc`.
    cache: FxHashMap<(&'a str, &'a str), Component>,
}

impl<'a> FastParser<'a> {
    /// The result that [`ParsedEntity::parse`] would give with no error, or `None` if that must be called instead.
    pub fn try_parse(&mut self, text: &'a str, dimension: Dimension) -> Option<ParsedEntity> {
        if !text.starts_with('{') || text.len() > limits::VALUE_BYTES {
            return None;
        }
        let RawEntity { id, name, parent, components } = serde_json::from_str(text).ok()?;
        if !(1..=limits::ID_BYTES).contains(&id.len()) || components.len() > limits::COMPONENTS {
            return None;
        }
        let (mut parsed, mut errors) = (ParsedEntity::new(id, name, parent), Vec::new());
        for (index, &RawComponent { r#type: scene_type, version, fields, .. }) in components.iter().enumerate() {
            let is_duplicate = components[..index].iter().any(|earlier| earlier.r#type == scene_type);
            if is_duplicate || version.is_some_and(|version| version != 1) {
                return None;
            }
            let cache_key = (scene_type, fields.map_or("", RawValue::get));
            if let Some(component) = self.cache.get(&cache_key) {
                parsed.entity.components.push(component.clone());
                continue;
            }
            if scene_type.starts_with(BUILTIN_PREFIX) && BuiltinType::find_scene_type(scene_type).is_none() {
                return None;
            }
            let fields = fields.map(|fields| serde_json::from_str(fields.get())).transpose().ok()?;
            let (component_count, reference_count) = (parsed.entity.components.len(), parsed.entity.references.len());
            parsed.add_component(scene_type, fields.as_ref().unwrap_or(&EMPTY_FIELDS), dimension, &mut errors);
            if !errors.is_empty() {
                return None;
            }
            // A component's placeholders are indices into its own entity's references, so it cannot be shared.
            if parsed.entity.references.len() == reference_count
                && let Some(component) = parsed.entity.components.get(component_count)
            {
                self.cache.insert(cache_key, component.clone());
            }
        }
        Some(parsed)
    }
}
