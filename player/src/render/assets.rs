//! Loads textures and models on first use, and reloads them when their files change.

use super::geometry::Geometry;
use super::gltf_import::{ImportedSubmesh, import_gltf, import_texture};
use super::gpu::{Gpu, GpuMesh};
use crate::assets::FileReader;
use crate::file_scan::FileStamps;
use crate::panic_capture::capture_panic;
use anyhow::{Context, Result, anyhow};
use faset_gameplay::{Color, Mesh, Primitive};
use faset_runtime::render_extract::{Aabb, resolve_primitive};
use faset_runtime::scene::{AssetIndex, AssetSource, Project};
use macroquad::miniquad::{MipmapFilterMode, TextureId, TextureParams, TextureWrap};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// The color that replaces a missing or invalid asset.
pub(super) const PLACEHOLDER_COLOR: Color = Color::rgb(1.0, 0.0, 1.0);
const FILE_POLL_INTERVAL: Duration = Duration::from_millis(250);
/// While an asset id is unknown, the project is searched for its sidecar this often.
const ID_SEARCH_INTERVAL: Duration = Duration::from_secs(2);

/// A built-in primitive or a glTF model, on the GPU.
pub(super) struct Model {
    pub submeshes: Vec<Submesh>,
    /// The local bounds of a glTF model. It is `None` for a primitive, which the runtime has already culled.
    pub bounds: Option<Aabb>,
}

#[derive(Clone, Copy)]
pub(super) struct Submesh {
    pub mesh: GpuMesh,
    pub texture: Option<TextureId>,
}

impl Model {
    fn from_primitive(gpu: &mut Gpu, geometry: &Geometry) -> Rc<Self> {
        let mesh = gpu.create_mesh(&geometry.vertices, &geometry.indices).with_backface_culling();
        Rc::new(Self { submeshes: vec![Submesh { mesh, texture: None }], bounds: None })
    }

    fn from_imported(gpu: &mut Gpu, imported: Vec<ImportedSubmesh>) -> Result<Rc<Self>> {
        let vertices = imported.iter().flat_map(|submesh| &submesh.geometry.vertices);
        let bounds = Some(Aabb::from_points(vertices.map(|vertex| vertex.position)));
        let params =
            TextureParams { wrap: TextureWrap::Repeat, mipmap_filter: MipmapFilterMode::Linear, ..Default::default() };
        let mut submeshes = Vec::new();
        for ImportedSubmesh { geometry, image } in imported {
            let texture = image.map(|image| gpu.create_texture(image, params)).transpose()?;
            if let Some(texture) = texture {
                gpu.with_context(|context| context.texture_generate_mipmaps(texture));
            }
            submeshes.push(Submesh { mesh: gpu.create_mesh(&geometry.vertices, &geometry.indices), texture });
        }
        Ok(Rc::new(Self { submeshes, bounds }))
    }
}

struct CacheEntry<T> {
    /// `None` if loading failed. The failure is cached too, so that it is logged once.
    asset: Option<T>,
    /// The files that loading read, as they were then. It is `None` if the asset id is unknown.
    dependencies: Option<FileStamps>,
}

impl<T> CacheEntry<T> {
    /// Resolves `reference`, calls `decode` and records the files that it reads. `kind` names the asset in a warning.
    fn load(
        project: &Project,
        index: &AssetIndex,
        kind: &str,
        reference: &str,
        decode: impl FnOnce(&AssetSource, FileReader) -> Result<T>,
    ) -> Self {
        let mut dependencies = None;
        let result = index.resolve(reference).map_err(anyhow::Error::new).and_then(|source| {
            let metadata_paths = source.metadata_files.iter().filter_map(|file| project.to_absolute_path(file));
            let stamps = dependencies.insert(FileStamps::read(metadata_paths));
            let mut read_file = |file: &str| {
                stamps.insert_missing(project.to_absolute_path(file));
                project.read(file).map_err(|error| anyhow!(error.message()))
            };
            // The glTF reader panics on some malformed files.
            capture_panic(|| decode(&source, &mut read_file)).context("the file is malformed").flatten()
        });
        if let Err(error) = &result {
            tracing::warn!("cannot show the {kind} `{reference}`: {error:#}");
        }
        Self { asset: result.ok(), dependencies }
    }

