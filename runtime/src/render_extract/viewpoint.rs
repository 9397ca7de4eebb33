//! A frame's camera, and conversions between world and screen coordinates.
//!
//! Screen coordinates run from (0, 0) at the viewport's top left to (1, 1) at its bottom right.

use super::culling::Frustum;
use faset_gameplay::glam::camera::rh::{proj::opengl, view};
use faset_gameplay::glam::{Affine3A, Mat4, Vec2, Vec3};
use faset_gameplay::{Anchor, Camera, Dimension, Pointer, Pose};

/// The distance of an orthographic view's near and far planes from the camera, in meters.
const ORTHOGRAPHIC_HALF_DEPTH: f32 = 1e4;
/// The position of the camera in a 3D scene that has none. It looks at the origin.
const DEFAULT_CAMERA_POSITION: Vec3 = Vec3::new(8.0, 6.0, 10.0);

/// A camera's pose and projection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The world pose. The camera looks along its local -Z axis.
    pub pose: Pose,
    /// Orthographic in 2D and perspective in 3D.
    pub projection: Projection,
    /// The window's width divided by its height.
    pub aspect: f32,
}

/// The projection of a [`Viewpoint`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// A parallel projection.
    Orthographic {
        /// The visible height, in meters.
        height: f32,
    },
    /// A perspective projection.
    Perspective {
        /// The vertical field of view, in radians.
        fov: f32,
        /// The distance to the near plane, in meters.
        near: f32,
        /// The distance to the far plane, in meters.
        far: f32,
    },
}

impl Viewpoint {
    /// The view through `camera`, given with its world matrix, or the default view if it is `None`.
    pub fn new(dimension: Dimension, camera: Option<(&Camera, &Affine3A)>, aspect: f32) -> Self {
        let default_camera = Camera::default();
        let settings = camera.map_or(&default_camera, |(camera, _)| camera);
        let camera_pose = camera.map(|(_, matrix)| {
            let (_, orientation, position) = matrix.to_scale_rotation_translation();
            Pose { position, orientation }
        });
        match dimension {
            Dimension::Two => Self {
                pose: camera_pose.map_or(Vec3::ZERO, |pose| pose.position.with_z(0.0)).into(),
                projection: Projection::Orthographic { height: settings.height.max(settings.width / aspect) },
                aspect,
            },
            Dimension::Three => Self {
                pose: camera_pose.filter(|pose| pose.orientation.is_finite()).unwrap_or_else(|| Pose {
                    position: DEFAULT_CAMERA_POSITION,
                    orientation: view::look_at_quat(DEFAULT_CAMERA_POSITION, Vec3::ZERO, Vec3::Y).inverse(),
                }),
                projection: Projection::Perspective {
                    fov: settings.fov.to_radians(),
                    near: settings.near,
                    far: settings.far,
                },
                aspect,
            },
        }
    }

    /// The view for items that are anchored to the screen, with the origin at the window's center.
    pub fn from_screen_aspect(aspect: f32) -> Self {
        Self { pose: Pose::default(), projection: Projection::Orthographic { height: Anchor::SCREEN_HEIGHT }, aspect }
    }

    /// Whether the projection is orthographic.
    pub fn is_orthographic(&self) -> bool {
        matches!(self.projection, Projection::Orthographic { .. })
    }

    /// The unit view direction.
    pub fn forward(&self) -> Vec3 {
        self.pose.orientation * Vec3::NEG_Z
    }

    /// The matrix from world space to OpenGL clip space.
    pub fn view_projection(&self) -> Mat4 {
        let projection = match self.projection {
            Projection::Orthographic { .. } => {
                let Vec2 { x, y } = self.half_size_at(0.0);
                opengl::orthographic(-x, x, -y, y, -ORTHOGRAPHIC_HALF_DEPTH, ORTHOGRAPHIC_HALF_DEPTH)
            }
            Projection::Perspective { fov, near, far } => opengl::perspective(fov, self.aspect, near, far),
        };
        projection * Mat4::from_quat(self.pose.orientation.inverse()) * Mat4::from_translation(-self.pose.position)
    }

    /// The visible volume.
    pub fn frustum(&self) -> Frustum {
        Frustum::from_view_projection(self.view_projection())
    }

    /// Half the visible width and height at view depth `depth`, in meters.
    pub fn half_size_at(&self, depth: f32) -> Vec2 {
        let half_height = match self.projection {
            Projection::Orthographic { height } => height / 2.0,
            Projection::Perspective { fov, .. } => (fov / 2.0).tan() * depth,
        };
        Vec2::new(self.aspect, 1.0) * half_height
    }

    /// The distance of `point` from the camera along the view direction.
    #[inline]
    pub fn view_depth(&self, point: Vec3) -> f32 {
        self.forward().dot(point - self.pose.position)
    }

    /// The world point at view depth `depth` that projects to the screen coordinates `screen`.
    pub fn screen_to_world(&self, screen: Vec2, depth: f32) -> Vec3 {
        let offset = (screen * 2.0 - 1.0) * Vec2::new(1.0, -1.0) * self.half_size_at(depth);
        self.pose.position + self.pose.orientation * offset.extend(-depth)
    }

    /// The screen coordinates of `point`, or `None` if it is behind a perspective camera.
    pub fn world_to_screen(&self, point: Vec3) -> Option<Vec2> {
        let local_point = self.pose.orientation.inverse() * (point - self.pose.position);
        let half_size = self.half_size_at(-local_point.z);
        (half_size.y > 0.0).then(|| local_point.truncate() / half_size * Vec2::new(0.5, -0.5) + 0.5)
    }

    /// The gameplay [`Pointer`] for a mouse at the screen coordinates `screen`.
    pub fn screen_to_pointer(&self, screen: Vec2) -> Pointer {
        let world = self.screen_to_world(screen, 0.0);
        let direction = (self.screen_to_world(screen, 1.0) - world).normalize();
        Pointer { screen, world, direction, aspect: self.aspect }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pointer_ray_projects_back_to_its_screen_coordinates() {
        for dimension in [Dimension::Two, Dimension::Three] {
            let view = Viewpoint::new(dimension, None, 1.5);
            let screen = Vec2::new(0.25, 0.1);
            let pointer = view.screen_to_pointer(screen);
            let point = pointer.world + pointer.direction * 7.0;
            assert!(view.world_to_screen(point).unwrap().abs_diff_eq(screen, 1e-5));
            assert!(view.view_projection().project_point3(point).truncate().abs_diff_eq(Vec2::new(-0.5, 0.8), 1e-5));
            assert!(view.world_to_screen(Vec3::ZERO).unwrap().abs_diff_eq(Vec2::splat(0.5), 1e-5));
        }
    }

    #[test]
    fn narrow_window_shows_the_full_camera_width() {
        let camera = Camera { width: 20.0, ..Camera::default() };
        let get_half_size =
            |aspect| Viewpoint::new(Dimension::Two, Some((&camera, &Affine3A::IDENTITY)), aspect).half_size_at(0.0);
        assert_eq!(get_half_size(1.0), Vec2::new(10.0, 10.0));
        assert_eq!(get_half_size(2.0), Vec2::new(12.0, 6.0));
    }
}
