//! Caches render items between frames, so that a frame's cost depends only on what moves and what is visible.

use super::culling::{Aabb, Frustum};
use super::interpolation::TransformInterpolator;
use super::item::RenderItem;
use crate::world::State;
use crate::world::{CHUNK_SIZE, Chunk};
use faset_gameplay::glam::Affine3A;
use faset_gameplay::{Component, Entity};
use std::sync::Arc;

/// How an [`ItemCache`] stores a component.
pub(super) enum ItemClass {
    /// The item applies wherever its entity is: a camera, a light or an anchored sprite.
    Unculled { layer: i32 },
    /// The item applies only while its bounds intersect the frustum.
    Culled { layer: i32, local_bounds: Aabb },
}

/// Selects the components of an [`ItemCache`]. It returns `None` for a component that the cache ignores.
type Classifier = fn(&Component) -> Option<ItemClass>;

/// The render items of the components that a [`Classifier`] selects, per chunk of the entity storage.
pub(super) struct ItemCache {
    classify: Classifier,
    chunks: Vec<ChunkCache>,
}

/// What a [`ChunkCache`] must recompute. Each level includes the ones before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum DirtyLevel {
    /// Physics moves bodies without writing to their chunk, so they are always dirty.
    #[default]
    BodyTransforms,
    AllTransforms,
    Components,
}

#[derive(Default)]
struct ChunkCache {
    /// The chunk from which the items were built.
    source: Option<Arc<Chunk>>,
    culled_items: Vec<RenderItem>,
    unculled_items: Vec<RenderItem>,
    /// The indices in `culled_items` of non-static bodies and their descendants.
    moving_indices: Vec<usize>,
    /// Parents in other chunks, with their world matrices at the last update.
    external_parents: Vec<(Entity, Affine3A)>,
    /// The union of the world bounds of `culled_items`.
    bounds: Option<Aabb>,
    /// What interpolation and `late_update` changed in the last update, which the next update must revert.
    previous_dirty_level: DirtyLevel,
}

impl ItemCache {
    pub fn new(classify: Classifier) -> Self {
        Self { classify, chunks: Vec::new() }
    }

    pub fn update(&mut self, state: &State, interpolator: &TransformInterpolator) {
        let chunks = state.entities.chunks();
        self.chunks.resize_with(chunks.len(), ChunkCache::default);
        let mut frame_dirty_levels = vec![DirtyLevel::BodyTransforms; chunks.len()];
        for entity in interpolator.entities_with_transform_override() {
            frame_dirty_levels[entity.index() / CHUNK_SIZE] = DirtyLevel::AllTransforms;
        }
        for entity in interpolator.entities_with_component_override() {
            frame_dirty_levels[entity.index() / CHUNK_SIZE] = DirtyLevel::Components;
        }

        // Thousands of tiles often share one parent, so its matrix is computed once.
        let (mut last_parent, mut last_parent_matrix) = (Entity::NONE, Affine3A::IDENTITY);
        for (chunk_index, (cache, chunk)) in self.chunks.iter_mut().zip(chunks).enumerate() {
            let mut frame_dirty_level = frame_dirty_levels[chunk_index];
            if interpolator.is_chunk_interpolated(chunk_index, chunk) {
                frame_dirty_level = frame_dirty_level.max(DirtyLevel::AllTransforms);
            }
            let mut dirty_level = frame_dirty_level.max(cache.previous_dirty_level);
            cache.previous_dirty_level = frame_dirty_level;

            let is_source_current = cache.source.as_ref().is_some_and(|source| Arc::ptr_eq(source, chunk));
            if dirty_level == DirtyLevel::Components || !is_source_current {
                cache.rebuild_items(state, interpolator, chunk_index, self.classify);
                dirty_level = DirtyLevel::Components;
            }
            for (parent, cached_matrix) in &mut cache.external_parents {
                if last_parent != *parent {
                    (last_parent, last_parent_matrix) = (*parent, interpolator.world_matrix(state, *parent));
                }
                if *cached_matrix != last_parent_matrix {
                    *cached_matrix = last_parent_matrix;
                    dirty_level = dirty_level.max(DirtyLevel::AllTransforms);
                }
            }
            cache.update_transforms(state, interpolator, dirty_level);
        }
    }

