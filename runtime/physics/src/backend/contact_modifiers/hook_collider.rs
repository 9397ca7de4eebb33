//! A collider as the hooks see it, and the manifold operations that the modifiers share.
//!
//! Inside a hook, anchors are in world space, and the normal points from the first collider to the second.

use super::super::bodies::{ColliderData, ColliderOwner, PlatformId};
use super::super::commands::CommandBuffer;
use super::super::geometry::{Plane, PosedShape, shapes};
use super::super::math::Vector;
use super::super::rapier;
use rapier::pipeline::ModifiableManifold;
use rapier::prelude::{ColliderSet, RigidBody as RapierBody, RigidBodySet};

#[derive(Clone, Copy)]
pub struct HookCollider<'a> {
    pub data: &'a ColliderData,
    pub shape: PosedShape<'a>,
    /// `None` for static geometry.
    pub body: Option<&'a RapierBody>,
}

impl<'a> HookCollider<'a> {
    pub fn new(data: &'a ColliderData, bodies: &'a RigidBodySet, colliders: &'a ColliderSet) -> Self {
        let collider = &colliders[data.handle];
        let shape = PosedShape { shape: collider.shape(), pose: *collider.position() };
        Self { data, shape, body: collider.parent().map(|handle| &bodies[handle]) }
    }

    pub fn velocity_at(&self, point: Vector) -> Vector {
        self.body.map_or(Vector::ZERO, |body| body.velocity_at_point(point))
    }

    /// Returns the shape at the pose that the solver has computed. It is meaningful only during CCD.
    pub fn get_end_shape(&self, colliders: &ColliderSet) -> PosedShape<'a> {
        match self.body.zip(colliders[self.data.handle].position_wrt_parent()) {
            Some((body, offset)) => PosedShape { pose: body.next_position() * offset, ..self.shape },
            None => self.shape,
        }
    }

    pub fn is_dropping_through(&self, platform: PlatformId, commands: &CommandBuffer) -> bool {
        let ColliderOwner::Body { id, .. } = self.data.owner else { return false };
        commands.get_ignored_platforms(id.entity).contains(&platform)
    }
}

/// The state of a manifold at its point of minimum separation.
#[derive(Clone, Copy)]
pub struct ClosestApproach {
    pub separation: f32,
    /// The velocity of the second collider relative to the first.
    pub relative_velocity: Vector,
}

pub fn find_closest_approach(
    [first, second]: [HookCollider; 2],
    manifold: &ModifiableManifold,
) -> Option<ClosestApproach> {
    let closest = manifold.solver_contacts.iter().min_by(|a, b| a.dist.total_cmp(&b.dist))?;
    let relative_velocity = second.velocity_at(closest.anchor2) - first.velocity_at(closest.anchor1);
    Some(ClosestApproach { separation: closest.dist, relative_velocity })
}

/// Rewrites the manifold as a contact between `face` of the first collider and `second_shape`.
pub fn project_onto_face(manifold: &mut ModifiableManifold, face: Plane, second_shape: PosedShape) {
    // On a round shape, the contact point moves with the normal.
    let anchor_offset = (*manifold.normal - face.normal) * shapes::get_border_radius(second_shape.shape);
    for contact in manifold.solver_contacts.iter_mut() {
        contact.anchor2 += anchor_offset;
        contact.dist = face.signed_distance(contact.anchor2);
        contact.anchor1 = contact.anchor2 - face.normal * contact.dist;
    }
    *manifold.normal = face.normal;
}

/// Calls `modify` with the manifold oriented so that the collider at `index` (0 or 1) is the first.
pub fn with_collider_first<T>(
    index: usize,
    manifold: &mut ModifiableManifold,
    modify: impl FnOnce(&mut ModifiableManifold) -> T,
) -> T {
    let flip_if_second = |manifold: &mut ModifiableManifold| {
        if index == 1 {
            *manifold.normal = -*manifold.normal;
            for contact in manifold.solver_contacts.iter_mut() {
                std::mem::swap(&mut contact.anchor1, &mut contact.anchor2);
            }
        }
    };
    flip_if_second(manifold);
    let result = modify(manifold);
    flip_if_second(manifold);
    result
}