    /// `new_index` is given when unknown ids are due for another search.
    fn is_stale(&self, reference: &str, new_index: Option<&AssetIndex>) -> bool {
        match &self.dependencies {
            Some(stamps) => !stamps.is_current(),
            None => new_index.is_some_and(|index| index.resolve(reference).is_ok()),
        }
    }
}

pub(super) struct AssetCache {
    textures: FxHashMap<String, CacheEntry<TextureId>>,
    models: FxHashMap<String, CacheEntry<Rc<Model>>>,
    cube: Rc<Model>,
    plane: Rc<Model>,
    sphere: Rc<Model>,
    capsule: Rc<Model>,
    /// Created on first use, and again after an eviction, whose cause may be a changed sidecar or bundle.
    index: Option<AssetIndex>,
    last_poll: Instant,
    last_id_search: Instant,
}

impl AssetCache {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self {
            textures: FxHashMap::default(),
            models: FxHashMap::default(),
            cube: Model::from_primitive(gpu, &Geometry::new_cube()),
            plane: Model::from_primitive(gpu, &Geometry::new_plane()),
            sphere: Model::from_primitive(gpu, &Geometry::new_capsule(0.0)),
            capsule: Model::from_primitive(gpu, &Geometry::new_capsule(0.5)),
            index: None,
            last_poll: Instant::now(),
            last_id_search: Instant::now(),
        }
    }

    /// `path` may also be an asset id. Returns `None` if the file is missing or invalid.
    pub fn load_texture(&mut self, gpu: &mut Gpu, project: &Project, path: &str) -> Option<TextureId> {
        if let Some(entry) = self.textures.get(path) {
            return entry.asset;
        }
        let index = self.index.get_or_insert_with(|| AssetIndex::new(project));
        let entry = CacheEntry::load(project, index, "texture", path, |source, read_file| {
            gpu.create_texture(import_texture(source, read_file)?, TextureParams::default())
        });
        self.textures.entry(path.to_owned()).or_insert(entry).asset
    }

    /// Returns the model and the color with which to draw `mesh`: a placeholder if its file is missing or invalid.
    pub fn load_model(&mut self, gpu: &mut Gpu, project: &Project, mesh: &Mesh) -> (&Rc<Model>, Color) {
        let model = match resolve_primitive(mesh) {
            Primitive::Cube => Some(&self.cube),
            Primitive::Plane => Some(&self.plane),
            Primitive::Sphere => Some(&self.sphere),
            Primitive::Capsule => Some(&self.capsule),
            Primitive::Asset => {
                let path = mesh.asset.as_str();
                if !self.models.contains_key(path) {
                    let index = self.index.get_or_insert_with(|| AssetIndex::new(project));
                    let entry = CacheEntry::load(project, index, "mesh", path, |source, read_file| {
                        Model::from_imported(gpu, import_gltf(source, read_file)?)
                    });
                    self.models.insert(path.to_owned(), entry);
                }
                self.models[path].asset.as_ref()
            }
        };
        model.map_or((&self.cube, PLACEHOLDER_COLOR), |model| (model, mesh.color))
    }

    /// Frees the assets whose files have changed, so that their next use reloads them. It polls the files at most once
    /// per [`FILE_POLL_INTERVAL`].
    pub fn evict_modified(&mut self, gpu: &mut Gpu, project: &Project) {
        if self.last_poll.elapsed() < FILE_POLL_INTERVAL {
            return;
        }
        self.last_poll = Instant::now();
        let new_index = (self.last_id_search.elapsed() >= ID_SEARCH_INTERVAL).then(|| {
            self.last_id_search = Instant::now();
            AssetIndex::new(project)
        });
        let asset_count = self.textures.len() + self.models.len();
        let stale_textures = self.textures.extract_if(|path, entry| entry.is_stale(path, new_index.as_ref()));
        for texture in stale_textures.filter_map(|(_, entry)| entry.asset) {
            gpu.delete_texture(texture);
        }
        let stale_models = self.models.extract_if(|path, entry| entry.is_stale(path, new_index.as_ref()));
        for model in stale_models.filter_map(|(_, entry)| entry.asset) {
            for submesh in &model.submeshes {
                gpu.delete_mesh(submesh.mesh);
                if let Some(texture) = submesh.texture {
                    gpu.delete_texture(texture);
                }
            }
        }
        if self.textures.len() + self.models.len() < asset_count {
            self.index = None;
        }
    }
}
