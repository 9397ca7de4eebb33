//! The changes from outside the game that a tick takes.

use crate::input::ActionValue;
use faset_gameplay::Pointer;
use faset_gameplay::glam::Vec3;
use faset_gameplay::serialization::Value;
use serde::{Deserialize, Serialize, Serializer};

/// A change from outside the game, applied at the start of a tick. Entities are addressed by id or path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Edit {
    /// Sets an action, which keeps its value until it is set again. One replay line may set several.
    #[serde(skip_deserializing, serialize_with = "serialize_input")]
    Input { action: String, value: ActionValue },
    /// Moves the mouse pointer.
    Pointer(Pointer),
    /// Sets the position, and optionally the rotation, of an entity with or without a body.
    Teleport {
        entity: String,
        position: Vec3,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        rotation: Option<Vec3>,
    },
    /// Applies the impulse `value` at `point` in world space, or else at the center of mass.
    Impulse {
        entity: String,
        value: Vec3,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        point: Option<Vec3>,
    },
    /// Sets the linear velocity to `value`.
    Velocity { entity: String, value: Vec3 },
    /// Spawns an entity that is given in the scene format.
    Spawn(Value),
    /// Destroys an entity.
    Destroy { entity: String },
    /// Sets one field of a behavior or a built-in component to `value`, which is in the scene format. A nested field
    /// of a behavior is `outer/inner`.
    Set { entity: String, component: String, field: String, value: Value },
    /// Changes the simulation settings that are given.
    Simulation {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        gravity: Option<Vec3>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        physics_substeps: Option<u32>,
    },
}

impl Edit {
    /// The id or path of the entity that it changes, which must exist at its tick.
    pub fn entity(&self) -> Option<&str> {
        match self {
            Self::Teleport { entity, .. }
            | Self::Impulse { entity, .. }
            | Self::Velocity { entity, .. }
            | Self::Destroy { entity }
            | Self::Set { entity, .. } => Some(entity),
            Self::Input { .. } | Self::Pointer(_) | Self::Spawn(_) | Self::Simulation { .. } => None,
        }
    }

    /// The id of the entity that it spawns.
    pub fn spawned_id(&self) -> Option<&str> {
        if let Self::Spawn(entity) = self { entity.get("id")?.as_str() } else { None }
    }
}

/// Writes `{action: value}`, as a replay's `input` object has it.
fn serialize_input<S: Serializer>(action: &str, value: &ActionValue, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([(action, value)])
}
