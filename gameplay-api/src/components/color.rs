//! RGBA colors.

use glam::Vec4;
use serde::{Deserialize, Serialize};

/// Red, green, blue and alpha, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct Color(pub f32, pub f32, pub f32, pub f32);

impl Color {
    /// Opaque white, the identity tint.
    pub const WHITE: Self = Self::rgb(1.0, 1.0, 1.0);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0.0, 0.0, 0.0);
    /// Opaque red.
    pub const RED: Self = Self::rgb(1.0, 0.25, 0.2);
    /// Opaque green.
    pub const GREEN: Self = Self::rgb(0.3, 0.9, 0.35);
    /// Opaque yellow.
    pub const YELLOW: Self = Self::rgb(1.0, 0.85, 0.2);

    /// Creates an opaque color.
    pub const fn rgb(red: f32, green: f32, blue: f32) -> Self {
        Self(red, green, blue, 1.0)
    }

    /// Returns this color with `alpha` as its opacity.
    pub const fn with_alpha(self, alpha: f32) -> Self {
        Self(self.0, self.1, self.2, alpha)
    }

    /// Interpolates linearly toward `other`. `fraction` is clamped to the range 0 to 1.
    pub fn mix(self, other: Self, fraction: f32) -> Self {
        let mixed = Vec4::from(self.to_array()).lerp(other.to_array().into(), fraction.clamp(0.0, 1.0));
        let [red, green, blue, alpha] = mixed.clamp(Vec4::ZERO, Vec4::ONE).to_array();
        Self(red, green, blue, alpha)
    }

    /// Returns `[red, green, blue, alpha]`.
    pub const fn to_array(self) -> [f32; 4] {
        [self.0, self.1, self.2, self.3]
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}
