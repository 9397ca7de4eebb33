//! The broad phase for sweeps: finds the pairs of colliders whose swept AABBs overlap.

use super::super::bodies::{BodyStore, ColliderData};
use super::super::geometry::PosedShape;
use super::super::math::{Aabb, Vector, sweep_aabb};
use super::super::rapier;
use rapier::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier::prelude::RigidBodyHandle;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy)]
pub struct SweptPair<'a> {
    /// A collider of a swept body.
    pub collider: &'a ColliderData,
    pub other: &'a ColliderData,
}

/// The translation of a pair during the last step. Rotation is ignored.
pub struct RelativeMotion<'a> {
    pub start: PosedShape<'a>,
    pub other_start: PosedShape<'a>,
    /// Of `collider` relative to `other`.
    pub displacement: Vector,
}

impl SweptPair<'_> {
    pub fn compute_relative_motion(self, store: &BodyStore) -> RelativeMotion<'_> {
        let (displacement, other_displacement) =
            (get_displacement(store, self.collider), get_displacement(store, self.other));
        RelativeMotion {
            start: store.rapier.get_posed_shape(self.collider.handle).translated(-displacement),
            other_start: store.rapier.get_posed_shape(self.other.handle).translated(-other_displacement),
            displacement: displacement - other_displacement,
        }
    }
}

fn get_displacement(store: &BodyStore, collider: &ColliderData) -> Vector {
    store.get_awake_body(collider).map_or(Vector::ZERO, |data| data.motion.displacement)
}

/// Visits each pair once that involves a body in `handles` and passes the collision filter.
pub fn visit_swept_pairs(store: &BodyStore, handles: &[RigidBodyHandle], mut visit: impl FnMut(SweptPair)) {
    let collider_handles = handles.iter().flat_map(|&handle| &store.bodies[handle].colliders);
    let colliders: Vec<&ColliderData> = collider_handles.map(|&handle| &store.colliders[handle]).collect();
    let compute_swept_aabb = |collider: &&ColliderData| {
        sweep_aabb(store.rapier.get_posed_shape(collider.handle).compute_aabb(), -get_displacement(store, collider))
    };
    let swept_aabbs: Vec<Aabb> = colliders.iter().map(compute_swept_aabb).collect();
    let swept_bvh = Bvh::from_leaves(BvhBuildStrategy::Binned, &swept_aabbs);
    let swept_bodies: FxHashSet<RigidBodyHandle> = handles.iter().copied().collect();
    for (index, (&collider, aabb)) in colliders.iter().zip(&swept_aabbs).enumerate() {
        let later_leaves = swept_bvh.intersect_aabb(aabb).filter(|&leaf| leaf as usize > index);
        let swept = later_leaves.map(|leaf| colliders[leaf as usize]);
        let nearby = store.rapier.bvh().intersect_aabb(aabb).filter_map(|leaf| store.colliders.get_by_leaf(leaf));
        let unswept = nearby.filter(|other| other.body().is_none_or(|body| !swept_bodies.contains(&body)));
        for other in swept.chain(unswept) {
            if other.body() != collider.body() && other.properties.should_collide(&collider.properties) {
                visit(SweptPair { collider, other });
            }
        }
    }
}
