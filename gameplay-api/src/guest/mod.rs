//! The library's side of the ABI: it owns the behavior instances and runs their callbacks.
//!
//! Requirements: callbacks run in a deterministic order, a call costs a few nanoseconds, and no panic crosses the ABI.
//!
//! The host creates, saves and removes instances through the [`Guest`] table, and calls [`Guest::run`] once per phase.
//! [`store`] keeps the instances sorted by execution order, [`dispatch`] iterates over them, and [`panic`](mod@panic)
//! and [`log`] capture the errors and log lines that are forwarded to the host after each callback.
//! [`state_check`] reports the state that would not survive a rewind.

mod dispatch;
mod log;
mod panic;
mod profiler;
mod registration;
mod state_check;
mod store;

pub use registration::Registration;
pub(crate) use store::Store;

use crate::abi::{
    CallMarker, ExecutionOrder, GameplayFunction, Guest, HostHandle, Instance, OwnedGuest, Phase, SavedInstance, Sink,
    Slice, TickContext,
};
use crate::serialization;
use crate::{Dimension, Entity};

/// Creates an empty instance store for the behavior `types`.
pub fn create_guest(types: Vec<Registration>) -> OwnedGuest {
    OwnedGuest::new(Store::new(types))
}

impl Guest for Store {
    fn describe(&mut self, mut types: Sink<u8>) {
        let infos: Vec<_> = panic::capture_panics(|| self.registrations().map(Registration::to_type_info).collect());
        types.extend(&serialization::encode(&infos));
    }

    fn set_call_marker(&mut self, marker: &'static CallMarker) {
        self.call_marker = Some(marker);
    }

    fn deserialize_fields(&mut self, type_index: u32, dimension: Dimension, fields: Slice<u8>, mut result: Sink<u8>) {
        self.mark_call(Instance { entity: Entity::NONE, type_index }, GameplayFunction::Deserialize);
        let deserialized = self.registration(type_index).deserialize_fields(fields.get(), dimension);
        self.clear_call_marker();
        result.extend(&serialization::encode(&deserialized));
    }

    fn insert(&mut self, instance: Instance, order: ExecutionOrder, state: Slice<u8>, mut error: Sink<u8>) -> bool {
        let result = self.insert_instance(instance, order, state.get());
        if let Err(caught) = &result {
            error.extend(caught.message.as_bytes());
        }
        result.is_ok()
    }

    fn remove(&mut self, instance: Instance) {
        self.remove_instance(instance);
    }

    fn clear(&mut self) {
        self.remove_all_instances();
    }

    fn save(&mut self, entity: Entity, mut headers: Sink<SavedInstance>, mut states: Sink<u8>) {
        let slots = if entity == Entity::NONE { self.all_slots() } else { self.entity_slots(entity) };
        let mut state = Vec::new();
        for slot in slots.iter().filter(|slot| !slot.is_removed()) {
            state.clear();
            let result =
                self.call_gameplay(slot.instance, GameplayFunction::Serialize, || slot.serialize_state(&mut state));
            let failed = result.is_err();
            if let Err(caught) = result {
                state = caught.message.into_bytes();
            }
            let header = SavedInstance { instance: slot.instance, order: slot.order, length: state.len(), failed };
            headers.extend(&[header]);
            states.extend(&state);
        }
    }

    fn is_restorable(&mut self) -> bool {
        state_check::is_restorable(self)
    }

    fn run(&mut self, host: &HostHandle, context: &TickContext, phase: &Phase) {
        dispatch::run_phase(self, host, context, phase);
    }
}
