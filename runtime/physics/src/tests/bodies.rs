//! Mass, friction, restitution, sleep and speed limits, compared with analytic results.

use super::*;

in_both_dimensions!(
    box_in_free_fall_matches_analytic_solution_then_sleeps,
    mass_depends_on_scale_density_and_override,
    friction_combines_as_geometric_mean,
    sliding_ball_transitions_to_rolling,
    rolling_acceleration_matches_moment_of_inertia,
    small_wheel_rolls_at_high_angular_velocity,
    bounce_height_matches_restitution,
    impact_below_restitution_threshold_does_not_bounce,
    equal_elastic_balls_swap_velocities,
    damping_decays_exponentially,
    collision_filters_use_all_64_bits,
    slowly_drifting_body_stays_awake,
    pile_falls_asleep,
    tall_stack_is_stable_on_one_tile,
    high_speed_is_preserved_and_speed_cap_is_reported,
    overflow_disables_body_and_is_reported,
    fast_body_does_not_tunnel_through_thin_wall,
    bullets_collide_head_on,
    struck_ball_stops_at_wall_outside_streaming_region,
    z_is_constant_only_in_2d,
);

fn box_in_free_fall_matches_analytic_solution_then_sleeps(mut world: TestWorld) {
    world.add_floor();
    let body = world.add_body(xy(0.0, 4.0), dynamic_cube());
    world.run_steps(30);
    assert_near(world.get_velocity(body).y, -GRAVITY / 2.0, 1e-3);
    assert_near(world.get_position(body).y, 4.0 - GRAVITY / 8.0, 0.015);
    world.run_steps(150);
    assert_near(world.get_position(body).y, 0.5, 0.002);
    assert!(world.is_asleep(body));
}

fn mass_depends_on_scale_density_and_override(mut world: TestWorld) {
    let stretched = Transform { scale: Vec3::new(-3.0, 1.0, 1.0), ..Transform::default() };
    let mut body = RigidBody::dynamic(Collider { density: 5.0, ..unit_cube() });
    assert_near(world.mass_of(&stretched, &body), 15.0, 1e-4);
    body.colliders.extend([Collider { offset: Vec3::Y, ..unit_cube() }, into_sensor(cuboid(9.0, 9.0))]);
    assert_near(world.mass_of(&stretched, &body), 18.0, 1e-4);
    let entity = world.add_body(Vec3::ZERO, RigidBody { mass: Some(70.0), ..body });
    assert_near(world.motion(entity).unwrap().mass, 70.0, 1e-3);
}

fn friction_combines_as_geometric_mean(mut world: TestWorld) {
    world.add_floor_with(Collider { friction: 0.9, ..unit_cube() });
    let body = world
        .add_body(xy(0.0, 0.1), dynamic_with_velocity(Collider { friction: 0.1, ..cuboid(0.5, 0.1) }, xy(6.0, 0.0)));
    world.run_steps(60);
    assert_near(world.get_velocity(body).x, 6.0 - 0.3 * GRAVITY, 0.05);
}

/// The fraction of a rolling disc's or sphere's kinetic energy that is translational.
fn get_translational_energy_fraction(world: &TestWorld) -> f32 {
    if world.is_2d() { 2.0 / 3.0 } else { 5.0 / 7.0 }
}

fn sliding_ball_transitions_to_rolling(mut world: TestWorld) {
    let floor = world.add_floor();
    let ball = world.add_body(xy(0.0, 0.25), dynamic_with_velocity(Collider::ball(0.25), xy(3.0, 0.0)));
    assert!(world.sample_steps(180, |world| world.is_grounded(ball)).iter().all(|&grounded| grounded));
    assert_near(world.get_velocity(ball).x, 3.0 * get_translational_energy_fraction(&world), 0.03);
    assert_near(world.get_position(ball).y, 0.25, 0.005);
    assert_eq!(world.get_began_flags(ball, floor), [true]);
}

