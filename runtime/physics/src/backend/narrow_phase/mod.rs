//! Contact manifold generation: Rapier's default dispatcher, with one fast path and three corrections for convex pairs.
//!
//! For each pair, in order:
//!
//! 1. `box_face` handles a box that lies on one face of a larger box.
//! 2. `stale_normal` discards the cached normal of a pair that penetrates.
//! 3. `zero_separation` offsets a touching pair that uses GJK.
//! 4. `large_box_crop` shrinks a large box, and Rapier computes the manifold.
//!
//! The only state is the manifold of the previous step, which Rapier stores.

mod box_face;
mod convex_pair;
mod stale_normal;
mod zero_separation;

use super::math::{Isometry, Vector};
use super::rapier;
use convex_pair::ConvexPair;
use rapier::parry::query::details::NormalConstraints;
use rapier::parry::query::{
    ClosestPoints, Contact, ContactManifold, ContactManifoldsWorkspace, DefaultQueryDispatcher, NonlinearRigidMotion,
    PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit, ShapeCastOptions, ShapeDistance, ShapeIntersection,
    Unsupported,
};
use rapier::parry::shape::Shape;
#[cfg(test)]
pub use zero_separation::has_gjk_failed;

pub struct Dispatcher;

impl<M, C> PersistentQueryDispatcher<M, C> for Dispatcher
where
    M: Default + Clone + Send + Sync,
    C: Default + Copy + Send + Sync,
{
    fn contact_manifolds(
        &self,
        pose12: &Isometry,
        shape1: &dyn Shape,
        shape2: &dyn Shape,
        prediction: f32,
        manifolds: &mut Vec<ContactManifold<M, C>>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        if !(shape1.is_convex() && shape2.is_convex()) {
            return DefaultQueryDispatcher.contact_manifolds(pose12, shape1, shape2, prediction, manifolds, workspace);
        }
        if manifolds.is_empty() {
            manifolds.reserve_exact(1);
            manifolds.push(ContactManifold::new());
        }
        self.contact_manifold_convex_convex(pose12, shape1, shape2, None, None, prediction, &mut manifolds[0])
    }

    fn contact_manifold_convex_convex(
        &self,
        pose12: &Isometry,
        shape1: &dyn Shape,
        shape2: &dyn Shape,
        constraints1: Option<&dyn NormalConstraints>,
        constraints2: Option<&dyn NormalConstraints>,
        prediction: f32,
        manifold: &mut ContactManifold<M, C>,
    ) -> Result<(), Unsupported> {
        let is_unconstrained = constraints1.is_none() && constraints2.is_none();
        if is_unconstrained && box_face::try_update_manifold(pose12, shape1, shape2, prediction, manifold) {
            return Ok(());
        }
        let pair = ConvexPair { shape1, shape2, constraints1, constraints2 };
        let previous_separation = convex_pair::get_min_separation(manifold);
        stale_normal::discard_if_penetrating(manifold, previous_separation);
        zero_separation::update_manifold(&pair, pose12, prediction, previous_separation, manifold)
    }
}

macro_rules! delegate_to_default_dispatcher {
    ($($name:ident($($argument:ident: $type:ty),*) -> $output:ty;)*) => {$(
        fn $name(&self, $($argument: $type),*) -> Result<$output, Unsupported> {
            DefaultQueryDispatcher.$name($($argument),*)
        }
    )*};
}

impl QueryDispatcher for Dispatcher {
    delegate_to_default_dispatcher! {
        intersection_test(pose12: &Isometry, shape1: &dyn Shape, shape2: &dyn Shape) -> ShapeIntersection;
        distance(pose12: &Isometry, shape1: &dyn Shape, shape2: &dyn Shape) -> ShapeDistance;
        contact(pose12: &Isometry, shape1: &dyn Shape, shape2: &dyn Shape, prediction: f32) -> Option<Contact>;
        closest_points(pose12: &Isometry, shape1: &dyn Shape, shape2: &dyn Shape, max_distance: f32) -> ClosestPoints;
        cast_shapes(
            pose12: &Isometry, velocity: Vector, shape1: &dyn Shape, shape2: &dyn Shape, options: ShapeCastOptions
        ) -> Option<ShapeCastHit>;
        cast_shapes_nonlinear(
            motion1: &NonlinearRigidMotion, shape1: &dyn Shape,
            motion2: &NonlinearRigidMotion, shape2: &dyn Shape,
            start_time: f32, end_time: f32, stop_at_penetration: bool
        ) -> Option<ShapeCastHit>;
    }
}
