//! Finds the entity under the pointer.

use super::bodies::Bodies;
use super::entity_storage::EntityStorage;
use super::pick_bounds::PickBounds;
use super::queries::{QueryKind, run_query};
use super::record::Record;
use super::transforms::Transforms;
use faset_gameplay::glam::{Affine3A, Mat2, Vec2, Vec3, Vec3Swizzles};
use faset_gameplay::{Anchor, Circle, Dimension, Entity, Filter, Pointer, Probe, Query, Sprite};

/// The length of the pointer's ray in 3D, in meters.
const RAY_LENGTH: f32 = 10_000.0;
/// The radius of a `Circle` in its entity's local space.
const CIRCLE_RADIUS: f32 = 0.5;

/// A screen-anchored sprite, else a collider, else in 2D a sprite or a circle.
pub(super) fn pick_entity(entities: &EntityStorage, bodies: &Bodies, pointer: &Pointer) -> Option<Entity> {
    let picker = Picker { entities, bodies, pointer };
    picker.pick_anchored_sprite().or_else(|| picker.pick_collider()).or_else(|| picker.pick_2d_visual())
}

struct Picker<'a> {
    entities: &'a EntityStorage,
    bodies: &'a Bodies,
    pointer: &'a Pointer,
}

impl Picker<'_> {
    fn pick_anchored_sprite(&self) -> Option<Entity> {
        let half_screen = Vec2::new(self.pointer.aspect, 1.0) * Anchor::SCREEN_HEIGHT / 2.0;
        let offset_from_center = (self.pointer.screen * 2.0 - 1.0) * Vec2::new(1.0, -1.0) * half_screen;
        self.find_topmost(PickBounds::has_anchored_sprite, |entity, record| {
            let sprite = record.get::<Sprite>()?;
            self.hit_test_sprite(entity, sprite, offset_from_center - sprite.anchor?.direction() * half_screen)
        })
    }

    /// Solid colliders take precedence over sensors. In 3D the nearest is picked, and in 2D the one drawn last.
    fn pick_collider(&self) -> Option<Entity> {
        let (kind, travel) = match self.bodies.dimension() {
            Dimension::Two => (QueryKind::Overlap, Vec3::ZERO),
            Dimension::Three => (QueryKind::Cast, self.pointer.direction.normalize_or_zero() * RAY_LENGTH),
        };
        [Filter::default(), Filter::default().with_sensors()].into_iter().find_map(|filter| {
            let query = Query { probe: Probe::Point, pose: self.pointer.world.into(), travel, filter };
            let mut hits = Vec::new();
            run_query(self.entities, self.bodies, &query, kind, &mut hits).ok()?;
            self.select_drawn_last(hits.iter().filter_map(|hit| {
                let record = self.entities.get(hit.entity)?;
                Some((hit.entity, record, get_top_layer(record)))
            }))
        })
    }

    fn pick_2d_visual(&self) -> Option<Entity> {
        if self.bodies.dimension() != Dimension::Two {
            return None;
        }
        let point = self.pointer.world.xy();
        self.find_topmost(
            |bounds| bounds.contains(point),
            |entity, record| {
                let sprite = record.get::<Sprite>().filter(|sprite| sprite.anchor.is_none());
                let circle = record.get::<Circle>();
                let circle =
                    circle.filter(|circle| circle.visible && self.to_local(entity, point).length() <= CIRCLE_RADIUS);
                sprite
                    .and_then(|sprite| self.hit_test_sprite(entity, sprite, point))
                    .max(circle.map(|circle| circle.layer))
            },
        )
    }

    /// The last entity in drawing order for which `hit_test` returns a layer, among the chunks that `is_candidate`.
    fn find_topmost(
        &self,
        is_candidate: impl Fn(&PickBounds) -> bool,
        hit_test: impl Fn(Entity, &Record) -> Option<i32>,
    ) -> Option<Entity> {
        let chunks = self.entities.chunks().iter().enumerate().filter(|(_, chunk)| is_candidate(chunk.pick_bounds()));
        let active = chunks.flat_map(|(index, chunk)| chunk.entities(index)).filter(|(_, record)| !record.is_pending);
        self.select_drawn_last(active.filter_map(|(entity, record)| Some((entity, record, hit_test(entity, record)?))))
    }

    /// Orders `hits`, each with its layer, as the renderer does: by layer, then by z, then in entity order.
    fn select_drawn_last<'r>(&self, hits: impl Iterator<Item = (Entity, &'r Record, i32)>) -> Option<Entity> {
        let keyed_hits = hits.map(|(entity, record, layer)| {
            ((layer, self.compute_world_matrix(entity).translation.z, record.order), entity)
        });
        keyed_hits.reduce(|top, hit| if hit.0 > top.0 { hit } else { top }).map(|(_, entity)| entity)
    }

    /// The sprite's layer, if it covers `point`.
    fn hit_test_sprite(&self, entity: Entity, sprite: &Sprite, point: Vec2) -> Option<i32> {
        let is_hit = sprite.visible && self.to_local(entity, point).abs().cmple(sprite.size.abs() / 2.0).all();
        is_hit.then_some(sprite.layer)
    }

    fn to_local(&self, entity: Entity, point: Vec2) -> Vec2 {
        let matrix = self.compute_world_matrix(entity);
        Mat2::from_cols(matrix.matrix3.x_axis.xy(), matrix.matrix3.y_axis.xy()).inverse()
            * (point - matrix.translation.xy())
    }

    fn compute_world_matrix(&self, entity: Entity) -> Affine3A {
        Transforms { entities: self.entities, bodies: self.bodies }.world_matrix(entity)
    }
}

/// The highest layer of the visible sprite and circle of `record`, or 0 if it has neither.
fn get_top_layer(record: &Record) -> i32 {
    let sprite_layer = record.get::<Sprite>().filter(|sprite| sprite.visible).map(|sprite| sprite.layer);
    let circle_layer = record.get::<Circle>().filter(|circle| circle.visible).map(|circle| circle.layer);
    sprite_layer.max(circle_layer).unwrap_or(0)
}
