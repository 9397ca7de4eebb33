//! Finds the entity under the mouse.

use faset_gameplay::glam::{Vec2, Vec3};
use faset_gameplay::{Dimension, Entity, Filter, Probe, Query};
use faset_runtime::World;
use faset_runtime::render_extract::{RenderExtractor, Viewpoint};

/// The length of the picking ray in 3D, in meters.
const MAX_PICK_DISTANCE: f32 = 10_000.0;

pub struct Pick {
    pub entity: Entity,
    /// The world position that was hit.
    pub point: Vec3,
}

pub fn pick_entity(
    world: &World,
    extractor: &RenderExtractor,
    view: &Viewpoint,
    screen_position: Vec2,
) -> Option<Pick> {
    let pointer = view.screen_to_pointer(screen_position);
    let gameplay_pick = world.pick(&pointer);
    if world.dimension() == Dimension::Two {
        let entity = gameplay_pick?;
        return Some(Pick { entity, point: pointer.world.with_z(world.world_matrix(entity)?.translation.z) });
    }

    // The meshes of a body are ignored in favor of its colliders.
    let mut hits = extractor.raycast_meshes(view, &pointer);
    hits.retain(|&(entity, _)| !is_attached_to_body(world, entity));
    let collider_hit = world.cast(&Query {
        probe: Probe::Point,
        pose: pointer.world.into(),
        travel: pointer.direction * MAX_PICK_DISTANCE,
        filter: Filter::default(),
    });
    hits.extend(collider_hit.as_ref().map(|hit| (hit.entity, hit.distance)));
    // Any other result of `World::pick` is a sensor, which goes behind everything, or is anchored to the screen.
    if let Some(entity) = gameplay_pick
        && collider_hit.is_none_or(|hit| hit.entity != entity)
    {
        hits.push((entity, if world.motion(entity).is_some() { MAX_PICK_DISTANCE } else { 0.0 }));
    }
    let (entity, distance) = hits.into_iter().min_by(|(_, first), (_, second)| first.total_cmp(second))?;
    Some(Pick { entity, point: pointer.world + pointer.direction * distance })
}

/// Whether `entity` or one of its ancestors has a rigid body.
fn is_attached_to_body(world: &World, entity: Entity) -> bool {
    let mut ancestors = std::iter::successors(Some(entity), |&child| world.record(child)?.parent);
    ancestors.any(|ancestor| world.motion(ancestor).is_some())
}
