//! Handles to entities.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::fmt;

/// A generational handle to an entity. After the entity is destroyed, the handle never refers to another entity.
///
/// Scenes and traces represent a field of this type as an entity id, which is validated at load.
/// The default is [`Entity::NONE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct Entity {
    index: u32,
    generation: u32,
}

/// The newtype name by which a deserializer recognizes that an `Entity` is expected.
pub(crate) const SERDE_NAME: &str = "$Entity";
/// The prefix that distinguishes an encoded handle from other byte strings.
const TAG: [u8; 4] = *b"\xffEnt";

impl Entity {
    /// The null handle, which is the default value of a field. It is `null` in scenes and traces.
    pub const NONE: Self = Self { index: u32::MAX, generation: 0 };

    /// For the runtime. Generations start at 1.
    #[doc(hidden)]
    pub const fn new(index: u32, generation: u32) -> Self {
        Self { index, generation }
    }

    /// For the runtime: represents a component's entity reference at `reference_index` until it is resolved.
    #[doc(hidden)]
    pub const fn placeholder(reference_index: usize) -> Self {
        Self { index: reference_index as u32, generation: 0 }
    }

    /// For the runtime: the inverse of [`Entity::placeholder`].
    #[doc(hidden)]
    pub fn as_placeholder(self) -> Option<usize> {
        (self.generation == 0 && self != Self::NONE).then_some(self.index())
    }

    /// For the runtime: the storage index, which is unique among live entities.
    #[doc(hidden)]
    #[inline]
    pub const fn index(self) -> usize {
        self.index as usize
    }

    /// For the runtime: the number of entities that have used this index.
    #[doc(hidden)]
    #[inline]
    pub const fn generation(self) -> u32 {
        self.generation
    }

    pub(crate) fn to_bytes(self) -> [u8; 12] {
        let mut bytes = [0; 12];
        bytes[..4].copy_from_slice(&TAG);
        bytes[4..8].copy_from_slice(&self.index.to_le_bytes());
        bytes[8..].copy_from_slice(&self.generation.to_le_bytes());
        bytes
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (&[TAG, index, generation], []) = bytes.as_chunks::<4>() else { return None };
        Some(Self::new(u32::from_le_bytes(index), u32::from_le_bytes(generation)))
    }
}

impl Default for Entity {
    fn default() -> Self {
        Self::NONE
    }
}

impl Serialize for Entity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.to_bytes())
    }
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(SERDE_NAME, EntityVisitor)
    }
}

struct EntityVisitor;

impl<'de> de::Visitor<'de> for EntityVisitor {
    type Value = Entity;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an entity id")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Entity, D::Error> {
        deserializer.deserialize_bytes(self)
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Entity, E> {
        Entity::from_bytes(bytes).ok_or_else(|| E::invalid_value(de::Unexpected::Bytes(bytes), &self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::serialization::{decode, encode};

    #[test]
    fn encoding_round_trips() {
        for entity in [Entity::new(7, 3), Entity::new(u32::MAX - 1, u32::MAX), Entity::NONE, Entity::placeholder(2)] {
            assert_eq!(decode::<Entity>(&encode(&entity)).unwrap(), entity);
        }
    }

    #[test]
    fn bytes_with_another_tag_or_length_are_rejected() {
        let bytes = Entity::new(7, 3).to_bytes();
        assert_eq!(Entity::from_bytes(&bytes[..11]), None);
        assert_eq!(Entity::from_bytes(&[&bytes[..], &[0]].concat()), None);
        assert_eq!(Entity::from_bytes(&[0; 12]), None);
        assert!(decode::<Entity>(&encode(&serde_bytes::Bytes::new(&[0; 12]))).is_err());
    }

    #[test]
    fn placeholders_are_distinct_from_live_and_null_handles() {
        assert_eq!(Entity::placeholder(0).as_placeholder(), Some(0));
        assert_eq!(Entity::placeholder(5).as_placeholder(), Some(5));
        assert_eq!(Entity::new(5, 1).as_placeholder(), None);
        assert_eq!(Entity::default().as_placeholder(), None);
    }
}
