//! The data that is attached to each Rapier collider.

use super::super::geometry::shapes;
use super::super::math::Vector;
use super::super::rapier;
use super::super::static_geometry::internal_edges::InternalEdge;
use super::super::static_geometry::{CellRange, StaticShape, TileGrid};
use crate::collider_properties::{ColliderId, ColliderProperties};
use crate::sparse_array::ensure_slot;
use faset_gameplay::Entity;
use rapier::parry::shape::{Shape, SharedShape};
use rapier::prelude::{
    ActiveCollisionTypes, ActiveEvents, ActiveHooks, CoefficientCombineRule, ColliderBuilder, ColliderHandle, Group,
    InteractionGroups, InteractionTestMode, RigidBodyHandle,
};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

#[derive(Clone)]
pub struct ColliderData {
    pub handle: ColliderHandle,
    pub properties: ColliderProperties,
    pub owner: ColliderOwner,
}

#[derive(Clone)]
pub enum ColliderOwner {
    Body {
        handle: RigidBodyHandle,
        id: ColliderId,
        round_shape: Option<RoundShape>,
        /// In the collider's frame.
        centroid: Vector,
    },
    Static {
        shape: Arc<StaticShape>,
        internal_edges: Option<Arc<[InternalEdge]>>,
        /// Whether a body has ever come near an edge of the shape. Contacts with an edge need the contact hook.
        has_body_near_edge: bool,
    },
}

/// Identifies a one-way collider that a body can drop through.
#[derive(Clone, Copy, PartialEq)]
pub enum PlatformId {
    Body(Entity),
    /// A `StaticShape::id`.
    StaticShape(u64),
}

/// A capsule or a ball, in the frame of its body's center of mass.
#[derive(Clone, Copy)]
pub struct RoundShape {
    center: Vector,
    half_height: f32,
    pub radius: f32,
}

impl RoundShape {
    pub fn from_shape(shape: &dyn Shape, center: Vector) -> Option<Self> {
        let radius = shapes::get_border_radius(shape);
        let half_height = shape.as_capsule().map_or(0.0, |capsule| capsule.half_height());
        (radius > 0.0).then_some(Self { center, half_height, radius })
    }

    pub fn project_onto_axis(&self, point: Vector) -> Vector {
        self.center + Vector::Y * (point.y - self.center.y).max(-self.half_height).min(self.half_height)
    }
}

impl ColliderData {
    /// `None` for static geometry.
    pub fn body(&self) -> Option<RigidBodyHandle> {
        match self.owner {
            ColliderOwner::Body { handle, .. } => Some(handle),
            ColliderOwner::Static { .. } => None,
        }
    }

    /// The id of a collider that is not a box of merged tiles.
    pub fn id(&self) -> ColliderId {
        debug_assert!(self.as_tiles().is_none(), "merged tiles need `get_id_at`");
        self.get_id_at(Vector::ZERO)
    }

    /// `point` selects the tile in a box of merged tiles.
    pub fn get_id_at(&self, point: Vector) -> ColliderId {
        match &self.owner {
            ColliderOwner::Body { id, .. } => *id,
            ColliderOwner::Static { shape, .. } => shape.get_collider_at(point),
        }
    }

    pub fn as_tiles(&self) -> Option<(&TileGrid, &CellRange)> {
        let ColliderOwner::Static { shape, .. } = &self.owner else { return None };
        shape.as_tiles()
    }

    pub fn platform_id(&self) -> PlatformId {
        match &self.owner {
            ColliderOwner::Body { id, .. } => PlatformId::Body(id.entity),
            ColliderOwner::Static { shape, .. } => PlatformId::StaticShape(shape.id),
        }
    }

    pub fn internal_edges(&self) -> &[InternalEdge] {
        match &self.owner {
            ColliderOwner::Static { internal_edges: Some(edges), .. } => edges,
            ColliderOwner::Static { internal_edges: None, .. } | ColliderOwner::Body { .. } => &[],
        }
    }

