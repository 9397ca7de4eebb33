//! Draws lit meshes and their shadow map.

use super::assets::{AssetCache, Model, Submesh};
use super::color::clamp_color;
use super::gpu::{DepthMode, DrawCall, Gpu, Shader, ShaderDescriptor};
use anyhow::Result;
use faset_gameplay::glam::{Mat4, Vec3};
use faset_gameplay::{Builtin, Color, LightKind, Mesh};
use faset_runtime::render_extract::{Frustum, RenderFrame, RenderLight, ShadowView};
use faset_runtime::scene::Project;
use macroquad::miniquad::VertexFormat::{Float2, Float3, Float4};
use macroquad::miniquad::{FilterMode, RenderPass, TextureFormat, TextureId, TextureParams, UniformDesc, UniformType};
use std::rc::Rc;

const MAX_LIGHTS: usize = 16;
/// A mesh with a lower alpha casts no shadow.
const MIN_SHADOW_CASTER_ALPHA: f32 = 0.5;

#[derive(Clone, Copy)]
#[repr(C)]
struct MeshInstance {
    /// The three axes and the origin.
    matrix: [f32; 12],
    color: Color,
}

/// See `lights` in `mesh.glsl`.
type PackedLight = [[f32; 4]; 3];

#[repr(C)]
struct Uniforms {
    view_projection: [f32; 16],
    shadow_view_projection: [f32; 16],
    light_count: f32,
    shadow_texel_size: f32,
    lights: [PackedLight; MAX_LIGHTS],
}

/// The instances of one model that are opaque or cast a shadow.
struct Batch {
    model: Rc<Model>,
    /// The shadow map draws all of them, and the opaque pass draws the first `opaque_count`.
    instances: Vec<MeshInstance>,
    opaque_count: usize,
}

pub(super) struct MeshPass {
    untextured_shader: Shader,
    textured_shader: Shader,
    shadow_shader: Shader,
    shadow_map: TextureId,
    shadow_pass: RenderPass,
    batches: Vec<Batch>,
    /// The visible translucent meshes, back to front.
    translucent_meshes: Vec<(Rc<Model>, MeshInstance)>,
}

impl MeshPass {
    pub fn new(gpu: &mut Gpu) -> Result<Self> {
        let shadow_uniforms = vec![UniformDesc::new("view_projection", UniformType::Mat4)];
        let shadow_map = gpu.with_context(|context| {
            context.new_render_texture(TextureParams {
                format: TextureFormat::Depth32,
                width: ShadowView::MAP_SIZE,
                height: ShadowView::MAP_SIZE,
                min_filter: FilterMode::Nearest,
                mag_filter: FilterMode::Nearest,
                ..Default::default()
            })
        });
        Ok(Self {
            untextured_shader: create_lit_shader(gpu, "")?,
            textured_shader: create_lit_shader(gpu, "#define TEXTURED")?,
            shadow_shader: create_shader(gpu, include_str!("shaders/shadow.glsl"), shadow_uniforms, Vec::new())?,
            shadow_map,
            shadow_pass: gpu.with_context(|context| context.new_render_pass_mrt(&[], None, Some(shadow_map))),
            batches: Vec::new(),
            translucent_meshes: Vec::new(),
        })
    }

    /// Groups the meshes of `frame` by model. It also culls glTF models, whose bounds the runtime does not know.
    pub fn build_batches(&mut self, gpu: &mut Gpu, assets: &mut AssetCache, project: &Project, frame: &RenderFrame) {
        self.batches.clear();
        self.translucent_meshes.clear();
        let view_frustum = frame.viewpoint.frustum();
        let shadow_frustum = frame.shadow.as_ref().map(ShadowView::frustum);
        let mut shadow_only_meshes = Vec::new();
        for (index, item) in frame.meshes.iter().chain(&frame.shadow_casters).enumerate() {
            let Some(mesh) = Mesh::of(&item.component) else { continue };
            let (model, color) = assets.load_model(gpu, project, mesh);
            let mut matrix = item.matrix;
            // A primitive is symmetric, so undoing a mirroring keeps its shape and restores its winding.
            if model.bounds.is_none() && matrix.matrix3.determinant() < 0.0 {
                matrix.x_axis = -matrix.x_axis;
            }
            let instance = MeshInstance { matrix: matrix.to_cols_array(), color: clamp_color(color) };
            let is_inside = |frustum: &Frustum| {
                model.bounds.is_none_or(|bounds| frustum.intersects(bounds.transform_by(&item.matrix)))
            };
            let is_visible = index < frame.meshes.len() && is_inside(&view_frustum);
            let alpha = instance.color.3;
            if is_visible && alpha >= 1.0 {
                let batch = self.get_or_insert_batch(model);
                batch.instances.push(instance);
                batch.opaque_count += 1;
                continue;
            }
            if is_visible {
                self.translucent_meshes.push((model.clone(), instance));
            }
            if alpha >= MIN_SHADOW_CASTER_ALPHA && shadow_frustum.as_ref().is_some_and(is_inside) {
                shadow_only_meshes.push((model.clone(), instance));
            }
        }
        for (model, instance) in shadow_only_meshes {
            self.get_or_insert_batch(&model).instances.push(instance);
        }
        let forward = frame.viewpoint.forward();
        let get_depth = |instance: &MeshInstance| forward.dot(Vec3::from_slice(&instance.matrix[9..]));
        self.translucent_meshes.sort_by(|(_, first), (_, second)| get_depth(second).total_cmp(&get_depth(first)));
    }

