//! Formats a tick as a line of JSON.

use super::behaviors::Behaviors;
use super::record::Record;
use super::report::{Event, SentMessage, Submission};
use super::state::State;
use crate::json_value::to_json_value;
use faset_gameplay::glam::Vec3;
use faset_gameplay::serialization::Value;
use faset_gameplay::{Collision, Entity, Intent, Joint, Pointer, Pose, Text};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::Value as Json;

/// The keys that a line can have.
pub(super) const TOP_LEVEL_KEYS: [&str; 14] = [
    "tick",
    "hash",
    "entities",
    "events",
    "intents",
    "diagnostics",
    "messages",
    "broken",
    "logs",
    "input",
    "pointer",
    "scene",
    "frozen",
    "quit",
];

/// A tick's trace line, which serializes to JSON.
pub struct TraceLine<'a> {
    tracer: Tracer<'a>,
    /// The addresses of the entities to include; all if it is empty.
    select: &'a [String],
    /// If set, every other top-level key is omitted.
    only_key: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub(super) struct Tracer<'a> {
    pub state: &'a State,
    pub behaviors: &'a Behaviors,
}

impl<'a> Tracer<'a> {
    pub fn line(self, select: &'a [String]) -> TraceLine<'a> {
        TraceLine { tracer: self, select, only_key: None }
    }

    /// The line with only the top-level key `key`, or with all of them.
    pub fn format_line(self, key: Option<&str>) -> Json {
        to_json_value(&TraceLine { only_key: key, ..self.line(&[]) })
    }

    pub fn format_entity(self, address: &str) -> Option<Json> {
        Some(to_json_value(&Traced(self, self.find_entity(address)?)))
    }

    pub fn format_value(self, value: &Value) -> Json {
        to_json_value(&Traced(self, value))
    }

    /// A map's key as text. A stale handle is not null here, since the keys must stay distinct.
    fn format_key(self, key: &Value) -> String {
        if let Some(text) = key.as_str() {
            return text.to_owned();
        }
        let mut key = key.clone();
        key.map_entities(&mut |entity| match self.id_of(entity) {
            None if entity != Entity::NONE => {
                Value::Text(format!("destroyed:{}.{}", entity.index(), entity.generation()))
            }
            _ => Value::Entity(entity),
        });
        match self.format_value(&key) {
            Json::String(text) => text,
            other => other.to_string(),
        }
    }

    pub fn format_intent(self, submission: &Submission) -> Json {
        to_json_value(&Traced(self, submission))
    }

    pub fn find_entity(self, address: &str) -> Option<(Entity, &'a Record)> {
        let entity = self.state.entities.find_active(&self.state.scene, address)?;
        Some((entity, self.state.entities.get_active(entity)?))
    }

    fn select_entities(self, addresses: &[String]) -> Vec<(Entity, &'a Record)> {
        if addresses.is_empty() {
            return self.state.entities.collect_active();
        }
        let mut selected: Vec<_> = addresses.iter().filter_map(|address| self.find_entity(address)).collect();
        selected.sort_by_key(|(_, record)| record.order);
        selected.dedup_by_key(|(entity, _)| *entity);
        selected
    }

    fn id_of(self, entity: Entity) -> Option<&'a str> {
        self.state.entities.id_of(entity).map(|id| &**id)
    }
}

/// Serializes the items that a closure iterates over as an array, without collecting them.
struct LazyArray<F>(F);

impl<I: IntoIterator<Item: Serialize>, F: Fn() -> I> Serialize for LazyArray<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// Serializes the pairs that a closure iterates over as an object, without collecting them.
struct LazyObject<F>(F);

impl<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>, F: Fn() -> I> Serialize for LazyObject<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0())
    }
}

impl Serialize for TraceLine<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { tracer, select, only_key } = *self;
        let (state, report) = (tracer.state, &tracer.state.report);
        let mut line = serializer.serialize_map(None)?;
        // A macro, so that the value of an omitted key is not computed.
        macro_rules! write_entry {
            ($key:literal $(if $condition:expr)?, $value:expr) => {
                debug_assert!(TOP_LEVEL_KEYS.contains(&$key));
                if only_key.is_none_or(|only_key| only_key == $key) $(&& $condition)? {
                    line.serialize_entry($key, &$value)?;
                }
            };
        }
        let entities = || {
            let entities = tracer.select_entities(select).into_iter();
            entities.map(|(entity, record)| (&record.id, Traced(tracer, (entity, record))))
        };
        let messages = || report.messages.iter().map(|message| Traced(tracer, message));
        let broken_joints = || {
            let broken = report.broken.iter();
            broken
                .map(|(joint, force)| serde_json::json!({"joint": tracer.id_of(*joint), "force": to_json_value(force)}))
        };
        write_entry!("tick", state.clock.tick());
        write_entry!("hash", state.compute_hash(&tracer.behaviors.instances().save_all()));
        write_entry!("entities", LazyObject(entities));
        write_entry!("events", LazyArray(|| report.events.iter().map(|event| Traced(tracer, event))));
        write_entry!("intents", LazyArray(|| report.intents.iter().map(|intent| Traced(tracer, intent))));
        write_entry!("diagnostics", report.diagnostics);
        write_entry!("messages" if !report.messages.is_empty(), LazyArray(messages));
        write_entry!("broken" if !report.broken.is_empty(), LazyArray(broken_joints));
        write_entry!("logs" if !report.logs.is_empty(), report.logs);
        write_entry!("input" if state.input.active().next().is_some(), LazyObject(|| state.input.active()));
        write_entry!("pointer" if state.input.pointer != Pointer::default(), state.input.pointer);
        write_entry!("scene" if state.scene.file != state.edition.start().file, state.scene.file);
        write_entry!("frozen" if state.is_frozen, true);
        write_entry!("quit" if state.has_quit, true);
        line.end()
    }
}

