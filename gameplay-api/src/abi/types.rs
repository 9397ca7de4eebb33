//! The `repr(C)` parameter types that exist only for the ABI.

use super::buffers::Slice;
use crate::{Collision, Dimension, Entity, Pointer};
use glam::{Quat, Vec2, Vec3};

// Vectors cross the ABI as packed floats. Fail the build if glam's features select a SIMD layout.
const _: () = {
    assert!(size_of::<Vec2>() == 8 && size_of::<Vec3>() == 12 && size_of::<Quat>() == 16);
    assert!(align_of::<Vec2>() == 4 && align_of::<Vec3>() == 4 && align_of::<Quat>() == 4);
};

/// Identifies one behavior on one entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct Instance {
    /// The entity that has the behavior.
    pub entity: Entity,
    /// The behavior's index in the library's list of types.
    pub type_index: u32,
}

/// The sort key for callbacks: the entity's order, then the behavior's order on that entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct ExecutionOrder(pub u64, pub u32);

/// The header of one instance's state in the output of [`Guest::save`](super::Guest::save).
#[derive(Clone, Copy, Debug)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct SavedInstance {
    /// The instance that was saved.
    pub instance: Instance,
    /// The instance's execution order.
    pub order: ExecutionOrder,
    /// The length of the state, in bytes.
    pub length: usize,
    /// Whether serialization failed. If so, the bytes are a UTF-8 error message.
    pub failed: bool,
}

/// The values that are constant during a [`Phase`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct TickContext {
    /// The current tick.
    pub tick: u64,
    /// The time step, in seconds.
    pub delta: f64,
    /// The number of physics substeps per tick.
    pub substeps: u32,
    /// The game time at the end of the tick.
    pub seconds: f64,
    /// The ticks since the scene started.
    pub scene_tick: u64,
    /// The game time since the scene started.
    pub scene_seconds: f64,
    /// The gravity, in m/s².
    pub gravity: Vec3,
    /// The mouse pointer.
    pub pointer: Pointer,
    /// Whether the scene is 2D or 3D.
    pub dimension: Dimension,
    /// Whether physics is frozen.
    pub frozen: bool,
    /// Whether the guest should call [`Host::record_time`](super::Host::record_time).
    pub is_profiling: bool,
}

/// Selects the callback to run and the instances to run it on.
#[derive(Clone, Copy)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C, u8)]
pub enum Phase<'a> {
    /// `on_start` on the listed instances.
    Start(Slice<'a, Instance>),
    /// `on_destroy` on the listed instances.
    Destroy(Slice<'a, Instance>),
    /// `fixed_update` on all instances.
    FixedUpdate,
    /// `on_collision` on the instances of each listed entity.
    Collisions(Slice<'a, CollisionDelivery>),
    /// `on_break` on the instances of a joint's entity, with the breaking force in newtons.
    Break(Entity, f32),
    /// `after_step` on all instances.
    AfterStep,
    /// `late_update` on all instances, with the frame time in seconds.
    LateUpdate(f32),
}

/// A receiving entity, and a collision event from that entity's point of view.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct CollisionDelivery(pub Entity, pub Collision);

/// Selects one of an entity's transforms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(u8)]
pub enum TransformSpace {
    /// The simulated transform, relative to the parent.
    Local,
    /// The simulated transform in world space.
    World,
    /// The transform that the current frame renders, in world space.
    Presented,
}
