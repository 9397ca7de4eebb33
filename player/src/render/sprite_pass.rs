//! Draws sprites, circles and text as instanced quads, in the order in which they are added.

use super::assets::PLACEHOLDER_COLOR;
use super::color::clamp_color;
use super::draw_list::Label;
use super::gpu::{DepthMode, DrawCall, Gpu, GpuMesh, Shader, ShaderDescriptor};
use super::text_layout::TextLayout;
use super::viewport::Viewport;
use anyhow::Result;
use faset_gameplay::glam::{Affine3A, Vec2, Vec3, Vec4};
use faset_gameplay::{Align, Anchor, Color, Component};
use faset_runtime::render_extract::{Projection, RenderFrame, RenderItem, Viewpoint};
use macroquad::miniquad::VertexFormat::{Float2, Float3, Float4};
use macroquad::miniquad::{TextureId, UniformDesc, UniformType};

const MAX_TEXTURES_PER_BATCH: usize = 8;
/// The line height of a debug label, in points.
const LABEL_LINE_HEIGHT: f32 = 16.0;
/// Text with a smaller line height, in pixels, is not drawn.
const MIN_TEXT_LINE_HEIGHT: f32 = 1.0;

// The values of the `FILL_*` constants in `sprite.glsl`.
const FILL_SOLID: f32 = 0.0;
const FILL_CIRCLE: f32 = 1.0;
const FILL_SPRITE: f32 = 2.0;
const FILL_GLYPH: f32 = 3.0;

#[repr(C)]
struct QuadInstance {
    /// The bottom left corner, and the two edges that start there.
    origin: Vec3,
    x_edge: Vec3,
    y_edge: Vec3,
    color: Color,
    region: [f32; 4],
    /// A circle's thickness and fade or a texture's tiling, then a `FILL_*` value, then the texture slot.
    fill: [f32; 4],
}

#[repr(C)]
struct Uniforms {
    view_projection: [f32; 16],
    pixel_size: f32,
}

enum Fill {
    Solid,
    Circle { thickness: f32, fade: f32 },
    Sprite { texture: TextureId, region: Vec4, tiling: Vec2 },
    Glyph { atlas_region: Vec4 },
}

/// Consecutive quads that are drawn in one call. It ends where the next batch starts.
#[derive(Default)]
struct Batch {
    first_quad_index: usize,
    textures: Vec<TextureId>,
}

pub(super) struct SpritePass {
    /// Indexed by the number of textures in a batch.
    shaders: Vec<Shader>,
    unit_quad: GpuMesh,
    text_layout: TextLayout,
    quads: Vec<QuadInstance>,
    full_batches: Vec<Batch>,
    current_batch: Batch,
}

impl SpritePass {
    pub fn new(gpu: &mut Gpu) -> Result<Self> {
        let shaders = (0..=MAX_TEXTURES_PER_BATCH).map(|texture_count| create_shader(gpu, texture_count));
        Ok(Self {
            shaders: shaders.collect::<Result<_>>()?,
            unit_quad: gpu.create_unit_quad(),
            text_layout: TextLayout::new(gpu),
            quads: Vec::new(),
            full_batches: Vec::new(),
            current_batch: Batch::default(),
        })
    }

    pub fn begin_frame(&mut self) {
        self.text_layout.begin_frame();
    }

    /// Adds a sprite, a circle or a text. `load_texture` returns `None` for a missing or invalid file.
    pub fn add_item(
        &mut self,
        item: &RenderItem,
        frame: &RenderFrame,
        view: &Viewpoint,
        viewport: Viewport,
        load_texture: &mut impl FnMut(&str) -> Option<TextureId>,
    ) {
        match &item.component {
            Component::Sprite(sprite) => {
                let (fill, color) = if sprite.texture.is_empty() {
                    (Fill::Solid, sprite.color)
                } else if let Some(texture) = load_texture(&sprite.texture) {
                    let region = frame.sprite_region(item, sprite);
                    (Fill::Sprite { texture, region, tiling: sprite.tiling }, sprite.color)
                } else {
                    (Fill::Solid, PLACEHOLDER_COLOR)
                };
                let size = sprite.size * Vec2::new(if sprite.flip_x { -1.0 } else { 1.0 }, 1.0);
                self.add_quad(&item.matrix, size * -0.5, size, color, fill);
            }
            Component::Circle(circle) => {
                let fill = Fill::Circle { thickness: circle.thickness, fade: circle.fade };
                self.add_quad(&item.matrix, Vec2::splat(-0.5), Vec2::ONE, circle.color, fill);
            }
            Component::Text(text) => {
                let matrix = item.matrix * Affine3A::from_scale(Vec3::splat(text.size));
                let view_height = 2.0 * view.half_size_at(view.view_depth(matrix.translation.into()).abs()).y;
                let line_height_pixels = matrix.y_axis.length() / view_height * viewport.size.y;
                self.add_text(&text.text, text.align, &matrix, line_height_pixels, text.color);
            }
            _ => debug_assert!(false, "{} is not drawn as a quad", item.component.type_name()),
        }
    }

