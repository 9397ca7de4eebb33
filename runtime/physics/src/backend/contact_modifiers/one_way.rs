//! One-way colliders, which block only what lands on them from their local +Y.

use super::super::commands::CommandBuffer;
use super::super::manifold_flags::DROPPING_THROUGH;
use super::super::math::Vector;
use super::super::query::CastPath;
use super::super::rapier;
use super::super::tolerances::{ONE_WAY_RISING_SPEED, SUPPORT_GAP};
use super::hook_collider::{HookCollider, find_closest_approach};
use rapier::pipeline::ModifiableManifold;

/// Returns whether `platform`, the manifold's first collider, supports `other`. Flags the manifold if `other` is
/// dropping through.
pub fn check_support(
    platform: HookCollider,
    other: HookCollider,
    manifold: &mut ModifiableManifold,
    was_supported: bool,
    commands: &CommandBuffer,
    delta: f32,
) -> bool {
    if other.is_dropping_through(platform.data.platform_id(), commands) {
        *manifold.user_data |= DROPPING_THROUGH;
        return false;
    }
    let Some(approach) = find_closest_approach([platform, other], manifold) else { return false };
    let rising_speed = approach.relative_velocity.dot(*manifold.normal);
    let previous_separation = approach.separation - rising_speed.min(0.0) * delta;
    let is_landing = rising_speed < ONE_WAY_RISING_SPEED && previous_separation > -SUPPORT_GAP;
    platform.shape.is_solid_side(*manifold.normal) && (was_supported || is_landing)
}

/// Whether `obstacle` can block `other` when `other` moves by `displacement`. It is true unless `obstacle` is one-way.
pub fn blocks_sweep(
    obstacle: HookCollider,
    other: HookCollider,
    displacement: Vector,
    commands: &CommandBuffer,
) -> bool {
    if !obstacle.data.properties.one_way {
        return true;
    }
    !other.is_dropping_through(obstacle.data.platform_id(), commands)
        && CastPath::new(displacement)
            .is_some_and(|path| path.cast_shape(other.shape, obstacle.shape, &obstacle.data.properties).is_some())
}
