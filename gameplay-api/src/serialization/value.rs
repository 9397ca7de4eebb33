//! A dynamically typed value.

use super::wrapped_null::WrappedNull;
use crate::Entity;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::fmt;

/// A container reserves at most this many items, since the input may declare any length.
const MAX_RESERVED_ITEMS: usize = 1 << 12;

/// A JSON value or a behavior's state. Unlike `serde_json::Value`, it keeps duplicate keys, infinities and entity
/// handles, and a NaN equals itself. `Some(None)` and `Some(())` are tagged `Bytes`, which serialize as those values.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Unsigned(u64),
    Negative(i64),
    F32(f32),
    F64(f64),
    Text(String),
    Bytes(Vec<u8>),
    Entity(Entity),
    List(Vec<Value>),
    Map(Vec<(Value, Value)>),
}

impl Value {
    /// Converts `data` to a value. Returns `Null` if serialization fails.
    pub fn of(data: &impl Serialize) -> Self {
        super::encode_named(data).and_then(|bytes| super::decode(&bytes)).unwrap_or_default()
    }

    /// Returns the string, if this is `Text`.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Returns the number, if this is any numeric variant.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Unsigned(number) => Some(number as f64),
            Self::Negative(number) => Some(number as f64),
            Self::F32(number) => Some(number.into()),
            Self::F64(number) => Some(number),
            _ => None,
        }
    }

    /// Iterates over the entries that have a string key. It is empty unless this is a map.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        let entries = if let Self::Map(entries) = self { &entries[..] } else { &[] };
        entries.iter().filter_map(|(key, value)| Some((key.as_str()?, value)))
    }

    /// Returns the first value for `key`, if this is a map.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.fields().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// Replaces the first value for `key`, or appends an entry. A value that is not a map is replaced by a new map.
    pub fn set(&mut self, key: &str, value: Value) {
        match self {
            Self::Map(entries) => match entries.iter_mut().find(|(name, _)| name.as_str() == Some(key)) {
                Some(entry) => entry.1 = value,
                None => entries.push((key.into(), value)),
            },
            _ => *self = Self::Map(vec![(key.into(), value)]),
        }
    }

    /// Removes and returns the first value for `key`, if this is a map.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        let Self::Map(entries) = self else { return None };
        let index = entries.iter().position(|(name, _)| name.as_str() == Some(key))?;
        Some(entries.remove(index).1)
    }

    /// Replaces every entity handle at any depth, including map keys, with the result of `replace`.
    pub fn map_entities(&mut self, replace: &mut impl FnMut(Entity) -> Value) {
        match self {
            Self::Entity(entity) => *self = replace(*entity),
            Self::List(items) => {
                for item in items {
                    item.map_entities(replace);
                }
            }
            Self::Map(entries) => {
                for (key, value) in entries {
                    key.map_entities(replace);
                    value.map_entities(replace);
                }
            }
            _ => {}
        }
    }

    pub(super) fn as_wrapped_null(&self) -> Option<WrappedNull> {
        if let Self::Bytes(bytes) = self { WrappedNull::from_bytes(bytes) } else { None }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match self {
            Self::Null => matches!(other, Self::Null),
            Self::Bool(a) => matches!(other, Self::Bool(b) if a == b),
            Self::Unsigned(a) => matches!(other, Self::Unsigned(b) if a == b),
            Self::Negative(a) => matches!(other, Self::Negative(b) if a == b),
            Self::F32(a) => matches!(other, Self::F32(b) if a == b || a.to_bits() == b.to_bits()),
            Self::F64(a) => matches!(other, Self::F64(b) if a == b || a.to_bits() == b.to_bits()),
            Self::Text(a) => matches!(other, Self::Text(b) if a == b),
            Self::Bytes(a) => matches!(other, Self::Bytes(b) if a == b),
            Self::Entity(a) => matches!(other, Self::Entity(b) if a == b),
            Self::List(a) => matches!(other, Self::List(b) if a == b),
            Self::Map(a) => matches!(other, Self::Map(b) if a == b),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Unsigned(number) => serializer.serialize_u64(*number),
            Self::Negative(number) => serializer.serialize_i64(*number),
            Self::F32(number) => serializer.serialize_f32(*number),
            Self::F64(number) => serializer.serialize_f64(*number),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Bytes(_) if let Some(null) = self.as_wrapped_null() => null.serialize(serializer),
            Self::Bytes(bytes) => serializer.serialize_bytes(bytes),
            Self::Entity(entity) => entity.serialize(serializer),
            Self::List(items) => serializer.collect_seq(items),
            Self::Map(entries) => serializer.collect_map(entries.iter().map(|(key, value)| (key, value))),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

macro_rules! visit_scalars {
    ($($method:ident($($name:ident: $type:ty)?) => $value:expr;)*) => {
        $(fn $method<E>(self $(, $name: $type)?) -> Result<Value, E> {
            Ok($value)
        })*
    };
}

impl<'de> de::Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    visit_scalars! {
        visit_unit() => Value::Null;
        visit_none() => Value::Null;
        visit_bool(value: bool) => Value::Bool(value);
        visit_u64(number: u64) => Value::Unsigned(number);
        visit_i64(number: i64) => u64::try_from(number).map_or(Value::Negative(number), Value::Unsigned);
        visit_f32(number: f32) => Value::F32(number);
        visit_f64(number: f64) => Value::F64(number);
        visit_str(text: &str) => text.into();
        visit_bytes(bytes: &[u8]) => Entity::from_bytes(bytes).map_or_else(|| Value::Bytes(bytes.into()), Value::Entity);
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        let some_count = match Value::deserialize(deserializer)? {
            Value::Null => 1,
            inner if let Some(null) = inner.as_wrapped_null() => null.some_count.saturating_add(1),
            inner => return Ok(inner),
        };
        Ok(Value::Bytes(WrappedNull { some_count }.to_bytes()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut items = Vec::with_capacity(access.size_hint().unwrap_or(0).min(MAX_RESERVED_ITEMS));
        while let Some(item) = access.next_element()? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut entries = Vec::with_capacity(access.size_hint().unwrap_or(0).min(MAX_RESERVED_ITEMS));
        while let Some(entry) = access.next_entry()? {
            entries.push(entry);
        }
        Ok(Value::Map(entries))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::serialization::{decode, encode};

    fn create_map_with_duplicate_key() -> Value {
        Value::Map(vec![
            ("a".into(), Value::Unsigned(1)),
            (Value::Unsigned(0), Value::Null),
            ("a".into(), Value::Unsigned(2)),
        ])
    }

    #[test]
    fn encoding_preserves_every_variant() {
        let value = Value::List(vec![
            Value::Null,
            Value::Bool(true),
            Value::Unsigned(u64::MAX),
            Value::Negative(i64::MIN),
            Value::F32(f32::INFINITY),
            Value::F64(0.1),
            "text".into(),
            Value::Bytes(vec![0; 12]),
            Value::Entity(Entity::new(4, 2)),
            create_map_with_duplicate_key(),
        ]);
        assert_eq!(decode::<Value>(&encode(&value)).unwrap(), value);
    }

    #[test]
    fn of_names_struct_fields_and_normalizes_signed_integers() {
        let value = Value::of(&crate::Circle { layer: 3, ..Default::default() });
        assert_eq!(value.get("layer"), Some(&Value::Unsigned(3)));
        assert_eq!(value.get("thickness"), Some(&Value::F32(1.0)));
        assert_eq!(Value::of(&-3).as_f64(), Some(-3.0));
    }

    #[test]
    fn map_operations_use_the_first_duplicate() {
        let mut map = create_map_with_duplicate_key();
        assert_eq!(map.fields().count(), 2);
        assert_eq!(map.get("a"), Some(&Value::Unsigned(1)));
        map.set("a", Value::Bool(true));
        assert_eq!(map.remove("a"), Some(Value::Bool(true)));
        assert_eq!(map.get("a"), Some(&Value::Unsigned(2)));
        assert_eq!(map.remove("b"), None);
    }

    #[test]
    fn set_replaces_a_scalar_with_a_map() {
        let mut value = Value::Bool(true);
        value.set("a", Value::Null);
        assert_eq!(value, Value::Map(vec![("a".into(), Value::Null)]));
    }

    #[test]
    fn map_entities_reaches_nested_keys_and_values() {
        let nest = |key, value| Value::List(vec![Value::Map(vec![(key, Value::List(vec![value, Value::Null]))])]);
        let mut value = nest(Value::Entity(Entity::new(1, 1)), Value::Entity(Entity::new(2, 1)));
        value.map_entities(&mut |entity| Value::Unsigned(entity.index() as u64));
        assert_eq!(value, nest(Value::Unsigned(1), Value::Unsigned(2)));
    }
}
