//! Derives a type's schema by tracing its `Deserialize` implementation, so that behaviors need no extra derive.
//!
//! `Deserialize` runs once for each nested type. A run follows one path of fields and variants and aborts at its end,
//! so the tracer never has to produce a valid value.

use serde::de::value::{Error, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Containers at this nesting depth or deeper have the schema `Any`.
const MAX_DEPTH: usize = 24;

/// The values that a type can be deserialized from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
pub enum TypeSchema {
    /// Unknown: the type has a custom `Deserialize` implementation or is recursive.
    #[default]
    Any,
    /// The payload of a unit variant.
    Unit,
    /// A boolean.
    Bool,
    /// An integer, with its minimum and maximum. The serialized name is part of the ABI.
    #[serde(rename = "Whole")]
    Integer(i64, u64),
    /// Any number.
    Number,
    /// A string.
    Text,
    /// An entity id.
    Entity,
    /// The inner schema, or null.
    Optional(Box<TypeSchema>),
    /// A list of any length, with the schema of its elements.
    List(Box<TypeSchema>),
    /// A fixed-length list, with its type name (such as `Vec3`, or empty) and its length.
    Tuple(String, usize),
    /// A map with any keys, with the schema of its values.
    Map(Box<TypeSchema>),
    /// Named fields.
    Struct(Vec<(String, TypeSchema)>),
    /// Named variants.
    Enum(Vec<(String, TypeSchema)>),
}

impl TypeSchema {
    /// Derives the schema of `T`.
    pub fn of<T: DeserializeOwned>() -> Self {
        // An implementation may panic on the error that ends each run.
        let deserialize = &|tracer: Tracer| drop(catch_unwind(AssertUnwindSafe(|| drop(T::deserialize(tracer)))));
        SchemaBuilder { deserialize, path: Vec::new(), ancestor_names: Vec::new() }.build_schema()
    }
}

/// What a `Deserialize` implementation requested at the end of a path.
enum TracedType {
    Leaf(TypeSchema),
    /// An option, a list, a map or a newtype, with the function that wraps the schema of its one child.
    Wrapper(fn(Box<TypeSchema>) -> TypeSchema),
    /// A struct or an enum. `name` is empty for a struct variant.
    Composite {
        name: &'static str,
        child_names: &'static [&'static str],
        assemble: fn(Vec<(String, TypeSchema)>) -> TypeSchema,
    },
}

/// Traverses a type depth-first.
struct SchemaBuilder<'a> {
    /// Runs the root type's `Deserialize`.
    deserialize: &'a dyn Fn(Tracer),
    /// The child index at each level from the root to the current type.
    path: Vec<usize>,
    /// The names of the structs and enums on `path`, for detecting recursive types.
    ancestor_names: Vec<&'static str>,
}

impl SchemaBuilder<'_> {
    fn build_schema(&mut self) -> TypeSchema {
        let output = Cell::new(None);
        (self.deserialize)(Tracer { path: &self.path, output: &output });
        match output.take() {
            Some(TracedType::Leaf(schema)) => schema,
            None => TypeSchema::Any,
            Some(_) if self.path.len() >= MAX_DEPTH => TypeSchema::Any,
            Some(TracedType::Wrapper(wrap)) => wrap(Box::new(self.build_child_schema(0))),
            Some(TracedType::Composite { name, child_names, assemble }) => {
                if !name.is_empty() && self.ancestor_names.contains(&name) {
                    return TypeSchema::Any;
                }
                self.ancestor_names.push(name);
                let mut children = Vec::new();
                for (index, &child_name) in child_names.iter().enumerate() {
                    children.push((child_name.to_owned(), self.build_child_schema(index)));
                }
                self.ancestor_names.pop();
                assemble(children)
            }
        }
    }

    fn build_child_schema(&mut self, index: usize) -> TypeSchema {
        self.path.push(index);
        let schema = self.build_schema();
        self.path.pop();
        schema
    }
}

/// A deserializer that follows `path`, stores the type requested there in `output`, and then fails.
#[derive(Clone, Copy)]
struct Tracer<'a> {
    path: &'a [usize],
    output: &'a Cell<Option<TracedType>>,
}

impl Tracer<'_> {
    /// Stores `traced` and returns an error that unwinds the `Deserialize` implementation.
    fn finish_trace<T>(self, traced: Option<TracedType>) -> Result<T, Error> {
        self.output.set(traced);
        Err(de::Error::custom(""))
    }

    fn record_leaf<T>(self, schema: TypeSchema) -> Result<T, Error> {
        self.finish_trace(Some(TracedType::Leaf(schema)))
    }

    /// Calls `visit_child` with the next index of the path, or records `traced` if the path ends here.
    fn follow_path<T>(
        self,
        traced: TracedType,
        visit_child: impl FnOnce(usize, Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match self.path.split_first() {
            Some((&index, path)) => visit_child(index, Self { path, ..self }),
            None => self.finish_trace(Some(traced)),
        }
    }
}

