//! Correction: replaces the points of a flat, centered bounce by one point at their center.
//!
//! Rapier defect: it applies restitution to a manifold's points one after another, so a box that lands flat leaves with
//! an angular velocity.
//!
//! Regression test: `tests::impacts::flat_box_impact_bounces_straight`.

use super::super::math::Vector;
use super::super::rapier;
use super::super::tolerances::{COPLANAR_TOLERANCE, SYMMETRIC_IMPACT_TOLERANCE};
use super::hook_collider::HookCollider;
use crate::correction::Correction;
use rapier::pipeline::ModifiableManifold;

pub fn merge_contact_points([first, second]: [HookCollider; 2], manifold: &mut ModifiableManifold) {
    let (normal, contacts) = (*manifold.normal, &manifold.solver_contacts[..]);
    if *manifold.restitution <= 0.0 || contacts.len() < 2 || !Correction::SymmetricBounce.is_enabled() {
        return;
    }
    let center = contacts.iter().map(|contact| contact.anchor1).sum::<Vector>() / contacts.len() as f32;
    let get_relative_velocity = |point| second.velocity_at(point) - first.velocity_at(point);
    let (velocity, separation) = (get_relative_velocity(center), contacts[0].dist);
    let is_negligible = |component: Vector| component.length() < SYMMETRIC_IMPACT_TOLERANCE * -velocity.dot(normal);

    let is_flat = contacts.iter().all(|contact| {
        (contact.dist - separation).abs() < COPLANAR_TOLERANCE
            && is_negligible(get_relative_velocity(contact.anchor1) - velocity)
    });
    if !is_flat || *manifold.friction != 0.0 && !is_negligible(velocity.reject_from_normalized(normal)) {
        return;
    }
    let mut dynamic_bodies = [first.body, second.body].into_iter().flatten().filter(|body| body.is_dynamic());
    let is_centered = dynamic_bodies
        .all(|body| (body.center_of_mass() - center).reject_from_normalized(normal).length() < COPLANAR_TOLERANCE);
    if is_centered {
        manifold.solver_contacts.truncate(1);
        let contact = &mut manifold.solver_contacts[0];
        (contact.anchor1, contact.anchor2) = (center, center + normal * separation);
    }
}
