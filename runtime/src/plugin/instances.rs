//! The behavior instances of one world. They live in the library, and cross the ABI as encoded state.

use super::call_tracker::CallTracker;
use faset_gameplay::abi::{ExecutionOrder, Host, HostHandle, Instance, OwnedGuest, Phase, SavedInstance, TickContext};
use faset_gameplay::serialization::{self, Deserialized, ErrorTarget, Value, ValueError};
use faset_gameplay::{Dimension, Entity};

/// MessagePack's null.
const ENCODED_NULL: &[u8] = &[0xc0];

/// A library's error from serializing or deserializing behavior state. It crosses the ABI as text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct StateError(String);

impl StateError {
    fn from_utf8(message: &[u8]) -> Self {
        Self(String::from_utf8_lossy(message).into_owned())
    }
}

/// The encoded states of behavior instances, in execution order.
#[derive(Clone, Debug, Default)]
pub(crate) struct SavedStates {
    entries: Vec<SavedInstance>,
    /// The concatenated bytes of `entries`.
    bytes: Vec<u8>,
}

impl SavedStates {
    /// Each instance with its encoded state, which is null if it `failed` to serialize.
    pub fn iter(&self) -> impl Iterator<Item = (&SavedInstance, &[u8])> {
        self.iter_raw().map(|(saved, bytes)| (saved, if saved.failed { ENCODED_NULL } else { bytes }))
    }

    /// Each instance with its encoded state, or with the error message if it `failed` to serialize.
    fn iter_raw(&self) -> impl Iterator<Item = (&SavedInstance, &[u8])> {
        self.entries.iter().scan(&self.bytes[..], |rest, saved| Some((saved, rest.split_off(..saved.length)?)))
    }

    pub fn heap_bytes(&self) -> usize {
        self.bytes.capacity() + self.entries.capacity() * size_of::<SavedInstance>()
    }
}

/// A library's store of instances. It stays on the thread that created it.
pub(crate) struct BehaviorInstances(OwnedGuest);

impl BehaviorInstances {
    pub(super) fn new(guest: OwnedGuest) -> Self {
        if let Some(tracker) = CallTracker::current() {
            guest.set_call_marker(tracker.marker());
        }
        Self(guest)
    }

    /// Validates a behavior's `fields` in the scene format, and fills in the defaults of the missing ones.
    pub fn deserialize_fields(&self, type_index: u32, dimension: Dimension, fields: &Value) -> Deserialized<Value> {
        let mut response = Vec::new();
        let fields = serialization::encode(fields);
        self.0.deserialize_fields(type_index, dimension, fields[..].into(), (&mut response).into());
        serialization::decode(&response).unwrap_or_else(|error| {
            let error = ValueError { path: Vec::new(), target: ErrorTarget::Value, message: error.to_string() };
            Deserialized { value: None, references: Vec::new(), errors: vec![error] }
        })
    }

    /// Creates an instance, or replaces its state.
    pub fn insert(&self, instance: Instance, order: ExecutionOrder, state: &[u8]) -> Result<(), StateError> {
        let mut message = Vec::new();
        let is_inserted = self.0.insert(instance, order, state.into(), (&mut message).into());
        if is_inserted { Ok(()) } else { Err(StateError::from_utf8(&message)) }
    }

    /// Recreates the instances in `states`, and returns those for which that fails.
    pub fn restore(&self, states: &SavedStates) -> Vec<(Instance, StateError)> {
        let errors = states.iter_raw().filter_map(|(saved, bytes)| {
            let result = if saved.failed {
                Err(StateError::from_utf8(bytes))
            } else {
                self.insert(saved.instance, saved.order, bytes)
            };
            Some((saved.instance, result.err()?))
        });
        errors.collect()
    }

    pub fn remove(&self, instance: Instance) {
        self.0.remove(instance);
    }

    pub fn clear(&self) {
        self.0.clear();
    }

    /// Serializes the instances of `entity`, or all instances for [`Entity::NONE`].
    pub fn save_entity(&self, entity: Entity) -> SavedStates {
        let mut states = SavedStates::default();
        self.0.save(entity, (&mut states.entries).into(), (&mut states.bytes).into());
        states
    }

    pub fn save_all(&self) -> SavedStates {
        self.save_entity(Entity::NONE)
    }

    /// Whether [`BehaviorInstances::restore`] would give exactly the current states.
    pub fn is_restorable(&self) -> bool {
        self.0.is_restorable()
    }

    /// Runs the callbacks of `phase`, which call back into `host`.
    pub fn run_phase(&self, host: &mut impl Host, context: &TickContext, phase: &Phase) {
        self.0.run(&HostHandle::new(host), context, phase);
    }
}
