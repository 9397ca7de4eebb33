//! A thin layer over miniquad and OpenGL, with all of the player's unsafe code.
//!
//! Macroquad's own batching is not used: it has no instancing, lights or shadows, and it truncates large meshes.
#![allow(unsafe_code)]

use super::viewport::Viewport;
use anyhow::{Context, Result, ensure};
use faset_gameplay::Color;
use faset_gameplay::glam::Vec2;
use image::RgbaImage;
use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, BufferId, BufferLayout, BufferSource, BufferType, BufferUsage, Comparison,
    CullFace, Equation, PassAction, Pipeline, PipelineParams, RenderPass, RenderingBackend, ShaderMeta, ShaderSource,
    TextureId, TextureParams, UniformBlockLayout, UniformDesc, UniformsSource, VertexAttribute, VertexFormat,
    VertexStep, gl, window,
};
use std::marker::PhantomData;
use std::time::{Duration, Instant};

const INITIAL_INSTANCE_BUFFER_BYTES: usize = 4096;

/// The window's OpenGL context.
pub(super) struct Gpu {
    driver_time: Duration,
    /// The context belongs to the window's thread.
    _not_send: PhantomData<*const ()>,
}

/// A shader's source and interface. The attributes and uniforms are in the field order of their Rust structs.
pub(super) struct ShaderDescriptor<'a> {
    /// Both stages. `VERTEX` or `FRAGMENT` is defined, and `VARYING` expands to `out` or `in`.
    pub source: &'a str,
    pub vertex_attributes: &'a [(&'static str, VertexFormat)],
    pub instance_attributes: &'a [(&'static str, VertexFormat)],
    pub uniforms: Vec<UniformDesc>,
    pub samplers: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DepthMode {
    Disabled,
    Test,
    TestAndWrite,
}

/// A compiled shader, with its pipelines and its instance buffer. It blends with premultiplied alpha.
pub(super) struct Shader {
    no_depth_pipeline: Pipeline,
    depth_pipeline: Pipeline,
    backface_culling_pipeline: Pipeline,
    instance_buffer: BufferId,
}

/// An indexed triangle list on the GPU.
#[derive(Clone, Copy)]
pub(super) struct GpuMesh {
    vertex_buffer: BufferId,
    index_buffer: BufferId,
    index_count: i32,
    culls_backfaces: bool,
}

impl GpuMesh {
    pub fn with_backface_culling(self) -> Self {
        Self { culls_backfaces: true, ..self }
    }
}

/// One instanced draw call. `I` and `U` must be `repr(C)` structs of floats.
pub(super) struct DrawCall<'a, I, U> {
    pub mesh: GpuMesh,
    pub instances: &'a [I],
    pub uniforms: &'a U,
    pub textures: &'a [TextureId],
    pub depth_mode: DepthMode,
}

impl Gpu {
    /// Call this once, inside macroquad's main loop.
    pub fn new() -> Result<Self> {
        let mut gpu = Self { driver_time: Duration::ZERO, _not_send: PhantomData };
        let info = gpu.with_context(|context| context.info());
        ensure!(
            info.features.instancing,
            "the window requires OpenGL 3.3, but the driver has {}",
            info.gl_version_string
        );
        Ok(gpu)
    }

    /// Calls `function` with the context and adds its duration to the driver time. It must not call macroquad.
    pub fn with_context<T>(&mut self, function: impl FnOnce(&mut dyn RenderingBackend) -> T) -> T {
        let start = Instant::now();
        // SAFETY: macroquad checks the thread, and the reference ends before macroquad is called again.
        let result = function(unsafe { macroquad::window::get_internal_gl() }.quad_context);
        self.driver_time += start.elapsed();
        result
    }

    pub fn take_driver_time(&mut self) -> Duration {
        std::mem::take(&mut self.driver_time)
    }

