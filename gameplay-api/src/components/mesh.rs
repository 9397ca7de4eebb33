//! The mesh component.

use super::color::Color;
use serde::{Deserialize, Serialize};

/// The geometry of a [`Mesh`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(rename_all = "snake_case")]
pub enum Primitive {
    /// A cube with one-meter edges.
    #[default]
    Cube,
    /// A one-meter square in the XZ plane.
    Plane,
    /// A sphere one meter in diameter.
    Sphere,
    /// A capsule along Y, one meter in diameter and two meters tall.
    Capsule,
    /// The model that [`Mesh::asset`] names.
    Asset,
}

/// `faset.mesh`: a lit 3D shape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(default)]
pub struct Mesh {
    /// The geometry to draw if `asset` is empty.
    pub primitive: Primitive,
    /// The project-relative path of a glTF file, `builtin:cube`, `builtin:plane`, or empty.
    pub asset: String,
    /// The color.
    pub color: Color,
    /// Whether the component is rendered.
    pub visible: bool,
}

impl Default for Mesh {
    fn default() -> Self {
        Self { primitive: Primitive::Cube, asset: String::new(), color: Color::WHITE, visible: true }
    }
}
