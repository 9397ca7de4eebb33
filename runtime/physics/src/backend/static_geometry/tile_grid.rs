//! Maps positions in a box of merged tiles back to the tiles' colliders.
//!
//! *Grid space* is world space rotated by the inverse of the grid's rotation, so the tiles are axis-aligned in it.

use super::super::math::{Aabb, DIM, Isometry, Rotation, Vector};
use crate::collider_properties::ColliderId;
use std::ops::Range;

/// A tile's index along each axis.
pub type Cell = [usize; DIM];

/// A non-empty box of cells.
#[derive(Clone)]
pub struct CellRange([Range<usize>; DIM]);

impl From<Cell> for CellRange {
    fn from(cell: Cell) -> Self {
        Self(cell.map(|index| index..index + 1))
    }
}

impl CellRange {
    pub fn contains(&self, cell: Cell) -> bool {
        self.0.iter().zip(&cell).all(|(range, index)| range.contains(index))
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(Range::len).product()
    }

    /// The first axis varies fastest.
    pub fn iter(&self) -> impl Iterator<Item = Cell> + use<> {
        let ranges = self.0.clone();
        let mut next = Some(ranges.each_ref().map(|range| range.start));
        std::iter::from_fn(move || {
            let cell = next.take()?;
            let mut successor = cell;
            for axis in 0..DIM {
                successor[axis] += 1;
                if successor[axis] < ranges[axis].end {
                    next = Some(successor);
                    break;
                }
                successor[axis] = ranges[axis].start;
            }
            Some(cell)
        })
    }

    /// Returns ranges that cover all cells except `cell`. Rows are kept intact, since most sliding is along them.
    pub fn subtract_cell(&self, cell: Cell) -> Vec<Self> {
        debug_assert!(self.contains(cell));
        let mut slice = self.clone();
        let mut remainders = Vec::new();
        for axis in (0..DIM).rev() {
            let Range { start, end } = slice.0[axis];
            for side in [start..cell[axis], cell[axis] + 1..end] {
                if !side.is_empty() {
                    slice.0[axis] = side;
                    remainders.push(slice.clone());
                }
            }
            slice.0[axis] = cell[axis]..cell[axis] + 1;
        }
        remainders
    }
}

/// A box that is completely filled with tiles. Rows and columns may differ in width.
pub struct TileGrid {
    rotation: Rotation,
    /// The ascending grid-space coordinates of the tile boundaries along each axis, including both outer ones.
    boundaries: [Vec<f32>; DIM],
    /// One per cell. The first axis varies fastest.
    colliders: Vec<ColliderId>,
}

impl TileGrid {
    pub fn new(rotation: Rotation, boundaries: [Vec<f32>; DIM], colliders: Vec<ColliderId>) -> Self {
        let grid = Self { rotation, boundaries, colliders };
        debug_assert_eq!(grid.cells().len(), grid.colliders.len());
        grid
    }

    pub fn rotation(&self) -> Rotation {
        self.rotation
    }

    pub fn cells(&self) -> CellRange {
        CellRange(self.boundaries.each_ref().map(|boundaries| 0..boundaries.len() - 1))
    }

    pub fn get_collider(&self, cell: Cell) -> ColliderId {
        self.colliders[(0..DIM).rev().fold(0, |index, axis| index * (self.boundaries[axis].len() - 1) + cell[axis])]
    }

    /// Computes the world pose and the half extents of the box that covers `cells`.
    pub fn compute_box(&self, cells: &CellRange) -> (Isometry, Vector) {
        let mins = Vector::from_array(std::array::from_fn(|axis| self.boundaries[axis][cells.0[axis].start]));
        let maxs = Vector::from_array(std::array::from_fn(|axis| self.boundaries[axis][cells.0[axis].end]));
        (Isometry::from_parts(self.rotation * mins.midpoint(maxs), self.rotation), (maxs - mins) / 2.0)
    }

    /// Computes the smallest distance from a side of the grid-space `aabb` to a boundary between two of `cells`.
    pub fn compute_boundary_distance(&self, cells: &CellRange, aabb: &Aabb) -> f32 {
        let mut min_distance = f32::MAX;
        for axis in 0..DIM {
            let boundaries = self.get_inner_boundaries(cells, axis);
            let (min, max) = (aabb.mins[axis], aabb.maxs[axis]);
            for &boundary in &boundaries[boundaries.partition_point(|&boundary| boundary <= min).saturating_sub(1)..] {
                min_distance = min_distance.min((boundary - min).abs()).min((boundary - max).abs());
                if boundary > max {
                    break;
                }
            }
        }
        min_distance
    }

    /// Returns the part of `cells` that the grid-space `aabb` overlaps, or the closest cells if it overlaps none.
    pub fn find_cells(&self, cells: &CellRange, aabb: &Aabb) -> CellRange {
        CellRange(std::array::from_fn(|axis| {
            let boundaries = self.get_inner_boundaries(cells, axis);
            let offset = boundaries.partition_point(|&boundary| boundary <= aabb.mins[axis]);
            let crossed_count = boundaries[offset..].iter().take_while(|&&boundary| boundary < aabb.maxs[axis]).count();
            let start = cells.0[axis].start + offset;
            start..start + crossed_count + 1
        }))
    }

    /// Returns the cell of `cells` that contains the world-space `point` or is closest to it.
    pub fn find_cell(&self, cells: &CellRange, point: Vector) -> Cell {
        let grid_point = self.rotation.inverse() * point;
        self.find_cells(cells, &Aabb::new(grid_point, grid_point)).0.map(|range| range.start)
    }

    fn get_inner_boundaries(&self, cells: &CellRange, axis: usize) -> &[f32] {
        &self.boundaries[axis][cells.0[axis].start + 1..cells.0[axis].end]
    }
}
