//! A component with its transform for one frame.

use super::culling::Aabb;
use faset_gameplay::glam::{Affine3A, Vec3};
use faset_gameplay::{Anchor, Builtin, Component, Entity, Mesh, Pointer, Primitive};

/// The half extent assumed for a mesh asset, in meters. Only the renderer loads the file and knows its bounds.
const UNKNOWN_HALF_EXTENT: f32 = 1e6;

/// One component of an entity, with the transform at which this frame renders it.
#[derive(Clone, Debug)]
pub struct RenderItem {
    /// The entity that has the component.
    pub entity: Entity,
    /// The entity's component, or the override that `late_update` set for this frame.
    pub component: Component,
    /// Local to world space; for an anchored item, local to the space of
    /// [`Viewpoint::from_screen_aspect`](super::Viewpoint::from_screen_aspect).
    pub matrix: Affine3A,
    /// The entity's position in entity order.
    pub(super) order: u64,
    pub(super) layer: i32,
    /// The tick at which the sprite's flipbook started.
    pub(super) flipbook_start: u64,
    pub(super) local_bounds: Aabb,
    pub(super) world_bounds: Aabb,
}

impl RenderItem {
    /// Returns the distance along the ray of `pointer` to this item, if it is a mesh and the ray hits it. A mesh asset
    /// is treated as a unit cube.
    pub(super) fn raycast_mesh(&self, pointer: &Pointer) -> Option<f32> {
        const SAMPLE_COUNT: u8 = 64;
        let primitive = resolve_primitive(Mesh::of(&self.component)?);
        let world_to_local = self.matrix.inverse();
        let origin = world_to_local.transform_point3(pointer.world);
        let direction = world_to_local.transform_vector3(pointer.direction);
        let half_extents =
            if primitive == Primitive::Asset { Vec3::splat(0.5) } else { self.local_bounds.half_extents() };

        // Slab test against the bounding box.
        let (to_min, to_max) = ((-half_extents - origin) / direction, (half_extents - origin) / direction);
        let entry = to_min.min(to_max).max_element().max(0.0);
        let exit = to_min.max(to_max).min_element();
        let hits_bounds = entry <= exit && world_to_local.is_finite();
        if !hits_bounds {
            return None;
        }

        // A round primitive is sampled between the entry and the exit.
        let is_round = matches!(primitive, Primitive::Sphere | Primitive::Capsule);
        let mut distances =
            (0..SAMPLE_COUNT).map(|index| entry + (exit - entry) * f32::from(index) / f32::from(SAMPLE_COUNT));
        distances.find(|&distance| {
            let point = origin + direction * distance;
            let closest_on_axis = Vec3::Y * point.y.min(half_extents.y - 0.5).max(0.5 - half_extents.y);
            !is_round || point.distance(closest_on_axis) <= 0.5
        })
    }
}

/// Returns the primitive that `mesh` renders. A non-empty `mesh.asset` takes precedence over `mesh.primitive`.
pub fn resolve_primitive(mesh: &Mesh) -> Primitive {
    match mesh.asset.as_str() {
        "" => mesh.primitive,
        "builtin:cube" => Primitive::Cube,
        "builtin:plane" => Primitive::Plane,
        _ => Primitive::Asset,
    }
}

/// What culling and sorting need to know about a component that is drawn.
pub(super) struct Visual {
    pub layer: i32,
    pub local_bounds: Aabb,
    pub anchor: Option<Anchor>,
}

impl Visual {
    /// Returns `None` for a hidden or non-visual component. This match lists every component that is drawn.
    pub fn from_component(component: &Component) -> Option<Self> {
        let (layer, half_extents, anchor) = match component {
            Component::Sprite(sprite) if sprite.visible => (sprite.layer, sprite.size.extend(0.0) / 2.0, sprite.anchor),
            Component::Circle(circle) if circle.visible => (circle.layer, Vec3::new(0.5, 0.5, 0.0), None),
            Component::Text(text) if text.visible => {
                // A conservative bound: no glyph is wider than the line height.
                let column_count = text.text.lines().map(str::len).max().unwrap_or(0);
                let row_count = text.text.lines().count();
                (text.layer, Vec3::new(column_count as f32, row_count as f32, 0.0) * text.size, text.anchor)
            }
            Component::Mesh(mesh) if mesh.visible => {
                let half_extents = match resolve_primitive(mesh) {
                    Primitive::Cube | Primitive::Sphere => Vec3::splat(0.5),
                    Primitive::Plane => Vec3::new(0.5, 0.0, 0.5),
                    Primitive::Capsule => Vec3::new(0.5, 1.0, 0.5),
                    Primitive::Asset => Vec3::splat(UNKNOWN_HALF_EXTENT),
                };
                (0, half_extents, None)
            }
            _ => return None,
        };
        Some(Self { layer, local_bounds: Aabb::from_half_extents(half_extents), anchor })
    }
}
