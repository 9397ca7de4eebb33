//! Builds a [`RenderFrame`] from a world.

use super::culling::Aabb;
use super::frame::RenderFrame;
use super::interpolation::TransformInterpolator;
use super::item::{RenderItem, Visual};
use super::item_cache::{ItemCache, ItemClass};
use super::lighting::{RenderLight, ShadowView};
use super::viewpoint::Viewpoint;
use crate::World;
use crate::session::Session;
use crate::world::Report;
use faset_gameplay::glam::{Affine3A, Vec3};
use faset_gameplay::{Builtin, Camera, Component, Dimension, Entity, Light, Mesh, Pointer, RigidBody};

/// Builds a [`RenderFrame`] for each frame, without changing the simulation.
///
/// Call [`capture_previous`](Self::capture_previous) before a frame's last tick and
/// [`prepare_frame`](Self::prepare_frame) after it. The other methods then describe that frame.
pub struct RenderExtractor {
    interpolator: TransformInterpolator,
    visuals: ItemCache,
    /// Updated on demand, because only debug drawing needs it.
    bodies: ItemCache,
    /// Backs [`RenderFrame::screen_sprites`].
    screen_items: Vec<RenderItem>,
}

impl Default for RenderExtractor {
    fn default() -> Self {
        Self {
            interpolator: TransformInterpolator::default(),
            visuals: ItemCache::new(classify_visual),
            bodies: ItemCache::new(classify_body),
            screen_items: Vec::new(),
        }
    }
}

impl RenderExtractor {
    /// Stores the current transforms as the start of the interpolation to the next tick.
    pub fn capture_previous(&mut self, world: &World) {
        self.interpolator.capture_previous(world.state());
    }

    /// Interpolates transforms by `blend`, from 0 at the captured tick to 1 at the current tick, and runs `late_update`
    /// for a frame of `delta` seconds. Returns the logs, drawings and diagnostics of `late_update`.
    pub fn prepare_frame(&mut self, session: &mut Session, blend: f32, delta: f32) -> Report {
        let world = session.world_mut();
        self.interpolator.begin_frame(world, blend);
        let report = world.late_update(&mut self.interpolator, delta);
        self.visuals.update(world.state(), &self.interpolator);
        report
    }

    /// The world matrix with which `entity` is rendered.
    pub fn matrix(&self, world: &World, entity: Entity) -> Affine3A {
        self.interpolator.world_matrix(world.state(), entity)
    }

    /// The view through the scene's first camera. `aspect` is the window's width divided by its height.
    pub fn viewpoint(&self, world: &World, aspect: f32) -> Viewpoint {
        let cameras = self.visuals.unculled_items().filter_map(|item| Some((item, Camera::of(&item.component)?)));
        let first_camera = cameras.min_by_key(|(item, _)| item.order).map(|(item, camera)| (camera, &item.matrix));
        Viewpoint::new(world.dimension(), first_camera, aspect)
    }

    /// Whether the world has any world-space sprite, circle, text or mesh, inside the view or not.
    pub fn has_visuals(&self) -> bool {
        self.visuals.has_culled_items()
    }

    /// Returns the meshes that the ray of `pointer` hits, each with its distance, unsorted.
    pub fn raycast_meshes(&self, viewpoint: &Viewpoint, pointer: &Pointer) -> Vec<(Entity, f32)> {
        let mut hits = Vec::new();
        self.visuals.for_each_visible(&viewpoint.frustum(), None, |item| {
            if let Some(distance) = item.raycast_mesh(pointer) {
                hits.push((item.entity, distance));
            }
        });
        hits
    }

    /// Returns the rigid bodies whose bounds intersect the view frustum.
    pub fn find_visible_bodies(&mut self, world: &World, viewpoint: &Viewpoint) -> Vec<Entity> {
        let mut bodies = Vec::new();
        self.bodies.update(world.state(), &self.interpolator);
        self.bodies.for_each_visible(&viewpoint.frustum(), None, |item| bodies.push(item.entity));
        bodies
    }

