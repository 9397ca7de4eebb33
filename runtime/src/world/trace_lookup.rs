//! Resolves JSON Pointers into a tick's trace line. A path is accepted wherever the line has an entity's id.

use super::trace::{TOP_LEVEL_KEYS, Tracer};
use crate::json_pointer::{
    escape_pointer_token, find_unescaped_entity, format_entity_pointer, get_top_level_key, split_entity,
    unescape_pointer_token,
};
use faset_gameplay::serialization::UnknownName;
use serde_json::Value as Json;

pub(super) struct TraceLookup<'a>(pub Tracer<'a>);

/// The first token of a pointer that matches nothing.
struct MissingToken<'a> {
    parent_pointer: &'a str,
    parent: Json,
    token: &'a str,
}

impl TraceLookup<'_> {
    pub fn value_at(&self, pointer: &str) -> Option<Json> {
        let (root, rest) = match split_entity(pointer) {
            Some((address, rest)) => (self.0.format_entity(&address)?, rest),
            None => (self.0.format_line(get_top_level_key(pointer)), pointer),
        };
        let mut tokens = rest.split('/');
        tokens.next().filter(|before_slash| before_slash.is_empty())?;
        tokens.try_fold(root, |mut parent, token| {
            if let Some(child) = parent.pointer_mut(&format!("/{token}")) {
                return Some(child.take());
            }
            parent.get_mut(self.0.state.scene.resolve_address(&unescape_pointer_token(token))).map(Json::take)
        })
    }

    /// Describes the first token of `pointer` that does not exist in the trace line.
    pub fn explain_missing_value(&self, pointer: &str) -> String {
        if let Some((address, _)) = self.split_missing_entity(pointer) {
            if let Some(unescaped) = find_unescaped_entity(pointer, |address| self.0.find_entity(address).is_some()) {
                return unescaped.to_string();
            }
            let known_addresses =
                self.0.state.entities.collect_active().into_iter().map(|(_, record)| record.address());
            return UnknownName::new("entity", &address, known_addresses).to_string();
        }
        let Some(MissingToken { parent_pointer, parent, token }) = self.find_missing_token(pointer) else {
            return "a JSON Pointer starts with a slash".into();
        };
        match self.replace_ids_with_paths(parent) {
            Json::Object(fields) => UnknownName::new("key", token, fields.keys().map(String::as_str)).to_string(),
            Json::Array(items) => format!("{parent_pointer} has {} items", items.len()),
            scalar => format!("{parent_pointer} is {scalar}"),
        }
    }

    /// See [`World::suggest_pointer`](super::World::suggest_pointer). It may run in every tick.
    pub fn suggest_pointer(&self, pointer: &str, min_order: u64) -> Option<String> {
        let entities = &self.0.state.entities;
        if let Some((address, rest)) = self.split_missing_entity(pointer) {
            if min_order == entities.created_count() {
                return None;
            }
            if let Some(unescaped) = find_unescaped_entity(pointer, |address| self.0.find_entity(address).is_some()) {
                return Some(unescaped.escape_in(pointer));
            }
            let records = entities.iter().map(|(_, record)| record).filter(|record| record.order >= min_order);
            let addresses = records.map(|record| record.address()).filter(|known| *known != address);
            return Some(
                format_entity_pointer(UnknownName::new("entity", &address, addresses).suggestion()?, "") + rest,
            );
        }
        let key = get_top_level_key(pointer)?;
        let (parent_pointer, token, unknown) = if !TOP_LEVEL_KEYS.contains(&key) {
            ("", key, UnknownName::new("key", key, TOP_LEVEL_KEYS))
        } else {
            // A top-level key is omitted when it has nothing to report, and the rest of the line is costly.
            if key != "entities" && self.0.format_line(Some(key)).get(key).is_none() {
                return None;
            }
            let MissingToken { parent_pointer, parent, token } = self.find_missing_token(pointer)?;
            let parent = self.replace_ids_with_paths(parent);
            let keys = parent.as_object()?.keys().map(String::as_str);
            (parent_pointer, token, UnknownName::new("key", &unescape_pointer_token(token), keys))
        };
        let rest = &pointer[parent_pointer.len() + 1 + token.len()..];
        Some(format!("{parent_pointer}/{}{rest}", escape_pointer_token(unknown.suggestion()?)))
    }

    pub fn replace_ids_with_paths(&self, value: Json) -> Json {
        let entities = &self.0.state.entities;
        let to_address = |text: String| {
            entities.find_by_id(&text).and_then(|entity| entities.address_of(entity)).map_or(text, ToString::to_string)
        };
        match value {
            Json::String(text) => Json::String(to_address(text)),
            Json::Array(items) => items.into_iter().map(|item| self.replace_ids_with_paths(item)).collect(),
            Json::Object(fields) => {
                fields.into_iter().map(|(key, value)| (to_address(key), self.replace_ids_with_paths(value))).collect()
            }
            scalar => scalar,
        }
    }

    /// [`split_entity`], if the entity does not exist.
    fn split_missing_entity<'p>(&self, pointer: &'p str) -> Option<(String, &'p str)> {
        split_entity(pointer).filter(|(address, _)| self.0.find_entity(address).is_none())
    }

    fn find_missing_token<'p>(&self, pointer: &'p str) -> Option<MissingToken<'p>> {
        let mut splits = std::iter::successors(pointer.rsplit_once('/'), |(parent, _)| parent.rsplit_once('/'));
        splits.find_map(|(parent_pointer, token)| {
            Some(MissingToken { parent_pointer, parent: self.value_at(parent_pointer)?, token })
        })
    }
}
