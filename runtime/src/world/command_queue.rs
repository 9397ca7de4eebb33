//! The structural changes that are deferred to the start of the next tick.
//!
//! Deferring them means that no callback sees the set of entities or components change while a phase runs.

use super::error::{Result, WorldError};
use super::hasher::{StateHasher, hash_encoded, hash_value};
use super::random::StreamKey;
use super::record::BehaviorSlot;
use crate::limits::SPAWNS_PER_TICK;
use faset_gameplay::Entity;
use faset_gameplay::abi::BundleData;
use faset_gameplay::serialization::Value;
use serde::Serialize;
use std::sync::Arc;

/// The state hash includes the variant names.
#[derive(Clone, Debug, Serialize)]
pub(super) enum Command {
    /// Makes a pending entity part of the game.
    Activate(Entity),
    Destroy(Entity),
    /// The key is for the random streams of the bundle's behaviors.
    Add(Entity, Box<BundleData>, StreamKey),
    /// Adds a behavior that a reload found in the scene, at its position there.
    AddSceneBehavior(Entity, Box<BehaviorSlot>),
    /// Attaches a joint that a reload has changed, and one of whose bodies was pending.
    AttachJoint(Entity),
    /// Removes the component or behavior with that type name.
    Remove(Entity, String),
    LoadScene {
        file: String,
        carried: Value,
    },
}

#[derive(Clone, Debug, Default)]
pub(super) struct CommandQueue(Vec<Command>);

impl CommandQueue {
    /// Checks that `additional_count` more commands, and at least one, stay within the limit.
    pub fn check_capacity(&self, additional_count: usize) -> Result {
        if self.0.len() + additional_count.max(1) > SPAWNS_PER_TICK { Err(WorldError::TooManyCommands) } else { Ok(()) }
    }

    pub fn push(&mut self, command: Command) {
        self.0.push(command);
    }

    /// Queues a scene load in place of any earlier one, whose scene would be replaced within the same tick.
    pub fn replace_scene_load(&mut self, file: String, carried: Value) {
        self.0.retain(|command| !matches!(command, Command::LoadScene { .. }));
        self.push(Command::LoadScene { file, carried });
    }

    pub fn take_all(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.0)
    }

    /// Cancels the [`Command::AddSceneBehavior`]s of `entity`, and returns the behaviors' names.
    pub fn cancel_scene_behaviors(&mut self, entity: Entity) -> Vec<Arc<str>> {
        let mut names = Vec::new();
        self.0.retain(|command| match command {
            Command::AddSceneBehavior(target, slot) if *target == entity => {
                names.push(slot.name.clone());
                false
            }
            _ => true,
        });
        names
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    pub fn hash_state(&self, hasher: &mut StateHasher) {
        for command in &self.0 {
            match command {
                // These hold gameplay's data, whose maps may be in any order.
                Command::LoadScene { file, carried } => hasher.write_data(&(file, hash_value(carried))),
                Command::Add(entity, bundle, stream_key) => {
                    hasher.write_data(&(entity, &bundle.components, stream_key));
                    for behavior in &bundle.behaviors {
                        hasher.write_data(&(&behavior.name, hash_encoded(&behavior.state)));
                    }
                }
                Command::AddSceneBehavior(entity, slot) => {
                    hasher.write_data(&(entity, slot, slot.initial_state.as_deref().map(hash_encoded)));
                }
                Command::Activate(_) | Command::Destroy(_) | Command::Remove(..) | Command::AttachJoint(_) => {
                    hasher.write_data(command)
                }
            }
        }
    }
}
