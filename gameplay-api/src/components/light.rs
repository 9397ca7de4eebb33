//! The light component.

use super::color::Color;
use serde::{Deserialize, Serialize};

/// The type of a [`Light`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(rename_all = "snake_case")]
pub enum LightKind {
    /// Parallel rays along (-0.5, -1, -0.3), rotated by the entity's orientation.
    #[default]
    Directional,
    /// Rays in all directions from the entity's position.
    Point,
    /// A cone along the entity's local -Z axis.
    Spot,
}

/// `faset.light`: a light source for meshes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(default)]
pub struct Light {
    /// The type of light.
    pub kind: LightKind,
    /// Whether the light is on.
    pub enabled: bool,
    /// The color.
    pub color: Color,
    /// The brightness multiplier.
    pub intensity: f32,
    /// The range of a point or spot light, in meters.
    pub range: f32,
    /// The half-angle within which a spot light has full intensity, in radians.
    pub inner_angle: f32,
    /// The half-angle at which a spot light's intensity reaches zero, in radians.
    pub outer_angle: f32,
    /// Whether a directional light casts shadows.
    pub casts_shadow: bool,
    /// If several directional lights cast shadows, only the one with the highest priority does so.
    pub shadow_priority: i32,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            kind: LightKind::Directional,
            enabled: true,
            color: Color::WHITE,
            intensity: 1.0,
            range: 10.0,
            inner_angle: 0.35,
            outer_angle: 0.7,
            casts_shadow: true,
            shadow_priority: 0,
        }
    }
}