    pub fn create_shader(&mut self, descriptor: ShaderDescriptor) -> Result<Shader> {
        let ShaderDescriptor { source, vertex_attributes, instance_attributes, uniforms, samplers } = descriptor;
        let layouts =
            [BufferLayout::default(), BufferLayout { step_func: VertexStep::PerInstance, ..Default::default() }];
        let mut attributes = Vec::new();
        for (buffer_index, buffer_attributes) in [vertex_attributes, instance_attributes].into_iter().enumerate() {
            for &(name, format) in buffer_attributes {
                attributes.push(VertexAttribute::with_buffer(name, format, buffer_index));
            }
        }
        let vertex = &format!("#version 140\n#define VERTEX\n#define VARYING out\n{source}");
        let fragment = &format!("#version 140\n#define FRAGMENT\n#define VARYING in\n{source}");
        let meta = ShaderMeta { uniforms: UniformBlockLayout { uniforms }, images: samplers };

        let blend =
            BlendState::new(Equation::Add, BlendFactor::One, BlendFactor::OneMinusValue(BlendValue::SourceAlpha));
        let no_depth = PipelineParams { color_blend: Some(blend), ..Default::default() };
        let depth = PipelineParams { depth_write: true, depth_test: Comparison::LessOrEqual, ..no_depth };
        let backface_culling = PipelineParams { cull_face: CullFace::Back, ..depth };
        self.with_context(|context| {
            let shader = context
                .new_shader(ShaderSource::Glsl { vertex, fragment }, meta)
                .context("the OpenGL driver rejected a shader")?;
            Ok(Shader {
                no_depth_pipeline: context.new_pipeline(&layouts, &attributes, shader, no_depth),
                depth_pipeline: context.new_pipeline(&layouts, &attributes, shader, depth),
                backface_culling_pipeline: context.new_pipeline(&layouts, &attributes, shader, backface_culling),
                instance_buffer: create_instance_buffer(context, INITIAL_INSTANCE_BUFFER_BYTES),
            })
        })
    }

    pub fn create_mesh<V>(&mut self, vertices: &[V], indices: &[u32]) -> GpuMesh {
        let usage = BufferUsage::Immutable;
        self.with_context(|context| GpuMesh {
            vertex_buffer: context.new_buffer(BufferType::VertexBuffer, usage, BufferSource::slice(vertices)),
            index_buffer: context.new_buffer(BufferType::IndexBuffer, usage, BufferSource::slice(indices)),
            index_count: indices.len() as i32,
            culls_backfaces: false,
        })
    }

    /// Creates the quad from (0, 0) to (1, 1).
    pub fn create_unit_quad(&mut self) -> GpuMesh {
        self.create_mesh(&[[0f32, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]], &[0, 1, 2, 0, 2, 3])
    }

    pub fn delete_mesh(&mut self, mesh: GpuMesh) {
        self.with_context(|context| {
            context.delete_buffer(mesh.vertex_buffer);
            context.delete_buffer(mesh.index_buffer);
        });
    }

    /// Uploads `image` with premultiplied alpha, so that filtering causes no fringe at transparent edges.
    pub fn create_texture(&mut self, mut image: RgbaImage, params: TextureParams) -> Result<TextureId> {
        let mut max_size = 0;
        // SAFETY: this query writes one integer.
        self.with_context(|_| unsafe { gl::glGetIntegerv(gl::GL_MAX_TEXTURE_SIZE, &mut max_size) });
        let (width, height) = image.dimensions();
        ensure!(
            width.max(height) <= max_size as u32,
            "the image is {width}×{height}, but this GPU's maximum is {max_size}×{max_size}"
        );
        for image::Rgba([color @ .., alpha]) in image.pixels_mut() {
            *color = color.map(|channel| (u16::from(channel) * u16::from(*alpha) / 255) as u8);
        }
        Ok(self.with_context(|context| {
            context.new_texture_from_data_and_format(&image, TextureParams { width, height, ..params })
        }))
    }

    pub fn delete_texture(&mut self, texture: TextureId) {
        self.with_context(|context| context.delete_texture(texture));
    }

