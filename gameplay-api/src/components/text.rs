//! The text component.

use super::anchor::Anchor;
use super::color::Color;
use serde::{Deserialize, Serialize};

/// The horizontal alignment of text relative to its entity's position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Align {
    Left,
    #[default]
    Center,
    Right,
}

/// `faset.text`: lines of text, centered vertically on the entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(default)]
pub struct Text {
    /// The string to draw.
    pub text: String,
    /// The line height, in meters.
    pub size: f32,
    /// The color.
    pub color: Color,
    /// The horizontal alignment of each line.
    pub align: Align,
    /// Higher layers are drawn over lower ones.
    pub layer: i32,
    /// Whether the component is rendered.
    pub visible: bool,
    /// Positions the entity in screen space instead of world space.
    pub anchor: Option<Anchor>,
}

impl Default for Text {
    fn default() -> Self {
        Self {
            text: String::new(),
            size: 0.5,
            color: Color::WHITE,
            align: Align::Center,
            layer: 0,
            visible: true,
            anchor: None,
        }
    }
}
