//! The dimension-independent attributes of a collider: its identity, material and collision filter.

use faset_gameplay::{Collider, Entity, Filter};

/// Identifies a collider in events and query hits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ColliderId {
    pub entity: Entity,
    /// The index into `RigidBody::colliders`.
    pub index: u32,
}

/// A collider's material and collision filter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ColliderProperties {
    pub category_bits: u64,
    pub mask_bits: u64,
    pub friction: f32,
    pub restitution: f32,
    pub restitution_threshold: f32,
    pub sensor: bool,
    pub one_way: bool,
}

/// Filters have 64 bits and Rapier's groups have 32. This many low bits map one to one; Rapier's top bit is the OR of
/// all the others.
const EXACT_BIT_COUNT: u32 = 31;

impl From<&Collider> for ColliderProperties {
    fn from(collider: &Collider) -> Self {
        let &Collider { category_bits, mask_bits, friction, restitution, restitution_threshold, sensor, .. } = collider;
        let one_way = collider.one_way && !sensor;
        Self { category_bits, mask_bits, friction, restitution, restitution_threshold, sensor, one_way }
    }
}

impl ColliderProperties {
    /// Whether each collider's category intersects the other's mask.
    pub fn should_collide(&self, other: &Self) -> bool {
        self.category_bits & other.mask_bits != 0 && other.category_bits & self.mask_bits != 0
    }

    pub fn passes_filter(&self, filter: &Filter) -> bool {
        self.category_bits & filter.mask_bits != 0
            && (filter.category_bits == 0 || self.mask_bits & filter.category_bits != 0)
            && (filter.sensors || !self.sensor)
            && (filter.one_way || !self.one_way)
    }

    /// The category and the mask, folded to 32 bits. They accept every pair that the 64-bit filter accepts.
    pub fn to_group_bits(self) -> [u32; 2] {
        [self.category_bits, self.mask_bits]
            .map(|bits| bits as u32 | u32::from(bits >> EXACT_BIT_COUNT != 0) << EXACT_BIT_COUNT)
    }

    /// Whether the folded mask accepts categories that the 64-bit mask rejects.
    pub fn needs_filter_hook(&self) -> bool {
        ![0, u64::MAX >> EXACT_BIT_COUNT].contains(&(self.mask_bits >> EXACT_BIT_COUNT))
    }

    /// A key that sorts equal properties next to each other.
    pub fn sort_key(&self) -> impl Ord + use<> {
        let material = [self.friction, self.restitution, self.restitution_threshold].map(f32::to_bits);
        (self.category_bits, self.mask_bits, material, [self.sensor, self.one_way])
    }
}
