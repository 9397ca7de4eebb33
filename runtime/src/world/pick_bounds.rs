//! The bounds that let picking skip most chunks of a large level.

use super::record::Record;
use faset_gameplay::glam::{Vec2, Vec3Swizzles};
use faset_gameplay::{Circle, Sprite};

/// A conservative summary of the sprites and circles of one chunk.
#[derive(Clone, Debug)]
pub(super) struct PickBounds {
    has_anchored_sprite: bool,
    /// In world space. If there is nothing to pick, `min` exceeds `max`.
    min: Vec2,
    max: Vec2,
}

impl PickBounds {
    pub fn from_records<'a>(records: impl Iterator<Item = &'a Record>) -> Self {
        let mut bounds = Self { has_anchored_sprite: false, min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
        for record in records {
            let sprite = record.get::<Sprite>();
            bounds.has_anchored_sprite |= sprite.is_some_and(|sprite| sprite.anchor.is_some());
            let sizes = [sprite.map(|sprite| sprite.size.length()), record.get::<Circle>().map(|_| 1.0)];
            let Some(size) = sizes.into_iter().flatten().reduce(f32::max) else { continue };
            // A child or a moving body changes position without a write to its record.
            let is_unbounded = record.parent.is_some() || record.has_moving_body();
            let radius = if is_unbounded { f32::INFINITY } else { size * record.transform.scale.abs().max_element() };
            bounds.min = bounds.min.min(record.transform.position.xy() - radius);
            bounds.max = bounds.max.max(record.transform.position.xy() + radius);
        }
        bounds
    }

    pub fn has_anchored_sprite(&self) -> bool {
        self.has_anchored_sprite
    }

    pub fn contains(&self, point: Vec2) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }
}
