//! Lets the round-trip check compare the fields that `#[serde(skip)]` omits.
//!
//! The macros replace that attribute with `skip_serializing_if` and `serialize_with`, which call this module.

use serde::{Serialize, Serializer};
use std::cell::Cell;
use std::fmt::Debug;

thread_local!(static ARE_FIELDS_INCLUDED: Cell<bool> = const { Cell::new(false) });

/// Runs `body` with the skipped fields included in all serialization on this thread.
pub(super) fn include_skipped_fields<T>(body: impl FnOnce() -> T) -> T {
    /// Restores the flag also if `body` panics.
    struct Guard(bool);

    impl Drop for Guard {
        fn drop(&mut self) {
            ARE_FIELDS_INCLUDED.set(self.0);
        }
    }

    let _guard = Guard(ARE_FIELDS_INCLUDED.replace(true));
    body()
}

/// The `skip_serializing_if` function of a skipped field.
pub fn is_omitted<T>(_: &T) -> bool {
    !ARE_FIELDS_INCLUDED.get()
}

/// Serializes a field of any type. Method resolution on `(&&&SkippedField(value)).serialize_field(..)` selects the
/// first of the three traits below that applies.
pub struct SkippedField<'a, T>(pub &'a T);

/// For a type that implements `Serialize`.
pub trait BySerialize {
    /// Serializes the value.
    fn serialize_field<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;
}

impl<T: Serialize> BySerialize for &&SkippedField<'_, T> {
    fn serialize_field<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

/// For a type that implements `Debug`.
pub trait ByDebug {
    /// Serializes the value's `Debug` text.
    fn serialize_field<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;
}

impl<T: Debug> ByDebug for &SkippedField<'_, T> {
    fn serialize_field<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:?}", self.0))
    }
}

/// For a type whose values cannot be compared.
pub trait ByAddress {
    /// Serializes the value's address, so that it differs from its copy unless it has no size.
    fn serialize_field<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;
}

impl<T> ByAddress for SkippedField<'_, T> {
    fn serialize_field<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (size_of::<T>() > 0).then(|| std::ptr::from_ref(self.0).addr()).serialize(serializer)
    }
}
