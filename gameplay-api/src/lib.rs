//! The API for writing Faset gameplay code.
//!
//! A behavior is a struct, an `impl` and one macro line, in a crate with `crate-type = ["cdylib", "rlib"]`:
//!
//! ```
//! use faset_gameplay::prelude::*;
//!
//! /// Runs and jumps.
//! #[behavior("game.runner")]
//! struct Runner {
//!     #[default(4.0)]
//!     speed: f32,
//!     jumps: u32,
//! }
//!
//! impl Behavior for Runner {
//!     fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
//!         let mut velocity = game.velocity(me)?;
//!         velocity.x = game.input().axis("horizontal") * self.speed;
//!         if game.input().pressed("jump") && game.grounded(me)? {
//!             velocity.y = 5.0;
//!             self.jumps += 1;
//!         }
//!         game.set_velocity(me, velocity)
//!     }
//! }
//!
//! export_behaviors!(Runner);
//! # fn main() {}
//! ```
//!
//! The struct's fields are both the behavior's settings in a scene and its runtime state. [`Behavior`] has the
//! callbacks, [`View`] the methods that read the game, and [`Game`] the methods that change it. Units are meters,
//! kilograms, seconds and radians, with Y up.

// The attribute macros expand to `::faset_gameplay` paths, and this crate uses them too.
extern crate self as faset_gameplay;

#[doc(hidden)]
pub mod abi;
mod behavior;
mod bundle;
mod components;
mod contact;
mod drawing;
mod entity;
mod error;
mod frame;
mod game;
mod guest;
mod input;
mod intent;
mod motor;
mod portable_math;
mod query;
#[doc(hidden)]
pub mod serialization;
mod view;

pub use behavior::{Behavior, BehaviorType, FieldInfo, Message, MessageType};
pub use bundle::{Bundle, ComponentType, Id, Parent};
pub use components::types::*;
pub use components::{Builtin, Component};
pub use contact::{Collision, Contact, JointState, Motion, SUPPORT_DOT, SUPPORT_GAP};
pub use drawing::Drawing;
pub use entity::Entity;
pub use error::{Error, Result};
pub use faset_gameplay_macros::{behavior, data, message};
pub use frame::Frame;
pub use game::Game;
#[doc(hidden)]
pub use guest::{Registration, create_guest};
pub use input::{Button, Input, Pointer};
pub use intent::Intent;
pub use motor::{Motor, MotorInput, MotorState};
pub use query::{Filter, Hit, Probe, Query};
pub use view::{Time, View, up_against};
pub use {glam, serde, tracing};

/// The items that most gameplay code needs.
pub mod prelude {
    pub use crate::components::types::*;
    pub use crate::{
        Behavior, Button, Collision, Contact, Entity, Error, Filter, Frame, Game, Hit, Id, Message, Motor, MotorInput,
        Parent, Probe, Result, behavior, data, export_behaviors, message,
    };
    pub use glam::{Quat, Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec3, vec4};
    pub use tracing::{debug, error, info, warn};
}
