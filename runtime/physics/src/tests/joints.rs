//! Joints, compared with analytic results.

use super::*;
use faset_gameplay::JointKind;
use std::f32::consts::TAU;

in_both_dimensions!(
    pendulum_keeps_period_and_amplitude,
    small_amplitude_pendulum_stays_awake,
    spring_matches_analytic_period_and_equilibrium,
    rope_applies_force_only_when_taut,
    fixed_joint_moves_bodies_rigidly,
    slider_moves_along_axis_to_limit,
    hinge_motor_holds_speed_and_accepts_updates,
    motor_is_limited_by_max_force,
    hinge_respects_limit_and_spring_target,
    overloaded_joint_breaks_and_is_reported,
    jointed_bodies_collide_only_with_collide_connected,
    joint_follows_teleported_static_body,
    joint_is_inactive_while_either_body_is_disabled,
);

fn add_joint(world: &mut TestWorld, pose: impl Into<Pose>, joint: &Joint) -> Entity {
    let entity = world.create_entity();
    world.insert_joint(entity, pose.into(), joint);
    entity
}

fn create_joint(kind: JointKind, first: Entity) -> Joint {
    Joint { kind, first, ..Joint::default() }
}

fn get_joint_state(world: &TestWorld, joint: Entity) -> JointState {
    world.joint_state(joint).unwrap()
}

/// The mean time between the downward zero crossings of `samples`.
fn measure_period(samples: &[f32]) -> f32 {
    let crossings = (0..).zip(samples.windows(2)).filter(|(_, pair)| pair[0] > 0.0 && pair[1] <= 0.0);
    let times: Vec<f32> = crossings.map(|(step, pair)| step as f32 + pair[0] / (pair[0] - pair[1])).collect();
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f32 * DELTA
}

/// Returns the x coordinate of a 2 m pendulum after each step for 10 s.
fn simulate_pendulum(world: &TestWorld, kind: JointKind, angle: f32) -> Vec<f32> {
    let mut world = world.create_empty();
    let bob = world.add_body(xy(angle.sin(), -angle.cos()) * 2.0, RigidBody::dynamic(Collider::ball(0.05)));
    add_joint(&mut world, Vec3::ZERO, &create_joint(kind, bob));
    world.sample_steps(600, |world| world.get_position(bob).x)
}

fn pendulum_keeps_period_and_amplitude(world: TestWorld) {
    for kind in [JointKind::Hinge, JointKind::Ball, JointKind::Rope] {
        let samples = simulate_pendulum(&world, kind, 0.2);
        assert_near(measure_period(&samples), TAU * (2.0 / GRAVITY).sqrt() * (1.0 + 0.2 * 0.2 / 16.0), 0.01);
        assert_near(find_max(samples[400..].iter().copied()), 2.0 * 0.2_f32.sin(), 0.02);
    }
}

fn small_amplitude_pendulum_stays_awake(world: TestWorld) {
    assert_near(measure_period(&simulate_pendulum(&world, JointKind::Hinge, 0.01)), TAU * (2.0 / GRAVITY).sqrt(), 0.01);
}

fn spring_matches_analytic_period_and_equilibrium(mut world: TestWorld) {
    let weight = world.add_body(xy(0.0, -2.0), RigidBody { mass: Some(2.0), ..dynamic_cube() });
    let definition = Joint { stiffness: 50.0, ..create_joint(JointKind::Spring, weight) };
    let spring = add_joint(&mut world, Vec3::ZERO, &definition);
    let rest_position = 2.0 + 2.0 * GRAVITY / 50.0;
    assert_near(
        measure_period(&world.sample_steps(300, |world| get_joint_state(world, spring).position - rest_position)),
        TAU * (2.0_f32 / 50.0).sqrt(),
        0.01,
    );
    world.update_joint(spring, &Joint { damping: 20.0, ..definition });
    world.run_steps(200);
    assert_near(get_joint_state(&world, spring).position, rest_position, 0.005);
    assert_near(get_joint_state(&world, spring).force, 2.0 * GRAVITY, 0.2);
}