    /// Fills the window with `margin_color` and `viewport` with `background`, and confines drawing to `viewport`.
    pub fn begin_window_pass(&mut self, viewport: Viewport, background: Color, margin_color: Color) {
        let to_opaque = |Color(red, green, blue, _)| (red, green, blue, 1.0);
        let [x, y] = get_gl_origin(viewport).as_ivec2().to_array();
        let [width, height] = viewport.size.as_ivec2().to_array();
        self.with_context(|context| {
            context.begin_default_pass(PassAction::Nothing);
            // SAFETY: the call only sets a flag. Miniquad sets it with each pipeline, but a clear needs it too.
            unsafe { gl::glEnable(gl::GL_SCISSOR_TEST) };
            if viewport.size != Vec2::from(window::screen_size()) {
                context.clear(Some(to_opaque(margin_color)), None, None);
            }
            context.apply_viewport(x, y, width, height);
            context.apply_scissor_rect(x, y, width, height);
            context.clear(Some(to_opaque(background)), Some(1.0), None);
        });
    }

    pub fn begin_depth_pass(&mut self, pass: RenderPass) {
        let clear = PassAction::Clear { color: None, depth: Some(1.0), stencil: None };
        self.with_context(|context| context.begin_pass(Some(pass), clear));
    }

    pub fn end_pass(&mut self) {
        self.with_context(|context| context.end_render_pass());
    }

    pub fn draw_instanced<I, U>(&mut self, shader: &mut Shader, call: DrawCall<I, U>) {
        let DrawCall { mesh, instances, uniforms, textures, depth_mode } = call;
        if instances.is_empty() {
            return;
        }
        self.with_context(|context| {
            let byte_count = size_of_val(instances);
            if context.buffer_size(shader.instance_buffer) < byte_count {
                context.delete_buffer(shader.instance_buffer);
                shader.instance_buffer = create_instance_buffer(context, byte_count.next_power_of_two());
            }
            context.buffer_update(shader.instance_buffer, BufferSource::slice(instances));
            context.apply_pipeline(match depth_mode {
                DepthMode::Disabled => &shader.no_depth_pipeline,
                _ if mesh.culls_backfaces => &shader.backface_culling_pipeline,
                _ => &shader.depth_pipeline,
            });
            context.apply_bindings_from_slice(
                &[mesh.vertex_buffer, shader.instance_buffer],
                mesh.index_buffer,
                textures,
            );
            context.apply_uniforms(UniformsSource::table(uniforms));
            // Miniquad cannot test depth without writing it.
            // SAFETY: the call only sets a flag.
            let set_depth_write = |is_enabled: bool| unsafe { gl::glDepthMask(is_enabled.into()) };
            set_depth_write(depth_mode == DepthMode::TestAndWrite);
            context.draw(0, mesh.index_count, instances.len() as i32);
            set_depth_write(true);
        });
    }

    /// Reads what has been drawn to the window in this frame.
    pub fn read_framebuffer(&mut self) -> RgbaImage {
        let (width, height) = window::screen_size();
        let mut image = RgbaImage::new(width as u32, height as u32);
        let pixels = image.as_mut_ptr().cast();
        // SAFETY: `image` has `width` × `height` RGBA pixels, and such rows need no padding.
        self.with_context(|_| unsafe {
            gl::glReadPixels(0, 0, width as i32, height as i32, gl::GL_RGBA, gl::GL_UNSIGNED_BYTE, pixels)
        });
        image::imageops::flip_vertical_in_place(&mut image);
        image
    }
}

/// The bottom left corner of `viewport` in OpenGL's window coordinates, in which Y is up.
pub(super) fn get_gl_origin(viewport: Viewport) -> Vec2 {
    Vec2::new(viewport.origin.x, window::screen_size().1 - viewport.origin.y - viewport.size.y)
}

fn create_instance_buffer(context: &mut dyn RenderingBackend, byte_count: usize) -> BufferId {
    context.new_buffer(BufferType::VertexBuffer, BufferUsage::Stream, BufferSource::empty::<u8>(byte_count))
}
