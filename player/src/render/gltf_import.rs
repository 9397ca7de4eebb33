//! Flattens a glTF scene into one triangle list per base color texture, or extracts one of its textures.

use super::geometry::{Geometry, Vertex};
use crate::assets::{FileReader, ModelFile, ModelPart, decode_image, find_model_part, find_texture, is_model};
use anyhow::{Context, Result, ensure};
use faset_gameplay::glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use faset_runtime::scene::AssetSource;
use gltf::material::AlphaMode;
use gltf::mesh::Mode;
use image::RgbaImage;
use std::collections::BTreeMap;

/// The maximum number of vertices in a model, and of triangles. A mesh counts once for each node that uses it.
const MAX_MODEL_ELEMENTS: usize = 10_000_000;
/// The maximum size of a model's decoded images.
const MAX_MODEL_IMAGE_BYTES: usize = 1 << 30;

/// The triangles of a model that share a texture, or that have none.
#[derive(Default)]
pub(super) struct ImportedSubmesh {
    pub geometry: Geometry,
    pub image: Option<RgbaImage>,
}

/// Imports the default scene of a model, or the part that `source` selects, in its rest pose.
pub(super) fn import_gltf(source: &AssetSource, read_file: FileReader) -> Result<Vec<ImportedSubmesh>> {
    let model = ModelFile::parse(&source.file, &read_file(&source.file)?, read_file)?;
    let instances =
        list_mesh_instances(&model.document, find_subasset(source, |name| find_model_part(&model.document, name)))?;
    validate_element_counts(&instances)?;
    // The key is the image's index and whether its alpha is ignored.
    let mut submeshes = BTreeMap::<Option<(usize, bool)>, ImportedSubmesh>::new();
    let mut image_byte_count = 0;
    for (mesh, matrix) in instances {
        for primitive in mesh.primitives() {
            let material = primitive.material();
            let image = material.pbr_metallic_roughness().base_color_texture().map(|info| info.texture().source());
            let is_opaque = material.alpha_mode() == AlphaMode::Opaque;
            let submesh = submeshes.entry(image.as_ref().map(|image| (image.index(), is_opaque))).or_default();
            if let Some(image) = image
                && submesh.image.is_none()
            {
                let pixels = submesh.image.insert(decode_model_image(&model, &image, read_file)?);
                image_byte_count += pixels.as_raw().len();
                ensure!(
                    image_byte_count <= MAX_MODEL_IMAGE_BYTES,
                    "the decoded images exceed the limit of {} MiB",
                    MAX_MODEL_IMAGE_BYTES >> 20
                );
                if is_opaque {
                    pixels.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
                }
            }
            submesh.geometry.append(read_primitive(&primitive, &model.buffers, matrix)?);
        }
    }
    let submeshes: Vec<_> = submeshes.into_values().filter(|submesh| !submesh.geometry.indices.is_empty()).collect();
    ensure!(!submeshes.is_empty(), "the scene has no triangles");
    Ok(submeshes)
}

/// Decodes an image file, or the texture of a model that `source` selects, which is the first one by default.
pub(super) fn import_texture(source: &AssetSource, read_file: FileReader) -> Result<RgbaImage> {
    let bytes = read_file(&source.file)?;
    if !is_model(&bytes) {
        return decode_image(&bytes);
    }
    let model = ModelFile::parse(&source.file, &bytes, read_file)?;
    let texture = find_subasset(source, |name| find_texture(&model.document, name));
    let texture = texture.or_else(|| model.document.textures().next()).context("the model has no texture")?;
    decode_model_image(&model, &texture.source(), read_file)
}

/// Looks up the subasset of `source`, if it has one.
fn find_subasset<T>(source: &AssetSource, find: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let subasset = source.subasset.as_deref()?;
    let part = find(subasset);
    if part.is_none() {
        tracing::info!("{} has no subasset `{subasset}`, so it is drawn as if none were selected", source.file);
    }
    part
}

fn decode_model_image(model: &ModelFile, image: &gltf::Image, read_file: FileReader) -> Result<RgbaImage> {
    let result = model.read_image(image, read_file).and_then(|bytes| decode_image(&bytes));
    result.with_context(|| format!("image {}", image.index()))
}

