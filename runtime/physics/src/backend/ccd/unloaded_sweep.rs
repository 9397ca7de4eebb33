//! Correction: sweeps a body that left its streaming region against all of the static geometry.
//!
//! Rapier limitation: its CCD sweeps only against the colliders that it has. An impact within the step can accelerate a
//! body beyond the static shapes that were loaded for it.
//!
//! Regression test: `tests::bodies::struck_ball_stops_at_wall_outside_streaming_region`.

use super::super::bodies::BodyStore;
use super::super::commands::CommandBuffer;
use super::super::math::{Aabb, Vector, from_isometry, from_vector};
use super::super::query::{CastScope, QueryContext};
use super::super::rapier;
use super::super::static_geometry::StaticGeometry;
use crate::correction::Correction;
use faset_gameplay::{Filter, Probe, Query};
use rapier::prelude::RigidBodyHandle;

pub fn stop_at_unloaded_geometry(
    store: &mut BodyStore,
    static_geometry: &StaticGeometry,
    commands: &CommandBuffer,
    handle: RigidBodyHandle,
) {
    let (data, body) = (&store.bodies[handle], &store.rapier.bodies[handle]);
    let aabb = Aabb::from_half_extents(data.motion.frame.translation, Vector::splat(data.extents.radius));
    if !body.is_dynamic() || data.streaming_region.contains(&aabb) || !Correction::UnloadedSweep.is_enabled() {
        return;
    }
    let query = Query {
        probe: Probe::Body(data.entity),
        pose: from_isometry(&body.position().append_translation(-data.motion.displacement), 0.0),
        travel: from_vector(data.motion.displacement, 0.0),
        filter: Filter::default(),
    };
    let context = QueryContext { store, static_geometry, commands };
    if let Some(hit) = context.find_closest_hit(&query, CastScope::StaticGeometry) {
        store.rewind_to_fraction(handle, hit.distance / query.travel.length());
    }
    store.bodies.mark_dirty(handle);
}
