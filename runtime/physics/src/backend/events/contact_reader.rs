//! Converts the manifolds of the last step to gameplay's contact lists and ground test.

use super::super::bodies::{BodyData, BodyStore, ColliderData, ContactPoint, ManifoldView, get_body_index};
use super::super::math::{Vector, from_vector, to_vector};
use super::super::static_geometry::StaticBody;
use super::super::tolerances::{SUPPORT_DOT, SUPPORT_GAP};
use crate::collider_properties::ColliderId;
use faset_gameplay::glam::Vec3;
use faset_gameplay::{Contact, Entity};
use rustc_hash::FxHashSet;

pub struct ContactReader<'a> {
    pub(super) store: &'a BodyStore,
    pub(super) invalidated_static_bodies: &'a FxHashSet<Entity>,
    pub(super) up: Vector,
}

impl ContactReader<'_> {
    #[inline]
    pub fn is_grounded(&self, body: &BodyData) -> bool {
        body.contact_cache.is_supported() || body.contact_cache.is_valid() && self.has_supporting_manifold(body)
    }

    fn has_supporting_manifold(&self, body: &BodyData) -> bool {
        if self.store.rapier.bodies[body.handle].is_fixed() {
            return false;
        }
        let mut manifolds =
            self.store.iter_manifolds(body).filter(|manifold| manifold.normal.dot(self.up) > SUPPORT_DOT);
        manifolds.any(|manifold| {
            let mut is_supporting = false;
            self.visit_touched_colliders(&manifold, |_, point, _| is_supporting |= point.separation <= SUPPORT_GAP);
            is_supporting
        })
    }

    pub fn collect_body_contacts(&self, body: &BodyData, contacts: &mut Vec<Contact>) {
        self.visit_contacts(body, |_, contact| contacts.push(contact));
    }

    /// A static body has no pairs of its own, so this mirrors the contacts of the bodies near it.
    pub fn collect_static_contacts(&self, static_body: &StaticBody, contacts: &mut Vec<Contact>) {
        let aabbs = static_body.compute_collider_aabbs();
        let mut nearby_bodies: Vec<_> = aabbs.flat_map(|(_, aabb)| self.store.find_bodies_near(&aabb)).collect();
        nearby_bodies.sort_unstable_by_key(|&handle| get_body_index(handle));
        nearby_bodies.dedup();
        for handle in nearby_bodies {
            let body = &self.store.bodies[handle];
            self.visit_contacts(body, |collider, contact| {
                if contact.other == static_body.entity {
                    contacts.push(Contact {
                        other: body.entity,
                        collider: contact.other_collider,
                        other_collider: contact.collider,
                        one_way: collider.properties.one_way,
                        // Unlike negation, subtraction produces no -0.
                        normal: Vec3::ZERO - contact.normal,
                        velocity: from_vector(self.store.get_point_velocity(collider, to_vector(contact.point)), 0.0),
                        ..contact
                    });
                }
            });
        }
    }

    /// Visits each contact of `body` together with the body's own collider.
    fn visit_contacts(&self, body: &BodyData, mut visit: impl FnMut(&ColliderData, Contact)) {
        if !body.contact_cache.is_valid() {
            return;
        }
        let create_contact =
            |collider: &ColliderData, other: &ColliderData, other_id: ColliderId, point: Vector| Contact {
                other: other_id.entity,
                collider: collider.id().index,
                other_collider: other_id.index,
                one_way: other.properties.one_way,
                point: from_vector(point, 0.0),
                velocity: from_vector(self.store.get_point_velocity(other, point), 0.0),
                ..Contact::default()
            };
        for manifold in self.store.iter_manifolds(body) {
            let (pair, normal) = (manifold.pair, from_vector(manifold.normal, 0.0));
            self.visit_touched_colliders(&manifold, |other_id, point, impulse_fraction| {
                let contact = create_contact(pair.collider, pair.other, other_id, point.position);
                let impulse = manifold.impulse() * impulse_fraction;
                visit(pair.collider, Contact { normal, gap: point.separation, impulse, ..contact });
            });
        }
        for pair in self.store.iter_sensor_pairs(body).filter(|pair| pair.is_overlapping) {
            self.store.visit_overlapped_colliders(pair, |other_id, point| {
                if self.is_valid(pair.other, other_id) {
                    let contact = create_contact(pair.collider, pair.other, other_id, point);
                    visit(pair.collider, Contact { sensor: true, ..contact });
                }
            });
        }
    }

    /// Visits the other collider of `manifold`, or each of its tiles under the manifold, with the closest point on it
    /// and its fraction of the impulse. Colliders whose manifolds are out of date are skipped.
    fn visit_touched_colliders(&self, manifold: &ManifoldView, mut visit: impl FnMut(ColliderId, ContactPoint, f32)) {
        let (other, closest) = (manifold.pair.other, manifold.compute_closest_point(&self.store.bodies));
        let mut visit_if_valid = |id, point, impulse_fraction| {
            if self.is_valid(other, id) {
                visit(id, point, impulse_fraction);
            }
        };
        let Some((grid, cells)) = other.as_tiles() else { return visit_if_valid(other.id(), closest, 1.0) };
        let footprint = manifold.compute_footprint(&self.store.bodies, grid, closest.separation);
        let covered_cells = grid.find_cells(cells, &footprint.compute_interior());
        for cell in covered_cells.iter() {
            let (pose, half_extents) = grid.compute_box(&cell.into());
            let position = pose * pose.inverse_transform_point(closest.position).clamp(-half_extents, half_extents);
            visit_if_valid(
                grid.get_collider(cell),
                ContactPoint { position, ..closest },
                1.0 / covered_cells.len() as f32,
            );
        }
    }

    /// Whether the manifolds of `collider`, or of its tile `id`, still describe it.
    fn is_valid(&self, collider: &ColliderData, id: ColliderId) -> bool {
        match collider.body() {
            Some(handle) => self.store.bodies[handle].contact_cache.is_valid(),
            None => !self.invalidated_static_bodies.contains(&id.entity),
        }
    }
}