    /// Adds `label`, with a drop shadow, where `world_view` projects it. Flush it with the screen-space view.
    pub fn add_label(&mut self, label: &Label, world_view: &Viewpoint, viewport: Viewport) {
        let is_near_screen = |screen: &Vec2| (*screen - 0.5).abs().max_element() < 0.75;
        let Some(screen) = world_view.world_to_screen(label.position).filter(is_near_screen) else { return };
        let line_height_pixels = LABEL_LINE_HEIGHT * viewport.pixels_per_point;
        let pixel_size = Anchor::SCREEN_HEIGHT / viewport.size.y;
        let center = Viewpoint::from_screen_aspect(viewport.aspect).screen_to_world(screen, 0.0);
        let scale = Affine3A::from_scale(Vec3::splat(line_height_pixels * pixel_size));
        let shadow_color = Color(0.0, 0.0, 0.0, label.color.3);
        for (offset, color) in [(pixel_size, shadow_color), (0.0, label.color)] {
            let matrix = Affine3A::from_translation(center + Vec3::new(offset, -offset, 0.0)) * scale;
            self.add_text(&label.text, Align::Center, &matrix, line_height_pixels, color);
        }
    }

    /// Draws and clears the added quads. In a perspective view, meshes occlude them.
    pub fn flush(&mut self, gpu: &mut Gpu, view: &Viewpoint, viewport: Viewport) {
        self.text_layout.upload_atlas(gpu);
        let (depth_mode, pixel_size) = match view.projection {
            Projection::Orthographic { height } => (DepthMode::Disabled, height / viewport.size.y),
            Projection::Perspective { .. } => (DepthMode::Test, 0.0),
        };
        let uniforms = &Uniforms { view_projection: view.view_projection().to_cols_array(), pixel_size };
        self.full_batches.push(std::mem::take(&mut self.current_batch));
        let mut batches = self.full_batches.drain(..).peekable();
        while let Some(Batch { first_quad_index, textures }) = batches.next() {
            let end_index = batches.peek().map_or(self.quads.len(), |next| next.first_quad_index);
            let instances = &self.quads[first_quad_index..end_index];
            let call = DrawCall { mesh: self.unit_quad, instances, uniforms, textures: &textures, depth_mode };
            gpu.draw_instanced(&mut self.shaders[textures.len()], call);
        }
        self.quads.clear();
    }

    fn add_text(&mut self, text: &str, align: Align, matrix: &Affine3A, line_height_pixels: f32, color: Color) {
        if line_height_pixels >= MIN_TEXT_LINE_HEIGHT {
            for glyph in self.text_layout.lay_out_glyphs(text, align, line_height_pixels) {
                let fill = Fill::Glyph { atlas_region: glyph.atlas_region };
                self.add_quad(matrix, glyph.bottom_left, glyph.size, color, fill);
            }
        }
    }

    #[inline]
    fn add_quad(&mut self, matrix: &Affine3A, bottom_left: Vec2, size: Vec2, color: Color, fill: Fill) {
        let (region, fill) = match fill {
            Fill::Solid => (Vec4::ZERO, [0.0, 0.0, FILL_SOLID, 0.0]),
            Fill::Circle { thickness, fade } => (Vec4::ZERO, [thickness, fade, FILL_CIRCLE, 0.0]),
            Fill::Sprite { texture, region, tiling } => {
                (region, [tiling.x, tiling.y, FILL_SPRITE, self.assign_texture_slot(texture) as f32])
            }
            Fill::Glyph { atlas_region } => {
                (atlas_region, [1.0, 1.0, FILL_GLYPH, self.assign_texture_slot(self.text_layout.atlas()) as f32])
            }
        };
        let (x_axis, y_axis) = (Vec3::from(matrix.x_axis), Vec3::from(matrix.y_axis));
        self.quads.push(QuadInstance {
            origin: Vec3::from(matrix.translation) + x_axis * bottom_left.x + y_axis * bottom_left.y,
            x_edge: x_axis * size.x,
            y_edge: y_axis * size.y,
            color: clamp_color(color),
            region: region.into(),
            fill,
        });
    }

    /// Returns the slot of `texture` in the current batch. If the batch has no free slot, it starts a new one.
    fn assign_texture_slot(&mut self, texture: TextureId) -> usize {
        if let Some(slot) = self.current_batch.textures.iter().position(|bound| *bound == texture) {
            return slot;
        }
        if self.current_batch.textures.len() == MAX_TEXTURES_PER_BATCH {
            let next_batch = Batch { first_quad_index: self.quads.len(), textures: Vec::new() };
            self.full_batches.push(std::mem::replace(&mut self.current_batch, next_batch));
        }
        self.current_batch.textures.push(texture);
        self.current_batch.textures.len() - 1
    }
}

fn create_shader(gpu: &mut Gpu, texture_count: usize) -> Result<Shader> {
    gpu.create_shader(ShaderDescriptor {
        source: &format!("#define TEXTURE_COUNT {texture_count}\n{}", include_str!("shaders/sprite.glsl")),
        vertex_attributes: &[("corner", Float2)],
        instance_attributes: &[
            ("origin", Float3),
            ("x_edge", Float3),
            ("y_edge", Float3),
            ("color", Float4),
            ("region", Float4),
            ("fill", Float4),
        ],
        uniforms: vec![
            UniformDesc::new("view_projection", UniformType::Mat4),
            UniformDesc::new("pixel_size", UniformType::Float1),
        ],
        samplers: (0..texture_count).map(|slot| format!("image{slot}")).collect(),
    })
}
