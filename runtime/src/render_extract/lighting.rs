//! Light selection, and the fit of the shadow map to the view.

use super::culling::{Aabb, Frustum};
use super::item::RenderItem;
use super::viewpoint::Viewpoint;
use faset_gameplay::glam::camera::rh::{proj::opengl, view};
use faset_gameplay::glam::{Affine3A, Mat4, Vec2, Vec3};
use faset_gameplay::{Builtin, Light, LightKind};

/// The direction of a directional light in its entity's local space.
const SUN_DIRECTION: Vec3 = Vec3::new(-0.5, -1.0, -0.3);
/// The minimum view depth that receives shadows, in meters. It grows with the camera's distance from the meshes.
const SHADOW_DISTANCE: f32 = 50.0;
/// The maximum distance from the shadowed volume to a caster, toward the light, in meters.
const MAX_CASTER_DISTANCE: f32 = 300.0;

/// A light in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct RenderLight {
    /// The component.
    pub light: Light,
    /// The world position.
    pub position: Vec3,
    /// The unit direction of a directional or spot light.
    pub direction: Vec3,
}

impl RenderLight {
    fn new(light: &Light, matrix: &Affine3A) -> Self {
        let local_direction = if light.kind == LightKind::Directional { SUN_DIRECTION } else { Vec3::NEG_Z };
        let (_, rotation, position) = matrix.to_scale_rotation_translation();
        let direction = (rotation * local_direction).try_normalize().unwrap_or(local_direction.normalize());
        Self { light: light.clone(), position, direction }
    }

    /// Returns the enabled lights of `items`: directional lights first, then the others by distance from
    /// `camera_position`. If `items` is empty, returns one default directional light.
    pub(super) fn collect_by_priority(items: &[&RenderItem], camera_position: Vec3) -> Vec<Self> {
        if items.is_empty() {
            return vec![Self::new(&Light::default(), &Affine3A::IDENTITY)];
        }
        let mut lights = Vec::new();
        for item in items {
            if let Some(light) = Light::of(&item.component).filter(|light| light.enabled) {
                lights.push(Self::new(light, &item.matrix));
            }
        }
        lights.sort_by_key(|Self { light, position, .. }| match light.kind {
            LightKind::Directional => (u8::from(!light.casts_shadow), -i64::from(light.shadow_priority)),
            // The bits of a non-negative float have the same order as its value.
            _ => (2, i64::from(position.distance(camera_position).to_bits())),
        });
        lights
    }

    /// Only directional lights cast shadows.
    pub(super) fn casts_shadows(&self) -> bool {
        self.light.kind == LightKind::Directional && self.light.casts_shadow
    }
}

/// The orthographic view from which a directional light's shadow map is rendered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShadowView {
    /// World space to OpenGL clip space.
    pub view_projection: Mat4,
    /// The side of one shadow map texel, in meters.
    pub texel_size: f32,
}

impl ShadowView {
    /// The width and height of the shadow map, in texels.
    pub const MAP_SIZE: u32 = 2048;

    /// Fits a view along `light_direction` to the part of `mesh_bounds` that is near `viewpoint`. Returns `None` if
    /// that part is empty.
    pub(super) fn fit_to_view(light_direction: Vec3, viewpoint: &Viewpoint, mesh_bounds: Aabb) -> Option<Self> {
        let eye = viewpoint.pose.position;
        let max_depth = SHADOW_DISTANCE + 2.0 * eye.max(mesh_bounds.min).min(mesh_bounds.max).distance(eye);
        let far_corners =
            [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| viewpoint.screen_to_world(corner, max_depth));
        let view_bounds = Aabb::from_points(far_corners.into_iter().chain([eye]));
        let receivers = Aabb { min: view_bounds.min.max(mesh_bounds.min), max: view_bounds.max.min(mesh_bounds.max) };
        if receivers.half_extents().min_element() < 0.0 {
            return None;
        }

        let light_view = view::look_to_affine3a(Vec3::ZERO, light_direction, light_direction.any_orthonormal_vector());
        let receivers = receivers.transform_by(&light_view);
        // Quantizing the size and snapping to whole texels keeps shadow edges from shimmering as the camera moves.
        let min_half_size = receivers.half_extents().truncate().max_element() * 1.05 + 1.0;
        let half_size = 1.25f32.powf(min_half_size.log(1.25).ceil());
        let texel_size = 2.0 * half_size / Self::MAP_SIZE as f32;
        let Vec2 { x, y } = (receivers.center().truncate() / texel_size).round() * texel_size;
        let (near, far) = (-receivers.max.z - MAX_CASTER_DISTANCE, 1.0 - receivers.min.z);
        let projection = opengl::orthographic(x - half_size, x + half_size, y - half_size, y + half_size, near, far);
        Some(Self { view_projection: projection * Mat4::from(light_view), texel_size })
    }

    /// The volume that the shadow map covers.
    pub fn frustum(&self) -> Frustum {
        Frustum::from_view_projection(self.view_projection)
    }
}
