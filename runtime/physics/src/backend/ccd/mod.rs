//! Corrections for fast bodies, which run after Rapier's step and its own continuous collision detection (CCD).
//!
//! Requirements: no dynamic body passes through static geometry or gains energy from it, no bullet passes through
//! another, and a sensor detects a body that crosses it within one step.
//!
//! Algorithm: the pipeline queues the bodies that pass one of the two tests below, and each file then examines only the
//! queued bodies. A body that went too far is moved back along its displacement.
//!
//! Data: none that outlasts a step.

mod bullet_sweep;
pub mod energy_clamp;
mod sensor_sweep;
mod swept_pair;
pub mod toi_margin;
pub mod tunneling_guard;
pub mod unloaded_sweep;

use super::bodies::{BodyData, BodyStore};
use super::math::Isometry;
use super::rapier;
use bullet_sweep::BulletImpacts;
use faset_gameplay::{Collision, Entity};
use rapier::prelude::{RigidBody as RapierBody, RigidBodyHandle};
use sensor_sweep::SensorCrossings;

/// A dynamic body with a point that moves by more than half the body's CCD thickness per step.
#[derive(Clone, Copy)]
pub struct FastBody {
    pub handle: RigidBodyHandle,
    /// The pose of the center of mass before the step.
    pub start_frame: Isometry,
}

/// Whether the last step makes `body` a [`FastBody`].
#[inline]
pub fn is_fast_body(data: &BodyData, body: &RapierBody, delta: f32) -> bool {
    let max_point_distance = data.extents.compute_max_point_speed(body.vels()) * delta;
    data.motion.displacement.length().max(max_point_distance) > data.extents.ccd_thickness / 2.0 && body.is_dynamic()
}

/// Whether a body of any type moved far enough in the last step to skip over a collider.
#[inline]
pub fn needs_sweep(data: &BodyData) -> bool {
    data.motion.displacement.length_squared() > data.extents.ccd_thickness * data.extents.ccd_thickness
}

/// Whether the world has a sensor or two bullets, which are the pairs that Rapier's CCD skips.
pub fn has_unswept_pairs(store: &BodyStore) -> bool {
    store.colliders.has_sensors() || store.bodies.bullet_count() > 1
}

/// Sweeps the bodies in `handles` against sensors and bullets. One traversal finds the candidates for both.
pub fn sweep_sensors_and_bullets(
    store: &mut BodyStore,
    handles: &[RigidBodyHandle],
    events: &mut Vec<(Entity, Collision)>,
) {
    if handles.is_empty() || !has_unswept_pairs(store) {
        return;
    }
    let (mut crossings, mut impacts) = (SensorCrossings::default(), BulletImpacts::default());
    swept_pair::visit_swept_pairs(store, handles, |pair| {
        if pair.collider.properties.sensor || pair.other.properties.sensor {
            crossings.test_pair(store, pair);
        } else {
            impacts.test_pair(store, pair);
        }
    });
    crossings.emit_events(events);
    impacts.rewind_bodies(store);
}
