//! A spatial index of static shapes that world copies share.
//!
//! It is a stack of immutable BVHs, each less than half the size of the one below. An insertion rebuilds only the small
//! trees on top, and a removal sets a tombstone bit.

use super::super::math::Aabb;
use super::super::rapier;
use super::static_shape::StaticShape;
use crate::collider_properties::ColliderId;
use rapier::parry::partitioning::{Bvh, BvhBuildStrategy};
use std::sync::Arc;

/// One BVH of the stack.
#[derive(Clone)]
pub struct Level {
    bvh: Arc<Bvh>,
    /// Indexed by BVH leaf.
    shapes: Arc<[Arc<StaticShape>]>,
    /// One bit per leaf, set once the shape is removed.
    tombstones: Arc<[u64]>,
    live_count: usize,
}

impl Level {
    fn new(shapes: Vec<Arc<StaticShape>>) -> Self {
        let bvh = Bvh::from_iter(BvhBuildStrategy::Binned, shapes.iter().map(|shape| shape.aabb).enumerate());
        let tombstones = vec![0; shapes.len().div_ceil(64)].into();
        Self { bvh: Arc::new(bvh), live_count: shapes.len(), shapes: shapes.into(), tombstones }
    }

    pub fn bvh(&self) -> &Bvh {
        &self.bvh
    }

    /// Returns `None` for a removed shape.
    pub fn get_shape(&self, leaf: u32) -> Option<&Arc<StaticShape>> {
        (self.tombstones[leaf as usize / 64] >> (leaf % 64) & 1 == 0).then(|| &self.shapes[leaf as usize])
    }

    fn iter(&self) -> impl Iterator<Item = &Arc<StaticShape>> {
        (0..self.shapes.len() as u32).filter_map(|leaf| self.get_shape(leaf))
    }
}

/// The effect of removing one collider from the tree.
pub struct ShapeRemoval {
    /// The collider's AABB.
    pub aabb: Aabb,
    /// The shapes that contained the collider.
    pub removed: Vec<Arc<StaticShape>>,
    /// New shapes that cover the other tiles of `removed`.
    pub remainders: Vec<Arc<StaticShape>>,
}

#[derive(Clone, Default)]
pub struct StaticShapeTree {
    levels: Vec<Level>,
    last_id: u64,
}

impl StaticShapeTree {
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    pub fn shape_count(&self) -> usize {
        self.levels.iter().map(|level| level.live_count).sum()
    }

    pub fn intersect_aabb<'a>(&'a self, aabb: &'a Aabb) -> impl Iterator<Item = &'a Arc<StaticShape>> {
        self.levels.iter().flat_map(|level| level.bvh.intersect_aabb(aabb).filter_map(|leaf| level.get_shape(leaf)))
    }

    /// Returns the shapes with their assigned ids.
    pub fn insert_shapes(&mut self, shapes: Vec<StaticShape>) -> Vec<Arc<StaticShape>> {
        let mut inserted = Vec::with_capacity(shapes.len());
        for mut shape in shapes {
            self.last_id += 1;
            shape.id = self.last_id;
            inserted.push(Arc::new(shape));
        }
        if !inserted.is_empty() {
            let mut level_shapes = inserted.clone();
            while let Some(level) = self.levels.pop_if(|top| top.live_count <= 2 * level_shapes.len()) {
                level_shapes.extend(level.iter().cloned());
            }
            self.levels.push(Level::new(level_shapes));
        }
        inserted
    }

    /// Removes the collider `id`, whose bounds are `aabb`.
    pub fn remove_collider(&mut self, id: ColliderId, aabb: Aabb) -> ShapeRemoval {
        let mut removed = Vec::new();
        for level in &mut self.levels {
            for leaf in level.bvh.intersect_aabb(&aabb) {
                if let Some(shape) = level.get_shape(leaf)
                    && shape.get_collider_at(aabb.center()) == id
                {
                    removed.push(Arc::clone(shape));
                    Arc::make_mut(&mut level.tombstones)[leaf as usize / 64] |= 1 << (leaf % 64);
                    level.live_count -= 1;
                }
            }
            // Compact a level that is mostly tombstones.
            if level.live_count > 0 && level.live_count * 4 < level.shapes.len() {
                *level = Level::new(level.iter().cloned().collect());
            }
        }
        self.levels.retain(|level| level.live_count > 0);
        let remainders = removed.iter().flat_map(|shape| shape.subtract_collider_at(aabb.center())).collect();
        ShapeRemoval { aabb, remainders: self.insert_shapes(remainders), removed }
    }
}
