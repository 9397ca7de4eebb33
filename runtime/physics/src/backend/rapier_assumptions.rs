//! Tests of the undocumented Rapier behavior that the backend relies on. The workspace pins Rapier's exact version
//! because of it. After an upgrade, a failure here names the function to revise.

use super::contact_modifiers::is_ccd_sweep;
use super::math::{Isometry, Vector, to_vector};
use super::narrow_phase::has_gjk_failed;
use super::rapier_world::RapierWorld;
use super::{create_mesh_faces, rapier};
use faset_gameplay::glam::Vec3;
use rapier::parry::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};
use rapier::prelude::{
    ActiveHooks, ColliderBuilder, ColliderHandle, PairFilterContext, PhysicsHooks, RigidBodyBuilder, SolverFlags,
};
use std::sync::Mutex;

fn insert_ball(world: &mut RapierWorld, body: RigidBodyBuilder, x: f32) -> ColliderHandle {
    let body = world.insert_body(body.translation(Vector::X * x).gravity_scale(0.0));
    world.insert_collider(ColliderBuilder::ball(0.5).active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS), Some(body))
}

/// `RapierWorld::get_pair_index` relies on this.
#[test]
fn contact_pairs_are_stored_inline_in_the_edge_array() {
    let mut world = RapierWorld::default();
    let colliders: Vec<_> = (0..6_u8).map(|x| insert_ball(&mut world, RigidBodyBuilder::dynamic(), x.into())).collect();
    world.step();
    let mut indices = Vec::new();
    for pair in colliders.iter().flat_map(|&collider| world.narrow_phase.contact_pairs_with(collider)) {
        let index = world.get_pair_index(pair);
        assert!(std::ptr::eq(world.get_pair(index).unwrap(), pair));
        indices.push(index);
    }
    indices.sort_unstable();
    assert_eq!(indices, [0, 0, 1, 1, 2, 2, 3, 3, 4, 4]);
}

/// Records `is_ccd_sweep` and `collider1` for each call of the filter hook.
#[derive(Default)]
struct FilterLog(Mutex<Vec<(bool, ColliderHandle)>>);

impl PhysicsHooks for FilterLog {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        self.0.lock().unwrap().push((is_ccd_sweep(context), context.collider1));
        Some(SolverFlags::default())
    }
}

/// `is_ccd_sweep` relies on this.
#[test]
fn next_position_equals_position_in_the_narrow_phase() {
    for body in [RigidBodyBuilder::dynamic(), RigidBodyBuilder::kinematic_velocity_based()] {
        let (mut world, log) = (RapierWorld::default(), FilterLog::default());
        // The outer balls push the middle one, so a moving body is first in one of the pairs.
        for (body, x) in [(body.clone(), 0.0), (RigidBodyBuilder::dynamic(), 1.0), (body, 2.0)] {
            insert_ball(&mut world, body.linvel(Vector::X), x);
        }
        for _ in 0..5 {
            world.step_with_events(&log, &());
        }
        let calls = log.0.into_inner().unwrap();
        assert!(calls.len() >= 10 && calls.iter().all(|&(is_sweep, _)| !is_sweep), "{calls:?}");
    }
}

/// `is_ccd_sweep` and `ContactHooks::blocks_sweep` rely on this.
#[test]
fn ccd_filters_with_the_swept_body_first_and_its_next_position_set() {
    let (mut world, log) = (RapierWorld::default(), FilterLog::default());
    insert_ball(&mut world, RigidBodyBuilder::fixed(), 5.0);
    let projectile = insert_ball(&mut world, RigidBodyBuilder::dynamic().linvel(Vector::X * 600.0), 0.0);
    world.step_with_events(&log, &());
    let mut sweeps = log.0.into_inner().unwrap();
    sweeps.retain(|&(is_sweep, _)| is_sweep);
    sweeps.dedup();
    assert_eq!(sweeps, [(true, projectile)]);
}

/// `has_gjk_failed` relies on this.
#[test]
fn gjk_failure_leaves_an_empty_manifold_with_a_placeholder_normal() {
    // A horizontal segment in 2D, or a horizontal triangle in 3D.
    let create_face = |size: f32| {
        let points = [Vec3::new(-size, 0.0, -size), Vec3::new(size, 0.0, -size), Vec3::new(0.0, 0.0, size)];
        create_mesh_faces(points.map(to_vector).to_vec(), &[[0, 1, 2]]).remove(0)
    };
    let (large_face, small_face) = (create_face(30.0), create_face(0.5));
    let compute_manifold = |x: f32, y: f32| {
        let pose12 = Isometry::from_translation(Vector::X * x + Vector::Y * y);
        let mut manifold = ContactManifold::<(), ()>::new();
        DefaultQueryDispatcher
            .contact_manifold_convex_convex(&pose12, &*large_face, &*small_face, None, None, 0.02, &mut manifold)
            .unwrap();
        manifold
    };
    let mut failure_count = 0;
    for x in (-100..100).map(|index| index as f32 * 0.004) {
        let touching = compute_manifold(x, -1e-4);
        assert_eq!(has_gjk_failed(&touching), touching.points.is_empty(), "x = {x}");
        failure_count += usize::from(touching.points.is_empty());
        let separated = compute_manifold(x, 1.0);
        assert!(separated.points.is_empty() && !has_gjk_failed(&separated), "x = {x}");
    }
    assert!(failure_count > 0, "GJK no longer fails on these shapes");
}