fn rope_applies_force_only_when_taut(mut world: TestWorld) {
    let weight = world.add_body(xy(0.0, -1.5), dynamic_cube());
    let definition = Joint { length: Some(3.0), first_anchor: xy(0.0, 0.5), ..create_joint(JointKind::Rope, weight) };
    let rope = add_joint(&mut world, Vec3::ZERO, &definition);
    world.run_steps(20);
    assert_near(world.get_velocity(weight).y, -GRAVITY / 3.0, 1e-3);
    assert_eq!(get_joint_state(&world, rope).force, 0.0);
    world.run_steps(100);
    assert_vec_near(get_joint_state(&world, rope).first_point, xy(0.0, -3.0), 0.005);
    assert_near(get_joint_state(&world, rope).force, GRAVITY, 0.1);
    world.update_joint(rope, &Joint { length: Some(4.0), ..definition });
    world.run_steps(60);
    assert_near(get_joint_state(&world, rope).position, 4.0, 0.005);
}

fn fixed_joint_moves_bodies_rigidly(world: TestWorld) {
    let mut world = world.without_gravity();
    let [first, second] = [-1.0, 1.0].map(|x| world.add_body(xy(x, 0.0), dynamic_cube()));
    add_joint(&mut world, Vec3::ZERO, &Joint { second: Some(second), ..create_joint(JointKind::Fixed, first) });
    world.apply(second, &Intent::Impulse(Vec3::Y));
    world.run_steps(60);
    assert_vec_near(world.get_position(first).midpoint(world.get_position(second)), xy(0.0, 0.5), 0.005);
    assert_near(world.motion(first).unwrap().angular_velocity.z, 1.0 / (2.0 * (1.0 + 1.0 / 6.0)), 0.005);
}

fn slider_moves_along_axis_to_limit(mut world: TestWorld) {
    let cart = world.add_body(Vec3::ZERO, dynamic_cube());
    let downhill = Pose { position: Vec3::ZERO, orientation: Quat::from_rotation_z(-0.5) };
    let slider =
        add_joint(&mut world, downhill, &Joint { limits: Some([-1.0, 3.0]), ..create_joint(JointKind::Slider, cart) });
    world.run_steps(60);
    assert_near(get_joint_state(&world, slider).position, GRAVITY * 0.5_f32.sin() / 2.0, 0.02);
    world.run_steps(60);
    assert_vec_near(world.get_position(cart), downhill.orientation * xy(3.0, 0.0), 0.01);
}

fn hinge_motor_holds_speed_and_accepts_updates(mut world: TestWorld) {
    let wheel = world.add_body(Vec3::ZERO, RigidBody { mass: Some(500.0), ..dynamic_cube() });
    let definition = Joint { motor_speed: Some(2.0), ..create_joint(JointKind::Hinge, wheel) };
    let hinge = add_joint(&mut world, Vec3::ZERO, &definition);
    world.run_steps(60);
    assert_near(get_joint_state(&world, hinge).position, 2.0, 0.01);
    assert_near(world.pose(wheel).unwrap().angles().z, 2.0, 0.01);
    world.update_joint(hinge, &Joint { motor_speed: Some(0.0), ..definition.clone() });
    world.run_steps(60);
    assert!(world.is_asleep(wheel));
    world.update_joint(hinge, &Joint { motor_speed: Some(-0.05), ..definition });
    world.run_steps(120);
    assert_near(get_joint_state(&world, hinge).position, 1.9, 0.01);
}

fn motor_is_limited_by_max_force(mut world: TestWorld) {
    let cart = world.add_body(Vec3::ZERO, RigidBody { mass: Some(4.0), ..dynamic_cube() });
    let limited_motor =
        Joint { motor_speed: Some(50.0), motor_max_force: Some(8.0), ..create_joint(JointKind::Slider, cart) };
    add_joint(&mut world, Vec3::ZERO, &limited_motor);
    world.run_steps(60);
    assert_near(world.get_velocity(cart).x, 2.0, 0.01);
}

