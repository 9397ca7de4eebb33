//! Transforms and poses.

use glam::{Affine3A, EulerRot, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// Whether a scene is 2D or 3D. Vectors have three components in both; 2D physics ignores z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(u8)]
pub enum Dimension {
    /// The XY plane.
    Two = 2,
    /// Right-handed space with Y up.
    Three = 3,
}

/// `faset.transform`: an entity's position, rotation and scale relative to its parent. Every entity has one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[serde(default)]
#[repr(C)]
pub struct Transform {
    /// The position, in meters.
    pub position: Vec3,
    /// Euler angles in radians, applied around X, then Y, then Z.
    pub rotation: Vec3,
    /// The scale factors along the entity's local axes.
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

impl Transform {
    /// Creates a transform at `position` with no rotation and unit scale.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Vec3::ZERO, scale: Vec3::ONE }
    }

    /// Returns the rotation as a quaternion.
    pub fn orientation(&self) -> Quat {
        if self.rotation == Vec3::ZERO {
            return Quat::IDENTITY;
        }
        Quat::from_euler(EulerRot::ZYX, self.rotation.z, self.rotation.y, self.rotation.x)
    }

    /// Returns the position and the orientation, without the scale.
    pub fn pose(&self) -> Pose {
        Pose { position: self.position, orientation: self.orientation() }
    }

    /// Replaces the position and the rotation with those of `pose`, and keeps the scale.
    pub fn with_pose(self, pose: Pose) -> Self {
        Self { position: pose.position, rotation: pose.angles(), scale: self.scale }
    }

    /// Returns the matrix T·Rz·Ry·Rx·S.
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.orientation(), self.position)
    }

    /// Decomposes `matrix`, discarding any shear.
    pub fn from_matrix(matrix: Affine3A) -> Self {
        let (scale, orientation, position) = matrix.to_scale_rotation_translation();
        Self { position, rotation: Pose { position, orientation }.angles(), scale }
    }

    /// Returns `true` if no value is infinite or NaN.
    pub fn is_finite(&self) -> bool {
        self.position.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }
}

/// A position and an orientation. A `Vec3` converts into a pose with the identity orientation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct Pose {
    /// The position, in meters.
    pub position: Vec3,
    /// A unit quaternion. In 2D, `Quat::from_rotation_z(angle)`.
    pub orientation: Quat,
}

impl Pose {
    /// Returns the orientation as Euler angles, in the convention of [`Transform::rotation`].
    pub fn angles(&self) -> Vec3 {
        let (z, y, x) = self.orientation.to_euler(EulerRot::ZYX);
        // Adding zero converts -0 to 0.
        Vec3::new(x, y, z) + Vec3::ZERO
    }
}

impl From<Vec3> for Pose {
    fn from(position: Vec3) -> Self {
        Self { position, orientation: Quat::IDENTITY }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::vec3;
    use std::f32::consts::FRAC_PI_2;

    const SAMPLE: Transform =
        Transform { position: vec3(1.0, 2.0, 3.0), rotation: vec3(0.3, -0.5, 1.1), scale: vec3(2.0, 3.0, 4.0) };

    #[track_caller]
    fn assert_near(actual: Vec3, expected: Vec3) {
        assert!(actual.abs_diff_eq(expected, 1e-5), "expected {expected}, found {actual}");
    }

    #[test]
    fn rotation_applies_x_then_y_then_z() {
        let expected = Quat::from_rotation_z(1.1) * Quat::from_rotation_y(-0.5) * Quat::from_rotation_x(0.3);
        assert!(SAMPLE.orientation().abs_diff_eq(expected, 1e-6));
    }

    #[test]
    fn matrix_scales_then_rotates_then_translates() {
        let transform = Transform { rotation: Vec3::Z * FRAC_PI_2, ..SAMPLE };
        assert_near(transform.matrix().transform_point3(Vec3::X), vec3(1.0, 4.0, 3.0));
    }

    #[test]
    fn from_matrix_inverts_matrix() {
        let transform = Transform::from_matrix(SAMPLE.matrix());
        assert_near(transform.position, SAMPLE.position);
        assert_near(transform.rotation, SAMPLE.rotation);
        assert_near(transform.scale, SAMPLE.scale);
    }

    #[test]
    fn with_pose_keeps_the_scale() {
        let transform = Transform { scale: Vec3::splat(5.0), ..Transform::default() }.with_pose(SAMPLE.pose());
        assert_eq!((transform.position, transform.scale), (SAMPLE.position, Vec3::splat(5.0)));
        assert_near(transform.rotation, SAMPLE.rotation);
    }

    #[test]
    fn identity_angles_have_no_negative_zero() {
        assert_eq!(Pose::from(Vec3::ONE).angles().to_array().map(f32::to_bits), [0; 3]);
    }

    #[test]
    fn is_finite_checks_every_field() {
        assert!(SAMPLE.is_finite());
        assert!(!Transform { position: Vec3::NAN, ..SAMPLE }.is_finite());
        assert!(!Transform { rotation: Vec3::INFINITY, ..SAMPLE }.is_finite());
        assert!(!Transform { scale: Vec3::NAN, ..SAMPLE }.is_finite());
    }
}