/// Serializes a `T` in the trace format, which needs the world to convert handles to ids.
struct Traced<'a, T>(Tracer<'a>, T);

impl Serialize for Traced<'_, (Entity, &Record)> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(tracer, (entity, record)) = *self;
        let (physics, transform) = (tracer.state.bodies.physics(), tracer.state.transforms().local(entity, record));
        let mut fields = serializer.serialize_map(None)?;
        if let Some(path) = &record.path {
            fields.serialize_entry("path", path)?;
        }
        fields.serialize_entry("position", &transform.position)?;
        fields.serialize_entry("rotation", &transform.rotation)?;
        if let Some(motion) = record.body().and_then(|_| physics.motion(entity)) {
            fields.serialize_entry("velocity", &motion.velocity)?;
            fields.serialize_entry("grounded", &physics.grounded(entity))?;
            if record.has_moving_body() {
                fields.serialize_entry("angular_velocity", &motion.angular_velocity)?;
                fields.serialize_entry("asleep", &motion.asleep)?;
            }
        }
        if let Some(joint_state) = record.get::<Joint>().and_then(|_| physics.joint_state(entity)) {
            fields.serialize_entry("joint", &joint_state)?;
        }
        if let Some(text) = record.get::<Text>() {
            fields.serialize_entry("text", &text.text)?;
        }
        let states = tracer.behaviors.decode_states(tracer.state, entity);
        let behaviors = || states.iter().map(|(name, state)| (name, Traced(tracer, state)));
        fields.serialize_entry("behaviors", &LazyObject(behaviors))?;
        fields.end()
    }
}

impl Serialize for Traced<'_, &Event> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct EventFields<'a> {
            first: Option<&'a str>,
            second: Option<&'a str>,
            began: bool,
            sensor: bool,
            point: Vec3,
            normal: Vec3,
            speed: f32,
            impulse: f32,
            first_collider: u32,
            second_collider: u32,
        }
        let Self(tracer, event) = *self;
        let Collision { began, sensor, point, normal, speed, impulse, .. } = event.collision;
        let (first, first_collider) = (tracer.id_of(event.first()), event.collision.other_collider);
        let (second, second_collider) = (tracer.id_of(event.second), event.collision.collider);
        EventFields { first, second, began, sensor, point, normal, speed, impulse, first_collider, second_collider }
            .serialize(serializer)
    }
}

impl Serialize for Traced<'_, &Submission> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(tracer, submission) = *self;
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("entity", &tracer.id_of(submission.entity))?;
        fields.serialize_entry("by", tracer.state.report.submitter(submission).unwrap_or("edit"))?;
        if ![submission.entity, Entity::NONE].contains(&submission.by.entity) {
            fields.serialize_entry("from", &tracer.id_of(submission.by.entity))?;
        }
        let with_angles = |pose: Pose| LazyObject(move || [("position", pose.position), ("rotation", pose.angles())]);
        match submission.intent {
            // The same output as the general case, without its allocations, for the most frequent intent.
            Intent::Velocity(velocity) => fields.serialize_entry("velocity", &velocity)?,
            Intent::Teleport(pose) => fields.serialize_entry("teleport", &with_angles(pose))?,
            Intent::MoveTo(pose) => fields.serialize_entry("move_to", &with_angles(pose))?,
            intent => {
                for (name, value) in Value::of(&intent).fields() {
                    fields.serialize_entry(name, &Traced(tracer, value))?;
                }
            }
        }
        fields.end()
    }
}

impl Serialize for Traced<'_, &SentMessage> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(tracer, message) = *self;
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("from", &tracer.id_of(message.from))?;
        fields.serialize_entry("to", &tracer.id_of(message.to))?;
        fields.serialize_entry("type", &message.name)?;
        fields.serialize_entry("fields", &Traced(tracer, &message.fields()))?;
        fields.end()
    }
}

impl Serialize for Traced<'_, &Value> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(tracer, value) = *self;
        match value {
            Value::Entity(entity) => tracer.id_of(*entity).serialize(serializer),
            Value::List(items) => serializer.collect_seq(items.iter().map(|item| Traced(tracer, item))),
            Value::Map(entries) => {
                let mut entries: Vec<_> =
                    entries.iter().map(|(key, value)| (tracer.format_key(key), Traced(tracer, value))).collect();
                // A hash map's own order differs between runs.
                entries.sort_by(|(a, _), (b, _)| a.cmp(b));
                serializer.collect_map(entries)
            }
            _ if let Some(number) = value.as_f64().filter(|number| !number.is_finite()) => {
                serializer.collect_str(&number)
            }
            scalar => scalar.serialize(serializer),
        }
    }
}
