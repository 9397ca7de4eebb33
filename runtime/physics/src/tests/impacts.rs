//! Impacts at high speed, with high angular velocity, or face to face.

use super::*;

in_both_dimensions!(
    fast_body_stays_in_closed_room_without_gaining_energy,
    small_box_collides_with_large_thin_floor,
    fast_plank_does_not_tunnel_through_thin_floor,
    flat_box_impact_bounces_straight,
    very_fast_bullet_does_not_pass_through_target,
    skipped_step_discards_forces,
);

/// Returns element `case` of a low-discrepancy sequence in [-1, 1]. Each `kind` is an independent sequence.
fn sample_sequence(case: u32, kind: u32) -> f32 {
    (f64::from(case + 1) * f64::from([2, 3, 5, 7][kind as usize]).sqrt()).fract() as f32 * 2.0 - 1.0
}

fn create_rod() -> Collider {
    Collider::cuboid(Vec3::new(0.02, 0.6, 0.02))
}

pub(super) fn fast_body_stays_in_closed_room_without_gaining_energy(world: TestWorld) {
    let shapes = [Collider::ball(0.1), Collider::cuboid(Vec3::splat(0.1)), Collider::capsule(0.1, 0.1), create_rod()];
    for case in 0..96 {
        let mut world = world.create_empty().without_gravity();
        for axis in &Vec3::AXES[..world.dimension as usize] {
            let wall = RigidBody::fixed(Collider::cuboid(Vec3::splat(3.5) - 3.45 * axis));
            world.add_bodies([3.05, -3.05].map(|side| (Transform::at(axis * side), wall.clone())));
        }
        let speed = [15.0, 100.0, 600.0][case as usize % 3];
        let velocity = Quat::from_rotation_z(3.0 * sample_sequence(case, 0)) * Vec3::X * speed;
        let shape = Collider { restitution: (case / 12 % 3) as f32 / 2.0, ..shapes[case as usize / 3 % 4].clone() };
        let body = world.add_rotated_body(Vec3::ZERO, sample_sequence(case, 1), dynamic_with_velocity(shape, velocity));
        for (position, velocity) in world.sample_steps(60, |world| (world.get_position(body), world.get_velocity(body)))
        {
            assert!(position.abs().max_element() < 3.0, "case {case} is at {position}");
            assert!(velocity.length() < 1.05 * speed, "case {case} accelerated from {speed} m/s to {velocity}");
        }
    }
}

fn small_box_collides_with_large_thin_floor(world: TestWorld) {
    for case in 0..150 {
        let mut world = world.create_empty();
        let one_way = case % 2 == 0;
        let wide = Collider { one_way, ..Collider::cuboid(Vec3::new(50.0, 0.05, 50.0)) };
        let floor = world.add_body(xy(0.0, -0.05), RigidBody::fixed(wide));
        let velocity = xy(10.0 * sample_sequence(case, 0), -16.0 + 8.0 * sample_sequence(case, 1));
        let small = dynamic_with_velocity(Collider::cuboid(Vec3::splat(0.1)), velocity);
        let body = world.add_rotated_body(xy(3.0 * sample_sequence(case, 2), 2.0), sample_sequence(case, 3), small);
        assert!(world.sample_steps(25, |world| world.get_position(body).y).iter().all(|&y| y > 0.05), "case {case}");
        assert!(world.get_events(body, floor)[0].speed > 7.0, "case {case}");
    }
}

pub(super) fn fast_plank_does_not_tunnel_through_thin_floor(world: TestWorld) {
    for case in 0..24 {
        let mut world = world.create_empty();
        let thin = if case % 2 == 0 { cuboid(8.0, 0.05) } else { create_strip(&world, &[[-8.0, 0.05], [8.0, 0.05]]) };
        world.add_body(xy(0.0, -0.05), RigidBody::fixed(thin));
        let plank = dynamic_with_velocity(Collider::cuboid(Vec3::new(0.05, 0.6, 0.2)), xy(0.0, -30.0));
        let plank = world.add_rotated_body(xy(0.5, 2.0), 1.5 * sample_sequence(case, 0), plank);
        let lowest = -find_max(world.sample_steps(20, |world| -world.get_position(plank).y));
        assert!(lowest > 0.0, "case {case} reached y = {lowest}");
    }
}

pub(super) fn flat_box_impact_bounces_straight(world: TestWorld) {
    let bouncy = |restitution| Collider { restitution, ..unit_cube() };
    let mut floor_world = world.create_empty();
    floor_world.add_floor();
    let body = floor_world.add_body(xy(0.0, 2.5), RigidBody::dynamic(bouncy(0.8)));
    assert_near(
        find_max(floor_world.sample_steps(100, |world| world.get_position(body).y).split_off(45)),
        0.5 + 1.28,
        0.05,
    );
    assert_vec_near(floor_world.get_position(body).with_y(0.0), Vec3::ZERO, 1e-3);

    let mut zero_gravity_world = world.without_gravity();
    let [striker, struck] = [(-3.0, 5.0), (0.0, 0.0)]
        .map(|(x, speed)| zero_gravity_world.add_body(xy(x, 0.0), dynamic_with_velocity(bouncy(1.0), xy(speed, 0.0))));
    zero_gravity_world.run_steps(60);
    assert_vec_near(zero_gravity_world.get_velocity(striker), Vec3::ZERO, 0.01);
    assert_vec_near(zero_gravity_world.get_velocity(struck), xy(5.0, 0.0), 0.01);
}

pub(super) fn very_fast_bullet_does_not_pass_through_target(world: TestWorld) {
    for case in 0..24 {
        let mut world = world.create_empty().without_gravity();
        let speed = [300.0, 600.0, 5000.0][case as usize % 3];
        let bullet = |speed| RigidBody { bullet: true, ..dynamic_with_velocity(Collider::ball(0.05), xy(speed, 0.0)) };
        let target = match case / 3 % 3 {
            0 => bullet(-speed),
            1 => RigidBody::kinematic(cuboid(0.01, 2.0)),
            _ => RigidBody { mass: Some(100.0), ..RigidBody::dynamic(cuboid(0.01, 2.0)) },
        };
        let (projectile, target) = (
            world.add_body(xy(-3.0 + sample_sequence(case, 0), 0.0), bullet(speed)),
            world.add_body(xy(3.0, 0.0), target),
        );
        world.run_steps(20);
        assert!(world.get_position(projectile).x < world.get_position(target).x, "case {case}");
    }
}

fn skipped_step_discards_forces(world: TestWorld) {
    let mut world = world.without_gravity();
    let body = world.add_body(Vec3::ZERO, dynamic_cube());
    for _ in 0..9 {
        world.apply(body, &Intent::Force(Vec3::X * 60.0));
        world.skip_step();
    }
    world.apply(body, &Intent::Force(Vec3::X * 60.0));
    world.run_steps(1);
    assert_near(world.get_velocity(body).x, 1.0, 1e-3);
}
