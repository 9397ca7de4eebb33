//! A copy of a world at one tick.

use super::behaviors::{Behaviors, track_calls};
use super::state::State;
use super::tick::run_first_tick;
use crate::plugin::SavedStates;
use std::sync::Arc;

/// Everything that is needed to restore a tick.
pub struct Snapshot {
    state: State,
    behavior_states: SavedStates,
    /// Whether deserializing `behavior_states` gives the states that were saved.
    are_behaviors_restorable: bool,
    unshared_bytes: usize,
}

impl Snapshot {
    /// The tick at which it was taken.
    pub fn tick(&self) -> u64 {
        self.state.clock.tick()
    }

    /// An estimate of the memory that it does not share with the previous snapshot.
    pub fn bytes(&self) -> usize {
        self.unshared_bytes
    }

    /// Whether restoring it gives exactly the world that it was taken from. It does not if a behavior's state does not
    /// survive serialization, except at tick 0, which is then run again.
    pub fn is_exact(&self) -> bool {
        self.are_behaviors_restorable || self.tick() == 0
    }

    pub(super) fn capture(state: &mut State, behaviors: &Behaviors) -> Self {
        let behavior_states = behaviors.instances().save_all();
        let unshared_bytes = size_of::<Self>()
            + state.entities.take_unshared_bytes()
            + state.bodies.physics().unshared_bytes()
            + state.report.heap_bytes()
            + state.commands.heap_bytes()
            + behavior_states.heap_bytes();
        let are_behaviors_restorable = behaviors.instances().is_restorable();
        Self { state: state.clone(), behavior_states, are_behaviors_restorable, unshared_bytes }
    }

    /// Overwrites an existing world.
    pub(super) fn restore(&self, state: &mut State, behaviors: &mut Behaviors) {
        if Arc::ptr_eq(&state.edition, &self.state.edition) {
            behaviors.instances().clear();
        } else {
            behaviors.replace_library(self.state.edition.library());
        }
        *state = self.state.clone();
        self.restore_behaviors(state, behaviors);
    }

    /// Creates the parts of a new world.
    pub(super) fn instantiate(&self) -> (State, Behaviors) {
        let (mut state, mut behaviors) = (self.state.clone(), Behaviors::new(self.state.edition.library()));
        self.restore_behaviors(&mut state, &mut behaviors);
        (state, behaviors)
    }

    fn restore_behaviors(&self, state: &mut State, behaviors: &mut Behaviors) {
        if !self.are_behaviors_restorable && self.tick() == 0 {
            *state = State::new(self.state.edition.clone());
            return run_first_tick(state, behaviors);
        }
        track_calls(state, self.behavior_states.iter().map(|(saved, _)| &saved.instance));
        for (instance, error) in behaviors.instances().restore(&self.behavior_states) {
            let name = self.state.edition.library().type_name(instance.type_index);
            let message = format_args!("{name} was removed because its saved state cannot be loaded: {error}");
            state.add_diagnostic(instance.entity, message);
        }
    }
}
