//! Rigid bodies and their colliders.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// How a body is simulated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(rename_all = "snake_case")]
#[repr(u8)]
pub enum BodyType {
    /// Moved by gravity, contacts and intents.
    #[default]
    Dynamic,
    /// Moved only by a teleport.
    Static,
    /// Moved only by its velocity. It pushes dynamic bodies and is not affected by them.
    Kinematic,
}

/// `faset.rigid_body_2d` or `_3d`, according to the scene's dimension. Only a root entity can have one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
pub struct RigidBody {
    /// Whether the body is dynamic, static or kinematic.
    pub body_type: BodyType,
    /// The initial linear velocity, in m/s.
    pub linear_velocity: Vec3,
    /// The initial angular velocity, in rad/s around each axis. 2D uses only z.
    pub angular_velocity: Vec3,
    /// The multiplier on the scene's gravity.
    pub gravity_scale: f32,
    /// The decay rate of the linear velocity, in 1/s.
    pub linear_damping: f32,
    /// The decay rate of the angular velocity, in 1/s.
    pub angular_damping: f32,
    /// The mass in kilograms. It overrides the mass computed from the colliders' densities.
    pub mass: Option<f32>,
    /// Prevents contacts from rotating the body.
    pub fixed_rotation: bool,
    /// Enables continuous collision detection against other moving bodies. It is always on against static bodies.
    pub bullet: bool,
    /// A disabled body neither moves nor collides, and queries ignore it.
    pub enabled: bool,
    /// The colliders. There must be at least one.
    pub colliders: Vec<Collider>,
}

impl Default for RigidBody {
    fn default() -> Self {
        Self::dynamic(Collider::default())
    }
}

impl RigidBody {
    /// Creates a dynamic body with one collider.
    pub fn dynamic(collider: Collider) -> Self {
        Self {
            body_type: BodyType::Dynamic,
            linear_velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            gravity_scale: 1.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            mass: None,
            fixed_rotation: false,
            bullet: false,
            enabled: true,
            colliders: vec![collider],
        }
    }

    /// Creates a static body with one collider.
    pub fn fixed(collider: Collider) -> Self {
        Self { body_type: BodyType::Static, ..Self::dynamic(collider) }
    }

    /// Creates a kinematic body with one collider.
    pub fn kinematic(collider: Collider) -> Self {
        Self { body_type: BodyType::Kinematic, ..Self::dynamic(collider) }
    }
}

/// A collider's geometry. Its dimensions are multiplied by the entity's absolute scale when the body is created.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// A rectangle or a cuboid.
    Box {
        /// Half the size along each axis.
        half_extents: Vec3,
    },
    /// A circle or a sphere.
    Ball {
        /// The radius, in meters.
        radius: f32,
    },
    /// A capsule along the local Y axis.
    Capsule {
        /// The radius, in meters.
        radius: f32,
        /// Half the length of the cylindrical segment.
        half_height: f32,
    },
    /// The convex hull of a set of points.
    Convex {
        /// The points, in any order.
        points: Vec<Vec3>,
    },
    /// A two-sided 2D polyline. A dynamic body cannot use it.
    Chain {
        /// The vertices, in order. Repeat the first vertex to close the loop.
        points: Vec<Vec3>,
    },
    /// A two-sided 3D triangle mesh. A dynamic body cannot use it.
    Triangles {
        /// The vertices.
        points: Vec<Vec3>,
        /// Three indices into `points` for each triangle.
        indices: Vec<[u32; 3]>,
    },
}

/// One shape of a body, with its material and collision filter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
pub struct Collider {
    /// The geometry.
    pub shape: Shape,
    /// The center, in the body's local space.
    pub offset: Vec3,
    /// The density, in kg/m² in 2D and kg/m³ in 3D.
    pub density: f32,
    /// The friction coefficient. Two colliders' values combine as √(a·b).
    pub friction: f32,
    /// The restitution, from 0 to 1. Two colliders' values combine as max(a, b).
    pub restitution: f32,
    /// The approach speed below which restitution is ignored, in m/s.
    pub restitution_threshold: f32,
    /// The collision categories. Two colliders collide if each one's `category_bits` share a bit with the other's mask.
    pub category_bits: u64,
    /// The categories that this collider collides with.
    pub mask_bits: u64,
    /// A sensor reports overlaps and has no collision response.
    pub sensor: bool,
    /// A one-way collider blocks only bodies that approach from its local +Y side.
    pub one_way: bool,
}

impl Default for Collider {
    fn default() -> Self {
        Self::cuboid(Vec3::splat(0.5))
    }
}

impl Collider {
    /// Creates a non-sensor collider with the default material.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            offset: Vec3::ZERO,
            density: 1.0,
            friction: 0.3,
            restitution: 0.0,
            restitution_threshold: 1.0,
            category_bits: 1,
            mask_bits: u64::MAX,
            sensor: false,
            one_way: false,
        }
    }

    /// Creates a rectangle or a cuboid.
    pub fn cuboid(half_extents: Vec3) -> Self {
        Self::new(Shape::Box { half_extents })
    }

    /// Creates a circle or a sphere.
    pub fn ball(radius: f32) -> Self {
        Self::new(Shape::Ball { radius })
    }

    /// Creates a capsule along the local Y axis.
    pub fn capsule(radius: f32, half_height: f32) -> Self {
        Self::new(Shape::Capsule { radius, half_height })
    }
}
