//! Finds the errors in a replay that only running its game can reveal.

use super::input_log::InputLog;
use crate::replay::{Line, Replay};
use crate::world::{Edition, World, WorldError};
use faset_physics::Threads;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The error for the first edit in `replay` that addresses an entity which has not existed by its tick.
///
/// If an address is in neither the scene nor the replay's spawns, the game runs that far to see if gameplay spawns it.
pub fn find_unknown_entity(edition: &Arc<Edition>, replay: &Replay) -> Option<Line<WorldError>> {
    if replay.edits.iter().all(|line| line.content.entity().is_none()) {
        return None;
    }
    let mut known_addresses: FxHashSet<&str> = edition.start().addresses().collect();
    let mut unresolved = Vec::new();
    for line in &replay.edits {
        known_addresses.extend(line.content.spawned_id());
        if let Some(address) = line.content.entity().filter(|address| !known_addresses.contains(address)) {
            unresolved.push(line.with_content(address));
        }
    }
    let last_tick = unresolved.last()?.tick;
    let mut unseen_addresses: FxHashSet<_> = unresolved.iter().map(|line| line.content).collect();
    let mut unresolved = unresolved.into_iter().peekable();
    let input_log = InputLog::new(edition.clone(), replay.clone());
    let mut world = World::new(edition.clone(), Threads::Auto);
    loop {
        let state = world.state();
        unseen_addresses.retain(|address| state.entities.find_by_address(&state.scene, address).is_none());
        while let Some(line) = unresolved.next_if(|line| line.tick <= world.tick()) {
            if unseen_addresses.contains(line.content) {
                return Some(line.with_content(state.require_address(line.content).err()?));
            }
        }
        if unseen_addresses.is_empty() || world.tick() == last_tick || world.has_quit() {
            return None;
        }
        input_log.run_next_tick(&mut world);
    }
}
