//! The result of extraction.

use super::item::RenderItem;
use super::lighting::{RenderLight, ShadowView};
use super::viewpoint::Viewpoint;
use faset_gameplay::glam::Vec4;
use faset_gameplay::{Color, Sprite};

/// Everything to draw in one frame.
pub struct RenderFrame<'a> {
    /// The camera.
    pub viewpoint: Viewpoint,
    /// The clear color.
    pub background: Color,
    /// The visible sprites, circles and text, sorted by layer, then back to front, then in entity order.
    pub sprites: Vec<&'a RenderItem>,
    /// The sprites and text that are anchored to the screen, sorted like `sprites`.
    pub screen_sprites: Vec<&'a RenderItem>,
    /// The visible meshes.
    pub meshes: Vec<&'a RenderItem>,
    /// The meshes outside the view frustum whose shadows may fall into it.
    pub shadow_casters: Vec<&'a RenderItem>,
    /// The enabled lights, in descending priority.
    pub lights: Vec<RenderLight>,
    /// The shadow map's view, if the first light casts shadows.
    pub shadow: Option<ShadowView>,
    pub(super) tick: u64,
    pub(super) fixed_delta: f64,
}

impl RenderFrame<'_> {
    /// The texture region that `sprite`, the component of `item`, shows at this tick.
    pub fn sprite_region(&self, item: &RenderItem, sprite: &Sprite) -> Vec4 {
        /// Keeps a rounding error from delaying a flipbook frame by one tick.
        const ROUNDING_EPSILON: f64 = 1e-4;
        let frame_count = sprite.frames.len();
        if frame_count == 0 {
            return sprite.region;
        }
        let seconds = self.tick.saturating_sub(item.flipbook_start) as f64 * self.fixed_delta;
        let index = (seconds * f64::from(sprite.fps) + ROUNDING_EPSILON) as usize;
        sprite.frames[if sprite.looping { index % frame_count } else { index.min(frame_count - 1) }]
    }
}
