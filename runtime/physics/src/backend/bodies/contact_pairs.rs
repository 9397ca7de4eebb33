//! Views of Rapier's contact pairs from the side of one collider.
//!
//! Rapier computes manifolds before it moves the bodies, so the views recompute the points and the separations from the
//! poses after the step.

use super::super::math::{Aabb, Vector, compute_aabb};
use super::super::rapier;
use super::super::static_geometry::TileGrid;
use super::super::tolerances::{COPLANAR_TOLERANCE, FLAT_CONTACT_TOLERANCE, SUPPORT_GAP};
use super::BodyStore;
use super::body_data::{BodyData, BodyDataSet};
use super::collider_data::{ColliderData, ColliderOwner};
use crate::collider_properties::ColliderId;
use rapier::prelude::{ContactManifold, ContactPair, RigidBodyHandle};
use smallvec::SmallVec;

/// Two solid colliders whose AABBs overlap.
#[derive(Clone, Copy)]
pub struct PairView<'a> {
    pub collider: &'a ColliderData,
    pub other: &'a ColliderData,
    pub raw: &'a ContactPair,
}

/// A manifold that has solver contacts.
#[derive(Clone, Copy)]
pub struct ManifoldView<'a> {
    pub pair: PairView<'a>,
    pub raw: &'a ContactManifold,
    /// From `pair.other` towards `pair.collider`.
    pub normal: Vector,
}

#[derive(Clone, Copy)]
pub struct ContactPoint {
    /// On the surface of the other collider.
    pub position: Vector,
    pub separation: f32,
}

/// Two colliders whose AABBs overlap, of which at least one is a sensor.
#[derive(Clone, Copy)]
pub struct SensorPair<'a> {
    pub collider: &'a ColliderData,
    pub other: &'a ColliderData,
    /// At the start of the last step.
    pub is_overlapping: bool,
}

impl<'a> PairView<'a> {
    fn is_collider_first(&self) -> bool {
        self.raw.collider1 == self.collider.handle
    }

    pub fn manifolds(self) -> impl Iterator<Item = ManifoldView<'a>> {
        let sign = if self.is_collider_first() { -1.0 } else { 1.0 };
        let active = self.raw.solver_manifolds().iter().filter(|manifold| !manifold.data.solver_contacts.is_empty());
        // Adding zero converts -0 to 0.
        active.map(move |raw| ManifoldView { pair: self, raw, normal: raw.data.normal * sign + Vector::ZERO })
    }
}

impl ManifoldView<'_> {
    /// The total normal impulse of the last step.
    pub fn impulse(&self) -> f32 {
        let indices = self.raw.data.solver_contacts.iter().map(|contact| contact.contact_indices()[0] as usize);
        indices.map(|index| self.raw.points[index].data.impulse).sum::<f32>().max(0.0)
    }

    pub fn points(&self, bodies: &BodyDataSet) -> impl Iterator<Item = ContactPoint> + Clone {
        let is_first = self.pair.is_collider_first();
        // Rapier stores the anchors of the dominant side in world space, and the others in their body's frame.
        let dominance = if is_first { 1 } else { -1 } * self.raw.data.relative_dominance;
        let create_transform = |collider: &ColliderData, outward_normal: Vector, is_world_space: bool| {
            let body = match collider.owner {
                ColliderOwner::Body { handle, round_shape, .. } if !is_world_space => {
                    Some((&bodies[handle].motion.frame, round_shape))
                }
                ColliderOwner::Body { .. } | ColliderOwner::Static { .. } => None,
            };
            move |anchor: Vector| match body {
                None => anchor,
                Some((frame, None)) => frame * anchor,
                // The contact point of a rolling shape does not rotate with the shape.
                Some((frame, Some(round))) => frame * round.project_onto_axis(anchor) + outward_normal * round.radius,
            }
        };
        let normal = self.normal;
        let transform_anchor = create_transform(self.pair.collider, -normal, dominance > 0);
        let transform_other_anchor = create_transform(self.pair.other, normal, dominance < 0);
        self.raw.data.solver_contacts.iter().map(move |contact| {
            let (anchor, other_anchor) =
                if is_first { (contact.anchor1, contact.anchor2) } else { (contact.anchor2, contact.anchor1) };
            let position = transform_anchor(anchor);
            let separation = (position - transform_other_anchor(other_anchor)).dot(normal);
            ContactPoint { position: position - normal * separation, separation }
        })
    }

    /// Computes the point of minimum separation. For a flat contact, it is the average of the closest points.
    pub fn compute_closest_point(&self, bodies: &BodyDataSet) -> ContactPoint {
        let points: SmallVec<ContactPoint, 4> = self.points(bodies).collect();
        let separation = points.iter().map(|point| point.separation).fold(f32::MAX, f32::min);
        let (mut sum, mut count) = (Vector::ZERO, 0.0_f32);
        for point in points.iter().filter(|point| point.separation <= separation + FLAT_CONTACT_TOLERANCE) {
            sum += point.position;
            count += 1.0;
        }
        ContactPoint { position: sum / count.max(1.0), separation }
    }

    /// Computes the area that the manifold covers on `grid`. `min_separation` is the smallest among its points.
    pub fn compute_footprint(&self, bodies: &BodyDataSet, grid: &TileGrid, min_separation: f32) -> Footprint {
        let (to_grid_space, max_separation) = (grid.rotation().inverse(), min_separation.max(SUPPORT_GAP));
        let points = self.points(bodies).filter(|point| point.separation <= max_separation);
        Footprint { aabb: compute_aabb(points.map(|point| to_grid_space * point.position)) }
    }
}