    pub fn unculled_items(&self) -> impl Iterator<Item = &RenderItem> {
        self.chunks.iter().flat_map(|cache| &cache.unculled_items)
    }

    pub fn has_culled_items(&self) -> bool {
        self.chunks.iter().any(|cache| !cache.culled_items.is_empty())
    }

    /// Calls `visit` for each culled item that intersects `frustum` and does not intersect `excluded`.
    pub fn for_each_visible<'a>(
        &'a self,
        frustum: &Frustum,
        excluded: Option<&Frustum>,
        mut visit: impl FnMut(&'a RenderItem),
    ) {
        for cache in &self.chunks {
            let Some(chunk_bounds) = cache.bounds else { continue };
            if !frustum.intersects(chunk_bounds) || excluded.is_some_and(|excluded| excluded.contains(chunk_bounds)) {
                continue;
            }
            let is_chunk_inside = frustum.contains(chunk_bounds);
            for item in &cache.culled_items {
                if (is_chunk_inside || frustum.intersects(item.world_bounds))
                    && !excluded.is_some_and(|excluded| excluded.intersects(item.world_bounds))
                {
                    visit(item);
                }
            }
        }
    }
}

impl ChunkCache {
    /// Recreates the items from the chunk's components. [`Self::update_transforms`] must follow.
    fn rebuild_items(
        &mut self,
        state: &State,
        interpolator: &TransformInterpolator,
        chunk_index: usize,
        classify: Classifier,
    ) {
        let chunk = self.source.insert(state.entities.chunks()[chunk_index].clone());
        self.culled_items.clear();
        self.unculled_items.clear();
        self.moving_indices.clear();
        self.external_parents.clear();
        let is_in_chunk = |entity: &Entity| entity.index() / CHUNK_SIZE == chunk_index;
        for (entity, record) in chunk.entities(chunk_index).filter(|(_, record)| !record.is_pending) {
            if let Some(parent) = record.parent.filter(|parent| !is_in_chunk(parent)) {
                self.external_parents.push((parent, Affine3A::IDENTITY));
            }
            // `external_parents` detects the motion of ancestors in other chunks.
            let mut local_root = record;
            while let Some(parent) = local_root.parent.filter(is_in_chunk).and_then(|parent| state.entities.get(parent))
            {
                local_root = parent;
            }
            let is_moving = local_root.has_moving_body();

            for component in interpolator.components(entity, record) {
                let (items, layer, local_bounds) = match classify(component) {
                    None => continue,
                    Some(ItemClass::Unculled { layer }) => (&mut self.unculled_items, layer, Aabb::EMPTY),
                    Some(ItemClass::Culled { layer, local_bounds }) => {
                        if is_moving {
                            self.moving_indices.push(self.culled_items.len());
                        }
                        (&mut self.culled_items, layer, local_bounds)
                    }
                };
                items.push(RenderItem {
                    entity,
                    component: component.clone(),
                    matrix: Affine3A::IDENTITY,
                    order: record.order,
                    layer,
                    flipbook_start: record.flipbook_start,
                    local_bounds,
                    world_bounds: local_bounds,
                });
            }
        }
        self.external_parents.dedup_by_key(|(parent, _)| *parent);
    }

    fn update_transforms(&mut self, state: &State, interpolator: &TransformInterpolator, dirty_level: DirtyLevel) {
        for item in &mut self.unculled_items {
            item.matrix = interpolator.world_matrix(state, item.entity);
        }
        let update_item = |item: &mut RenderItem| {
            item.matrix = interpolator.world_matrix(state, item.entity);
            item.world_bounds = item.local_bounds.transform_by(&item.matrix);
        };
        match dirty_level {
            DirtyLevel::BodyTransforms if self.moving_indices.is_empty() => return,
            DirtyLevel::BodyTransforms => {
                for &index in &self.moving_indices {
                    update_item(&mut self.culled_items[index]);
                }
            }
            DirtyLevel::AllTransforms | DirtyLevel::Components => self.culled_items.iter_mut().for_each(update_item),
        }
        self.bounds = self.culled_items.iter().map(|item| item.world_bounds).reduce(Aabb::union);
    }
}
