//! The selection, and what the debugger has recorded about the ticks of the timeline.

use super::entity_history::EntityHistory;
use super::log_buffer::LogBuffer;
use faset_gameplay::Entity;
use faset_runtime::World;
use faset_runtime::timeline::Why;
use std::sync::Arc;

/// The last change of the trace value at the JSON Pointer `pointer`.
pub struct ValueChange {
    pub pointer: String,
    pub why: Why,
}

#[derive(Default)]
pub struct Observer {
    /// The selected entity's path or id. Unlike its handle, that stays valid across a restart.
    selected_address: Option<Arc<str>>,
    pub history: EntityHistory,
    pub log_buffer: LogBuffer,
    /// The result of the last search for a change.
    pub last_change: Option<ValueChange>,
}

impl Observer {
    pub fn selected_address(&self) -> Option<&str> {
        self.selected_address.as_deref()
    }

    pub fn find_selected(&self, world: &World) -> Option<Entity> {
        world.find(self.selected_address()?)
    }

    /// Returns whether the selection changed.
    pub fn select_entity(&mut self, address: Option<Arc<str>>) -> bool {
        if self.selected_address == address {
            return false;
        }
        self.history = EntityHistory::new(address.clone());
        self.selected_address = address;
        true
    }

    /// Records the tick that has just run.
    pub fn record_tick(&mut self, world: &World) {
        self.history.record_tick(world);
        self.log_buffer.record_tick(world);
    }

    /// Discards what is known about `tick` and later ticks, whose results have changed.
    pub fn invalidate_from(&mut self, tick: u64) {
        self.history.invalidate_from(tick);
        self.log_buffer.invalidate_from(tick);
        self.last_change = None;
    }

    /// Handles a reload at the tick of `world`. That tick has already run, so its log and diagnostics remain, except
    /// that tick 0 runs again.
    pub fn handle_reload(&mut self, world: &World) {
        self.log_buffer.handle_reload();
        if world.tick() == 0 {
            self.invalidate_from(0);
            self.log_buffer.record_tick(world);
        } else {
            self.history.invalidate_from(world.tick());
            self.log_buffer.invalidate_from(world.tick() + 1);
            self.last_change = None;
        }
    }
}
