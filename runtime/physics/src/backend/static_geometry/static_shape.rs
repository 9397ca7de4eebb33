//! One immutable convex shape of the static geometry.

use super::super::geometry::{PosedShape, shapes};
use super::super::math::{Aabb, Isometry, Vector};
use super::super::rapier;
use super::tile_grid::{CellRange, TileGrid};
use crate::collider_properties::{ColliderId, ColliderProperties};
use rapier::parry::shape::{Cuboid, SharedShape};
use std::sync::Arc;

/// A collider, one face of a chain or a mesh, or a box of merged tiles.
pub struct StaticShape {
    /// Assigned on insertion into the tree, and never reused in that world. It is 0 before then.
    pub id: u64,
    pub shape: SharedShape,
    pub pose: Isometry,
    pub aabb: Aabb,
    pub properties: ColliderProperties,
    source: ShapeSource,
}

enum ShapeSource {
    Collider(ColliderId),
    Tiles(Arc<TileGrid>, CellRange),
}

impl StaticShape {
    fn new(shape: SharedShape, pose: Isometry, properties: ColliderProperties, source: ShapeSource) -> Self {
        Self { id: 0, aabb: shape.compute_aabb(&pose), shape, pose, properties, source }
    }

    pub fn from_collider(id: ColliderId, shape: SharedShape, pose: Isometry, properties: ColliderProperties) -> Self {
        Self::new(shape, pose, properties, ShapeSource::Collider(id))
    }

    pub fn from_tiles(cells: CellRange, grid: Arc<TileGrid>, properties: ColliderProperties) -> Self {
        let (pose, half_extents) = grid.compute_box(&cells);
        Self::new(shapes::create_cuboid(half_extents), pose, properties, ShapeSource::Tiles(grid, cells))
    }

    pub fn as_posed(&self) -> PosedShape<'_> {
        PosedShape { shape: &*self.shape, pose: self.pose }
    }

    /// The grid and the cells that the shape covers, if it is a box of merged tiles.
    pub fn as_tiles(&self) -> Option<(&TileGrid, &CellRange)> {
        let ShapeSource::Tiles(grid, cells) = &self.source else { return None };
        Some((grid, cells))
    }

    /// Returns the source collider that contains `point` or is closest to it.
    pub fn get_collider_at(&self, point: Vector) -> ColliderId {
        match &self.source {
            ShapeSource::Collider(id) => *id,
            ShapeSource::Tiles(grid, cells) => grid.get_collider(grid.find_cell(cells, point)),
        }
    }

    /// Returns shapes that cover this one except for the source collider at `point`.
    pub fn subtract_collider_at(&self, point: Vector) -> Vec<Self> {
        let ShapeSource::Tiles(grid, cells) = &self.source else { return Vec::new() };
        let remainders = cells.subtract_cell(grid.find_cell(cells, point));
        remainders.into_iter().map(|cells| Self::from_tiles(cells, Arc::clone(grid), self.properties)).collect()
    }

    /// Visits the source colliders that `shape` overlaps.
    pub fn visit_overlapped_colliders(&self, shape: PosedShape, mut visit: impl FnMut(ColliderId)) {
        if !shape.intersects(self.as_posed()) {
            return;
        }
        match &self.source {
            ShapeSource::Collider(id) => visit(*id),
            ShapeSource::Tiles(grid, cells) => {
                let grid_space_pose = Isometry::from_parts(Vector::ZERO, grid.rotation()).inv_mul(&shape.pose);
                for cell in grid.find_cells(cells, &shape.shape.compute_aabb(&grid_space_pose)).iter() {
                    let (pose, half_extents) = grid.compute_box(&cell.into());
                    if shape.intersects(PosedShape { shape: &Cuboid::new(half_extents), pose }) {
                        visit(grid.get_collider(cell));
                    }
                }
            }
        }
    }
}
