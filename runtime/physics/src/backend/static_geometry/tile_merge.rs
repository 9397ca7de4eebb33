//! Merges adjacent static boxes into larger boxes, which removes their internal edges and reduces the shape count.
//!
//! Tiles with equal rotation and properties are merged one axis at a time: into rows, then layers, then volumes. Two
//! blocks merge only if they share a whole face with the same tile boundaries.

use super::super::geometry::shapes;
use super::super::math::{Aabb, DIM, Isometry, Vector, from_rotation};
use super::super::tolerances::{COPLANAR_TOLERANCE, MAX_MERGED_TILES, MIN_TILE_SIZE, TILE_ALIGNMENT_TOLERANCE};
use super::static_shape::StaticShape;
use super::tile_grid::TileGrid;
use crate::collider_properties::{ColliderId, ColliderProperties};
use smallvec::SmallVec;
use std::sync::Arc;

const Y_AXIS: usize = 1;

/// A static box collider that is not a sensor.
pub struct Tile {
    pub id: ColliderId,
    pub pose: Isometry,
    pub half_extents: Vector,
    pub properties: ColliderProperties,
}

/// Appends shapes that cover `tiles` to `output`.
pub fn merge_tiles(tiles: &mut [Tile], output: &mut Vec<StaticShape>) {
    let is_compatible = |a: &Tile, b: &Tile| a.properties == b.properties && a.pose.rotation == b.pose.rotation;
    if !tiles.array_windows().all(|[a, b]| is_compatible(a, b)) {
        tiles.sort_by_cached_key(|tile| {
            (tile.properties.sort_key(), from_rotation(tile.pose.rotation).to_array().map(f32::to_bits))
        });
    }
    for group in tiles.chunk_by(is_compatible) {
        merge_group(group, output);
    }
}

/// All of `tiles` have the same rotation and properties.
fn merge_group(tiles: &[Tile], output: &mut Vec<StaticShape>) {
    let Tile { pose: Isometry { rotation, .. }, properties, .. } = tiles[0];
    let to_grid_aabb =
        |tile: &Tile| Aabb::from_half_extents(rotation.inverse() * tile.pose.translation, tile.half_extents);
    let tile_aabbs: Vec<Aabb> = tiles.iter().map(to_grid_aabb).collect();
    let to_block = |(index, &aabb)| Block { aabb, tile_counts: [1; DIM], tile_indices: SmallVec::from(&[index]) };
    let mut blocks: Vec<Block> = (0..).zip(&tile_aabbs).map(to_block).collect();
    for axis in 0..DIM {
        // Each layer of one-way tiles is a separate platform.
        if !(properties.one_way && axis == Y_AXIS) {
            blocks = merge_along_axis(axis, blocks, &tile_aabbs);
        }
    }
    for block in blocks {
        if let [index] = block.tile_indices[..] {
            let Tile { id, pose, half_extents, properties } = tiles[index as usize];
            output.push(StaticShape::from_collider(id, shapes::create_cuboid(half_extents), pose, properties));
        } else {
            let boundaries = std::array::from_fn(|axis| block.iter_boundaries(axis, &tile_aabbs).collect());
            let colliders = block.tile_indices.iter().map(|&index| tiles[index as usize].id).collect();
            let grid = TileGrid::new(rotation, boundaries, colliders);
            output.push(StaticShape::from_tiles(grid.cells(), Arc::new(grid), properties));
        }
    }
}

fn merge_along_axis(axis: usize, mut blocks: Vec<Block>, tile_aabbs: &[Aabb]) -> Vec<Block> {
    // The bias of 0.25 keeps round coordinates away from the quantization steps.
    let quantize = |corner: Vector| corner.to_array().map(|value| (value / COPLANAR_TOLERANCE + 0.25).floor() as i32);
    // Sort by cross-section and then by position along `axis`, so that mergeable blocks are consecutive.
    blocks.sort_by_cached_key(|block| {
        let mut cross_section = [quantize(block.aabb.mins), quantize(block.aabb.maxs)];
        let start = cross_section[0][axis];
        (cross_section[0][axis], cross_section[1][axis]) = (0, 0);
        (cross_section, start)
    });
    let mut merged: Vec<Block> = Vec::new();
    for block in blocks {
        if let Some(last) = merged.last_mut()
            && last.can_append(&block, axis, tile_aabbs)
        {
            last.aabb.maxs[axis] = block.aabb.maxs[axis];
            last.tile_counts[axis] += 1;
            last.tile_indices.extend(block.tile_indices);
        } else {
            merged.push(block);
        }
    }
    merged
}

/// Tiles that fill one box.
struct Block {
    /// In grid space.
    aabb: Aabb,
    tile_counts: [usize; DIM],
    /// The first axis varies fastest.
    tile_indices: SmallVec<u32, 2>,
}

impl Block {
    fn iter_boundaries(&self, axis: usize, tile_aabbs: &[Aabb]) -> impl Iterator<Item = f32> {
        let stride: usize = self.tile_counts[..axis].iter().product();
        let tile_indices = (0..self.tile_counts[axis]).map(move |index| self.tile_indices[index * stride]);
        tile_indices.map(move |index| tile_aabbs[index as usize].mins[axis]).chain([self.aabb.maxs[axis]])
    }

    fn can_append(&self, next: &Self, axis: usize, tile_aabbs: &[Aabb]) -> bool {
        let is_aligned = |(a, b): (f32, f32)| (a - b).abs() <= TILE_ALIGNMENT_TOLERANCE;
        let has_same_boundaries = |axis: usize| {
            self.tile_counts[axis] == next.tile_counts[axis]
                && self.iter_boundaries(axis, tile_aabbs).zip(next.iter_boundaries(axis, tile_aabbs)).all(is_aligned)
        };
        self.tile_counts[axis] < MAX_MERGED_TILES
            && is_aligned((self.aabb.maxs[axis], next.aabb.mins[axis]))
            && self.aabb.extents().min(next.aabb.extents()).min_element() >= MIN_TILE_SIZE
            && (0..DIM).filter(|&other_axis| other_axis != axis).all(has_same_boundaries)
    }
}