fn rolling_acceleration_matches_moment_of_inertia(world: TestWorld) {
    let slope = 0.3_f32;
    let mut world = world.with_gravity(xy(slope.sin(), -slope.cos()) * GRAVITY);
    world.add_floor();
    let ball = world.add_body(xy(0.0, 0.5), RigidBody::dynamic(Collider::ball(0.5)));
    world.run_steps(120);
    assert_near(
        world.get_velocity(ball).x,
        2.0 * GRAVITY * slope.sin() * get_translational_energy_fraction(&world),
        0.05,
    );
}

fn small_wheel_rolls_at_high_angular_velocity(mut world: TestWorld) {
    let floor = world.add_floor();
    let rolling =
        RigidBody { angular_velocity: Vec3::Z * -100.0, ..dynamic_with_velocity(Collider::ball(0.1), xy(10.0, 0.0)) };
    let wheel = world.add_body(xy(0.0, 0.1), rolling);
    assert!(world.sample_steps(60, |world| world.is_grounded(wheel)).iter().all(|&grounded| grounded));
    assert_near(world.get_position(wheel).x, 10.0, 0.2);
    assert_near(world.get_position(wheel).y, 0.1, 0.015);
    assert_eq!(world.get_began_flags(wheel, floor), [true]);
}

fn bounce_height_matches_restitution(world: TestWorld) {
    for shape in [Collider::ball(0.5), Collider::ball(0.1), unit_cube(), Collider::capsule(0.25, 0.25)] {
        for drop_height in (0..12).map(|index| 2.0 + index as f32 * 0.02) {
            let mut world = world.create_empty();
            let floor = world.add_floor();
            let rest_position = if shape == Collider::ball(0.1) { 0.1 } else { 0.5 };
            let bouncy = with_fixed_rotation(RigidBody::dynamic(Collider { restitution: 0.8, ..shape.clone() }));
            let ball = world.add_body(xy(0.0, rest_position + drop_height), bouncy);
            let heights = world.sample_steps(145, |world| world.get_position(ball).y - rest_position);
            assert_near(find_max(heights[45..100].iter().copied()), 0.64 * drop_height, 0.05);
            assert_near(find_max(heights[110..].iter().copied()), 0.64 * 0.64 * drop_height, 0.07);
            assert_eq!(world.get_began_flags(ball, floor), [true, false, true, false]);
        }
    }
}

pub(super) fn impact_below_restitution_threshold_does_not_bounce(world: TestWorld) {
    for (threshold, bounces) in [(1.0, false), (0.2, true)] {
        let mut world = world.create_empty();
        world.add_floor();
        let bouncy = Collider { restitution: 0.8, restitution_threshold: threshold, ..Collider::ball(0.5) };
        let ball = world.add_body(xy(0.0, 0.53), RigidBody::dynamic(bouncy));
        assert_eq!(find_max(world.sample_steps(240, |world| world.get_velocity(ball).y)) > 0.2, bounces);
        assert!(world.is_asleep(ball));
    }
}

fn equal_elastic_balls_swap_velocities(world: TestWorld) {
    let mut world = world.without_gravity();
    let elastic = Collider { restitution: 1.0, ..Collider::ball(0.5) };
    let first = world.add_body(xy(-2.0, 0.0), dynamic_with_velocity(elastic.clone(), xy(3.0, 0.0)));
    let second = world.add_body(Vec3::ZERO, RigidBody::dynamic(elastic));
    world.run_steps(60);
    assert_vec_near(world.get_velocity(first), Vec3::ZERO, 0.01);
    assert_vec_near(world.get_velocity(second), xy(3.0, 0.0), 0.01);
}

fn damping_decays_exponentially(world: TestWorld) {
    let mut world = world.without_gravity();
    let damped =
        RigidBody { linear_damping: 1.0, angular_damping: 2.0, ..dynamic_with_velocity(unit_cube(), xy(5.0, 0.0)) };
    let body = world.add_body(Vec3::ZERO, RigidBody { angular_velocity: Vec3::Z * 5.0, ..damped });
    world.run_steps(60);
    assert_near(world.get_velocity(body).x, 5.0 * (-1.0_f32).exp(), 0.03);
    assert_near(world.motion(body).unwrap().angular_velocity.z, 5.0 * (-2.0_f32).exp(), 0.03);
}

