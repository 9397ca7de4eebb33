//! Values such as `Some(None)` and `Some(())`, which differ from `None` although their innermost value is null.

use serde::de::{self, Visitor};
use serde::{Serialize, Serializer};
use std::marker::PhantomData;

/// The prefix that distinguishes a wrapped null in a [`Value`](super::Value) from other byte strings.
const TAG: &[u8] = b"\xffWrappedNull";

/// A null inside `some_count` levels of `Some`.
#[derive(Clone, Copy)]
pub(super) struct WrappedNull {
    pub some_count: u8,
}

impl WrappedNull {
    pub fn to_bytes(self) -> Vec<u8> {
        [TAG, &[self.some_count]].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let &[some_count] = bytes.strip_prefix(TAG)? else { return None };
        Some(Self { some_count })
    }

    pub fn into_deserializer<E>(self) -> WrappedNullDeserializer<E> {
        WrappedNullDeserializer(self, PhantomData)
    }

    /// Removes the outermost `Some`, if there is one.
    fn unwrap_once(self) -> Option<Self> {
        Some(Self { some_count: self.some_count.checked_sub(1)? })
    }
}

impl Serialize for WrappedNull {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.unwrap_once() {
            Some(inner) => serializer.serialize_some(&inner),
            None => serializer.serialize_unit(),
        }
    }
}

pub(super) struct WrappedNullDeserializer<E>(WrappedNull, PhantomData<E>);

impl<'de, E: de::Error> de::Deserializer<'de> for WrappedNullDeserializer<E> {
    type Error = E;

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct enum identifier ignored_any
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.0.unwrap_once() {
            Some(inner) => visitor.visit_some(inner.into_deserializer()),
            None => visitor.visit_unit(),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        if self.0.some_count == 0 { visitor.visit_none() } else { self.deserialize_any(visitor) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, E> {
        visitor.visit_newtype_struct(self)
    }
}
