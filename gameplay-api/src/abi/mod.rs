//! The C ABI between the runtime (the host) and a gameplay library (the guest). Gameplay code does not use it directly.
//!
//! The two sides may be built by different compilers and have different allocators, so only `repr(C)` data crosses the
//! boundary and neither side frees the other's memory. Each side calls the other through a table of C functions:
//! [`Host`] and [`Guest`]. Frequent calls have their own table entry; the rest are MessagePack-encoded [`Request`]s.
//!
//! The three modules that allow `unsafe_code` below contain all of this crate's unsafe code. Any change to a type that
//! crosses the boundary needs a new [`ABI_VERSION`].

#[allow(unsafe_code)]
mod buffers;
mod call_marker;
#[cfg(test)]
pub(crate) mod fingerprint;
#[allow(unsafe_code)]
mod interface;
mod request;
mod types;
mod version;
#[allow(unsafe_code)]
mod vtable;

pub use buffers::{Sink, Slice, Str};
pub use call_marker::{CallMarker, GameplayFunction};
pub use interface::{Entry, Guest, GuestHandle, Host, HostHandle, OwnedGuest};
pub use request::{BehaviorState, BundleData, LogLevel, Request, TypeInfo};
pub use types::{CollisionDelivery, ExecutionOrder, Instance, Phase, SavedInstance, TickContext, TransformSpace};
pub use version::ABI_VERSION;
