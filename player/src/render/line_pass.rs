//! Draws debug lines over the frame.

use super::draw_list::LineInstance;
use super::gpu::{DepthMode, DrawCall, Gpu, GpuMesh, Shader, ShaderDescriptor, get_gl_origin};
use super::viewport::Viewport;
use anyhow::Result;
use faset_gameplay::glam::Vec2;
use faset_runtime::render_extract::Viewpoint;
use macroquad::miniquad::VertexFormat::{Float1, Float2, Float3, Float4};
use macroquad::miniquad::{UniformDesc, UniformType};

#[repr(C)]
struct Uniforms {
    view_projection: [f32; 16],
    viewport_origin: Vec2,
    viewport_size: Vec2,
    pixels_per_point: f32,
}

pub(super) struct LinePass {
    shader: Shader,
    unit_quad: GpuMesh,
}

impl LinePass {
    pub fn new(gpu: &mut Gpu) -> Result<Self> {
        let shader = gpu.create_shader(ShaderDescriptor {
            source: include_str!("shaders/line.glsl"),
            vertex_attributes: &[("corner", Float2)],
            instance_attributes: &[("start", Float3), ("end", Float3), ("color", Float4), ("width", Float1)],
            uniforms: vec![
                UniformDesc::new("view_projection", UniformType::Mat4),
                UniformDesc::new("viewport_origin", UniformType::Float2),
                UniformDesc::new("viewport_size", UniformType::Float2),
                UniformDesc::new("pixels_per_point", UniformType::Float1),
            ],
            samplers: Vec::new(),
        })?;
        Ok(Self { shader, unit_quad: gpu.create_unit_quad() })
    }

    pub fn draw_lines(&mut self, gpu: &mut Gpu, lines: &[LineInstance], view: &Viewpoint, viewport: Viewport) {
        let uniforms = &Uniforms {
            view_projection: view.view_projection().to_cols_array(),
            viewport_origin: get_gl_origin(viewport),
            viewport_size: viewport.size,
            pixels_per_point: viewport.pixels_per_point,
        };
        let call = DrawCall {
            mesh: self.unit_quad,
            instances: lines,
            uniforms,
            textures: &[],
            depth_mode: DepthMode::Disabled,
        };
        gpu.draw_instanced(&mut self.shader, call);
    }
}