fn collision_filters_use_all_64_bits(world: TestWorld) {
    let cases = [(1 << 40, 1 << 40), (1 << 40, 1 << 41), (1 << 63, u64::MAX), (1 << 31, 1 << 32), (2, 1), (1 << 31, 1)];
    for (category_bits, mask_bits) in cases {
        for speed in [0.0, 100.0] {
            let mut world = world.create_empty();
            world.add_floor_with(Collider { category_bits, ..unit_cube() });
            let trigger =
                world.add_body(xy(0.0, 1.0), RigidBody::fixed(into_sensor(Collider { category_bits, ..unit_cube() })));
            let body = world
                .add_body(xy(0.0, 3.0), dynamic_with_velocity(Collider { mask_bits, ..unit_cube() }, xy(0.0, -speed)));
            world.run_steps(60);
            assert_eq!(world.get_position(body).y > 0.0, category_bits & mask_bits != 0);
            assert_eq!(world.get_began_flags(body, trigger).is_empty(), category_bits & mask_bits == 0);
        }
    }
}

pub(super) fn slowly_drifting_body_stays_awake(mut world: TestWorld) {
    world.add_floor();
    let without_gravity = |body| RigidBody { gravity_scale: 0.0, ..body };
    let drifting = world.add_body(xy(0.0, 5.0), without_gravity(dynamic_with_velocity(unit_cube(), xy(0.003, 0.0))));
    let spinning =
        world.add_body(xy(0.0, 9.0), RigidBody { angular_velocity: Vec3::Z * 0.02, ..without_gravity(dynamic_cube()) });
    let slider = world.add_body(xy(0.0, 0.5), dynamic_with_velocity(without_friction(unit_cube()), xy(0.03, 0.0)));
    world.run_steps(600);
    assert_near(world.get_position(drifting).x, 0.03, 1e-3);
    assert_near(world.pose(spinning).unwrap().angles().z, 0.2, 1e-3);
    assert_near(world.get_position(slider).x, 0.3, 0.003);
}

fn pile_falls_asleep(mut world: TestWorld) {
    world.add_floor();
    let get_position = |index: usize| {
        create_transform(xy((index % 6) as f32 * 1.5, 1.0 + (index / 6) as f32 * 1.5), index as f32 * 0.1)
    };
    world.add_bodies((0..60).map(|index| (get_position(index), dynamic_cube())));
    world.run_steps(1200);
    world.for_each_moving_body(true, &mut |entity, _| panic!("{entity:?} is awake"));
}

fn tall_stack_is_stable_on_one_tile(mut world: TestWorld) {
    world.add_tiles(0..1, &unit_cube());
    let tower =
        world.add_bodies((0..12).map(|y| (Transform::at(xy(0.01 * (y % 2) as f32, y as f32 + 0.5)), dynamic_cube())));
    world.run_steps(600);
    assert_vec_near(world.get_position(tower[11]), xy(0.01, 11.5), 0.06);
    assert!(world.is_asleep(tower[11]));
}

fn high_speed_is_preserved_and_speed_cap_is_reported(world: TestWorld) {
    let mut world = world.without_gravity();
    let body = world.add_body(Vec3::ZERO, dynamic_with_velocity(unit_cube(), xy(600.0, 0.0)));
    world.run_steps(60);
    assert_near(world.get_position(body).x, 600.0, 0.01);
    assert!(world.report.diagnostics.is_empty());
    world.set_velocity(body, xy(1e9, 0.0));
    world.run_steps(1);
    assert!(
        matches!(&world.report.diagnostics[..], [(entity, crate::BodyDiagnostic::SpeedCapped(_))] if *entity == body)
    );
}

