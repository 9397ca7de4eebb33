//! Bounding boxes and frustum tests.

use faset_gameplay::glam::{Affine3A, Mat4, Vec3, Vec4};
use faset_gameplay::{RigidBody, Shape};

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub(super) min: Vec3,
    pub(super) max: Vec3,
}

impl Aabb {
    /// The identity of [`union`](Self::union). It intersects no frustum.
    pub(super) const EMPTY: Self = Self { min: Vec3::splat(1e30), max: Vec3::splat(-1e30) };

    /// A box centered on the origin.
    pub(super) fn from_half_extents(half_extents: Vec3) -> Self {
        Self { min: -half_extents, max: half_extents }
    }

    /// The smallest box that contains `points`.
    pub fn from_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// A box that contains the colliders of `body`, before its entity's scale is applied.
    pub(super) fn from_body(body: &RigidBody) -> Self {
        let mut bounds = Self::EMPTY;
        for collider in &body.colliders {
            let shape_bounds = match &collider.shape {
                Shape::Box { half_extents } => Self::from_half_extents(*half_extents),
                Shape::Ball { radius } => Self::from_half_extents(Vec3::splat(*radius)),
                Shape::Capsule { radius, half_height } => Self::from_half_extents(Vec3::Y * *half_height + *radius),
                Shape::Convex { points } | Shape::Chain { points } | Shape::Triangles { points, .. } => {
                    Self::from_points(points.iter().copied())
                }
            };
            // Colliders ignore the sign of the scale, so the box must be symmetric about the origin.
            let (min, max) = (shape_bounds.min + collider.offset, shape_bounds.max + collider.offset);
            bounds = bounds.union(Self::from_half_extents(min.abs().max(max.abs())));
        }
        bounds
    }

    #[inline]
    pub(super) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub(super) fn center(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub(super) fn half_extents(self) -> Vec3 {
        (self.max - self.min) * 0.5
    }

    /// The smallest box that contains this one after it is transformed by `matrix`.
    #[inline]
    pub fn transform_by(self, matrix: &Affine3A) -> Self {
        let center = matrix.transform_point3(self.center());
        let Vec3 { x, y, z } = self.half_extents();
        let axes = matrix.matrix3;
        let half_extents = Vec3::from(axes.x_axis.abs() * x + axes.y_axis.abs() * y + axes.z_axis.abs() * z);
        Self { min: center - half_extents, max: center + half_extents }
    }
}

/// A view frustum, as six planes whose normals point inwards.
#[derive(Clone, Copy, Debug)]
pub struct Frustum([Vec4; 6]);

impl Frustum {
    /// The volume that `matrix` maps to OpenGL's clip cube.
    pub(super) fn from_view_projection(matrix: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| matrix.row(row));
        Self([w + x, w - x, w + y, w - y, w + z, w - z])
    }

    /// Whether part of `bounds` may be inside. The test is conservative near the frustum's edges.
    #[inline]
    pub fn intersects(&self, bounds: Aabb) -> bool {
        self.is_inside_all_planes(bounds.center(), bounds.half_extents())
    }

    /// Whether all of `bounds` is inside.
    pub(super) fn contains(&self, bounds: Aabb) -> bool {
        self.is_inside_all_planes(bounds.center(), -bounds.half_extents())
    }

    /// Tests the box's innermost corner against each plane, or its outermost corner if `half_extents` is negative.
    #[inline]
    fn is_inside_all_planes(&self, center: Vec3, half_extents: Vec3) -> bool {
        self.0.iter().all(|plane| {
            let normal = plane.truncate();
            normal.dot(center) + normal.abs().dot(half_extents) + plane.w >= 0.0
        })
    }
}
