//! Static bodies, stored outside Rapier.
//!
//! Requirements: a level of any size adds nothing to the cost of a step or of a world copy, and events and hits still
//! identify each tile.
//!
//! Algorithm: inserted bodies wait for a commit, which splits them into convex shapes and merges adjacent boxes
//! (`tile_merge`). `streaming` loads the shapes near bodies into Rapier. A static body that gets a joint or changes its
//! type is *promoted*: it leaves the static geometry for good and gets a Rapier body.
//!
//! Data: the body descriptions by entity, and immutable shapes in a `StaticShapeTree`. Copies share both.

pub mod internal_edges;
mod shape_tree;
mod static_shape;
mod tile_grid;
mod tile_merge;

use super::geometry::shapes;
use super::math::{Aabb, BoundingVolume, to_isometry, to_vector};
use super::tolerances::COPLANAR_TOLERANCE;
use crate::collider_properties::{ColliderId, ColliderProperties};
use crate::sparse_array::SparseArray;
use faset_gameplay::glam::Vec3;
use faset_gameplay::{Entity, Pose, RigidBody, Shape as ShapeDef};
pub use shape_tree::{ShapeRemoval, StaticShapeTree};
pub use static_shape::StaticShape;
use std::sync::Arc;
pub use tile_grid::{CellRange, TileGrid};
use tile_merge::Tile;

#[derive(Clone)]
pub struct StaticBody {
    pub entity: Entity,
    pub pose: Pose,
    pub scale: Vec3,
    pub definition: Arc<RigidBody>,
}

impl StaticBody {
    /// Computes a slightly enlarged world AABB for each collider.
    pub fn compute_collider_aabbs(&self) -> impl Iterator<Item = (ColliderId, Aabb)> {
        let body_pose = to_isometry(self.pose);
        (0..).zip(&self.definition.colliders).map(move |(index, collider)| {
            let pose = body_pose.prepend_translation(to_vector(collider.offset * self.scale));
            let aabb = shapes::compute_local_aabb(&collider.shape, self.scale).transform_by(&pose);
            (ColliderId { entity: self.entity, index }, aabb.loosened(COPLANAR_TOLERANCE))
        })
    }

    /// Appends solid boxes, which can be merged, to `tiles`, and all other colliders to `static_shapes`.
    fn split_into_shapes(&self, tiles: &mut Vec<Tile>, static_shapes: &mut Vec<StaticShape>) {
        let body_pose = to_isometry(self.pose);
        for (index, collider) in (0..).zip(&self.definition.colliders) {
            let (id, properties) = (ColliderId { entity: self.entity, index }, ColliderProperties::from(collider));
            let pose = body_pose.prepend_translation(to_vector(collider.offset * self.scale));
            if let ShapeDef::Box { half_extents } = collider.shape
                && !properties.sensor
            {
                tiles.push(Tile { id, pose, half_extents: to_vector(half_extents * self.scale.abs()), properties });
            } else {
                for shape in shapes::create_convex_shapes(&collider.shape, self.scale) {
                    static_shapes.push(StaticShape::from_collider(id, shape, pose, properties));
                }
            }
        }
    }
}

#[derive(Clone)]
struct Entry {
    body: StaticBody,
    /// Whether the tree has the body's shapes. It is false before the commit, and for a disabled body.
    is_in_tree: bool,
}

#[derive(Clone, Default)]
pub struct StaticGeometry {
    /// Indexed by entity index.
    entries: SparseArray<Entry>,
    uncommitted: Vec<Entity>,
    tree: StaticShapeTree,
}

impl StaticGeometry {
    pub fn tree(&self) -> &StaticShapeTree {
        &self.tree
    }

    pub fn is_committed(&self) -> bool {
        self.uncommitted.is_empty()
    }

    pub fn unshared_bytes(&self) -> usize {
        self.entries.unshared_bytes()
    }

    pub fn get_body(&self, entity: Entity) -> Option<&StaticBody> {
        self.entries.get(entity.index()).map(|entry| &entry.body).filter(|body| body.entity == entity)
    }

    /// The body has no shapes until the next commit.
    pub fn insert_body(&mut self, body: StaticBody) {
        self.uncommitted.push(body.entity);
        let slot = self.entries.slot_mut(body.entity.index());
        debug_assert!(slot.is_none(), "the index of {:?} already has a static body", body.entity);
        *slot = Some(Entry { body, is_in_tree: false });
    }

    /// Builds the shapes of the bodies that were inserted since the last commit, and returns those shapes.
    pub fn commit(&mut self) -> Vec<Arc<StaticShape>> {
        let (mut tiles, mut static_shapes) = (Vec::with_capacity(self.uncommitted.len()), Vec::new());
        for entity in std::mem::take(&mut self.uncommitted) {
            // Within one batch, a body may have been removed, or its index reused.
            if let Some(entry) = self.entries.slot_mut(entity.index())
                && entry.body.definition.enabled
                && !entry.is_in_tree
            {
                entry.is_in_tree = true;
                entry.body.split_into_shapes(&mut tiles, &mut static_shapes);
            }
        }
        tile_merge::merge_tiles(&mut tiles, &mut static_shapes);
        self.tree.insert_shapes(static_shapes)
    }

    /// Removes and returns a body, and calls `on_removal` for each of its colliders that was in the tree.
    pub fn remove_body(&mut self, entity: Entity, mut on_removal: impl FnMut(ShapeRemoval)) -> Option<StaticBody> {
        self.get_body(entity)?;
        let Entry { body, is_in_tree } = self.entries.slot_mut(entity.index()).take()?;
        if is_in_tree {
            for (id, aabb) in body.compute_collider_aabbs() {
                on_removal(self.tree.remove_collider(id, aabb));
            }
        }
        Some(body)
    }
}
