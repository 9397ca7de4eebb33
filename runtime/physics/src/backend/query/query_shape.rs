//! The two sides of a query test: one shape of the probe, and one candidate collider.

use super::super::bodies::PlatformId;
use super::super::geometry::PosedShape;
use super::super::math::{Aabb, Isometry, Vector};
use super::super::rapier;
use super::super::static_geometry::StaticShape;
use super::cast_path::{CastHit, CastPath};
use crate::collider_properties::{ColliderId, ColliderProperties};
use faset_gameplay::{Entity, Filter};
use rapier::parry::shape::SharedShape;

pub struct QueryShape<'a> {
    /// `None` for a point.
    pub shape: Option<SharedShape>,
    pub pose: Isometry,
    pub filter: &'a Filter,
    /// Set for `Probe::Body`.
    pub source: Option<SourceCollider<'a>>,
}

/// The collider that a query shape was copied from. The query ignores whatever that collider would pass through.
#[derive(Clone, Copy)]
pub struct SourceCollider<'a> {
    pub entity: Entity,
    pub properties: ColliderProperties,
    pub ignored_platforms: &'a [PlatformId],
}

#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub shape: PosedShape<'a>,
    pub properties: &'a ColliderProperties,
    pub owner: TargetOwner<'a>,
}

#[derive(Clone, Copy)]
pub enum TargetOwner<'a> {
    Body(ColliderId),
    Static(&'a StaticShape),
}

impl<'a> Target<'a> {
    pub fn from_static_shape(shape: &'a StaticShape) -> Self {
        Self { shape: shape.as_posed(), properties: &shape.properties, owner: TargetOwner::Static(shape) }
    }

    /// `point` selects the tile in a box of merged tiles.
    pub fn get_id_at(&self, point: Vector) -> ColliderId {
        match self.owner {
            TargetOwner::Body(id) => id,
            TargetOwner::Static(shape) => shape.get_collider_at(point),
        }
    }
}

impl QueryShape<'_> {
    /// `None` for a point.
    pub fn as_posed(&self) -> Option<PosedShape<'_>> {
        self.shape.as_ref().map(|shape| PosedShape { shape: &**shape, pose: self.pose })
    }

    pub fn compute_aabb(&self) -> Aabb {
        self.as_posed().map_or(Aabb::new(self.pose.translation, self.pose.translation), PosedShape::compute_aabb)
    }

    pub fn excludes_entity(&self, entity: Entity) -> bool {
        entity == self.filter.exclude || self.source.as_ref().is_some_and(|source| source.entity == entity)
    }

    /// A static shape can cover several entities, so the caller must also test its hits with `excludes_entity`.
    pub fn accepts_target(&self, target: &Target) -> bool {
        let platform = match target.owner {
            TargetOwner::Body(id) if self.excludes_entity(id.entity) => return false,
            TargetOwner::Body(id) => PlatformId::Body(id.entity),
            TargetOwner::Static(shape) => PlatformId::StaticShape(shape.id),
        };
        target.properties.passes_filter(self.filter)
            && self.source.as_ref().is_none_or(|source| {
                source.properties.should_collide(target.properties)
                    && !(target.properties.one_way && source.ignored_platforms.contains(&platform))
            })
    }

    pub fn cast_against(&self, target: &Target, path: CastPath) -> Option<CastHit> {
        match self.as_posed() {
            Some(shape) => path.cast_shape(shape, target.shape, target.properties),
            None => path.cast_ray(self.pose.translation, target.shape, target.properties),
        }
    }

    /// Appends the colliders of `target` that this shape overlaps.
    pub fn collect_overlaps(&self, target: &Target, ids: &mut Vec<ColliderId>) {
        let Some(shape) = self.as_posed() else {
            let point = self.pose.translation;
            if target.shape.shape.contains_point(&target.shape.pose, point) {
                ids.push(target.get_id_at(point));
            }
            return;
        };
        match target.owner {
            TargetOwner::Static(static_shape) => static_shape.visit_overlapped_colliders(shape, |id| ids.push(id)),
            TargetOwner::Body(id) => ids.extend(shape.intersects(target.shape).then_some(id)),
        }
    }
}