fn overflow_disables_body_and_is_reported(mut world: TestWorld) {
    let floor = world.add_floor();
    let body = world.add_body(xy(0.0, 0.5), RigidBody { mass: Some(1e-3), ..dynamic_cube() });
    world.run_steps(5);
    world.apply(body, &Intent::Impulse(xy(3e38, 0.0)));
    world.run_steps(3);
    assert!(matches!(&world.report.diagnostics[..], [(entity, crate::BodyDiagnostic::NonFinite)] if *entity == body));
    assert!(world.get_position(body).is_finite() && world.get_velocity(body).is_finite());
    assert_eq!(world.get_began_flags(body, floor), [true, false]);
}

fn fast_body_does_not_tunnel_through_thin_wall(world: TestWorld) {
    for (body_type, bullet) in [(BodyType::Static, false), (BodyType::Kinematic, true), (BodyType::Dynamic, true)] {
        for shape in [Collider::ball(0.05), Collider::cuboid(Vec3::splat(0.05))] {
            let mut world = world.create_empty().without_gravity();
            let heavy = RigidBody { body_type, mass: Some(1e4), ..RigidBody::dynamic(cuboid(0.02, 3.0)) };
            let wall = world.add_body(xy(10.0, 0.0), heavy);
            let projectile =
                world.add_body(Vec3::ZERO, RigidBody { bullet, ..dynamic_with_velocity(shape, xy(170.0, 0.0)) });
            world.run_steps(20);
            assert!(world.get_position(projectile).x < 10.0, "the projectile passed a {body_type:?} wall");
            assert_near(world.get_events(projectile, wall)[0].speed, 170.0, 0.5);
        }
    }
}

pub(super) fn bullets_collide_head_on(world: TestWorld) {
    for other_speed in [100.0, 0.0] {
        let mut world = world.create_empty().without_gravity();
        let bullet = |speed| RigidBody { bullet: true, ..dynamic_with_velocity(Collider::ball(0.05), xy(speed, 0.0)) };
        let (left, right) =
            (world.add_body(xy(-7.3, 0.0), bullet(100.0)), world.add_body(xy(7.0, 0.0), bullet(-other_speed)));
        world.run_steps(20);
        assert!(world.get_position(left).x < world.get_position(right).x);
        assert_near(world.get_velocity(left).x, (100.0 - other_speed) / 2.0, 0.5);
        assert_near(world.get_events(left, right)[0].speed, 100.0 + other_speed, 0.5);
    }
}

pub(super) fn struck_ball_stops_at_wall_outside_streaming_region(world: TestWorld) {
    // The tunneling guard also stops the ball at the solid wall, but ignores the one-way wall.
    for one_way in [false, true] {
        let mut world = world.create_empty().without_gravity();
        world.add_bodies(
            (0..400).map(|index| (Transform::at(xy(index as f32 * 2.0, 50.0)), RigidBody::fixed(unit_cube()))),
        );
        let wall = RigidBody::fixed(Collider { one_way, ..cuboid(30.0, 0.05) });
        world.add_rotated_body(xy(7.2, 0.0), std::f32::consts::FRAC_PI_2, wall);
        let ball = world.add_body(Vec3::ZERO, RigidBody::dynamic(Collider::ball(0.5)));
        world.run_steps(5);
        // The paddle accelerates the ball within the step. It is short, so its own region excludes the wall too.
        let paddle = RigidBody { angular_velocity: Vec3::Z * -120.0, ..RigidBody::kinematic(cuboid(0.1, 5.0)) };
        let paddle = world.add_body(xy(-0.6, -4.5), paddle);
        world.run_steps(1);
        world.remove_body(paddle);
        assert!(world.get_velocity(ball).x > 400.0, "the velocity after the impact is {}", world.get_velocity(ball));
        world.run_steps(5);
        assert!(world.get_position(ball).x < 7.2, "one_way: {one_way}");
    }
}

fn z_is_constant_only_in_2d(world: TestWorld) {
    let mut world = world.with_gravity(Vec3::Z * 6.0);
    let body = world.add_body(Vec3::Z * 7.0, dynamic_cube());
    world.run_steps(60);
    assert_near(world.get_position(body).z, if world.is_2d() { 7.0 } else { 10.0 }, 0.02);
}
