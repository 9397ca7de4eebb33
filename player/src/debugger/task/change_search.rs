//! Goes to the tick that last changed a trace value.
//!
//! [`Session::why`](faset_runtime::Session::why) replays every tick back to the change in one call. This task finds
//! that tick first, so that the call has only one snapshot interval to replay.

use super::{Task, TaskContext};
use crate::debugger::observer::ValueChange;
use faset_runtime::{Session, World};
use serde_json::Value;
use std::ops::Range;
use std::task::Poll;
use std::time::Instant;

const FIRST_RANGE_LENGTH: u64 = 64;

pub struct ChangeSearch {
    pointer: String,
    current_tick: u64,
    current_value: Option<Value>,
    /// The ticks being scanned forward. Each range precedes the previous one, and is twice as long.
    range: Range<u64>,
    /// The copy of the world at the last scanned tick of `range`.
    scan_world: Option<World>,
    scanned_tick_count: u64,
    last_different_tick: Option<u64>,
}

impl ChangeSearch {
    pub fn new(world: &World, pointer: String) -> Self {
        Self {
            current_tick: world.tick(),
            current_value: world.value_at(&pointer),
            pointer,
            range: world.tick().saturating_sub(FIRST_RANGE_LENGTH)..world.tick(),
            scan_world: None,
            scanned_tick_count: 0,
            last_different_tick: None,
        }
    }

    /// Returns the tick of the change once it is known. That is 0 if the value has never changed.
    fn scan_next_tick(&mut self, session: &Session) -> Option<u64> {
        let Range { start, end } = self.range;
        if start == end {
            return Some(0);
        }
        if let Some(world) = &mut self.scan_world {
            session.step_copy(world);
        }
        let world = self.scan_world.get_or_insert_with(|| session.world_at(start));
        self.scanned_tick_count += 1;
        if world.value_at(&self.pointer) != self.current_value {
            self.last_different_tick = Some(world.tick());
        }
        if world.tick() + 1 < end {
            return None;
        }
        self.scan_world = None;
        self.range = start.saturating_sub(2 * (end - start))..start;
        self.last_different_tick.map(|tick| tick + 1)
    }
}

impl Task for ChangeSearch {
    fn describe(&self) -> String {
        "searching for the last change".into()
    }

    fn progress(&self) -> f32 {
        self.scanned_tick_count as f32 / self.current_tick.max(1) as f32
    }

    fn advance(&mut self, context: &mut TaskContext, deadline: Instant) -> Poll<()> {
        let change_tick = loop {
            match self.scan_next_tick(context.playback.session()) {
                Some(tick) => break tick,
                None if Instant::now() >= deadline => return Poll::Pending,
                None => {}
            }
        };
        context.playback.seek(change_tick);
        match context.playback.session().why(&self.pointer) {
            Ok(why) => context.observer.last_change = Some(ValueChange { pointer: self.pointer.clone(), why }),
            Err(error) => context.status.show_error(error),
        }
        Poll::Ready(())
    }
}
