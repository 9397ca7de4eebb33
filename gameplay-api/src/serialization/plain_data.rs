//! Identifies the types whose every value is restored exactly, so that their state needs no round-trip check.
//!
//! A type is plain if it consists of the types below, and of `#[data]` types that are not recursive and whose serde
//! attributes only rename things or supply defaults.

use super::message_pack::MAX_STATE_DEPTH;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::marker::PhantomData;
use std::num::NonZero;

/// One level of a type is at most two containers, as in a struct variant. The built-in types have at most ten.
const MAX_TYPE_DEPTH: usize = (MAX_STATE_DEPTH - 10) / 2;

/// A type that may be plain. `#[data]` implements it.
pub trait PlainData {
    /// Whether the type is plain when it is `depth` levels inside a behavior.
    fn is_plain(depth: usize) -> bool;
}

/// Evaluates [`PlainData`] for a field of any type `T`: its inherent function takes precedence over that of
/// [`NotPlainData`] if `T` implements the trait.
pub struct FieldType<T: ?Sized>(PhantomData<T>);

impl<T: PlainData + ?Sized> FieldType<T> {
    /// Whether `T` is plain inside a type at `parent_depth`. The depth limit ends the recursion for a recursive type.
    pub fn is_plain(parent_depth: usize) -> bool {
        parent_depth < MAX_TYPE_DEPTH && T::is_plain(parent_depth + 1)
    }
}

/// The fallback of [`FieldType::is_plain`].
pub trait NotPlainData {
    /// Returns `false`.
    fn is_plain(_: usize) -> bool {
        false
    }
}

impl<T: ?Sized> NotPlainData for FieldType<T> {}

macro_rules! impl_for_leaves {
    ($($type:ty),* $(,)?) => {
        $(impl PlainData for $type {
            fn is_plain(_: usize) -> bool {
                true
            }
        })*
    };
}

impl_for_leaves! {
    (), bool, char, str, String, f32, f64, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize,
    NonZero<u8>, NonZero<u16>, NonZero<u32>, NonZero<u64>, NonZero<usize>, std::time::Duration,
    glam::Vec2, glam::Vec3, glam::Vec3A, glam::Vec4, glam::Quat, glam::IVec2, glam::IVec3, glam::IVec4, glam::UVec2,
    glam::UVec3, glam::UVec4, glam::DVec2, glam::DVec3, glam::Mat2, glam::Mat3, glam::Mat4, glam::Affine2,
    glam::Affine3A, crate::Entity, crate::Color, crate::Anchor, crate::Align, crate::Transform, crate::Pose,
    crate::Sprite, crate::Circle, crate::Text, crate::Mesh, crate::Light, crate::Camera, crate::Joint, crate::JointKind,
    crate::RigidBody, crate::BodyType, crate::Collider, crate::Shape, crate::Collision, crate::Contact,
    crate::JointState, crate::Filter, crate::Probe, crate::Hit, crate::Pointer, crate::Dimension,
}

/// Implements the trait for types that contain values of the type parameters in brackets. Braces hold any others.
macro_rules! impl_for_containers {
    ($([$($item:ident),+] $({$($other:tt)+})? $type:ty;)*) => {
        $(impl<$($item: PlainData,)+ $($($other)+)?> PlainData for $type {
            fn is_plain(depth: usize) -> bool {
                $(FieldType::<$item>::is_plain(depth))&&+
            }
        })*
    };
}

impl_for_containers! {
    [T] Option<T>;
    [T, E] Result<T, E>;
    [T] [T];
    [T] {const LENGTH: usize} [T; LENGTH];
    [T] Vec<T>;
    [T] VecDeque<T>;
    [T] LinkedList<T>;
    [T] BinaryHeap<T>;
    [T] BTreeSet<T>;
    [T] {S} HashSet<T, S>;
    [K, V] BTreeMap<K, V>;
    [K, V] {S} HashMap<K, V, S>;
    [T] std::ops::Range<T>;
    [T] std::ops::RangeInclusive<T>;
    [T] std::num::Wrapping<T>;
    [T] std::cmp::Reverse<T>;
    [T] std::cell::Cell<T>;
    [A] (A,);
    [A, B] (A, B);
    [A, B, C] (A, B, C);
    [A, B, C, D] (A, B, C, D);
    [A, B, C, D, E] (A, B, C, D, E);
    [A, B, C, D, E, F] (A, B, C, D, E, F);
}

impl<T: PlainData + ?Sized> PlainData for Box<T> {
    fn is_plain(depth: usize) -> bool {
        T::is_plain(depth)
    }
}
