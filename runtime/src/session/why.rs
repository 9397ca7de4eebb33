//! Finds when a traced value last changed, and what acted on its entity in that tick.

use super::input_log::InputLog;
use super::past::Past;
use crate::edit::Edit;
use crate::json_pointer::split_entity;
use crate::json_value::to_json_value;
use crate::replay::lines_at;
use crate::world::World;
use faset_gameplay::Contact;
use serde::Serialize;
use serde_json::{Value as Json, json};

/// The last change of a value, with its possible causes. An instanced entity is named by its path.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Why {
    /// The tick of the change; 0 if the value has never changed.
    pub tick: u64,
    /// The value before that tick.
    pub from: Option<Json>,
    /// The value from that tick on.
    pub to: Option<Json>,
    /// That tick's intents on the entity, in the trace format.
    pub intents: Vec<Json>,
    /// The entity's contacts after that tick.
    pub contacts: Vec<Json>,
    /// That tick's events that involve the entity.
    pub events: Vec<Json>,
    /// That tick's messages to the entity.
    pub messages: Vec<Json>,
    /// That tick's input, and its edits of the entity.
    pub edits: Vec<Json>,
    /// Whether code or scenes were reloaded after that tick.
    pub reloaded: bool,
}

/// A JSON Pointer that matched nothing at any tick.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there has never been a value at {pointer}: {explanation}")]
pub struct NoSuchValue {
    /// The pointer.
    pub pointer: String,
    /// The result of [`World::why_missing`] at the current tick.
    pub explanation: String,
}

pub(super) fn find_last_change(past: Past, pointer: &str) -> Result<Why, NoSuchValue> {
    let current_value = past.world.value_at(pointer);
    // The search goes backwards one snapshot interval at a time, and scans each interval forwards.
    let (mut last_different, mut end_tick) = (None, past.world.tick());
    while last_different.is_none() && end_tick > 0 {
        let start_tick = past.snapshot_tick_through(end_tick - 1);
        past.scan(start_tick..=end_tick - 1, |world| {
            let value = world.value_at(pointer);
            if value != current_value {
                last_different = Some((world.tick(), value));
            }
        });
        end_tick = start_tick;
    }
    if current_value.is_none() && last_different.is_none() {
        return Err(NoSuchValue { pointer: pointer.to_owned(), explanation: past.world.why_missing(pointer) });
    }
    let (change_tick, from) = last_different.map_or((0, None), |(tick, value)| (tick + 1, value));
    let (world, address) = (past.compute_world(change_tick), split_entity(pointer).map(|(address, _)| address));
    let id = address.as_deref().map(|address| world.scene().resolve_address(address));
    let mut why = Why { from, to: current_value, ..collect_causes(&world, past.input_log, id) };
    let lists = [&mut why.intents, &mut why.contacts, &mut why.events, &mut why.messages];
    for value in lists.into_iter().flatten().chain(&mut why.from).chain(&mut why.to) {
        *value = world.replace_ids_with_paths(value.take());
    }
    Ok(why)
}

/// What acted on the entity `id` in `world`'s tick, or on any entity if `id` is `None`.
fn collect_causes(world: &World, input_log: &InputLog, id: Option<&str>) -> Why {
    let filter_list = |pointer: &str, entity_keys: &[&str]| {
        let Some(Json::Array(mut items)) = world.value_at(pointer) else { return Vec::new() };
        items.retain(|item| id.is_none_or(|id| entity_keys.iter().any(|key| item[key] == id)));
        items
    };
    let format_contact = |contact: Contact| {
        let mut fields = to_json_value(&contact);
        fields["other"] = json!(world.id(contact.other));
        fields
    };
    let is_relevant = |edit: &&Edit| match (id, edit.entity().or(edit.spawned_id())) {
        (Some(id), Some(address)) => world.scene().resolve_address(address) == id,
        _ => true,
    };
    let contacts = id.and_then(|id| world.find(id)).map_or_default(|entity| world.contacts(entity));
    let edits = lines_at(input_log.edits(), world.tick()).iter().map(|line| &line.content);
    Why {
        tick: world.tick(),
        intents: filter_list("/intents", &["entity"]),
        contacts: contacts.into_iter().map(format_contact).collect(),
        events: filter_list("/events", &["first", "second"]),
        messages: filter_list("/messages", &["to"]),
        edits: edits.filter(is_relevant).map(to_json_value).collect(),
        reloaded: !lines_at(input_log.reloads(), world.tick()).is_empty(),
        ..Why::default()
    }
}
