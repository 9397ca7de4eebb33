//! An item of a scene's `instances`.

use super::node::{Node, SourceLocation};
use crate::jsonc::ErrorList;
use faset_gameplay::glam::Vec3;
use faset_gameplay::serialization::{Value, ValueError};
use serde::Deserialize;
use serde::de::IgnoredAny;

/// A parsed instance.
pub(super) struct Instance {
    pub location: SourceLocation,
    pub fields: InstanceFields,
    pub additions: Vec<Node>,
}

impl Instance {
    pub fn report(&self, error: &ValueError, errors: &mut ErrorList) {
        report_instance_error(&self.location, &self.fields.id, error, errors);
    }
}

/// Reports `error` in the instance `id`, which is written at `location`.
pub(super) fn report_instance_error(location: &SourceLocation, id: &str, error: &ValueError, errors: &mut ErrorList) {
    location.report(&error.path, error.target, format_args!("instance `{id}`: {error}"), errors);
}

#[derive(Deserialize)]
pub(super) struct InstanceFields {
    pub id: String,
    pub source: String,
    #[serde(default)]
    pub position: Vec3,
    /// Parsed separately, like the scene's `entities`.
    #[serde(default)]
    pub additions: Vec<IgnoredAny>,
    #[serde(default)]
    pub overrides: Vec<Override>,
    #[serde(default)]
    pub suppressed: Vec<Address>,
    #[serde(default)]
    pub reparents: Vec<Reparent>,
    #[serde(default, rename = "origin")]
    _origin: IgnoredAny,
    #[serde(default, rename = "source_id")]
    _source_id: IgnoredAny,
}

/// An entity in an instance: the ids of the nested instances that contain it, and its id in its own file.
#[derive(Deserialize)]
pub(super) struct Address {
    #[serde(default)]
    pub path: Vec<String>,
    pub object: String,
}

#[derive(Deserialize)]
pub(super) struct Override {
    pub address: FieldAddress,
    pub value: Value,
}

#[derive(Deserialize)]
pub(super) struct FieldAddress {
    #[serde(default)]
    pub path: Vec<String>,
    pub object: String,
    /// A component's `id` or `type`.
    pub component: String,
    pub field: String,
}

#[derive(Deserialize)]
pub(super) struct Reparent {
    pub object: Address,
    pub parent: Option<Address>,
    #[serde(default)]
    pub keep_world: bool,
}