    /// Culls and sorts the prepared frame for `viewpoint`.
    pub fn extract(&mut self, world: &World, viewpoint: Viewpoint) -> RenderFrame<'_> {
        self.update_screen_items(viewpoint.aspect);

        let frustum = viewpoint.frustum();
        let mut sprites = Vec::new();
        let mut meshes = Vec::new();
        let mut mesh_bounds = Aabb::EMPTY;
        self.visuals.for_each_visible(&frustum, None, |item| {
            if Mesh::of(&item.component).is_some() {
                mesh_bounds = mesh_bounds.union(item.world_bounds);
                meshes.push(item);
            } else {
                sprites.push(item);
            }
        });

        let mut light_items: Vec<&RenderItem> =
            self.visuals.unculled_items().filter(|item| Light::of(&item.component).is_some()).collect();
        light_items.sort_by_key(|item| item.order);
        let lights = RenderLight::collect_by_priority(&light_items, viewpoint.pose.position);

        let sun = lights.first().filter(|light| light.casts_shadows() && world.dimension() == Dimension::Three);
        let shadow = sun.and_then(|sun| ShadowView::fit_to_view(sun.direction, &viewpoint, mesh_bounds));
        let mut shadow_casters = Vec::new();
        if let Some(shadow) = shadow {
            self.visuals.for_each_visible(&shadow.frustum(), Some(&frustum), |item| {
                if Mesh::of(&item.component).is_some() {
                    shadow_casters.push(item);
                }
            });
        }

        RenderFrame {
            viewpoint,
            background: world.scene().background,
            sprites: sort_for_drawing(sprites, viewpoint.forward()),
            screen_sprites: sort_for_drawing(self.screen_items.iter().collect(), Vec3::NEG_Z),
            meshes,
            shadow_casters,
            lights,
            shadow,
            tick: world.tick(),
            fixed_delta: world.simulation().fixed_delta,
        }
    }

    /// Moves each anchored item to its anchor on a screen with that aspect ratio.
    fn update_screen_items(&mut self, aspect: f32) {
        let screen_half_size = Viewpoint::from_screen_aspect(aspect).half_size_at(0.0);
        self.screen_items.clear();
        for item in self.visuals.unculled_items() {
            if let Some(anchor) = Visual::from_component(&item.component).and_then(|visual| visual.anchor) {
                let offset = Affine3A::from_translation((anchor.direction() * screen_half_size).extend(0.0));
                self.screen_items.push(RenderItem { matrix: offset * item.matrix, ..item.clone() });
            }
        }
    }
}

fn classify_visual(component: &Component) -> Option<ItemClass> {
    if matches!(component, Component::Camera(_) | Component::Light(_)) {
        return Some(ItemClass::Unculled { layer: 0 });
    }
    let Visual { layer, local_bounds, anchor } = Visual::from_component(component)?;
    Some(if anchor.is_some() { ItemClass::Unculled { layer } } else { ItemClass::Culled { layer, local_bounds } })
}

fn classify_body(component: &Component) -> Option<ItemClass> {
    Some(ItemClass::Culled { layer: 0, local_bounds: Aabb::from_body(RigidBody::of(component)?) })
}

/// Sorts `items` by layer, then back to front along `forward`, then in entity order.
fn sort_for_drawing(items: Vec<&RenderItem>, forward: Vec3) -> Vec<&RenderItem> {
    let compute_key = |item: &RenderItem| {
        // Subtracting from zero never gives -0.0, which would sort before 0.0.
        let bits = (0.0 - forward.dot(item.matrix.translation.into())).to_bits();
        // Maps the float's bits to an unsigned integer with the same order.
        let depth_key = if bits >> 31 == 0 { bits | 1 << 31 } else { !bits };
        (i64::from(item.layer) << 32 | i64::from(depth_key), item.order)
    };
    let mut keyed_items: Vec<_> = items.into_iter().map(|item| (compute_key(item), item)).collect();
    keyed_items.sort_by_key(|(key, _)| *key);
    keyed_items.into_iter().map(|(_, item)| item).collect()
}
