//! An `expect` object: conditions on one value of a trace line.

use crate::jsonc::{ValueErrors, key, value_error};
use crate::scene::Scene;
use faset_gameplay::Dimension;
use faset_gameplay::serialization::{self, Value};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::fmt;

/// Conditions on one value of a trace line. At least one is set, and all must hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Expectation {
    /// A JSON Pointer into the trace line.
    pub at: String,
    /// The expected number or list of numbers, with the tolerance `within`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near: Option<Json>,
    /// The absolute tolerance for `near`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<f64>,
    /// The exact expected value. Numbers compare by value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub equals: Option<Json>,
    /// An exclusive lower bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub above: Option<f64>,
    /// An exclusive upper bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub below: Option<f64>,
    /// Whether the value must exist or must be absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exists: Option<bool>,
}

#[derive(Deserialize)]
struct ExpectationFields {
    at: String,
    near: Option<IgnoredAny>,
    within: Option<f64>,
    /// Read from the raw value, because `"equals": null` differs from a missing key.
    #[serde(rename = "equals")]
    _equals: Option<IgnoredAny>,
    above: Option<f64>,
    below: Option<f64>,
    exists: Option<bool>,
}

impl Expectation {
    pub(super) fn parse(value: &Value) -> Result<Self, ValueErrors> {
        let parsed = serialization::deserialize::<ExpectationFields>(value, Dimension::Three);
        let Some(fields) = parsed.value.filter(|_| parsed.errors.is_empty()) else {
            return Err(ValueErrors(parsed.errors));
        };
        let get_json = |name: &str| value.get(name).and_then(|value| serde_json::to_value(value).ok());
        let ExpectationFields { at, near, within, above, below, exists, .. } = fields;
        let (near, equals) = (near.and_then(|_| get_json("near")), get_json("equals"));
        let expectation = Self { at, near, within, equals, above, below, exists };
        expectation.validate().map(|()| expectation)
    }

    fn validate(&self) -> Result<(), ValueErrors> {
        let mut errors = Vec::new();
        let mut reject = |name: &str, message: &str| errors.push(value_error([key(name)], message));
        if !self.at.is_empty() && !self.at.starts_with('/') {
            reject("at", "expected a JSON Pointer, such as \"/entities/actor/position/1\"");
        }
        let is_numeric =
            |near: &Json| near.is_number() || near.as_array().is_some_and(|items| items.iter().all(Json::is_number));
        match (&self.near, self.within) {
            (Some(near), _) if !is_numeric(near) => {
                reject("near", "expected a number or a list of numbers, with no quotes");
            }
            (Some(_), None) => reject("near", "the tolerance `within` is missing"),
            (None, Some(_)) => reject("within", "the expected value `near` is missing"),
            (_, Some(within)) if !(0.0..f64::INFINITY).contains(&within) => {
                reject("within", "expected a non-negative number");
            }
            (None, None) if self.equals.is_none() && self.above.or(self.below).is_none() && self.exists.is_none() => {
                reject("at", "there is no condition: add `near` with `within`, `equals`, `above`, `below` or `exists`");
            }
            _ => {}
        }
        ValueErrors::check(errors)
    }

    /// Whether every condition holds for `actual`, the value at `at`. A path of `scene` matches its entity's id.
    pub(crate) fn accepts(&self, actual: Option<&Json>, scene: &Scene) -> bool {
        let number = actual.and_then(Json::as_f64);
        let is_match = |expected, tolerance| actual.is_some_and(|actual| is_close(actual, expected, tolerance, scene));
        self.exists.is_none_or(|exists| exists == actual.is_some())
            && self.near.as_ref().is_none_or(|near| is_match(near, self.within.unwrap_or(0.0)))
            && self.equals.as_ref().is_none_or(|equals| is_match(equals, 0.0))
            && self.above.is_none_or(|above| number.is_some_and(|number| number > above))
            && self.below.is_none_or(|below| number.is_some_and(|number| number < below))
    }
}

/// Compares numbers by value within `tolerance`, so that `2` equals `2.0`, and everything else exactly.
fn is_close(actual: &Json, expected: &Json, tolerance: f64, scene: &Scene) -> bool {
    match (actual, expected) {
        (Json::Number(a), Json::Number(b)) => match (a.as_i128(), b.as_i128(), a.as_f64(), b.as_f64()) {
            (Some(a), Some(b), ..) => (a - b).abs() as f64 <= tolerance,
            (.., Some(a), Some(b)) => (a - b).abs() <= tolerance,
            _ => false,
        },
        (Json::Array(a), Json::Array(b)) => {
            let is_2d_vector = a.len() == 3 && b.len() == 2 && a[2].as_f64() == Some(0.0);
            (a.len() == b.len() || is_2d_vector) && a.iter().zip(b).all(|(a, b)| is_close(a, b, tolerance, scene))
        }
        (Json::Object(a), Json::Object(b)) => {
            let get_actual = |key: &str| a.get(key).or_else(|| a.get(scene.resolve_address(key)));
            a.len() == b.len()
                && b.iter().all(|(key, b)| get_actual(key).is_some_and(|a| is_close(a, b, tolerance, scene)))
        }
        (Json::String(a), Json::String(b)) => a == b || a == scene.resolve_address(b),
        _ => actual == expected,
    }
}

/// The conditions, without the pointer.
impl fmt::Display for Expectation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let conditions = [
            self.near.as_ref().map(|near| format!("{near} ± {}", self.within.unwrap_or(0.0))),
            self.equals.as_ref().map(Json::to_string),
            self.above.map(|above| format!("above {above}")),
            self.below.map(|below| format!("below {below}")),
            self.exists.map(|exists| if exists { "any value" } else { "no value" }.to_owned()),
        ];
        formatter.write_str(&conditions.into_iter().flatten().collect::<Vec<_>>().join(" and "))
    }
}
