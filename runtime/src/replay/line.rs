//! Parses one line of a replay.

use super::{Check, Expectation};
use crate::edit::Edit;
use crate::input::ActionValue;
use crate::jsonc::{MAX_ERRORS, Source, SyntaxError, ValueErrors, key, prefix_error, value_error};
use crate::limits::MAGNITUDE;
use crate::scene::Simulation;
use crate::state_hash::StateHash;
use faset_gameplay::Dimension;
use faset_gameplay::glam::Vec3;
use faset_gameplay::serialization::{self, ErrorTarget, TypeSchema, UnknownName, Value, ValueError};
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The keys that deserialize directly into an [`Edit`].
static EDIT_KEYS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let TypeSchema::Enum(variants) = TypeSchema::of::<Edit>() else { unreachable!("`Edit` is an enum") };
    variants.into_iter().map(|(name, _)| name).collect()
});
const OTHER_KEYS: [&str; 4] = ["tick", "input", "expect", "hash"];

/// Why a line or an `expect` object that was typed into the console or the debugger is invalid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages document the variants")]
pub enum LineError {
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    #[error(transparent)]
    Invalid(#[from] ValueErrors),
    #[error("omit `tick`: the line applies to the next tick")]
    HasTick,
    #[error("the line has no input, edit or `expect`")]
    Empty,
}

/// Parses a replay line that has no `tick`. Its actions and entities are not looked up.
pub fn parse_line(text: &str, dimension: Dimension) -> Result<(Vec<Edit>, Vec<Check>), LineError> {
    let line = Source::parse_text(text)?;
    if line.get("tick").is_some() {
        return Err(LineError::HasTick);
    }
    let ParsedLine { edits, checks, errors } = ParsedLine::parse(&line, dimension);
    ValueErrors::check(errors)?;
    if edits.is_empty() && checks.is_empty() { Err(LineError::Empty) } else { Ok((edits, checks)) }
}

/// Parses the object that a replay line has under `expect`.
pub fn parse_expectation(text: &str) -> Result<Expectation, LineError> {
    Ok(Expectation::parse(&Source::parse_text(text)?)?)
}

/// The content of a line apart from its `tick`, in key order.
#[derive(Default)]
pub(super) struct ParsedLine {
    pub edits: Vec<Edit>,
    pub checks: Vec<Check>,
    pub errors: Vec<ValueError>,
}

impl ParsedLine {
    pub fn parse(line: &Value, dimension: Dimension) -> Self {
        let mut parsed = Self::default();
        if !matches!(line, Value::Map(_)) {
            let message = "expected an object: a replay has one on each line, with no enclosing list";
            parsed.errors.push(value_error([], message));
        }
        let mut seen_keys = Vec::new();
        for (name, value) in line.fields().take(MAX_ERRORS) {
            match name {
                _ if seen_keys.contains(&name) => {
                    let error = value_error([key(name)], format_args!("`{name}` is given twice"));
                    parsed.errors.push(ValueError { target: ErrorTarget::RepeatedKey, ..error });
                }
                "tick" => {}
                "input" => parsed.parse_input(value),
                "hash" => parsed.parse_hash(value),
                "expect" => match Expectation::parse(value) {
                    Ok(expectation) => parsed.checks.push(Check::Expect(expectation.into())),
                    Err(ValueErrors(errors)) => parsed.add_errors_under(name, errors),
                },
                _ if EDIT_KEYS.iter().any(|edit_key| edit_key == name) => parsed.parse_edit(name, value, dimension),
                _ => {
                    let known_keys = EDIT_KEYS.iter().map(String::as_str).chain(OTHER_KEYS);
                    let error = value_error([key(name)], UnknownName::new("key", name, known_keys));
                    parsed.errors.push(ValueError { target: ErrorTarget::Key, ..error });
                }
            }
            seen_keys.push(name);
        }
        parsed
    }

    /// Adds `errors`, whose paths are relative to the key `name`.
    pub fn add_errors_under(&mut self, name: &str, errors: Vec<ValueError>) {
        self.errors.extend(errors.into_iter().map(|error| prefix_error([key(name)], error)));
    }

    fn parse_input(&mut self, input: &Value) {
        let key_errors = serialization::deserialize::<BTreeMap<String, IgnoredAny>>(input, Dimension::Three).errors;
        self.add_errors_under("input", key_errors);
        for (action, value) in input.fields() {
            let value = match (value, value.as_f64()) {
                (Value::Bool(is_held), _) => ActionValue::Button(*is_held),
                (_, Some(number @ -1.0..=1.0)) => ActionValue::Axis(number as f32),
                _ => {
                    let hint = if value.as_str().is_some() { ", with no quotes" } else { "" };
                    let message = format_args!("expected true, false or a number from -1 to 1{hint}");
                    self.errors.push(value_error(["input", action].map(key), message));
                    continue;
                }
            };
            self.edits.push(Edit::Input { action: action.to_owned(), value });
        }
    }

    fn parse_hash(&mut self, hash: &Value) {
        let digits = hash.as_str().filter(|text| text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit()));
        match digits.and_then(|digits| u64::from_str_radix(digits, 16).ok()) {
            Some(hash) => self.checks.push(Check::Hash(StateHash(hash))),
            None => self.errors.push(value_error([key("hash")], "expected 16 hexadecimal digits in quotes")),
        }
    }

    fn parse_edit(&mut self, name: &str, value: &Value, dimension: Dimension) {
        let parsed = serialization::deserialize::<Edit>(&Value::Map(vec![(name.into(), value.clone())]), dimension);
        let add_missing_path =
            |error: ValueError| if error.path.is_empty() { prefix_error([key(name)], error) } else { error };
        self.errors.extend(parsed.errors.into_iter().map(add_missing_path));
        if let Some(edit) = parsed.value {
            self.add_errors_under(name, validate_ranges(&edit));
            self.edits.push(edit);
        }
    }
}

/// The errors for the numbers in `edit` that are infinite or too large for physics.
fn validate_ranges(edit: &Edit) -> Vec<ValueError> {
    const FINITE: f32 = f32::MAX;
    let fields: &[(&str, Option<Vec3>, f32)] = match *edit {
        Edit::Teleport { position, rotation, .. } => {
            &[("position", Some(position), MAGNITUDE), ("rotation", rotation, FINITE)]
        }
        Edit::Impulse { value, point, .. } => &[("value", Some(value), FINITE), ("point", point, MAGNITUDE)],
        Edit::Velocity { value, .. } => &[("value", Some(value), MAGNITUDE)],
        Edit::Pointer(pointer) => &[
            ("screen", Some(pointer.screen.extend(0.0)), FINITE),
            ("world", Some(pointer.world), FINITE),
            ("direction", Some(pointer.direction), FINITE),
            ("aspect", Some(Vec3::splat(pointer.aspect)), FINITE),
        ],
        Edit::Simulation { gravity, physics_substeps } => {
            return Simulation::default().with_overrides(gravity, physics_substeps).validate();
        }
        Edit::Input { .. } | Edit::Spawn(_) | Edit::Destroy { .. } | Edit::Set { .. } => &[],
    };
    let invalid =
        fields.iter().filter(|(_, vector, max)| vector.is_some_and(|vector| vector.abs().max_element() > *max));
    invalid
        .map(|(name, _, max)| value_error([key(name)], format_args!("expected numbers from -{max:e} to {max:e}")))
        .collect()
}
