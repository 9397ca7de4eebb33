//! The sprite component.

use super::anchor::Anchor;
use super::color::Color;
use glam::{Vec2, Vec4};
use serde::{Deserialize, Serialize};

/// `faset.sprite`: an unlit rectangle, plain or textured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(default)]
pub struct Sprite {
    /// The fill color, or the tint of the texture.
    pub color: Color,
    /// The size in meters, before the entity's scale is applied.
    pub size: Vec2,
    /// The project-relative path of a PNG file, or empty for no texture.
    pub texture: String,
    /// Higher layers are drawn over lower ones.
    pub layer: i32,
    /// The UV rectangle: x and y from the top left, width and height, each from 0 to 1.
    pub region: Vec4,
    /// Mirrors the sprite horizontally.
    pub flip_x: bool,
    /// The number of times that the region repeats horizontally and vertically.
    pub tiling: Vec2,
    /// The UV rectangles of a flipbook animation, which override `region`. It starts when they are set or spawned.
    pub frames: Vec<Vec4>,
    /// Frames per second of game time.
    pub fps: f32,
    /// Whether the animation loops. Otherwise it stays on its last frame.
    #[serde(rename = "loop")]
    pub looping: bool,
    /// Whether the component is rendered.
    pub visible: bool,
    /// Positions the entity in screen space instead of world space.
    pub anchor: Option<Anchor>,
}

impl Default for Sprite {
    fn default() -> Self {
        Self {
            color: Color::WHITE,
            size: Vec2::ONE,
            texture: String::new(),
            layer: 0,
            region: Vec4::new(0.0, 0.0, 1.0, 1.0),
            flip_x: false,
            tiling: Vec2::ONE,
            frames: Vec::new(),
            fps: 10.0,
            looping: true,
            visible: true,
            anchor: None,
        }
    }
}
