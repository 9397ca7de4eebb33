//! Validates and runs casts and overlap queries.

use super::bodies::Bodies;
use super::entity_storage::EntityStorage;
use super::error::{Result, WorldError};
use super::validation::validate_pose;
use crate::limits::MAGNITUDE;
use faset_gameplay::{Hit, Probe, Query};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum QueryKind {
    /// Finds the first hit along `travel`.
    Cast,
    /// Finds every collider that overlaps the probe.
    Overlap,
}

/// Fills the empty `hits` with a cast's hit, or with an overlap's hits in entity order.
pub(super) fn run_query(
    entities: &EntityStorage,
    bodies: &Bodies,
    query: &Query,
    kind: QueryKind,
    hits: &mut Vec<Hit>,
) -> Result {
    debug_assert!(hits.is_empty());
    let query = Query { pose: validate_pose(query.pose, bodies.dimension())?, ..*query };
    validate_probe(entities, bodies, query.probe)?;
    if !query.travel.length_squared().is_finite() {
        return Err(WorldError::NonFiniteTravel(query.travel));
    }
    match kind {
        QueryKind::Cast => hits.extend(bodies.physics().cast(&query)),
        QueryKind::Overlap => {
            bodies.physics().overlap(&query, hits);
            hits.sort_by_key(|hit| (entities.order_of(hit.entity), hit.collider));
        }
    }
    Ok(())
}

fn validate_probe(entities: &EntityStorage, bodies: &Bodies, probe: Probe) -> Result {
    let is_valid_size = |size: f32| size > 0.0 && size <= MAGNITUDE;
    let is_valid = match probe {
        Probe::Point => true,
        Probe::Ball { radius } => is_valid_size(radius),
        Probe::Box { half_extents } => {
            half_extents.to_array().into_iter().take(bodies.dimension() as usize).all(is_valid_size)
        }
        Probe::Capsule { radius, half_height } => {
            is_valid_size(radius) && (half_height == 0.0 || is_valid_size(half_height))
        }
        Probe::Body(entity) if bodies.is_simulated(entity) => true,
        Probe::Body(entity) => return bodies.require(entities, entity).and(Err(WorldError::PendingProbeBody)),
    };
    if is_valid { Ok(()) } else { Err(WorldError::InvalidProbe(probe)) }
}
