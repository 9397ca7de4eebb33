//! The input that gameplay reads.

use super::ActionValue;
use faset_gameplay::{Button, Pointer};
use serde::Serialize;
use std::sync::Arc;

/// The actions and the pointer in one tick.
#[derive(Clone, Debug, Default)]
pub struct InputState {
    /// Sorted by name. An action that was never set has no entry.
    actions: Vec<ActionState>,
    /// Where the mouse points.
    pub pointer: Pointer,
}

#[derive(Clone, Debug, Default)]
struct ActionState {
    name: Arc<str>,
    axis: f32,
    button: Button,
}

impl InputState {
    /// The value of an axis; 0 until it is set.
    pub fn axis(&self, name: &str) -> f32 {
        self.get(name).map_or(0.0, |action| action.axis)
    }

    /// The state of a button; released until it is set.
    pub fn button(&self, name: &str) -> Button {
        self.get(name).map_or_default(|action| action.button)
    }

    /// The nonzero axes and the held buttons, sorted by name.
    pub fn active(&self) -> impl Iterator<Item = (&str, ActionValue)> {
        self.actions.iter().filter_map(|action| match action {
            ActionState { name, button: Button { held: true, .. }, .. } => Some((&**name, ActionValue::Button(true))),
            ActionState { name, axis, .. } => (*axis != 0.0).then_some((&**name, ActionValue::Axis(*axis))),
        })
    }

    fn get(&self, name: &str) -> Option<&ActionState> {
        self.actions.iter().find(|action| &*action.name == name)
    }

    /// Clears the `pressed` and `released` edges of the previous tick.
    pub(crate) fn begin_tick(&mut self) {
        for action in &mut self.actions {
            action.button = Button { held: action.button.held, ..Button::default() };
        }
    }

    pub(crate) fn set_action(&mut self, name: &str, value: ActionValue) {
        let index = self.actions.binary_search_by(|action| (*action.name).cmp(name)).unwrap_or_else(|index| {
            self.actions.insert(index, ActionState { name: name.into(), ..ActionState::default() });
            index
        });
        let ActionState { axis, button, .. } = &mut self.actions[index];
        match value {
            // Adding zero converts -0 to 0.
            ActionValue::Axis(value) => *axis = value + 0.0,
            ActionValue::Button(is_held) => {
                button.pressed |= is_held && !button.held;
                button.released |= !is_held && button.held;
                button.held = is_held;
            }
        }
    }

    /// What the state hash covers. An action that has returned to rest is the same as one that was never set.
    pub(crate) fn to_hashed_state(&self) -> impl Serialize {
        let active = self.actions.iter().filter(|action| action.axis != 0.0 || action.button != Button::default());
        let actions =
            active.map(|ActionState { name, axis, button }| (name, axis, button.held, button.pressed, button.released));
        (actions.collect::<Vec<_>>(), self.pointer)
    }
}
