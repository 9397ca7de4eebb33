//! Describes the types that cross the ABI as text, for the test in `version.rs`.
//!
//! `#[derive(AbiType)]` lists a type's `repr` and `serde` attributes, its fields and variants in order and, if it has a
//! `repr`, its size, alignment and field offsets. It then visits every type that the fields mention, including those in
//! function signatures, so a reachable type that lacks the derive is a compile error.

use crate::Entity;
use crate::serialization;
use serde::Serialize;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::fmt::Write;
use std::marker::PhantomData;
use std::sync::Arc;

/// A type that crosses the ABI, by its layout or by its encoding.
#[diagnostic::on_unimplemented(
    message = "`{Self}` crosses the ABI, so the ABI version test must be able to describe it",
    note = "add `#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]` to `{Self}`"
)]
pub trait AbiType {
    fn describe(definition: &mut Definition);
}

/// The definitions of a set of types and of their dependencies.
#[derive(Default)]
pub struct Description {
    /// Keyed by `type_name`, which may change with the compiler and so is not part of the text.
    definitions: BTreeMap<&'static str, String>,
}

impl Description {
    pub fn add_type<T: AbiType + ?Sized>(&mut self) {
        let key = std::any::type_name::<T>();
        if self.definitions.contains_key(key) {
            return;
        }
        // The placeholder ends the recursion for a type that contains itself.
        self.definitions.insert(key, String::new());
        let mut definition = Definition { text: String::new(), description: self };
        T::describe(&mut definition);
        let text = definition.text;
        self.definitions.insert(key, text);
    }

    /// Returns one line for each distinct definition, in sorted order.
    pub fn to_text(&self) -> String {
        let mut lines: Vec<&str> = self.definitions.values().map(|text| text.trim_end()).collect();
        lines.retain(|line| !line.is_empty());
        lines.sort_unstable();
        lines.dedup();
        lines.join("\n")
    }
}

/// The definition of one type, while it is being written.
pub struct Definition<'a> {
    text: String,
    description: &'a mut Description,
}

impl Definition<'_> {
    /// Appends the output of `stringify!` without its whitespace, which may change with the compiler.
    pub fn add_tokens(&mut self, tokens: &str) {
        self.text.extend(tokens.split_whitespace());
        self.text.push(' ');
    }

    pub fn add_number(&mut self, label: &str, number: usize) {
        write!(self.text, "{label}={number} ").unwrap();
    }

    pub fn add_layout<T>(&mut self) {
        self.add_number("size", size_of::<T>());
        self.add_number("alignment", align_of::<T>());
    }

    /// Appends the encoding of `sample`, for a type whose `Serialize` is not derived in this crate.
    pub fn add_sample(&mut self, sample: &impl Serialize) {
        write!(self.text, "sample={:02x?} ", serialization::encode(sample)).unwrap();
    }

    pub fn add_dependency<T: AbiType + ?Sized>(&mut self) {
        self.description.add_type::<T>();
    }
}

/// Implements [`AbiType`] for standard types. The name of such a type, in the field that mentions it, describes it.
macro_rules! impl_for_standard_types {
    ($($type:ty $(where $($parameter:ident)+)?),*) => {
        $(impl$(<$($parameter: AbiType),+>)? AbiType for $type {
            fn describe(_definition: &mut Definition) {
                $($(_definition.add_dependency::<$parameter>();)+)?
            }
        })*
    };
}

impl_for_standard_types!(
    bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, f32, f64, c_void, &str, String, serde_bytes::ByteBuf,
    &T where T, &mut T where T, *const T where T, *mut T where T, &[T] where T,
    Option<T> where T, Vec<T> where T, Box<T> where T, Arc<T> where T, (A, B) where A B
);

impl<T: AbiType, const LENGTH: usize> AbiType for [T; LENGTH] {
    fn describe(definition: &mut Definition) {
        definition.add_dependency::<T>();
    }
}

impl<T> AbiType for PhantomData<T> {
    fn describe(_: &mut Definition) {}
}

macro_rules! impl_for_glam_types {
    ($($type:ident),*) => {
        $(impl AbiType for glam::$type {
            fn describe(definition: &mut Definition) {
                definition.add_tokens(stringify!($type));
                definition.add_layout::<Self>();
                definition.add_sample(&Self::from_slice(&[1.0, 2.0, 3.0, 4.0]));
            }
        })*
    };
}

impl_for_glam_types!(Vec2, Vec3, Vec4, Quat);

/// The encoding of `Value`, which is written by hand and embeds that of `Entity`.
impl AbiType for serialization::Value {
    fn describe(definition: &mut Definition) {
        definition.add_tokens("Value");
        definition.add_sample(&[
            Self::Null,
            Self::Bool(true),
            Self::Unsigned(300),
            Self::Negative(-300),
            Self::F32(0.5),
            Self::F64(0.5),
            Self::Text("text".to_owned()),
            Self::Bytes(vec![1]),
            Self::Entity(Entity::new(1, 2)),
            Self::Entity(Entity::NONE),
            Self::Entity(Entity::placeholder(3)),
            Self::List(vec![Self::Null]),
            Self::Map(vec![("key".into(), Self::Null)]),
        ]);
        // `encode` writes structs as arrays, and `encode_named` as maps.
        let pose = crate::Pose::default();
        definition.add_sample(&(pose, serialization::encode_named(&pose).unwrap()));
    }
}