fn hinge_respects_limit_and_spring_target(mut world: TestWorld) {
    let arm = world.add_body(xy(2.0, 0.0), dynamic_cube());
    let limited =
        add_joint(&mut world, Vec3::ZERO, &Joint { limits: Some([-0.4, 0.1]), ..create_joint(JointKind::Hinge, arm) });
    let rotor = world.add_body(xy(9.0, 0.0), dynamic_cube());
    let spring_hinge = Joint { stiffness: 10.0, damping: 2.5, target: 0.7, ..create_joint(JointKind::Hinge, rotor) };
    let spring_hinge = add_joint(&mut world, xy(9.0, 0.0), &spring_hinge);
    world.run_steps(180);
    assert_near(get_joint_state(&world, limited).position, -0.4, 0.01);
    assert_near(get_joint_state(&world, spring_hinge).position, 0.7, 0.01);
}

fn overloaded_joint_breaks_and_is_reported(world: TestWorld) {
    for kind in [JointKind::Fixed, JointKind::Hinge, JointKind::Rope] {
        let mut world = world.create_empty();
        let weight = world.add_body(xy(0.0, -1.0), dynamic_cube());
        let breakable_joint =
            add_joint(&mut world, Vec3::ZERO, &Joint { break_force: Some(12.0), ..create_joint(kind, weight) });
        world.run_steps(90);
        assert!(world.report.broken.is_empty());
        world.apply(weight, &Intent::Force(xy(0.0, -5.0)));
        world.run_steps(30);
        let [(broken, force)] = world.report.broken[..] else { panic!("{kind:?} did not break once") };
        assert_near(force, GRAVITY + 5.0, 0.2);
        assert!(
            broken == breakable_joint
                && world.joint_state(breakable_joint).is_none()
                && world.get_position(weight).y < -2.0
        );
    }
}

fn jointed_bodies_collide_only_with_collide_connected(world: TestWorld) {
    for collide_connected in [None, Some(true)] {
        let mut world = world.create_empty();
        let floor = world.add_floor();
        let body = world.add_body(xy(0.0, 0.5), dynamic_cube());
        world.run_steps(60);
        let upwards = Pose { position: Vec3::ZERO, orientation: Quat::from_rotation_z(TAU / 4.0) };
        add_joint(
            &mut world,
            upwards,
            &Joint { second: Some(floor), collide_connected, ..create_joint(JointKind::Slider, body) },
        );
        world.run_steps(30);
        assert_eq!(world.get_position(body).y > 0.49, collide_connected.is_some());
        assert_eq!(world.get_began_flags(body, floor).len(), if collide_connected.is_some() { 1 } else { 2 });
    }
}

fn joint_follows_teleported_static_body(mut world: TestWorld) {
    let beam = world.add_body(Vec3::ZERO, RigidBody::fixed(unit_cube()));
    let hanging_body = world.add_body(xy(0.0, -2.0), dynamic_cube());
    let hinge = add_joint(
        &mut world,
        Vec3::ZERO,
        &Joint { second: Some(beam), ..create_joint(JointKind::Hinge, hanging_body) },
    );
    world.run_steps(60);
    world.apply(beam, &teleport_to(xy(0.0, 1.0)));
    world.run_steps(60);
    assert_vec_near(world.get_position(hanging_body), xy(0.0, -1.0), 0.01);
    world.remove_joint(hinge);
    world.run_steps(30);
    assert!(world.get_position(hanging_body).y < -2.0);
}

pub(super) fn joint_is_inactive_while_either_body_is_disabled(mut world: TestWorld) {
    let [anchor, bob] = [0.0, 2.0].map(|x| world.add_body(xy(x, 0.0), RigidBody::dynamic(Collider::ball(0.1))));
    world.apply(bob, &Intent::Enabled(false));
    world.run_steps(1);
    add_joint(&mut world, Vec3::ZERO, &Joint { second: Some(anchor), ..create_joint(JointKind::Fixed, bob) });
    world.run_steps(30);
    assert!(world.get_position(anchor).y < -1.0, "the disabled body holds the other one");

    for intent in [Intent::Enabled(false), Intent::Enabled(true), Intent::BodyType(BodyType::Static)] {
        world.apply(anchor, &intent);
        world.run_steps(2);
    }
    assert_eq!(world.get_position(bob), xy(2.0, 0.0));
    world.apply(anchor, &Intent::Teleport(Vec3::ZERO.into()));
    world.apply(bob, &Intent::Enabled(true));
    world.run_steps(60);
    assert_near(world.get_position(bob).distance(xy(2.0, 0.0)), 0.0, 0.01);
}
