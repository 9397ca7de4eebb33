//! Caches the edges of convex hulls and triangle meshes between frames, because computing them is slow.

use super::mesh_outline::{MeshEdge, extract_mesh_edges};
use faset_gameplay::glam::Vec3;
use faset_gameplay::{Dimension, RigidBody};
use faset_runtime::render_extract::hull_edges;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

const MAX_CACHED_HULLS: usize = 20_000;

type HullEdges = Rc<[[Vec3; 2]]>;

struct MeshEntry {
    /// Keeps the address in the key from being reused.
    body: Arc<RigidBody>,
    edges: Rc<[MeshEdge]>,
}

#[derive(Default)]
pub struct OutlineCache {
    /// The key is the dimension and the bits of the points.
    hulls: FxHashMap<(u8, Vec<[u32; 3]>), HullEdges>,
    /// The key is the body's address and the collider's index: a mesh is too large to hash in each frame.
    meshes: FxHashMap<(*const RigidBody, usize), MeshEntry>,
    /// The entries of the previous frame that this frame has not used.
    unused_meshes: FxHashMap<(*const RigidBody, usize), MeshEntry>,
}

impl OutlineCache {
    /// Evicts the meshes that the previous frame did not draw.
    pub(super) fn begin_frame(&mut self) {
        self.unused_meshes = std::mem::take(&mut self.meshes);
    }

    pub(super) fn get_or_compute_hull_edges(&mut self, dimension: Dimension, points: &[Vec3]) -> HullEdges {
        if self.hulls.len() > MAX_CACHED_HULLS {
            self.hulls.clear();
        }
        let key = (dimension as u8, points.iter().map(|point| point.to_array().map(f32::to_bits)).collect());
        self.hulls.entry(key).or_insert_with(|| hull_edges(dimension, points).into()).clone()
    }

    /// `points` and `indices` are those of the collider of `body` at `collider_index`.
    pub(super) fn get_or_compute_mesh_edges(
        &mut self,
        body: &Arc<RigidBody>,
        collider_index: usize,
        points: &[Vec3],
        indices: &[[u32; 3]],
    ) -> Rc<[MeshEdge]> {
        let key = (Arc::as_ptr(body), collider_index);
        let entry = self.meshes.entry(key).or_insert_with(|| {
            let create_entry = || MeshEntry { body: body.clone(), edges: extract_mesh_edges(points, indices).into() };
            self.unused_meshes.remove(&key).unwrap_or_else(create_entry)
        });
        debug_assert!(Arc::ptr_eq(&entry.body, body));
        entry.edges.clone()
    }
}
