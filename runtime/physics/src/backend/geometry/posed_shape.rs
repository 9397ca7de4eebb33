//! A shape with a world pose, and the planes of its faces.

use super::super::math::{Aabb, Isometry, Vector, sweep_aabb};
use super::super::tolerances::{FACE_NORMAL_COSINE, ONE_WAY_SOLID_COSINE};
use super::super::{rapier, visit_face_normals};
use super::large_box_crop::{CroppedBox, crop_large_box};
use rapier::parry::query::{self, ShapeCastHit, ShapeCastOptions};
use rapier::parry::shape::Shape;
use smallvec::SmallVec;

/// The plane of a face, in world space.
#[derive(Clone, Copy)]
pub struct Plane {
    /// The outward unit normal.
    pub normal: Vector,
    pub point: Vector,
}

impl Plane {
    /// Whether the unit vector `direction` approximately equals the normal.
    pub fn has_normal(&self, direction: Vector) -> bool {
        self.normal.dot(direction) > FACE_NORMAL_COSINE
    }

    pub fn signed_distance(&self, point: Vector) -> f32 {
        (point - self.point).dot(self.normal)
    }

    /// Computes the signed distance of the deepest point of `shape`. It is negative if `shape` penetrates the plane.
    pub fn compute_separation(&self, shape: PosedShape) -> f32 {
        self.signed_distance(shape.support_point(-self.normal))
    }
}

#[derive(Clone, Copy)]
pub struct PosedShape<'a> {
    pub shape: &'a dyn Shape,
    pub pose: Isometry,
}

impl<'a> PosedShape<'a> {
    pub fn translated(self, displacement: Vector) -> Self {
        Self { pose: self.pose.append_translation(displacement), ..self }
    }

    pub fn compute_aabb(self) -> Aabb {
        self.shape.compute_aabb(&self.pose)
    }

    /// Whether a one-way collider with this pose is solid where its outward normal is `normal`.
    pub fn is_solid_side(self, normal: Vector) -> bool {
        normal.dot(self.pose.rotation * Vector::Y) > ONE_WAY_SOLID_COSINE
    }

    /// The farthest point along `direction`. A mesh is approximated by its AABB.
    pub fn support_point(self, direction: Vector) -> Vector {
        if let Some(support_map) = self.shape.as_support_map() {
            return support_map.support_point(&self.pose, direction);
        }
        let aabb = self.compute_aabb();
        Vector::select(direction.cmpgt(Vector::ZERO), aabb.maxs, aabb.mins)
    }

    /// Returns the point of the solid shape that is closest to `point`, which is `point` itself if it is inside.
    pub fn project_point(self, point: Vector) -> Vector {
        self.shape.project_point(&self.pose, point, true).point
    }

    pub fn is_near_point(self, point: Vector, max_distance: f32) -> bool {
        self.project_point(point).distance_squared(point) <= max_distance * max_distance
    }

    /// Balls, capsules and meshes have no face planes.
    pub fn compute_face_planes(self) -> SmallVec<Plane, 6> {
        let mut planes = SmallVec::new();
        if let Some(cuboid) = self.shape.as_cuboid() {
            for (axis, half_extent) in Vector::AXES.into_iter().zip(cuboid.half_extents.to_array()) {
                let normal = self.pose.rotation * axis;
                planes.push(Plane { normal, point: self.pose.translation + normal * half_extent });
                planes.push(Plane { normal: -normal, point: self.pose.translation - normal * half_extent });
            }
        } else {
            visit_face_normals(self.shape, |local_normal| {
                let normal = self.pose.rotation * local_normal;
                planes.push(Plane { normal, point: self.support_point(normal) });
            });
        }
        planes
    }

    /// Whether `region` may contain an edge or a curved surface. It is conservative: only boxes can give false.
    pub fn has_edge_in(self, region: &Aabb) -> bool {
        let Some(cuboid) = self.shape.as_cuboid() else { return true };
        let local = region.transform_by(&self.pose.inverse());
        local.mins.abs().max(local.maxs.abs()).cmpgt(cuboid.half_extents).bitmask().count_ones() > 1
    }

    pub fn intersects(self, other: PosedShape) -> bool {
        query::intersection_test(&self.pose, self.shape, &other.pose, other.shape).is_ok_and(|test| test.intersecting)
    }

    pub fn is_near_shape(self, other: PosedShape, max_distance: f32) -> bool {
        let (crop1, crop2) = (self.crop_around(other, Vector::ZERO), other.crop_around(self, Vector::ZERO));
        let (shape1, shape2) = (self.with_crop(&crop1), other.with_crop(&crop2));
        query::distance(&shape1.pose, shape1.shape, &shape2.pose, shape2.shape)
            .is_ok_and(|result| result.distance <= max_distance)
    }

    /// Casts this shape along `displacement` until it is within `target_distance` of `other`. The time of impact is a
    /// fraction of `displacement`.
    pub fn sweep_against(self, other: PosedShape, displacement: Vector, target_distance: f32) -> Option<ShapeCastHit> {
        let options = ShapeCastOptions { target_distance, ..ShapeCastOptions::with_max_time_of_impact(1.0) };
        let (crop1, crop2) = (self.crop_around(other, -displacement), other.crop_around(self, displacement));
        let (moving, fixed) = (self.with_crop(&crop1), other.with_crop(&crop2));
        let mut hit = query::cast_shapes(
            &moving.pose,
            displacement,
            moving.shape,
            &fixed.pose,
            Vector::ZERO,
            fixed.shape,
            options,
        )
        .ok()??;
        hit.witness1 += crop1.map_or(Vector::ZERO, |crop| crop.center);
        hit.witness2 += crop2.map_or(Vector::ZERO, |crop| crop.center);
        Some(hit)
    }

    /// If this shape is a large box, crops it to the region that `other` covers while it moves by `displacement`.
    fn crop_around(self, other: PosedShape, displacement: Vector) -> Option<CroppedBox> {
        crop_large_box(self.shape, || {
            let local_aabb = other.shape.compute_aabb(&self.pose.inv_mul(&other.pose));
            sweep_aabb(local_aabb, self.pose.rotation.inverse() * displacement)
        })
    }

    fn with_crop(self, crop: &'a Option<CroppedBox>) -> Self {
        match crop {
            Some(crop) => Self { shape: &crop.cuboid, pose: self.pose.prepend_translation(crop.center) },
            None => self,
        }
    }
}