    /// Computes the minimal set of hooks, since any hook disables Rapier's contact recycling for the collider's pairs.
    /// A body's `HookState` can add to it.
    pub fn compute_active_hooks(&self) -> ActiveHooks {
        let has_body_near_edge = matches!(self.owner, ColliderOwner::Static { has_body_near_edge: true, .. });
        let properties = &self.properties;
        let filters_sweeps = properties.one_way || has_body_near_edge && !self.internal_edges().is_empty();
        let modifies_contacts = filters_sweeps || has_body_near_edge || properties.restitution > 0.0;

        let mut hooks = ActiveHooks::empty();
        hooks.set(ActiveHooks::FILTER_INTERSECTION_PAIR, properties.needs_filter_hook());
        hooks.set(ActiveHooks::FILTER_CONTACT_PAIRS, filters_sweeps || properties.needs_filter_hook());
        hooks.set(ActiveHooks::MODIFY_SOLVER_CONTACTS, modifies_contacts);
        hooks
    }
}

pub fn to_interaction_groups(properties: &ColliderProperties) -> InteractionGroups {
    let [category, mask] = properties.to_group_bits().map(Group::from_bits_retain);
    InteractionGroups::new(category, mask, InteractionTestMode::And)
}

/// The density is zero because mass properties are set on the body.
pub fn create_collider_builder(shape: SharedShape, properties: &ColliderProperties) -> ColliderBuilder {
    let collision_types = if properties.sensor {
        ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED
    } else {
        ActiveCollisionTypes::default()
    };
    ColliderBuilder::new(shape)
        .density(0.0)
        .friction(properties.friction)
        .friction_combine_rule(CoefficientCombineRule::GeometricMean)
        .restitution(properties.restitution)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .collision_groups(to_interaction_groups(properties))
        .active_events(ActiveEvents::COLLISION_EVENTS)
        .sensor(properties.sensor)
        .active_collision_types(collision_types)
}

#[derive(Clone, Default)]
pub struct ColliderDataSet {
    /// Indexed by handle index.
    slots: Vec<Option<ColliderData>>,
    sensor_count: usize,
}

fn get_collider_index(handle: ColliderHandle) -> usize {
    handle.into_raw_parts().0 as usize
}

impl ColliderDataSet {
    pub fn has_sensors(&self) -> bool {
        self.sensor_count > 0
    }

    /// `leaf` is a leaf of Rapier's BVH, which keeps removed colliders until the next step.
    pub fn get_by_leaf(&self, leaf: u32) -> Option<&ColliderData> {
        self.slots.get(leaf as usize)?.as_ref()
    }

    /// Returns `None` for a removed collider, which Rapier's pairs refer to until the next step.
    pub fn get(&self, handle: ColliderHandle) -> Option<&ColliderData> {
        self.slots.get(get_collider_index(handle))?.as_ref().filter(|data| data.handle == handle)
    }

    pub(super) fn insert(&mut self, data: ColliderData) {
        self.sensor_count += usize::from(data.properties.sensor);
        let previous = ensure_slot(&mut self.slots, get_collider_index(data.handle)).replace(data);
        debug_assert!(previous.is_none(), "Rapier reused the index of a live collider");
    }

    pub(super) fn remove(&mut self, handle: ColliderHandle) {
        self.sensor_count -= usize::from(self[handle].properties.sensor);
        self.slots[get_collider_index(handle)] = None;
    }
}

impl Index<ColliderHandle> for ColliderDataSet {
    type Output = ColliderData;

    fn index(&self, handle: ColliderHandle) -> &ColliderData {
        self.slots[get_collider_index(handle)].as_ref().expect("every Rapier collider has a `ColliderData`")
    }
}

impl IndexMut<ColliderHandle> for ColliderDataSet {
    fn index_mut(&mut self, handle: ColliderHandle) -> &mut ColliderData {
        self.slots[get_collider_index(handle)].as_mut().expect("every Rapier collider has a `ColliderData`")
    }
}
