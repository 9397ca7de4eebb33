//! A scene's `input`: its buttons and axes.

use crate::input::{Action, ActionKind, Binding, InputSource, default_actions};
use crate::jsonc::{key, value_error};
use crate::limits;
use faset_gameplay::serialization::ValueError;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct InputFields {
    buttons: BTreeMap<String, Vec<InputSource>>,
    axes: BTreeMap<String, AxisFields>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AxisFields {
    negative: Vec<InputSource>,
    positive: Vec<InputSource>,
}

impl InputFields {
    /// The default actions, then the scene's buttons and then its axes, each sorted by name.
    pub fn into_actions(self, errors: &mut Vec<ValueError>) -> Vec<Action> {
        let mut actions = default_actions();
        if self.buttons.len() + self.axes.len() > limits::ACTIONS {
            errors.push(value_error([key("input")], format!("more actions than the limit of {}", limits::ACTIONS)));
            return actions;
        }
        let buttons = self.buttons.into_iter().map(|(name, sources)| ("buttons", name, Binding::Button(sources)));
        let axes = (self.axes.into_iter())
            .map(|(name, AxisFields { negative, positive })| ("axes", name, Binding::Axis { negative, positive }));
        let declared: Vec<_> = buttons.chain(axes).collect();
        // A source that the scene binds no longer drives a default action.
        for action in &mut actions {
            action.binding.retain(|source| !declared.iter().any(|(_, _, binding)| binding.contains(source)));
        }
        for (group, name, binding) in declared {
            let mut reject = |message: &str| errors.push(value_error(["input", group, &name].map(key), message));
            match actions.iter_mut().find(|action| *action.name == name) {
                _ if name.is_empty() || name.len() > limits::ID_BYTES || name.contains(char::is_whitespace) => {
                    reject(&format!("an action name must be one word of 1 to {} bytes", limits::ID_BYTES));
                }
                None => actions.push(Action { name: name.as_str().into(), binding }),
                Some(action) if action.binding.kind() == binding.kind() => action.binding = binding,
                Some(action) => reject(match action.binding.kind() {
                    ActionKind::Button => "this action is already a button",
                    ActionKind::Axis => "this action is already an axis",
                }),
            }
        }
        actions
    }
}
