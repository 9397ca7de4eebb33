//! Begin and end events, contact lists and ground detection.
//!
//! Requirements: each begin event has exactly one end event, events identify individual tiles, and their order does not
//! depend on the thread count. Rapier's own events fit none of this: they fire up to 2 cm early, for merged boxes, in
//! thread order. They are used only as a hint that a pair has changed.
//!
//! Algorithm: one body *owns* each contact: the only body of the pair, or the one with the higher index. After a step,
//! `contact_tracker` selects the bodies whose contacts may have changed, and `contact_scan` compares the manifolds of
//! each with its active contacts. `contact_reader` answers gameplay's questions directly from the manifolds.
//!
//! Data: each body's `ActiveContacts` and `ContactCache`, and the end events that wait for the next step.

mod changed_pairs;
mod contact_reader;
mod contact_scan;
mod contact_tracker;

pub use changed_pairs::ChangedPairs;
pub use contact_tracker::{ContactTracker, ScanQueues, transfer_contacts};
