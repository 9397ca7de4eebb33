//! Player input.

use crate::{Dimension, View};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::panic::Location;

/// The state of a button in one tick. A tap within a single tick sets `pressed` and `released` but not `held`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct Button {
    /// Whether the button is down.
    pub held: bool,
    /// Whether the button was pressed in this tick.
    pub pressed: bool,
    /// Whether the button was released in this tick.
    pub released: bool,
}

/// The position of the mouse pointer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(default)]
#[repr(C)]
pub struct Pointer {
    /// The position in the window, from (0, 0) at the top left to (1, 1) at the bottom right.
    pub screen: Vec2,
    /// The world-space position in 2D, or the origin of the picking ray in 3D.
    pub world: Vec3,
    /// The direction of the picking ray.
    pub direction: Vec3,
    /// The window's width divided by its height, which determines the position of screen-anchored entities.
    pub aspect: f32,
}

impl Default for Pointer {
    fn default() -> Self {
        Self { screen: Vec2::splat(0.5), world: Vec3::ZERO, direction: Vec3::NEG_Z, aspect: 16.0 / 9.0 }
    }
}

/// This tick's input. Every scene has the axes `horizontal` and `vertical` and the buttons `jump` and `interact`, and
/// its `input` section defines more. Reading an undefined action reports a diagnostic.
#[derive(Clone, Copy)]
pub struct Input<'a>(pub(crate) &'a View<'a>);

impl Input<'_> {
    /// Returns the value of the axis `name`, from -1 to 1.
    #[track_caller]
    pub fn axis(self, name: &str) -> f32 {
        let location = Location::caller();
        self.0.host.axis(&self.0.caller, name.into(), location.file().into(), location.line())
    }

    /// Returns the movement direction, of length 1 or less: `horizontal` along x and, in 3D, `vertical` along -z.
    pub fn direction(self) -> Vec3 {
        let forward = if self.0.dimension() == Dimension::Three { self.axis("vertical") } else { 0.0 };
        Vec3::new(self.axis("horizontal"), 0.0, 0.0 - forward).clamp_length_max(1.0)
    }

    /// Returns the state of the button `name`.
    #[track_caller]
    pub fn button(self, name: &str) -> Button {
        let location = Location::caller();
        self.0.host.button(&self.0.caller, name.into(), location.file().into(), location.line())
    }

    /// Returns whether the button `name` is down.
    #[track_caller]
    pub fn held(self, name: &str) -> bool {
        self.button(name).held
    }

    /// Returns whether the button `name` was pressed in this tick.
    #[track_caller]
    pub fn pressed(self, name: &str) -> bool {
        self.button(name).pressed
    }

    /// Returns whether the button `name` was released in this tick.
    #[track_caller]
    pub fn released(self, name: &str) -> bool {
        self.button(name).released
    }

    /// Returns the position of the mouse pointer.
    pub fn pointer(self) -> Pointer {
        self.0.context.pointer
    }
}
