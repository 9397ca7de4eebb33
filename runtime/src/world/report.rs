//! What happened in one tick.

use faset_gameplay::abi::{Instance, LogLevel};
use faset_gameplay::glam::Vec3;
use faset_gameplay::serialization::Value;
use faset_gameplay::{Collision, Drawing, Entity, Hit, Intent, Query};
use serde::Serialize;
use std::fmt;
use std::sync::Arc;

/// What happened in one tick. A rewind restores it with that tick.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The contacts and sensor overlaps that began or ended, in entity order.
    pub events: Vec<Event>,
    /// The intents, in the order of submission.
    pub intents: Vec<Submission>,
    /// The messages, in the order of sending.
    pub messages: Vec<SentMessage>,
    /// The entities whose joints broke, each with the force in newtons.
    pub broken: Vec<(Entity, f32)>,
    /// The errors that occurred.
    pub diagnostics: Vec<Diagnostic>,
    /// The lines that behaviors logged.
    pub logs: Vec<LogLine>,
    /// The behaviors' debug drawings.
    pub drawings: Vec<Drawing>,
    /// The first [`Report::MAX_QUERIES`] queries, each with its first hit.
    pub queries: Vec<(Query, Option<Hit>)>,
    /// Whether the scene was loaded or restarted.
    pub scene_changed: bool,
    /// The type names in the library that ran the tick.
    behavior_names: Arc<[Arc<str>]>,
}

impl Report {
    /// The maximum number of queries that a report keeps.
    pub const MAX_QUERIES: usize = 1024;

    /// The type name of the behavior that submitted an intent; `None` for an edit.
    pub fn submitter(&self, submission: &Submission) -> Option<&str> {
        self.behavior_names.get(submission.by.type_index as usize).map(|name| &**name)
    }

    pub(super) fn new(behavior_names: &Arc<[Arc<str>]>) -> Self {
        Self { behavior_names: behavior_names.clone(), ..Self::default() }
    }

    /// Empties it for the next tick, and keeps its allocations.
    pub(super) fn clear(&mut self, behavior_names: &Arc<[Arc<str>]>) {
        let Self { events, intents, messages, broken, diagnostics, logs, drawings, queries, .. } = self;
        events.clear();
        intents.clear();
        messages.clear();
        broken.clear();
        diagnostics.clear();
        logs.clear();
        drawings.clear();
        queries.clear();
        self.scene_changed = false;
        if !Arc::ptr_eq(&self.behavior_names, behavior_names) {
            self.behavior_names = behavior_names.clone();
        }
    }

    /// An estimate of the heap memory of a clone.
    pub(super) fn heap_bytes(&self) -> usize {
        const BYTES_PER_ITEM_WITH_STRINGS: usize = 200;
        size_of_val(&self.events[..])
            + size_of_val(&self.intents[..])
            + size_of_val(&self.queries[..])
            + BYTES_PER_ITEM_WITH_STRINGS
                * (self.messages.len() + self.diagnostics.len() + self.logs.len() + self.drawings.len())
    }
}

/// A contact or a sensor overlap that began or ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// The later of the two entities in entity order.
    pub second: Entity,
    /// The collision from the perspective of `second`: `other` is the first entity, and the normal points from it to
    /// `second`.
    pub collision: Collision,
}

impl Event {
    /// The earlier of the two entities in entity order.
    pub fn first(&self) -> Entity {
        self.collision.other
    }

    /// Whether `entity` is one of the two entities.
    pub fn involves(&self, entity: Entity) -> bool {
        self.first() == entity || self.second == entity
    }

    /// The same event from the perspective of the other entity.
    pub(super) fn reversed(self) -> Self {
        let Collision { other, collider, other_collider, normal, .. } = self.collision;
        // Unlike negation, subtracting from zero never gives -0.
        let normal = Vec3::ZERO - normal;
        let collision = Collision {
            other: self.second,
            collider: other_collider,
            other_collider: collider,
            normal,
            ..self.collision
        };
        Self { second: other, collision }
    }
}

/// An intent and its origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Submission {
    /// The body.
    pub entity: Entity,
    /// The behavior that submitted it; see [`Report::submitter`]. For an edit its entity is `Entity::NONE`.
    pub by: Instance,
    /// The intent as it was submitted.
    pub intent: Intent,
}

impl Submission {
    pub(super) fn from_edit(entity: Entity, intent: Intent) -> Self {
        Self { entity, by: Instance { entity: Entity::NONE, type_index: u32::MAX }, intent }
    }
}

/// A message between behaviors.
#[derive(Clone, Debug, PartialEq)]
pub struct SentMessage {
    /// The sender.
    pub from: Entity,
    /// The recipient.
    pub to: Entity,
    /// The message's type name.
    pub name: String,
    /// The encoded fields.
    pub(super) fields: Vec<u8>,
}

impl SentMessage {
    /// The message's fields.
    pub fn fields(&self) -> Value {
        faset_gameplay::serialization::decode(&self.fields).unwrap_or(Value::Null)
    }
}

/// An error in a tick. The tick continues after it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Diagnostic {
    /// The tick in which it occurred.
    pub tick: u64,
    /// The id of the entity that it concerns.
    pub entity: Option<Arc<str>>,
    /// That entity's [path](super::Record::path).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Arc<str>>,
    /// The type name of the behavior that was running.
    pub behavior: Option<Arc<str>>,
    /// The cause.
    pub message: String,
    /// The gameplay source file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line in that file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "tick {}", self.tick)?;
        if let Some(entity) = self.path.as_ref().or(self.entity.as_ref()) {
            write!(formatter, ", entity {entity:?}")?;
        }
        if let Some(behavior) = &self.behavior {
            write!(formatter, ", {behavior}")?;
        }
        write!(formatter, ": {}", self.message)?;
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(formatter, " ({file}:{line})"),
            _ => Ok(()),
        }
    }
}

/// A line that a behavior logged.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LogLine {
    /// The severity.
    pub level: LogLevel,
    /// The id of the behavior's entity.
    pub entity: Option<Arc<str>>,
    /// That entity's [path](super::Record::path).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Arc<str>>,
    /// The behavior's type name.
    pub behavior: Option<Arc<str>>,
    /// The text.
    pub message: String,
}
