//! Casts a ray or a shape against a single shape.

use super::super::geometry::PosedShape;
use super::super::math::{BoundingVolume, Vector, sweep_aabb};
use super::super::rapier;
use super::super::tolerances::{COPLANAR_TOLERANCE, GRAZING_SINE, SUPPORT_GAP, SURFACE_TOLERANCE};
use super::hit_point::select_hit_point;
use super::initial_contact::find_initial_contact;
use super::{face_distance, grazing_cast, ray_seam};
use crate::collider_properties::ColliderProperties;
use rapier::parry::query::Ray;

/// A displacement, split into a unit direction and a length.
#[derive(Clone, Copy)]
pub struct CastPath {
    pub direction: Vector,
    pub length: f32,
}

#[derive(Clone, Copy)]
pub struct CastHit {
    pub distance: f32,
    pub point: Vector,
    /// Points out of the target.
    pub normal: Vector,
}

impl CastPath {
    /// Returns `None` for a zero `displacement`.
    pub fn new(displacement: Vector) -> Option<Self> {
        Some(Self { direction: displacement.try_normalize()?, length: displacement.length() })
    }

    /// Whether the path points into a surface with the outward `normal`, at more than a grazing angle.
    pub fn enters_surface(self, normal: Vector) -> bool {
        normal.dot(self.direction) < -GRAZING_SINE
    }

    /// `properties` are those of `target`.
    pub fn cast_ray(self, origin: Vector, target: PosedShape, properties: &ColliderProperties) -> Option<CastHit> {
        let Self { direction, length } = self;
        let ray = Ray::new(origin, direction);
        let intersection = target.shape.cast_ray_and_get_normal(&target.pose, &ray, length, true);
        let intersection = intersection.or_else(|| ray_seam::cast_against_inflated_box(&ray, length, target))?;
        let (distance, normal) = if intersection.time_of_impact > SURFACE_TOLERANCE {
            let is_back_face = intersection.normal.dot(direction) > 0.0;
            (intersection.time_of_impact, if is_back_face { -intersection.normal } else { intersection.normal })
        } else if target.shape.project_point(&target.pose, origin, false).point.distance(origin) > SURFACE_TOLERANCE {
            // The ray starts inside the target.
            if properties.one_way {
                return None;
            }
            (0.0, -direction)
        } else {
            (0.0, self.find_entry_normal(origin, target)?)
        };
        let hit = CastHit { distance, point: origin + direction * distance, normal };
        (!properties.one_way || target.is_solid_side(normal)).then_some(hit)
    }

    /// For an `origin` on the surface of `target`, returns the normal there if the path leads inside.
    fn find_entry_normal(self, origin: Vector, target: PosedShape) -> Option<Vector> {
        let probe = origin + self.direction * COPLANAR_TOLERANCE;
        let projection = target.shape.project_point(&target.pose, probe, false);
        let to_surface = projection.point - probe;
        if !projection.is_inside && to_surface.length() > SURFACE_TOLERANCE {
            return None;
        }
        let faces = target.compute_face_planes();
        if faces.is_empty() {
            return to_surface.try_normalize().filter(|&normal| self.enters_surface(normal));
        }
        let touched_faces = faces.iter().filter(|face| face.signed_distance(origin).abs() <= SURFACE_TOLERANCE);
        touched_faces.map(|face| face.normal).find(|&normal| self.enters_surface(normal))
    }

    /// `properties` are those of `target`.
    pub fn cast_shape(self, shape: PosedShape, target: PosedShape, properties: &ColliderProperties) -> Option<CastHit> {
        let cast_against = |convex_target: PosedShape| {
            let hit = self.cast_against_convex(shape, convex_target, properties)?;
            (!properties.one_way || convex_target.is_solid_side(hit.normal)).then_some(hit)
        };
        let Some(mesh) = target.shape.as_trimesh() else { return cast_against(target) };
        let local_aabb = shape.shape.compute_aabb(&target.pose.inv_mul(&shape.pose));
        let local_displacement = target.pose.rotation.inverse() * self.direction * self.length;
        let swept_aabb = sweep_aabb(local_aabb, local_displacement).loosened(COPLANAR_TOLERANCE);
        let triangles = mesh.bvh().intersect_aabb(&swept_aabb).map(|index| mesh.triangle(index));
        let hits = triangles.filter_map(|triangle| cast_against(PosedShape { shape: &triangle, ..target }));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn cast_against_convex(
        self,
        shape: PosedShape,
        target: PosedShape,
        properties: &ColliderProperties,
    ) -> Option<CastHit> {
        let (Self { direction, length }, faces) = (self, target.compute_face_planes());
        if grazing_cast::stays_above_face(shape, self, &faces) {
            return None;
        }
        if let Some(contact) = find_initial_contact(shape, target) {
            let is_passing_through = properties.one_way && contact.separation < -SUPPORT_GAP;
            let point = select_hit_point(shape, target, contact.point);
            let hit = CastHit { distance: 0.0, point, normal: contact.normal };
            return (self.enters_surface(contact.normal) && !is_passing_through).then_some(hit);
        }
        let impact = shape.sweep_against(target, direction * length, 0.0)?;
        let (distance, normal) = (impact.time_of_impact * length, target.pose.rotation * impact.normal2);
        let (distance, normal) =
            face_distance::compute_exact_hit(shape, self, &faces, distance, normal).unwrap_or((distance, normal));
        let point = select_hit_point(shape.translated(direction * distance), target, target.pose * impact.witness2);
        (normal.dot(direction) < 0.0).then_some(CastHit { distance, point, normal })
    }
}
