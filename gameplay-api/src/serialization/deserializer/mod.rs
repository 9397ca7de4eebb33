//! Deserializes a hand-written [`Value`] into a typed value, and reports all of its errors at once.
//!
//! Serde stops at the first error. To find the rest, [`deserialize`] excludes the field that failed and tries again, so
//! that the field takes its default. Unknown and duplicate keys need no retry: they are recorded and skipped.

mod context;
mod error;
mod number;
#[cfg(test)]
mod tests;
mod value_deserializer;

use super::error::{EntityReference, ErrorTarget, ValueError};
use super::value::Value;
use crate::Dimension;
use context::Context;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use value_deserializer::ValueDeserializer;

/// The result of [`deserialize`].
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
pub struct Deserialized<T> {
    /// The value, with defaults in place of invalid fields. If it is `None`, `errors` is not empty.
    pub value: Option<T>,
    /// The entity ids in the input. `Entity::placeholder(i)` in `value` represents `references[i]`.
    pub references: Vec<EntityReference>,
    /// The errors in keys, followed by the errors in values.
    pub errors: Vec<ValueError>,
}

/// Deserializes `value` as a `T`.
///
/// It accepts `2.0` as an integer, a variant name in any case, a color without alpha and, in 2D, a vector of two or
/// three numbers. It rejects unknown keys, duplicate keys and quoted numbers.
pub fn deserialize<T: DeserializeOwned>(value: &Value, dimension: Dimension) -> Deserialized<T> {
    let mut context = Context::new(dimension);
    let mut value_errors = Vec::new();
    let output = loop {
        let error = match T::deserialize(ValueDeserializer::new(value, &context)) {
            Ok(output) => break Some(output),
            Err(error) => error.into_data(),
        };
        if !error.is_caused_by_exclusion {
            // An error without a path is in the root value.
            let path = error.path.unwrap_or_default();
            value_errors.push(ValueError { path, target: ErrorTarget::Value, message: error.kind.to_string() });
        }
        if !error.field.is_some_and(|field| context.prepare_retry_without(field)) {
            break None;
        }
    };
    let (references, mut errors) = context.into_references_and_key_errors();
    errors.append(&mut value_errors);
    Deserialized { value: output, references, errors }
}
