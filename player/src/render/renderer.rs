//! Runs the render passes.

use super::assets::AssetCache;
use super::color::clamp_color;
use super::draw_list::DebugDrawList;
use super::gpu::Gpu;
use super::line_pass::LinePass;
use super::mesh_pass::MeshPass;
use super::sprite_pass::SpritePass;
use super::viewport::Viewport;
use anyhow::Result;
use faset_gameplay::Color;
use faset_runtime::output::{OutputFile, SCREENSHOT_SOFTWARE};
use faset_runtime::render_extract::{RenderFrame, Viewpoint};
use faset_runtime::scene::Project;
use image::RgbImage;
use image::buffer::ConvertBuffer;
use std::time::Duration;

/// The color of the window outside the viewport.
const MARGIN_COLOR: Color = Color::BLACK;

pub struct Renderer {
    gpu: Gpu,
    assets: AssetCache,
    mesh_pass: MeshPass,
    sprite_pass: SpritePass,
    line_pass: LinePass,
}

impl Renderer {
    /// Call this once, on the window's thread, after the window has opened.
    pub fn new() -> Result<Self> {
        let mut gpu = Gpu::new()?;
        Ok(Self {
            assets: AssetCache::new(&mut gpu),
            mesh_pass: MeshPass::new(&mut gpu)?,
            sprite_pass: SpritePass::new(&mut gpu)?,
            line_pass: LinePass::new(&mut gpu)?,
            gpu,
        })
    }

    /// Draws `frame` in `viewport`, and `draw_list` over it. Textures and meshes are loaded from `project`.
    pub fn draw_frame(
        &mut self,
        viewport: Viewport,
        project: &Project,
        frame: &RenderFrame,
        draw_list: &DebugDrawList,
    ) {
        let Self { gpu, assets, mesh_pass, sprite_pass, line_pass } = self;
        assets.evict_modified(gpu, project);
        mesh_pass.build_batches(gpu, assets, project, frame);
        mesh_pass.draw_shadow_map(gpu, frame);

        gpu.begin_window_pass(viewport, clamp_color(frame.background), MARGIN_COLOR);
        mesh_pass.draw_meshes(gpu, frame);
        let (world_view, screen_view) = (&frame.viewpoint, &Viewpoint::from_screen_aspect(viewport.aspect));
        sprite_pass.begin_frame();
        for (items, view) in [(&frame.sprites, world_view), (&frame.screen_sprites, screen_view)] {
            for item in items {
                sprite_pass.add_item(item, frame, view, viewport, &mut |path| assets.load_texture(gpu, project, path));
            }
            sprite_pass.flush(gpu, view, viewport);
        }
        line_pass.draw_lines(gpu, &draw_list.lines, world_view, viewport);
        for label in &draw_list.labels {
            sprite_pass.add_label(label, world_view, viewport);
        }
        sprite_pass.flush(gpu, screen_view, viewport);
        gpu.end_pass();
    }

    /// Returns the time spent in the OpenGL driver since the previous call.
    pub fn take_driver_time(&mut self) -> Duration {
        self.gpu.take_driver_time()
    }

    /// Writes what has been drawn in this frame to a PNG file.
    pub fn save_screenshot(&mut self, output: &OutputFile) -> Result<()> {
        let (image, mut bytes): (RgbImage, _) = (self.gpu.read_framebuffer().convert(), Vec::new());
        let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder.add_text_chunk("Software".into(), SCREENSHOT_SOFTWARE.into())?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&image)?;
        writer.finish()?;
        output.write(&bytes)?;
        Ok(())
    }
}
