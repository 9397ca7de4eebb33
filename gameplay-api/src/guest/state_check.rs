//! Reports the behavior state that a rewind or a reload would not restore exactly.
//!
//! Snapshots follow the wall clock, so a diagnostic that one raised would make results vary between runs. The check is
//! therefore a part of the tick, and depends only on the tick number and the state.
//!
//! [Plain types](crate::serialization::plain_data) are never checked. The instances of each other type share a budget
//! of encoded bytes. An instance's share doubles on every second tick, again on every fourth, and so on, and state
//! that exceeds it is not checked in that tick. Small state is thus checked on every tick, and the average cost of
//! large state grows only with the logarithm of its size.

use super::dispatch::forward_output;
use super::panic::CaughtError;
use super::store::{Slot, Store};
use crate::View;
use crate::abi::{GameplayFunction, Instance};

/// The minimum budget of one behavior type in one tick.
const BYTES_PER_TYPE: usize = 16 << 10;
/// A share that is smaller than this fits no state, so encoding is not attempted.
const MIN_SHARE_BYTES: usize = 64;

/// Checks the instances whose share of this tick's budget fits their state.
pub(super) fn check_due_instances(mut view: View) {
    let store = view.store;
    for slots in store.checked_slots_by_type() {
        // Tombstones are not counted, because their number depends on when a snapshot was last restored.
        let live_slots = || slots.iter().filter(|slot| !slot.is_removed());
        let instance_count = live_slots().count();
        for (index, slot) in (0..).zip(live_slots()) {
            let max_bytes = compute_share(view.context.tick + index, instance_count);
            if max_bytes >= MIN_SHARE_BYTES {
                report_slot(&mut view, slot, max_bytes);
            }
        }
    }
}

/// Checks `instances`, whatever their size.
pub(super) fn check_instances(mut view: View, instances: &[Instance]) {
    let store = view.store;
    for slot in instances.iter().filter_map(|&instance| store.find_slot(instance)) {
        if !store.registration(slot.instance.type_index).is_plain() {
            report_slot(&mut view, slot, usize::MAX);
        }
    }
}

/// Whether every instance is restored exactly, whatever its size. It reports nothing.
pub(super) fn is_restorable(store: &Store) -> bool {
    store.checked_slots_by_type().flatten().all(|slot| check_slot(store, slot, usize::MAX).is_ok())
}

/// `staggered_tick` is the tick plus the instance's index, so that large instances are checked in different ticks.
fn compute_share(staggered_tick: u64, instance_count: usize) -> usize {
    BYTES_PER_TYPE.saturating_mul(2_usize.saturating_pow(staggered_tick.trailing_zeros())) / instance_count
}

fn report_slot(view: &mut View, slot: &Slot, max_bytes: usize) {
    if let Err(mut error) = check_slot(view.store, slot, max_bytes) {
        error.message = format!("this behavior's state cannot be saved and restored: {}", error.message);
        view.caller = slot.instance;
        forward_output(view, Some(error));
    }
}

fn check_slot(store: &Store, slot: &Slot, max_bytes: usize) -> Result<(), Box<CaughtError>> {
    let Some(behavior) = &*slot.behavior.borrow() else { return Ok(()) };
    let result =
        store.call_gameplay(slot.instance, GameplayFunction::RoundTrip, || Ok(behavior.check_state(max_bytes)))?;
    result.map_err(|error| store.registration(slot.instance.type_index).create_error(error))
}
