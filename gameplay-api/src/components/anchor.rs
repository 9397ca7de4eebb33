//! Screen-space anchors for sprites and text.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// The screen point that is the origin of an anchored entity's position. The unit is 1/12 of the screen height.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Anchor {
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

impl Anchor {
    /// The screen height in the units of anchored entities.
    pub const SCREEN_HEIGHT: f32 = 12.0;

    /// Returns the anchor's position on the screen, from (-1, -1) at the bottom left to (1, 1) at the top right.
    pub fn direction(self) -> Vec2 {
        // The variants form a 3×3 grid in row-major order.
        let index = self as u8;
        Vec2::new(f32::from(index % 3) - 1.0, 1.0 - f32::from(index / 3))
    }
}
