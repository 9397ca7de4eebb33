//! Named buttons and axes, and their bindings.

use super::InputSource;
use faset_gameplay::serialization::UnknownName;
use serde::Serialize;
use std::sync::Arc;

/// A named button or axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    /// Its name in gameplay code and in replays.
    pub name: Arc<str>,
    /// The sources that drive it.
    pub binding: Binding,
}

/// The sources that drive an action.
#[derive(Clone, Debug, PartialEq)]
pub enum Binding {
    /// Held while any of the sources is held.
    Button(Vec<InputSource>),
    /// A value from -1 to 1.
    Axis {
        /// Any of these contributes -1.
        negative: Vec<InputSource>,
        /// Any of these contributes +1.
        positive: Vec<InputSource>,
    },
}

/// The value of an action.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum ActionValue {
    /// Whether a button is held.
    Button(bool),
    /// From -1 to 1.
    Axis(f32),
}

/// Whether an action is a button or an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ActionKind {
    Button,
    Axis,
}

/// Why an action cannot be read or set.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages document the variants")]
pub enum ActionError {
    #[error(transparent)]
    Unknown(Box<UnknownName>),
    #[error("`{0}` is a button, not an axis")]
    NotAnAxis(Arc<str>),
    #[error("`{0}` is an axis, not a button")]
    NotAButton(Arc<str>),
    #[error("`{0}` is a button, which takes true or false")]
    InvalidButtonValue(Arc<str>),
    #[error("`{0}` is an axis, which takes a number from -1 to 1")]
    InvalidAxisValue(Arc<str>),
}

impl Action {
    /// Fails unless the action is of the `expected` kind.
    #[inline]
    pub(crate) fn require_kind(&self, expected: ActionKind) -> Result<(), ActionError> {
        match (self.binding.kind(), expected) {
            (ActionKind::Button, ActionKind::Axis) => Err(ActionError::NotAnAxis(self.name.clone())),
            (ActionKind::Axis, ActionKind::Button) => Err(ActionError::NotAButton(self.name.clone())),
            (ActionKind::Button, ActionKind::Button) | (ActionKind::Axis, ActionKind::Axis) => Ok(()),
        }
    }
}

impl Binding {
    pub(crate) fn kind(&self) -> ActionKind {
        match self {
            Self::Button(_) => ActionKind::Button,
            Self::Axis { .. } => ActionKind::Axis,
        }
    }

    pub(crate) fn contains(&self, source: InputSource) -> bool {
        match self {
            Self::Button(sources) => sources.contains(&source),
            Self::Axis { negative, positive } => negative.contains(&source) || positive.contains(&source),
        }
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(InputSource) -> bool) {
        let retain = |sources: &mut Vec<InputSource>| sources.retain(|&source| keep(source));
        match self {
            Self::Button(sources) => retain(sources),
            Self::Axis { negative, positive } => [negative, positive].into_iter().for_each(retain),
        }
    }
}

/// The four actions that every scene has, with their default bindings.
pub fn default_actions() -> Vec<Action> {
    use InputSource::{A, D, Down, E, Left, Right, S, Space, Up, W};
    let actions = [
        ("horizontal", Binding::Axis { negative: vec![A, Left], positive: vec![D, Right] }),
        ("vertical", Binding::Axis { negative: vec![S, Down], positive: vec![W, Up] }),
        ("jump", Binding::Button(vec![Space])),
        ("interact", Binding::Button(vec![E])),
    ];
    actions.map(|(name, binding)| Action { name: name.into(), binding }).into()
}

#[inline]
pub(crate) fn find_action<'a>(actions: &'a [Action], name: &str) -> Result<&'a Action, ActionError> {
    let known_names = || actions.iter().map(|action| &*action.name);
    let action = actions.iter().find(|action| &*action.name == name);
    action.ok_or_else(|| ActionError::Unknown(UnknownName::new("action", name, known_names()).into()))
}

/// Checks `value` against the action called `name`, and converts it to that action's kind: a button accepts 0 and 1.
pub fn validate_action_value(actions: &[Action], name: &str, value: ActionValue) -> Result<ActionValue, ActionError> {
    let action = find_action(actions, name)?;
    match (action.binding.kind(), value) {
        (ActionKind::Button, ActionValue::Button(_)) | (ActionKind::Axis, ActionValue::Axis(-1.0..=1.0)) => Ok(value),
        (ActionKind::Button, ActionValue::Axis(number @ (0.0 | 1.0))) => Ok(ActionValue::Button(number == 1.0)),
        (ActionKind::Button, _) => Err(ActionError::InvalidButtonValue(action.name.clone())),
        (ActionKind::Axis, _) => Err(ActionError::InvalidAxisValue(action.name.clone())),
    }
}