macro_rules! trace_leaves {
    ($($method:ident => $schema:expr),*; $($integer_method:ident $type:ty),*) => {
        $(fn $method<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
            self.record_leaf($schema)
        })*
        $(fn $integer_method<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
            self.record_leaf(TypeSchema::Integer(<$type>::MIN as i64, <$type>::MAX as u64))
        })*
    };
}

impl<'de> de::Deserializer<'de> for Tracer<'_> {
    type Error = Error;

    trace_leaves!(
        deserialize_any => TypeSchema::Any, deserialize_bool => TypeSchema::Bool, deserialize_f32 => TypeSchema::Number,
        deserialize_f64 => TypeSchema::Number, deserialize_str => TypeSchema::Text, deserialize_string => TypeSchema::Text;
        deserialize_u8 u8, deserialize_u16 u16, deserialize_u32 u32, deserialize_u64 u64,
        deserialize_i8 i8, deserialize_i16 i16, deserialize_i32 i32, deserialize_i64 i64
    );

    serde::forward_to_deserialize_any!(char bytes byte_buf unit unit_struct identifier ignored_any i128 u128);

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.follow_path(TracedType::Wrapper(TypeSchema::Optional), |_, child| visitor.visit_some(child))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Error> {
        if name == crate::entity::SERDE_NAME {
            return self.record_leaf(TypeSchema::Entity);
        }
        self.follow_path(TracedType::Wrapper(|schema| *schema), |_, child| visitor.visit_newtype_struct(child))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.follow_path(TracedType::Wrapper(TypeSchema::List), |_, child| visitor.visit_seq(child))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_tuple_struct("", length, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        length: usize,
        _: V,
    ) -> Result<V::Value, Error> {
        self.record_leaf(TypeSchema::Tuple(name.to_owned(), length))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.follow_path(TracedType::Wrapper(TypeSchema::Map), |_, child| {
            visitor.visit_map(NamedChild { name: "", tracer: child })
        })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let traced = TracedType::Composite { name, child_names: fields, assemble: TypeSchema::Struct };
        self.follow_path(traced, |index, child| visitor.visit_map(NamedChild { name: fields[index], tracer: child }))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let traced = TracedType::Composite { name, child_names: variants, assemble: TypeSchema::Enum };
        self.follow_path(traced, |index, child| visitor.visit_enum(NamedChild { name: variants[index], tracer: child }))
    }
}

impl<'de> de::SeqAccess<'de> for Tracer<'_> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        seed.deserialize(*self).and_then(|_| self.finish_trace(None))
    }
}

/// Presents one field or variant to a visitor.
struct NamedChild<'a> {
    name: &'static str,
    tracer: Tracer<'a>,
}

impl<'de> de::MapAccess<'de> for NamedChild<'_> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Error> {
        seed.deserialize(StrDeserializer::new(self.name)).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        seed.deserialize(self.tracer).and_then(|_| self.tracer.finish_trace(None))
    }
}

impl<'de, 'a> de::EnumAccess<'de> for NamedChild<'a> {
    type Error = Error;
    type Variant = Tracer<'a>;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Tracer<'a>), Error> {
        Ok((seed.deserialize(StrDeserializer::<Error>::new(self.name))?, self.tracer))
    }
}

impl<'de> de::VariantAccess<'de> for Tracer<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        self.record_leaf(TypeSchema::Unit)
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_tuple(self, length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_struct(self, "", fields, visitor)
    }
}

#[cfg(test)]
mod tests {
    use super::TypeSchema::{self, *};
    use std::collections::BTreeMap;

    fn name_children<const N: usize>(children: [(&str, TypeSchema); N]) -> Vec<(String, TypeSchema)> {
        children.map(|(name, schema)| (name.to_owned(), schema)).into()
    }

    #[crate::data]
    enum State {
        #[default]
        Idle,
        Chasing {
            target: crate::Entity,
        },
        Waiting(f32),
    }

    #[crate::data]
    struct Tree {
        state: State,
        scores: BTreeMap<String, Option<u8>>,
        home: glam::Vec3,
        branches: Vec<Tree>,
    }

    #[test]
    fn nested_types_are_traced_and_recursion_ends() {
        let state = name_children([
            ("Idle", Unit),
            ("Chasing", Struct(name_children([("target", Entity)]))),
            ("Waiting", Number),
        ]);
        let fields = name_children([
            ("state", Enum(state)),
            ("scores", Map(Optional(Integer(0, 255).into()).into())),
            ("home", Tuple("Vec3".to_owned(), 3)),
            ("branches", List(Any.into())),
        ]);
        assert_eq!(TypeSchema::of::<Tree>(), Struct(fields));
    }
}
