//! Finds the byte spans of values without building them.

use super::{Source, SyntaxError};
use crate::limits;
use faset_gameplay::serialization::{ErrorTarget, PathSegment};
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use std::fmt;

/// A range of bytes in a [`Source`].
pub(crate) type Span = std::ops::Range<usize>;

/// One entry of an object.
pub(crate) struct Member {
    pub name: String,
    pub key: Span,
    pub value: Span,
    /// The items, if the value is an array.
    pub items: Option<Vec<Span>>,
}

impl Member {
    /// The first of `members` with the key `name`.
    pub fn find<'a>(members: &'a [Self], name: &str) -> Option<&'a Self> {
        members.iter().find(|member| member.name == name)
    }
}

impl Source {
    /// The span of the first value at or after `start`.
    pub fn scan_value(&self, start: usize) -> Result<Span, SyntaxError> {
        let mut parser = serde_json::Deserializer::from_str(&self.json[start..]);
        let raw = Deserialize::deserialize(&mut parser);
        raw.map(|raw| get_span(&self.json, raw)).map_err(|error| SyntaxError::from_parser(&self.json, start, &error))
    }

    /// The members of the object that `span` starts with.
    pub fn scan_members(&self, span: Span) -> Result<Vec<Member>, SyntaxError> {
        let mut parser = serde_json::Deserializer::from_str(&self.json[span.clone()]);
        let members = parser.deserialize_map(MemberVisitor { json: &self.json });
        members.map_err(|error| SyntaxError::from_parser(&self.json, span.start, &error))
    }

    /// The items of the array that `span` starts with.
    pub fn scan_items(&self, span: Span) -> Result<Vec<Span>, SyntaxError> {
        let mut parser = serde_json::Deserializer::from_str(&self.json[span.clone()]);
        let items = ItemVisitor { json: &self.json }.deserialize(&mut parser);
        items.map_err(|error| SyntaxError::from_parser(&self.json, span.start, &error))
    }

    /// The first member with the key `name`, if `span` is an object.
    pub fn find_member(&self, span: Span, name: &str) -> Option<Member> {
        self.scan_members(span).ok()?.into_iter().find(|member| member.name == name)
    }

    /// The span of `target` at `path` within `span`, or else of the innermost value on the path that exists.
    pub fn locate(&self, span: Span, path: &[PathSegment], target: ErrorTarget) -> Span {
        let located = match path.split_first() {
            None => None,
            Some((PathSegment::Key(_), _)) => {
                self.scan_members(span.clone()).ok().and_then(|members| self.locate_in_members(&members, path, target))
            }
            Some((&PathSegment::Index(index), rest)) => {
                let item = self.scan_items(span.clone()).ok().and_then(|items| items.get(index).cloned());
                item.map(|item| self.locate(item, rest, target))
            }
        };
        located.unwrap_or(span)
    }

    /// As [`Source::locate`], in a scanned object. Returns `None` unless `path` starts with one of `members`.
    pub fn locate_in_members(&self, members: &[Member], path: &[PathSegment], target: ErrorTarget) -> Option<Span> {
        let (PathSegment::Key(name), rest) = path.split_first()? else { return None };
        let mut matches = members.iter().filter(|member| member.name == *name);
        let first = matches.next()?;
        Some(match (rest, target) {
            ([], ErrorTarget::Key) => first.key.clone(),
            ([], ErrorTarget::RepeatedKey) => matches.next()?.key.clone(),
            _ => self.locate(first.value.clone(), rest, target),
        })
    }
}

/// The span in `json` that `raw` borrows.
fn get_span(json: &str, raw: &RawValue) -> Span {
    json.substr_range(raw.get()).expect("a raw value borrows the parsed text").into()
}

struct MemberVisitor<'a> {
    json: &'a str,
}

impl<'de> Visitor<'de> for MemberVisitor<'_> {
    type Value = Vec<Member>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
        let (json, mut members) = (self.json, Vec::new());
        while let Some(key) = access.next_key::<&RawValue>()? {
            if members.len() == limits::KEYS_IN_OBJECT {
                return Err(Error::custom(format_args!("more keys than the limit of {}", limits::KEYS_IN_OBJECT)));
            }
            let name = serde_json::from_str(key.get()).unwrap_or_else(|_| key.get().to_owned());
            let key = get_span(json, key);
            let rest = json[key.end..].trim_start_matches([' ', '\t', '\r', '\n', ':']);
            // Collecting an array's items here avoids a second pass over a scene's entities.
            let (value, items) = if rest.starts_with('[') {
                let (start, items) = (json.len() - rest.len(), access.next_value_seed(ItemVisitor { json })?);
                let items_end = items.last().map_or(start, |item| item.end);
                (start..json[items_end..].find(']').map_or(items_end, |offset| items_end + offset + 1), Some(items))
            } else {
                (get_span(json, access.next_value()?), None)
            };
            members.push(Member { name, key, value, items });
        }
        Ok(members)
    }
}

struct ItemVisitor<'a> {
    json: &'a str,
}

impl<'de> DeserializeSeed<'de> for ItemVisitor<'_> {
    type Value = Vec<Span>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for ItemVisitor<'_> {
    type Value = Vec<Span>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element()? {
            if items.len() == limits::ENTITIES {
                return Err(Error::custom(format_args!("more items than the limit of {}", limits::ENTITIES)));
            }
            items.push(get_span(self.json, item));
        }
        Ok(items)
    }
}
