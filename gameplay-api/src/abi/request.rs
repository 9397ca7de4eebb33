//! The MessagePack-encoded calls and data: those that are too rare or too variable in size for a table entry.

use crate::serialization::{TypeSchema, Value};
use crate::{Component, Drawing, Entity, Pose};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

/// A library's description of one behavior type.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
pub struct TypeInfo {
    /// The type name in scenes.
    pub name: String,
    /// The struct's doc comment.
    pub doc: String,
    /// The name and doc comment of each field.
    pub fields: Vec<(String, String)>,
    /// The values that the fields accept.
    pub schema: TypeSchema,
}

/// A serialized behavior.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
pub struct BehaviorState {
    /// The type name.
    pub name: String,
    /// All fields, encoded as a map.
    pub state: ByteBuf,
}

/// The contents of a [`Bundle`](crate::Bundle).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
pub struct BundleData {
    /// The id of a spawned entity.
    pub id: Option<String>,
    /// The parent of a spawned entity.
    pub parent: Option<Entity>,
    /// The built-in components.
    pub components: Vec<Component>,
    /// The behaviors.
    pub behaviors: Vec<BehaviorState>,
}

/// The severity of a log line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum LogLevel {
    Debug,
    Info,
    Warn,
    Error,
}

/// A call to the runtime. The response is empty unless the variant names its type.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[allow(missing_docs)]
pub enum Request<'a> {
    /// [`View::id`](crate::View::id). Responds with a `String`.
    Id(Entity),
    /// [`View::name`](crate::View::name). Responds with a `String`.
    Name(Entity),
    /// [`View::is_doomed`](crate::View::is_doomed). Responds with a `bool`.
    IsDoomed(Entity),
    /// [`View::parent`](crate::View::parent). Responds with an `Option<Entity>`.
    Parent(Entity),
    /// [`View::children`](crate::View::children). Responds with a `Vec<Entity>`.
    Children(Entity),
    /// [`View::try_get`](crate::View::try_get), by type name. Responds with an `Option<Component>`.
    Get(Entity, &'a str),
    /// [`View::joint_state`](crate::View::joint_state). Responds with a `JointState`.
    JointState(Entity),
    /// [`View::under_pointer`](crate::View::under_pointer). Responds with an `Option<Entity>`.
    UnderPointer,
    /// [`View::part`](crate::View::part). Responds with an `Entity`.
    Part(Entity, &'a str),
    /// [`View::carried`](crate::View::carried). Responds with a `Value`.
    Carried,
    /// [`Game::set`](crate::Game::set), or [`Frame::show`](crate::Frame::show) during `late_update`.
    Set(Entity, Component),
    /// [`Game::spawn`](crate::Game::spawn). Responds with an `Entity`.
    Spawn(BundleData),
    /// [`Game::add`](crate::Game::add).
    Add(Entity, BundleData),
    /// [`Game::remove`](crate::Game::remove), by type name.
    Remove(Entity, &'a str),
    /// [`Game::destroy`](crate::Game::destroy).
    Destroy(Entity),
    /// [`Game::instantiate`](crate::Game::instantiate). Responds with an `Entity`.
    Instantiate { id: Option<&'a str>, source: &'a str, pose: Pose, velocity: Vec3 },
    /// [`Game::destroy_instance`](crate::Game::destroy_instance).
    DestroyInstance(Entity),
    /// Reads the initial state of a pending behavior, by type name. Responds with a `ByteBuf`.
    StartingState(Entity, &'a str),
    /// Replaces the initial state of a pending behavior, for [`Game::configure`](crate::Game::configure).
    Configure(Entity, BehaviorState),
    /// [`Game::load_scene_with`](crate::Game::load_scene_with). A `path` of `None` reloads the current scene.
    LoadScene { path: Option<&'a str>, carried: Value },
    /// [`Game::set_gravity`](crate::Game::set_gravity).
    SetGravity(Vec3),
    /// [`Game::freeze`](crate::Game::freeze).
    Freeze(bool),
    /// [`Game::quit`](crate::Game::quit).
    Quit,
    /// Adds a debug drawing to this tick.
    Draw(Drawing),
    /// Validates and traces a [`Game::send`](crate::Game::send). The guest delivers the message.
    Send {
        to: Entity,
        name: &'a str,
        #[serde(with = "serde_bytes")]
        fields: &'a [u8],
    },
    /// Forwards a line that a behavior logged.
    Log(LogLevel, &'a str),
    /// Reports a callback's error or panic as a diagnostic.
    Diagnose { message: &'a str, file: &'a str, line: u32 },
}
