//! The `serde::Deserializer` over a [`Value`], and its accessors for lists, maps and enums.

use super::context::Context;
use super::error::{Error, ErrorKind, FieldId, Path, Result};
use super::number;
use crate::entity::{self, Entity};
use crate::serialization::error::ErrorTarget;
use crate::serialization::unknown_name::UnknownName;
use crate::serialization::value::Value;
use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};
use std::collections::BTreeSet;

/// A map with at least this many entries finds duplicate keys with a set instead of a linear search.
const MIN_ENTRIES_FOR_KEY_SET: usize = 32;

#[derive(Clone, Copy)]
pub struct ValueDeserializer<'a> {
    value: &'a Value,
    path: &'a Path<'a>,
    context: &'a Context,
    /// Whether `value` is a map key.
    is_key: bool,
    /// The number of options and newtypes that `value` has been passed through.
    wrapper_count: u8,
}

impl<'a> ValueDeserializer<'a> {
    pub fn new(value: &'a Value, context: &'a Context) -> Self {
        Self { value, path: &Path::Root, context, is_key: false, wrapper_count: 0 }
    }

    /// Returns the deserializer for the content of an option or a newtype, which is the same value.
    fn enter_wrapper(self) -> Result<Self> {
        Ok(Self { wrapper_count: self.wrapper_count.checked_add(1).ok_or(ErrorKind::EndlessRecursion)?, ..self })
    }

    /// Returns the deserializer for an element, a key or a payload of the value.
    fn enter_child<'b>(self, value: &'b Value, path: &'b Path<'b>) -> ValueDeserializer<'b>
    where
        'a: 'b,
    {
        ValueDeserializer { path, ..ValueDeserializer::new(value, self.context) }
    }

    fn reject_type<T>(&self, expected: impl Into<String>) -> Result<T> {
        Err(Error::from_mismatch(expected, self.value))
    }

    fn access_list(self, items: &'a [Value], padding: Option<f32>) -> ListAccess<'a> {
        ListAccess { parent: self, items: items.iter().enumerate(), padding }
    }

    fn access_map(self, entries: &'a [(Value, Value)], field_names: Option<&'static [&'static str]>) -> MapAccess<'a> {
        MapAccess { parent: self, entries, next_index: 0, field_names, seen_keys: BTreeSet::new() }
    }
}

macro_rules! deserialize_integers {
    ($($method:ident $visit:ident $type:ty),*) => {
        $(fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(number::read_integer(self.value, self.is_key, <$type>::MIN as i128, <$type>::MAX as u128)?)
        })*
    };
}

// Visitors never borrow from the input, so the deserializer's lifetime is independent of `'de`.
impl<'de> de::Deserializer<'de> for ValueDeserializer<'_> {
    type Error = Error;

    deserialize_integers!(
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16,
        deserialize_i32 visit_i32 i32, deserialize_i64 visit_i64 i64, deserialize_u128 visit_u128 u128,
        deserialize_i128 visit_i128 i128
    );

    serde::forward_to_deserialize_any!(char bytes byte_buf unit identifier);

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f32(number::read_f32(self.value)?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f64(number::read_f64(self.value)?)
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Unsigned(number) => visitor.visit_u64(*number),
            Value::Negative(number) => visitor.visit_i64(*number),
            Value::F32(number) => visitor.visit_f32(*number),
            Value::F64(number) => visitor.visit_f64(*number),
            Value::Text(text) => visitor.visit_str(text),
            Value::Bytes(_) if let Some(null) = self.value.as_wrapped_null() => {
                null.into_deserializer().deserialize_any(visitor)
            }
            Value::Bytes(bytes) => visitor.visit_bytes(bytes),
            Value::Entity(entity) => visitor.visit_bytes(&entity.to_bytes()),
            Value::List(items) => visitor.visit_seq(self.access_list(items, None)),
            Value::Map(entries) => visitor.visit_map(self.access_map(entries, None)),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Value::Bool(value) = self.value else { return self.reject_type("true or false") };
        visitor.visit_bool(*value)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Value::Text(text) = self.value else { return self.reject_type("a string") };
        visitor.visit_str(text)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value {
            Value::Null => visitor.visit_none(),
            value if let Some(null) = value.as_wrapped_null() => null.into_deserializer().deserialize_option(visitor),
            _ => visitor.visit_some(self.enter_wrapper()?),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        if name != entity::SERDE_NAME {
            return visitor.visit_newtype_struct(self.enter_wrapper()?);
        }
        let entity = match self.value {
            Value::Entity(entity) => *entity,
            Value::Null => Entity::NONE,
            Value::Text(id) if id.is_empty() => Entity::NONE,
            Value::Text(id) => self.context.add_reference(self.path, id),
            _ => return self.reject_type("an entity id"),
        };
        visitor.visit_bytes(&entity.to_bytes())
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Value::List(items) = self.value else { return self.reject_type("a list") };
        visitor.visit_seq(self.access_list(items, None))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple_struct("", length, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value> {
        let is_2d = self.context.is_2d();
        let items = if let Value::List(items) = self.value { Some(&items[..]) } else { None };
        let (items, padding) = match (name, items) {
            (_, Some(items)) if items.len() == length => (items, None),
            ("Color", Some(items @ [_, _, _])) => (items, Some(1.0)),
            // The visitor reads two elements and ignores `z`.
            ("Vec2", Some(items @ [_, _, z])) if is_2d && z.as_f64().is_some() => (items, None),
            ("Vec3", Some(items @ [_, _])) if is_2d => {
                let z = if matches!(self.path, Path::Key(_, "scale")) { 1.0 } else { 0.0 };
                (items, Some(z))
            }
            ("Vec2" | "Vec3", _) if is_2d => return self.reject_type("a list of 2 or 3 numbers"),
            ("Vec2" | "Vec3" | "Vec4" | "Color", _) => return self.reject_type(format!("a list of {length} numbers")),
            _ => return self.reject_type(format!("a list of length {length}")),
        };
        visitor.visit_seq(self.access_list(items, padding))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Value::Map(entries) = self.value else { return self.reject_type("an object") };
        visitor.visit_map(self.access_map(entries, None))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let Value::Map(entries) = self.value else { return self.reject_type("an object") };
        visitor.visit_map(self.access_map(entries, Some(fields))).map_err(|error| error.leave_struct(self.value))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let (input_name, payload) = match self.value {
            Value::Text(name) => (name, &Value::Null),
            Value::Map(entries) if let [(Value::Text(name), payload)] = &entries[..] => (name, payload),
            _ => return self.reject_type(format!("one of {}", variants.join(", "))),
        };
        let exact_match = variants.iter().find(|variant| *variant == input_name);
        let variant = exact_match.or_else(|| variants.iter().find(|variant| variant.eq_ignore_ascii_case(input_name)));
        let Some(variant_name) = variant else {
            return Err(ErrorKind::UnknownName(UnknownName::new("value", input_name, variants.iter().copied())).into());
        };
        let path = &Path::Key(self.path, input_name);
        visitor.visit_enum(EnumAccess { variant_name, payload: self.enter_child(payload, path) })
    }
}

struct ListAccess<'a> {
    parent: ValueDeserializer<'a>,
    items: std::iter::Enumerate<std::slice::Iter<'a, Value>>,
    /// The last element, if the input omits it: a color's alpha or a 2D vector's z.
    padding: Option<f32>,
}

impl<'de> de::SeqAccess<'de> for ListAccess<'_> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let Some((index, value)) = self.items.next() else {
            return self.padding.take().map(|number| seed.deserialize(number.into_deserializer())).transpose();
        };
        let path = &Path::Index(self.parent.path, index);
        let element = seed.deserialize(self.parent.enter_child(value, path));
        element.map(Some).map_err(|error| error.with_path(path))
    }
}

