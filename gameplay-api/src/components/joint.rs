//! Joints between bodies.

use crate::Entity;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The degrees of freedom that a joint allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(rename_all = "snake_case")]
pub enum JointKind {
    /// No relative motion: a weld joint.
    #[default]
    Fixed,
    /// Rotation around the joint's Z axis: a revolute joint.
    Hinge,
    /// Translation along the joint's X axis: a prismatic joint.
    Slider,
    /// Rotation around all axes: a spherical joint. 3D only.
    Ball,
    /// Any motion that keeps the anchors within `length` of each other.
    Rope,
    /// Any motion, with a spring of rest length `length` between the anchors.
    Spring,
}

/// `faset.joint`: connects `first` to `second` at the pose of the joint's entity.
///
/// A hinge's angle and a slider's translation are those of `first` relative to `second`, and start at zero. Gameplay
/// controls a joint by changing its fields with [`Game::update`](crate::Game::update).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(default)]
pub struct Joint {
    /// The type of joint.
    pub kind: JointKind,
    /// The first body.
    pub first: Entity,
    /// The second body, or `None` to connect `first` to the world.
    pub second: Option<Entity>,
    /// The anchor of a rope or a spring, in the local space of `first`. The other anchor is at the joint's entity.
    pub first_anchor: Vec3,
    /// A rope's maximum length or a spring's rest length. The default is the initial distance between the anchors.
    pub length: Option<f32>,
    /// The minimum and maximum angle of a hinge, or translation of a slider.
    pub limits: Option<[f32; 2]>,
    /// The target speed of the motor of a hinge (rad/s) or a slider (m/s).
    pub motor_speed: Option<f32>,
    /// The motor's maximum torque (N·m) or force (N). The default is unlimited.
    pub motor_max_force: Option<f32>,
    /// The stiffness of a spring in N/m, or of the drive that pulls a hinge or a slider to `target`.
    pub stiffness: f32,
    /// The damping of that spring or drive, in N·s/m or N·m·s/rad.
    pub damping: f32,
    /// The angle or translation that `stiffness` pulls toward.
    pub target: f32,
    /// The constraint force above which the joint breaks, in newtons.
    pub break_force: Option<f32>,
    /// Whether the two bodies collide with each other. The default is `true` only for a rope or a spring.
    pub collide_connected: Option<bool>,
}
