//! The circle component.

use super::color::Color;
use serde::{Deserialize, Serialize};

/// `faset.circle`: a disc or a ring, one meter in diameter before the entity's scale is applied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(default)]
pub struct Circle {
    /// The color.
    pub color: Color,
    /// The filled fraction of the radius. A value of 1 draws a disc.
    pub thickness: f32,
    /// The fraction of the radius over which the edges fade out.
    pub fade: f32,
    /// Higher layers are drawn over lower ones.
    pub layer: i32,
    /// Whether the component is rendered.
    pub visible: bool,
}

impl Default for Circle {
    fn default() -> Self {
        Self { color: Color::WHITE, thickness: 1.0, fade: 0.005, layer: 0, visible: true }
    }
}
