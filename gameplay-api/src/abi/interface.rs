//! The two function tables of the ABI, and the entry point through which the host obtains a guest.

use super::buffers::{Sink, Slice, Str};
use super::call_marker::CallMarker;
use super::types::{ExecutionOrder, Instance, Phase, SavedInstance, TickContext, TransformSpace};
use super::vtable::interface;
use crate::{Button, Contact, Dimension, Entity, Hit, Intent, Motion, Query, Transform};
use glam::Vec3;
use std::ffi::c_void;

interface! {
    /// The runtime's functions, which a library calls. `caller` is the behavior instance whose callback is running.
    ///
    /// Except for `is_alive`, a method that returns `false` has failed, and `last_error` returns the cause.
    Host, HostTable, HostHandle {
        /// Writes the UTF-8 message of the last failed call to `message`.
        fn last_error(message: Sink<u8>);
        /// Returns whether `entity` exists.
        fn is_alive(entity: Entity) -> bool;
        /// Returns the entity with `id`, or [`Entity::NONE`].
        fn find(id: Str) -> Entity;
        /// Reads a body's linear velocity.
        fn velocity(entity: Entity, velocity: &mut Vec3) -> bool;
        /// Reads whether a body is grounded.
        fn grounded(entity: Entity, grounded: &mut bool) -> bool;
        /// Reads a body's velocities, mass and sleep state.
        fn motion(entity: Entity, motion: &mut Motion) -> bool;
        /// Reads a body's contacts.
        fn contacts(entity: Entity, contacts: Sink<Contact>) -> bool;
        /// Reads a transform.
        fn transform(entity: Entity, space: TransformSpace, transform: &mut Transform) -> bool;
        /// Writes a transform.
        fn set_transform(caller: &Instance, entity: Entity, space: TransformSpace, transform: &Transform) -> bool;
        /// Submits an intent for the body of `entity`.
        fn submit(caller: &Instance, entity: Entity, intent: &Intent) -> bool;
        /// Runs a shape cast if `is_cast`, or else an overlap test.
        fn query(query: &Query, is_cast: bool, hits: Sink<Hit>) -> bool;
        /// Reads an input axis. An unknown `name` is reported as a diagnostic at `file` and `line`.
        fn axis(caller: &Instance, name: Str, file: Str, line: u32) -> f32;
        /// Reads an input button. An unknown `name` is reported as a diagnostic at `file` and `line`.
        fn button(caller: &Instance, name: Str, file: Str, line: u32) -> Button;
        /// Returns 64 random bits.
        fn random(caller: &Instance) -> u64;
        /// Executes an encoded [`Request`](super::Request) and writes its encoded result to `response`.
        fn request(caller: &Instance, request: Slice<u8>, response: Sink<u8>) -> bool;
        /// Adds to the profiled time of a behavior type.
        fn record_time(type_index: u32, nanoseconds: u64);
    }
}

interface! {
    /// A library's store of behavior instances, which the runtime calls.
    Guest, GuestTable, GuestHandle {
        /// Writes the library's behavior types as an encoded list of [`TypeInfo`](super::TypeInfo).
        fn describe(types: Sink<u8>);
        /// Makes the store record each call of gameplay code in `marker`.
        fn set_call_marker(marker: &'static CallMarker);
        /// Validates `fields`, an encoded `Value`, against a behavior type and fills in defaults.
        /// Writes an encoded [`Deserialized<Value>`](crate::serialization::Deserialized) to `result`.
        fn deserialize_fields(type_index: u32, dimension: Dimension, fields: Slice<u8>, result: Sink<u8>);
        /// Creates `instance` from `state`, or replaces its state if it exists.
        /// On failure, returns `false` and writes a UTF-8 message to `error`.
        fn insert(instance: Instance, order: ExecutionOrder, state: Slice<u8>, error: Sink<u8>) -> bool;
        /// Drops `instance`, if it exists.
        fn remove(instance: Instance);
        /// Drops all instances.
        fn clear();
        /// Serializes the instances of `entity` in execution order, or all instances if it is [`Entity::NONE`].
        fn save(entity: Entity, headers: Sink<SavedInstance>, states: Sink<u8>);
        /// Returns whether `insert` would restore every instance exactly from the output of `save`.
        fn is_restorable() -> bool;
        /// Runs the callbacks of `phase`.
        fn run(host: &HostHandle, context: &TickContext, phase: &Phase);
    }
}

/// Owns a [`Guest`] on the other side of the ABI.
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct OwnedGuest {
    handle: GuestHandle<'static>,
    drop: unsafe extern "C" fn(*mut c_void),
}

impl OwnedGuest {
    pub(crate) fn new<T: Guest + 'static>(guest: T) -> Self {
        unsafe extern "C" fn drop_box<T>(object: *mut c_void) {
            // SAFETY: `object` points to the box that `new` leaked, and its only owner is being dropped.
            drop(unsafe { Box::from_raw(object.cast::<T>()) });
        }
        Self { handle: GuestHandle::new(Box::leak(Box::new(guest))), drop: drop_box::<T> }
    }
}

impl std::ops::Deref for OwnedGuest {
    type Target = GuestHandle<'static>;

    fn deref(&self) -> &Self::Target {
        &self.handle
    }
}

impl Drop for OwnedGuest {
    fn drop(&mut self) {
        // SAFETY: `new` paired `drop` with the object, which is not used again.
        unsafe { (self.drop)(self.handle.object) }
    }
}

/// A library's entry point. Each call creates an empty instance store.
pub type Entry = extern "C" fn() -> OwnedGuest;

/// Exports a crate's behaviors to the player. Invoke it once, in `lib.rs`.
///
/// It also defines `pub fn behaviors()`, through which a test or a shipped game links the crate statically.
#[macro_export]
macro_rules! export_behaviors {
    ($($behavior:ty),* $(,)?) => {
        /// The entry point for a runtime that links this crate statically.
        pub extern "C" fn behaviors() -> $crate::abi::OwnedGuest {
            $crate::create_guest(::std::vec![$($crate::Registration::of::<$behavior>()),*])
        }

        // A separate module keeps these symbols out of the object file that a test links for `behaviors`.
        #[allow(unsafe_code)]
        mod faset_exports {
            #[unsafe(no_mangle)]
            extern "C" fn faset_abi_version() -> u32 {
                $crate::abi::ABI_VERSION
            }

            #[unsafe(no_mangle)]
            extern "C" fn faset_behaviors() -> $crate::abi::OwnedGuest {
                super::behaviors()
            }
        }
    };
}
