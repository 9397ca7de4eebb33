//! Tracks the tick and the gameplay function that a thread is running, for the report of a crash or a hang.
//!
//! The reader may be another process, after this one has died, so a tracker holds names as text and has no pointers.
//! Names are written when a behavior starts, and a callback costs only the stores of the guest's [`CallMarker`].

use super::library::Library;
use faset_gameplay::Entity;
use faset_gameplay::abi::{CallMarker, GameplayFunction};
use std::cell::Cell;
use std::fmt;
use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering::Relaxed};

/// A longer name is truncated. With its key and its length, a label has 128 bytes.
const MAX_LABEL_BYTES: usize = 119;
const TYPE_LABEL_COUNT: usize = 1 << 10;
const ENTITY_LABEL_COUNT: usize = 1 << 16;

thread_local!(static CURRENT_TRACKER: Cell<Option<&'static CallTracker>> = const { Cell::new(None) });

/// What the worlds of one thread are running.
///
/// It consists of atomic integers, so any bytes are a valid tracker, and zeroed memory is one that has tracked nothing.
#[repr(C)]
pub struct CallTracker {
    marker: CallMarker,
    /// The tick plus one, or 0 before tick 0.
    tick_count: AtomicU64,
    /// The address of the names that `type_names` was copied from.
    type_names_address: AtomicUsize,
    type_names: LabelTable<TYPE_LABEL_COUNT>,
    entity_addresses: LabelTable<ENTITY_LABEL_COUNT>,
}

impl CallTracker {
    /// Tracks the worlds and the scene validations that this thread starts from now on.
    pub fn install(&'static self) {
        CURRENT_TRACKER.set(Some(self));
    }

    /// The tracker that is installed on this thread.
    pub fn current() -> Option<&'static Self> {
        CURRENT_TRACKER.get()
    }

    /// Forgets the tick, before a new game is loaded.
    pub fn reset(&self) {
        self.tick_count.store(0, Relaxed);
    }

    /// Takes the behavior names from `library`. A running world does this itself; a scene validation does not.
    pub fn set_library(&self, library: &Library) {
        let names = library.names();
        if self.type_names_address.load(Relaxed) != names.as_ptr().addr() {
            self.type_names_address.store(names.as_ptr().addr(), Relaxed);
            for (type_index, name) in (0..).zip(names.iter()) {
                self.type_names.write(type_index, name);
            }
        }
    }

    /// What the tracked thread is running. The result is consistent only while that thread is stopped.
    pub fn read_call_site(&self) -> CallSite {
        let call = self.marker.get();
        // An entity's label is written after its behaviors are deserialized.
        let labeled_call = call.filter(|(_, function)| *function != GameplayFunction::Deserialize);
        CallSite {
            tick: self.tick_count.load(Relaxed).checked_sub(1),
            entity: labeled_call.and_then(|(instance, _)| self.entity_addresses.read(to_key(instance.entity))),
            behavior: call.and_then(|(instance, _)| self.type_names.read(instance.type_index.into())),
            function: call.map(|(_, function)| function),
        }
    }

    pub(crate) fn set_tick(&self, tick: u64) {
        self.tick_count.store(tick + 1, Relaxed);
    }

    /// `address` is the entity's path or id.
    pub(crate) fn set_entity_address(&self, entity: Entity, address: &str) {
        self.entity_addresses.write(to_key(entity), address);
    }

    pub(super) fn marker(&self) -> &CallMarker {
        &self.marker
    }
}

fn to_key(entity: Entity) -> u64 {
    u64::from(entity.generation()) << 32 | entity.index() as u64
}

/// The point in a game at which a thread crashed or hung.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CallSite {
    /// `None` while the game is loaded.
    pub tick: Option<u64>,
    /// The path or the id of the behavior's entity.
    pub entity: Option<String>,
    /// The behavior's type name.
    pub behavior: Option<String>,
    /// `None` outside gameplay code.
    pub function: Option<GameplayFunction>,
}

impl CallSite {
    /// Formats `event`, such as "the process crashed", in the form of a diagnostic.
    pub fn format_event(&self, event: impl fmt::Display) -> String {
        let tick = self.tick.map_or("before tick 0".into(), |tick| format!("tick {tick}"));
        let entity = self.entity.as_ref().map_or_default(|entity| format!(", entity {entity:?}"));
        let behavior = self.behavior.as_ref().map_or_default(|behavior| format!(", {behavior}"));
        let function =
            self.function.map_or("outside any behavior".into(), |function| format!("in {}", function.name()));
        format!("{tick}{entity}{behavior}: {event} {function}")
    }
}

/// A direct-mapped cache from keys to text. A key replaces any other with the same remainder.
#[repr(C)]
struct LabelTable<const COUNT: usize>([Label; COUNT]);

#[repr(C)]
struct Label {
    key: AtomicU64,
    /// 0 in an unused label.
    length: AtomicU8,
    bytes: [AtomicU8; MAX_LABEL_BYTES],
}

impl<const COUNT: usize> LabelTable<COUNT> {
    fn write(&self, key: u64, text: &str) {
        let (label, text) = (&self.0[key as usize % COUNT], &text[..text.floor_char_boundary(MAX_LABEL_BYTES)]);
        label.key.store(key, Relaxed);
        label.length.store(text.len() as u8, Relaxed);
        for (target, byte) in label.bytes.iter().zip(text.bytes()) {
            target.store(byte, Relaxed);
        }
    }

    fn read(&self, key: u64) -> Option<String> {
        let label = &self.0[key as usize % COUNT];
        let bytes = label.bytes.iter().take(label.length.load(Relaxed).into());
        let bytes: Vec<u8> = bytes.map(|byte| byte.load(Relaxed)).collect();
        (label.key.load(Relaxed) == key && !bytes.is_empty()).then(|| String::from_utf8_lossy(&bytes).into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_truncated_and_is_never_returned_for_another_key() {
        let create_label =
            |_| Label { key: 0.into(), length: 0.into(), bytes: std::array::from_fn(|_| AtomicU8::new(0)) };
        let table = LabelTable::<4>(std::array::from_fn(create_label));
        assert_eq!(table.read(0), None);
        table.write(1, &"é".repeat(100));
        assert_eq!(table.read(1), Some("é".repeat(MAX_LABEL_BYTES / 2)));
        table.write(5, "hero");
        assert_eq!((table.read(1), table.read(5)), (None, Some("hero".into())));
    }
}