/// Lists the meshes of `part`, or else of the default scene, each with its transform in the model.
fn list_mesh_instances<'a>(
    document: &'a gltf::Document,
    part: Option<ModelPart<'a>>,
) -> Result<Vec<(gltf::Mesh<'a>, Mat4)>> {
    let selected_node = match part {
        Some(ModelPart::Mesh(mesh)) => return Ok(vec![(mesh, Mat4::IDENTITY)]),
        Some(ModelPart::Node(index)) => Some(index),
        None => None,
    };
    let scene = document.default_scene().or_else(|| document.scenes().next()).context("the file has no scene")?;
    let mut stack: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY, selected_node.is_none())).collect();
    let mut is_visited = vec![false; document.nodes().len()];
    let mut instances = Vec::new();
    while let Some((node, parent_matrix, is_parent_selected)) = stack.pop() {
        ensure!(!is_visited[node.index()], "the nodes are not a tree: node {} is reached twice", node.index());
        is_visited[node.index()] = true;
        let matrix = parent_matrix * Mat4::from_cols_array_2d(&node.transform().matrix());
        let is_selected = is_parent_selected || selected_node == Some(node.index());
        stack.extend(node.children().map(|child| (child, matrix, is_selected)));
        instances.extend(node.mesh().filter(|_| is_selected).map(|mesh| (mesh, matrix)));
    }
    Ok(instances)
}

/// Checks the counts that the file declares. A small file can declare any, with sparse accessors or shared meshes.
fn validate_element_counts(instances: &[(gltf::Mesh, Mat4)]) -> Result<()> {
    let (mut total_vertex_count, mut total_triangle_count) = (0_usize, 0_usize);
    for primitive in instances.iter().flat_map(|(mesh, _)| mesh.primitives()) {
        let vertex_count = primitive.get(&gltf::Semantic::Positions).map_or(0, |accessor| accessor.count());
        let index_count = primitive.indices().map_or(vertex_count, |accessor| accessor.count());
        let triangle_count = if primitive.mode() == Mode::Triangles { index_count / 3 } else { index_count };
        total_vertex_count = total_vertex_count.saturating_add(vertex_count.max(1));
        total_triangle_count = total_triangle_count.saturating_add(triangle_count);
        ensure!(
            total_vertex_count.max(total_triangle_count) <= MAX_MODEL_ELEMENTS,
            "the model exceeds the limit of {MAX_MODEL_ELEMENTS} vertices or triangles"
        );
    }
    Ok(())
}

/// Reads the triangles of `primitive`, transformed by `matrix`. Points and lines are ignored.
fn read_primitive(primitive: &gltf::Primitive, buffers: &[Vec<u8>], matrix: Mat4) -> Result<Geometry> {
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let material = primitive.material();
    let pbr = material.pbr_metallic_roughness();
    let uv_set = pbr.base_color_texture().map_or(0, |info| info.tex_coord());
    let mut normals = reader.read_normals().into_iter().flatten();
    let mut uvs = reader.read_tex_coords(uv_set).into_iter().flat_map(|uvs| uvs.into_f32());
    let mut colors = reader.read_colors(0).into_iter().flat_map(|colors| colors.into_rgba_f32());
    let normal_matrix = Mat3::from_mat4(matrix).inverse().transpose();
    let mut vertices = Vec::new();
    for position in reader.read_positions().context("the vertex positions are truncated")? {
        let color = Vec4::from(pbr.base_color_factor()) * colors.next().map_or(Vec4::ONE, Vec4::from);
        vertices.push(Vertex {
            position: matrix.transform_point3(position.into()),
            normal: normal_matrix * normals.next().map_or(Vec3::ZERO, Vec3::from),
            uv: uvs.next().map_or(Vec2::ZERO, Vec2::from),
            color: if material.alpha_mode() == AlphaMode::Opaque { color.with_w(1.0) } else { color }.into(),
        });
    }

    let indices: Vec<u32> = match primitive.indices() {
        Some(_) => reader.read_indices().context("the indices are truncated")?.into_u32().collect(),
        None => (0..vertices.len() as u32).collect(),
    };
    let vertex_count = vertices.len();
    ensure!(
        indices.iter().all(|&index| (index as usize) < vertex_count),
        "an index is out of range for {vertex_count} vertices"
    );
    let mut triangles: Vec<[u32; 3]> = match primitive.mode() {
        Mode::Triangles => indices.as_chunks().0.to_vec(),
        Mode::TriangleStrip => {
            let windows = indices.array_windows().enumerate();
            windows.map(|(index, &[a, b, c])| if index % 2 == 0 { [a, b, c] } else { [b, a, c] }).collect()
        }
        Mode::TriangleFan => indices.array_windows().skip(1).map(|&[b, c]| [indices[0], b, c]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    };
    // A mirroring transform reverses the winding.
    if matrix.determinant() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.reverse());
    }
    let geometry = Geometry { vertices, indices: triangles.into_flattened() };
    Ok(if reader.read_normals().is_some() { geometry } else { geometry.with_flat_normals() })
}
