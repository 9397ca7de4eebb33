//! A world's running behaviors: runs their callbacks with a [`HostContext`] over the state.

use super::host_context::{CallLog, HostContext};
use super::presentation::Presentation;
use super::report::Report;
use super::state::State;
use super::timings::BehaviorTimes;
use crate::plugin::{BehaviorInstances, CallTracker, Library};
use faset_gameplay::Entity;
use faset_gameplay::abi::{Instance, Phase};
use faset_gameplay::serialization::{self, Value};

pub(super) struct Behaviors {
    instances: BehaviorInstances,
    /// Set while the determinism check runs.
    call_log: Option<CallLog>,
    /// Set during a tick that is timed.
    times: Option<BehaviorTimes>,
}

impl Behaviors {
    pub fn new(library: &Library) -> Self {
        Self { instances: library.create_instances(), call_log: None, times: None }
    }

    pub fn instances(&self) -> &BehaviorInstances {
        &self.instances
    }

    /// Switches to an empty store of `library`, and returns the previous store.
    pub fn replace_library(&mut self, library: &Library) -> BehaviorInstances {
        std::mem::replace(&mut self.instances, library.create_instances())
    }

    pub fn run_phase(&mut self, state: &mut State, phase: &Phase) {
        track_calls(state, if let Phase::Start(instances) = phase { instances.get() } else { &[] });
        let context = state.to_tick_context(self.times.is_some());
        let mut host = HostContext::for_tick(state, phase, self.times.as_mut(), self.call_log.as_mut());
        self.instances.run_phase(&mut host, &context, phase);
    }

    /// Returns what `late_update` reported. The tick's own report is unchanged.
    pub fn run_late_update(&mut self, state: &mut State, presentation: &mut dyn Presentation, delta: f32) -> Report {
        track_calls(state, []);
        let (context, tick_report) = (state.to_tick_context(false), std::mem::take(&mut state.report));
        self.instances.run_phase(&mut HostContext::for_frame(state, presentation), &context, &Phase::LateUpdate(delta));
        std::mem::replace(&mut state.report, tick_report)
    }

    /// The type name and state of each running behavior of `entity`. A state that fails to serialize is null.
    pub fn decode_states<'a>(&self, state: &'a State, entity: Entity) -> Vec<(&'a str, Value)> {
        if state.entities.get_active(entity).is_none_or(|record| record.behaviors.is_empty()) {
            return Vec::new();
        }
        let (library, states) = (state.edition.library(), self.instances.save_entity(entity));
        let decode = |bytes| serialization::decode(bytes).unwrap_or(Value::Null);
        states.iter().map(|(saved, bytes)| (&**library.type_name(saved.instance.type_index), decode(bytes))).collect()
    }

    pub fn start_call_log(&mut self) {
        self.call_log = Some(CallLog::new());
    }

    /// Stops logging. The log is empty if it was not started.
    pub fn take_call_log(&mut self) -> CallLog {
        self.call_log.take().unwrap_or_default()
    }

    pub fn start_timing(&mut self) {
        self.times = Some(BehaviorTimes::default());
    }

    pub fn take_times(&mut self) -> Option<BehaviorTimes> {
        self.times.take()
    }
}

/// Gives this thread's tracker, if it has one, the tick and the behavior names of `state`, and the entities of
/// `new_instances`.
pub(super) fn track_calls<'a>(state: &State, new_instances: impl IntoIterator<Item = &'a Instance>) {
    let Some(tracker) = CallTracker::current() else { return };
    tracker.set_tick(state.clock.tick());
    tracker.set_library(state.edition.library());
    for instance in new_instances {
        if let Some(record) = state.entities.get(instance.entity) {
            tracker.set_entity_address(instance.entity, record.address());
        }
    }
}