/// The bounds of a manifold's touching points.
pub struct Footprint {
    /// In grid space.
    pub aabb: Aabb,
}

impl Footprint {
    /// Shrinks the AABB so that a box that exactly covers one tile does not also touch the adjacent tiles.
    pub fn compute_interior(&self) -> Aabb {
        Aabb::from_half_extents(self.aabb.center(), (self.aabb.half_extents() - COPLANAR_TOLERANCE).max(Vector::ZERO))
    }
}

impl BodyStore {
    /// Returns `None` if the other collider of `raw` has been removed.
    pub fn view_pair<'a>(&'a self, collider: &'a ColliderData, raw: &'a ContactPair) -> Option<PairView<'a>> {
        let other = if raw.collider1 == collider.handle { raw.collider2 } else { raw.collider1 };
        Some(PairView { collider, other: self.colliders.get(other)?, raw })
    }

    pub fn iter_pairs<'a>(&'a self, body: &'a BodyData) -> impl Iterator<Item = PairView<'a>> {
        body.colliders.iter().flat_map(move |&handle| {
            let collider = &self.colliders[handle];
            self.rapier.narrow_phase.contact_pairs_with(handle).filter_map(move |raw| self.view_pair(collider, raw))
        })
    }

    pub fn iter_manifolds<'a>(&'a self, body: &'a BodyData) -> impl Iterator<Item = ManifoldView<'a>> {
        self.iter_pairs(body).flat_map(PairView::manifolds)
    }

    pub fn iter_sensor_pairs<'a>(&'a self, body: &'a BodyData) -> impl Iterator<Item = SensorPair<'a>> {
        body.colliders.iter().filter(|_| self.colliders.has_sensors()).flat_map(move |&handle| {
            let pairs = self.rapier.narrow_phase.intersection_pairs_with(handle);
            pairs.filter_map(move |(handle1, handle2, is_overlapping)| {
                let other = self.colliders.get(if handle1 == handle { handle2 } else { handle1 })?;
                Some(SensorPair { collider: &self.colliders[handle], other, is_overlapping })
            })
        })
    }

    /// Returns the other body of each of a body's contact pairs and sensor pairs, so one body can occur repeatedly.
    pub fn find_neighbors(&self, handle: RigidBodyHandle) -> Vec<RigidBodyHandle> {
        let body = &self.bodies[handle];
        let solid = self.iter_pairs(body).map(|pair| pair.other);
        let sensed = self.iter_sensor_pairs(body).map(|pair| pair.other);
        solid.chain(sensed).filter_map(ColliderData::body).collect()
    }

    /// Visits the id of `pair.other`, or of each of its overlapped tiles, with a point in the overlap.
    pub fn visit_overlapped_colliders(&self, pair: SensorPair, mut visit: impl FnMut(ColliderId, Vector)) {
        debug_assert!(pair.is_overlapping);
        let shape = self.rapier.get_posed_shape(pair.collider.handle);
        let other_shape = self.rapier.get_posed_shape(pair.other.handle);
        let (visitor, sensor) =
            if pair.collider.properties.sensor { (other_shape, shape) } else { (shape, other_shape) };
        let point = sensor.project_point(visitor.project_point(sensor.pose.translation));
        let mut has_found_tile = false;
        if let ColliderOwner::Static { shape: static_shape, .. } = &pair.other.owner
            && static_shape.as_tiles().is_some()
        {
            // Rapier detected the overlap at the pose before the step.
            let displacement = pair.collider.body().map_or(Vector::ZERO, |body| self.bodies[body].motion.displacement);
            static_shape.visit_overlapped_colliders(shape.translated(-displacement), |id| {
                has_found_tile = true;
                visit(id, point);
            });
        }
        if !has_found_tile {
            visit(pair.other.get_id_at(point), point);
        }
    }
}