    pub fn draw_shadow_map(&mut self, gpu: &mut Gpu, frame: &RenderFrame) {
        let Some(shadow) = frame.shadow else { return };
        let uniforms = &shadow.view_projection.to_cols_array();
        gpu.begin_depth_pass(self.shadow_pass);
        for Batch { model, instances, .. } in &self.batches {
            for &Submesh { mesh, .. } in &model.submeshes {
                let call = DrawCall { mesh, instances, uniforms, textures: &[], depth_mode: DepthMode::TestAndWrite };
                gpu.draw_instanced(&mut self.shadow_shader, call);
            }
        }
        gpu.end_pass();
    }

    /// Draws the opaque meshes and then the translucent ones.
    pub fn draw_meshes(&mut self, gpu: &mut Gpu, frame: &RenderFrame) {
        let uniforms = &Uniforms {
            view_projection: frame.viewpoint.view_projection().to_cols_array(),
            shadow_view_projection: frame
                .shadow
                .map_or(Mat4::IDENTITY, |shadow| shadow.view_projection)
                .to_cols_array(),
            light_count: frame.lights.len().min(MAX_LIGHTS) as f32,
            shadow_texel_size: frame.shadow.map_or(0.0, |shadow| shadow.texel_size),
            lights: std::array::from_fn(|index| frame.lights.get(index).map_or_default(pack_light)),
        };
        let mut draw_model = |model: &Model, instances: &[MeshInstance], depth_mode| {
            for &Submesh { mesh, texture } in &model.submeshes {
                let shader = if texture.is_some() { &mut self.textured_shader } else { &mut self.untextured_shader };
                // Every sampler needs a binding, even one that the untextured shader does not read.
                let textures = &[texture.unwrap_or(self.shadow_map), self.shadow_map];
                gpu.draw_instanced(shader, DrawCall { mesh, instances, uniforms, textures, depth_mode });
            }
        };
        for batch in &self.batches {
            draw_model(&batch.model, &batch.instances[..batch.opaque_count], DepthMode::TestAndWrite);
        }
        for group in self.translucent_meshes.chunk_by(|(first, _), (second, _)| Rc::ptr_eq(first, second)) {
            let (model, _) = &group[0];
            let instances: Vec<MeshInstance> = group.iter().map(|(_, instance)| *instance).collect();
            draw_model(model, &instances, DepthMode::Test);
        }
    }

    fn get_or_insert_batch(&mut self, model: &Rc<Model>) -> &mut Batch {
        match self.batches.iter().position(|batch| Rc::ptr_eq(&batch.model, model)) {
            Some(index) => &mut self.batches[index],
            None => self.batches.push_mut(Batch { model: model.clone(), instances: Vec::new(), opaque_count: 0 }),
        }
    }
}

fn create_lit_shader(gpu: &mut Gpu, defines: &str) -> Result<Shader> {
    let source = format!("#define MAX_LIGHTS {MAX_LIGHTS}\n{defines}\n{}", include_str!("shaders/mesh.glsl"));
    let uniforms = vec![
        UniformDesc::new("view_projection", UniformType::Mat4),
        UniformDesc::new("shadow_view_projection", UniformType::Mat4),
        UniformDesc::new("light_count", UniformType::Float1),
        UniformDesc::new("shadow_texel_size", UniformType::Float1),
        UniformDesc::new("lights", UniformType::Float4).array(3 * MAX_LIGHTS),
    ];
    create_shader(gpu, &source, uniforms, vec!["base_color_texture".into(), "shadow_map".into()])
}

fn create_shader(gpu: &mut Gpu, source: &str, uniforms: Vec<UniformDesc>, samplers: Vec<String>) -> Result<Shader> {
    gpu.create_shader(ShaderDescriptor {
        source,
        vertex_attributes: &[("position", Float3), ("normal", Float3), ("uv", Float2), ("vertex_color", Float4)],
        instance_attributes: &[
            ("x_axis", Float3),
            ("y_axis", Float3),
            ("z_axis", Float3),
            ("origin", Float3),
            ("instance_color", Float4),
        ],
        uniforms,
        samplers,
    })
}

fn pack_light(RenderLight { light, position, direction }: &RenderLight) -> PackedLight {
    let range = if light.kind == LightKind::Directional { 0.0 } else { light.range.max(1e-6) };
    let (outer_cosine, inner_cosine) = match light.kind {
        LightKind::Spot => (light.outer_angle.cos(), light.inner_angle.cos().max(light.outer_angle.cos() + 1e-4)),
        // Every cosine exceeds these, so the cone includes all directions.
        _ => (-3.0, -2.0),
    };
    let linear_color = Vec3::from_slice(&clamp_color(light.color).to_array()).powf(2.0) * light.intensity;
    [position.extend(range), direction.extend(outer_cosine), linear_color.extend(inner_cosine)].map(Into::into)
}