struct MapAccess<'a> {
    parent: ValueDeserializer<'a>,
    entries: &'a [(Value, Value)],
    next_index: usize,
    /// The valid keys of a struct, or `None` for a map, which accepts any key.
    field_names: Option<&'static [&'static str]>,
    /// Used only from [`MIN_ENTRIES_FOR_KEY_SET`] entries upward.
    seen_keys: BTreeSet<&'a str>,
}

impl MapAccess<'_> {
    /// Returns whether the visitor should see the entry at `index`.
    /// Records an error if its key is unknown or a duplicate.
    fn validate_entry(&mut self, index: usize) -> bool {
        let (key, value) = &self.entries[index];
        let Some(name) = key.as_str() else { return true };
        let context = self.parent.context;
        let path = &Path::Key(self.parent.path, name);
        if let Some(field_names) = self.field_names
            && !field_names.contains(&name)
        {
            context.add_key_error(path, ErrorTarget::Key, || {
                ErrorKind::UnknownName(UnknownName::new("field", name, field_names.iter().copied()))
            });
            return false;
        }
        let is_duplicate = if self.entries.len() < MIN_ENTRIES_FOR_KEY_SET {
            self.entries[..index].iter().any(|(earlier_key, _)| earlier_key == key)
        } else {
            !self.seen_keys.insert(name)
        };
        if is_duplicate {
            context.add_key_error(path, ErrorTarget::RepeatedKey, || ErrorKind::DuplicateKey(name.to_owned()));
            return false;
        }
        !context.is_excluded(FieldId::from_value(value))
    }
}

impl<'de> de::MapAccess<'de> for MapAccess<'_> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        let Some(index) = (self.next_index..self.entries.len()).find(|&index| self.validate_entry(index)) else {
            return Ok(None);
        };
        self.next_index = index + 1;
        let (key, _) = &self.entries[index];
        seed.deserialize(ValueDeserializer { is_key: true, ..self.parent.enter_child(key, self.parent.path) }).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        let (key, value) = &self.entries[self.next_index - 1];
        // Only saved state has keys that are not strings. They appear in a path as empty segments.
        let path = &Path::Key(self.parent.path, key.as_str().unwrap_or(""));
        let result = seed.deserialize(self.parent.enter_child(value, path));
        result.map_err(|error| error.with_field(FieldId::from_value(value)).with_path(path))
    }
}

struct EnumAccess<'a> {
    variant_name: &'static str,
    payload: ValueDeserializer<'a>,
}

impl<'de, 'a> de::EnumAccess<'de> for EnumAccess<'a> {
    type Error = Error;
    type Variant = ValueDeserializer<'a>;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self::Variant)> {
        let name = de::value::StrDeserializer::<Error>::new(self.variant_name);
        Ok((seed.deserialize(name)?, self.payload))
    }
}

impl<'de> de::VariantAccess<'de> for ValueDeserializer<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        if matches!(self.value, Value::Null) { Ok(()) } else { self.reject_type("a variant name without a value") }
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_tuple(self, length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_struct(self, "", fields, visitor)
    }
}
