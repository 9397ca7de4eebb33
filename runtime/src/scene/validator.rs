//! Range checks on numeric fields.

use crate::jsonc::{MAX_ERRORS, key, value_error};
use crate::limits::MAGNITUDE;
use faset_gameplay::serialization::{PathSegment, ValueError};
use std::fmt::Display;
use std::ops::RangeInclusive;

/// Collects the errors in one component. It allocates nothing for valid values, since gameplay calls also use it.
///
/// Each `require_` method reports the first invalid number of a field, and returns whether all are valid. No
/// requirement accepts an infinity or a NaN.
#[derive(Default)]
pub(super) struct Validator {
    errors: Vec<ValueError>,
    /// The list field and the index of the item that is being validated.
    item: Option<(&'static str, usize)>,
}

impl Validator {
    pub fn into_errors(self) -> Vec<ValueError> {
        self.errors
    }

    /// Runs `validate` with field names relative to `item`, or to the component for `None`.
    pub fn with_item(&mut self, item: Option<(&'static str, usize)>, validate: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.item, item);
        validate(self);
        self.item = outer;
    }

    /// Reports an error in `field`, or in the whole component if `field` is empty.
    #[cold]
    pub fn reject(&mut self, field: &str, message: impl Display) {
        let item = self.item.into_iter().flat_map(|(list, index)| [key(list), PathSegment::Index(index)]);
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(value_error(item.chain((!field.is_empty()).then(|| key(field))), message));
        }
    }

    /// `expected` describes the numbers that `is_valid` accepts.
    pub fn require(
        &mut self,
        field: &str,
        numbers: impl IntoIterator<Item = f32>,
        expected: impl Display,
        is_valid: impl Fn(f32) -> bool,
    ) -> bool {
        let invalid = numbers.into_iter().find(|&number| !(number.is_finite() && is_valid(number)));
        if let Some(number) = invalid {
            self.reject(field, format_args!("expected {expected}, found {}", format_number(number)));
        }
        invalid.is_none()
    }

    pub fn require_finite(&mut self, field: &str, numbers: impl IntoIterator<Item = f32>) -> bool {
        self.require(field, numbers, "a finite number", |_| true)
    }

    pub fn require_positive(&mut self, field: &str, numbers: impl IntoIterator<Item = f32>) -> bool {
        self.require(field, numbers, "a number above 0", |number| number > 0.0)
    }

    pub fn require_non_negative(&mut self, field: &str, numbers: impl IntoIterator<Item = f32>) -> bool {
        self.require(field, numbers, "a non-negative number", |number| number >= 0.0)
    }

    pub fn require_range(
        &mut self,
        field: &str,
        numbers: impl IntoIterator<Item = f32>,
        range: RangeInclusive<f32>,
    ) -> bool {
        let (min, max) = (format_number(*range.start()), format_number(*range.end()));
        self.require(field, numbers, format_args!("a number from {min} to {max}"), |number| range.contains(&number))
    }

    /// Requires numbers within ±[`MAGNITUDE`], which physics can use without overflow.
    pub fn require_magnitude(&mut self, field: &str, numbers: impl IntoIterator<Item = f32>) -> bool {
        self.require_range(field, numbers, -MAGNITUDE..=MAGNITUDE)
    }
}

/// Formats a number compactly: 2, 0.5 or 1e20.
pub(super) fn format_number(number: f32) -> impl Display {
    std::fmt::from_fn(move |formatter| formatter.write_str(format!("{number:?}").trim_end_matches(".0")))
}
