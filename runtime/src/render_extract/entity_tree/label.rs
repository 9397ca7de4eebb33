//! Names and classifies an entity for the entity tree.

use crate::world::{Record, World};
use faset_gameplay::{BodyType, RigidBody};

/// The text of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntityLabel<'a> {
    /// The name that the author gave. For a generated id, the template or the behavior instead.
    pub title: &'a str,
    /// The template or the behavior, or the generated id. It may be empty.
    pub detail: &'a str,
}

impl<'a> EntityLabel<'a> {
    /// Labels `record` by its whole path.
    pub fn from_record(record: &'a Record) -> Self {
        let address = record.address();
        match record.name.as_deref() {
            Some(name) => Self { title: name, detail: address },
            None => Self::from_name(address, record),
        }
    }

    /// Labels `record` by its name within its instance.
    pub(super) fn from_member(record: &'a Record) -> Self {
        Self::from_name(get_local_name(record), record)
    }

    pub(super) fn from_instance(Instance { id, template_name }: Instance<'a>) -> Self {
        if is_generated_id(id) {
            Self { title: template_name, detail: id }
        } else {
            Self { title: id, detail: if id == template_name { "" } else { template_name } }
        }
    }

    fn from_name(name: &'a str, record: &'a Record) -> Self {
        if is_generated_id(name) {
            Self { title: get_type_name(record), detail: name }
        } else {
            Self { title: name, detail: record.behavior_names().next().unwrap_or("") }
        }
    }
}

/// A template instance, in the scene or spawned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Instance<'a> {
    /// The common prefix of its members' paths.
    pub id: &'a str,
    /// The template's file name, without its extensions.
    pub template_name: &'a str,
}

impl<'a> Instance<'a> {
    /// The instance of `record`, unless its parent belongs to the same one.
    pub fn from_root(world: &World, record: &'a Record) -> Option<Self> {
        let instance = Self::from_member(record)?;
        let parent_instance = record.parent.and_then(|parent| Instance::from_member(world.record(parent)?));
        (parent_instance != Some(instance)).then_some(instance)
    }

    pub fn from_member(record: &'a Record) -> Option<Self> {
        let file_name = record.template()?.rsplit('/').next()?;
        let (id, _) = record.address().rsplit_once('/')?;
        Some(Self { id, template_name: file_name.trim_end_matches(".json").trim_end_matches(".scene") })
    }
}

/// The name that an entity which is not the root of an instance shares with its group: `tile` for `tile-3-14`.
pub(super) fn get_group_name(record: &Record) -> &str {
    let name = get_local_name(record);
    let stem = name.trim_end_matches(|character: char| !character.is_alphabetic());
    if stem.is_empty() || is_generated_id(name) { get_type_name(record) } else { stem }
}

fn get_local_name(record: &Record) -> &str {
    let address = record.address();
    let id_offset = Instance::from_member(record).map_or(0, |instance| instance.id.len() + 1);
    record.name.as_deref().unwrap_or(&address[id_offset..])
}

/// The type of its first behavior, else of its body, else of its first built-in component.
fn get_type_name(record: &Record) -> &str {
    let body_name = record.get::<RigidBody>().map(|body| match body.body_type {
        BodyType::Static => "static body",
        BodyType::Kinematic => "kinematic body",
        BodyType::Dynamic => "dynamic body",
    });
    let component_names = record.components.iter().map(|component| component.type_name().trim_start_matches("faset."));
    record.behavior_names().chain(body_name).chain(component_names).next().unwrap_or("entity")
}

/// Whether `id` is `spawn:N` or a UUID.
fn is_generated_id(id: &str) -> bool {
    let is_spawn_id = id.strip_prefix("spawn:").is_some_and(|number| !number.contains('/'));
    is_spawn_id || (id.len() == 36 && id.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit()))
}
