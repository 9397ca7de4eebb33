//! Lays out text as glyph quads, with egui's fonts and glyph atlas.

use super::gpu::Gpu;
use egui_macroquad::egui::epaint::text::{Fonts, LayoutJob};
use egui_macroquad::egui::{self, Color32, FontDefinitions, FontId, ImageData};
use faset_gameplay::Align;
use faset_gameplay::glam::{Vec2, Vec4};
use macroquad::miniquad::TextureId;

const MAX_ATLAS_SIZE: usize = 2048;
/// The range of line heights at which glyphs are rasterized, in pixels.
const MIN_RASTER_HEIGHT: f32 = 10.0;
const MAX_RASTER_HEIGHT: f32 = 200.0;
/// The ratio between consecutive raster heights. Quantizing them keeps a zoom from filling the atlas.
const RASTER_HEIGHT_STEP: f32 = 1.2;
/// The line height divided by the font size.
const LINE_SPACING: f32 = 1.15;

/// A glyph's quad, in line heights from the text's origin, with Y up.
pub(super) struct Glyph {
    pub bottom_left: Vec2,
    pub size: Vec2,
    /// The x, y, width and height in the atlas, in texels.
    pub atlas_region: Vec4,
}

pub(super) struct TextLayout {
    fonts: Fonts,
    atlas: TextureId,
}

impl TextLayout {
    pub fn new(gpu: &mut Gpu) -> Self {
        let atlas = gpu.with_context(|context| context.new_texture_from_rgba8(1, 1, &[0; 4]));
        Self { fonts: Fonts::new(1.0, MAX_ATLAS_SIZE, FontDefinitions::default()), atlas }
    }

    pub fn atlas(&self) -> TextureId {
        self.atlas
    }

    pub fn begin_frame(&self) {
        self.fonts.begin_pass(1.0, MAX_ATLAS_SIZE);
    }

    /// Returns the glyphs of `text`, rasterized for a line height of `line_height_pixels` on the screen.
    pub fn lay_out_glyphs(&self, text: &str, align: Align, line_height_pixels: f32) -> Vec<Glyph> {
        let step_count = line_height_pixels.clamp(MIN_RASTER_HEIGHT, MAX_RASTER_HEIGHT).log(RASTER_HEIGHT_STEP).ceil();
        let font = FontId::proportional((RASTER_HEIGHT_STEP.powf(step_count) / LINE_SPACING).round());
        let line_height = self.fonts.row_height(&font);
        let mut job = LayoutJob::simple(text.to_owned(), font, Color32::WHITE, f32::INFINITY);
        job.halign = match align {
            Align::Left => egui::Align::Min,
            Align::Center => egui::Align::Center,
            Align::Right => egui::Align::Max,
        };
        let galley = self.fonts.layout_job(job);
        let mut glyphs = Vec::new();
        for glyph in galley.rows.iter().flat_map(|row| &row.glyphs).filter(|glyph| !glyph.uv_rect.is_nothing()) {
            let uv_rect = glyph.uv_rect;
            let top_left = glyph.pos + uv_rect.offset;
            let bottom = galley.rect.center().y - top_left.y - uv_rect.size.y;
            let [min, max] = [uv_rect.min, uv_rect.max].map(|corner| Vec2::from(corner.map(f32::from)));
            glyphs.push(Glyph {
                bottom_left: Vec2::new(top_left.x, bottom) / line_height,
                size: Vec2::new(uv_rect.size.x, uv_rect.size.y) / line_height,
                atlas_region: (min, max - min).into(),
            });
        }
        glyphs
    }

    /// Uploads the glyphs that have been rasterized since the previous call.
    pub fn upload_atlas(&self, gpu: &mut Gpu) {
        let Some(delta) = self.fonts.font_image_delta() else { return };
        let ImageData::Font(image) = &delta.image else { return };
        let bytes: Vec<u8> = image.srgba_pixels(None).flat_map(|pixel| pixel.to_array()).collect();
        let [width, height] = image.size;
        gpu.with_context(|context| match delta.pos {
            Some([x, y]) => {
                context.texture_update_part(self.atlas, x as i32, y as i32, width as i32, height as i32, &bytes)
            }
            None => context.texture_resize(self.atlas, width as u32, height as u32, Some(&bytes)),
        });
    }
}
