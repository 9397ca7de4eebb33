//! The effect of each intent.

use super::*;

in_both_dimensions!(
    impulse_before_first_step_uses_mass,
    off_center_impulse_adds_angular_velocity,
    forces_accumulate_and_last_one_step,
    teleport_keeps_velocity_and_wakes_body,
    turn_keeps_body_grounded,
    move_to_carries_rider_then_stops,
    move_to_reaches_large_rotation,
    rider_follows_reversing_platform,
    gravity_scale_change_wakes_body,
    body_type_changes_keep_contacts,
    disabled_body_is_not_simulated_or_hit,
    friction_change_applies_to_resting_contact,
    redundant_intents_do_not_wake_body,
);

fn get_angular_velocity_z(world: &TestWorld, entity: Entity) -> f32 {
    world.motion(entity).unwrap().angular_velocity.z
}

/// Returns a floor and a cube that is asleep on it.
fn add_sleeping_cube(world: &mut TestWorld) -> (Entity, Entity) {
    let entities = (world.add_floor(), world.add_body(xy(0.0, 0.5), dynamic_cube()));
    world.run_steps(60);
    assert!(world.is_asleep(entities.1));
    entities
}

fn impulse_before_first_step_uses_mass(world: TestWorld) {
    let mut world = world.without_gravity();
    let body = world.add_body(Vec3::ZERO, RigidBody::dynamic(Collider { density: 15.0, ..unit_cube() }));
    world.apply(body, &Intent::Impulse(xy(900.0, 0.0)));
    assert_near(world.get_velocity(body).x, 60.0, 1e-3);
    world.run_steps(1);
    assert_near(world.get_position(body).x, 1.0, 1e-4);
}

fn off_center_impulse_adds_angular_velocity(mut world: TestWorld) {
    // The moment of inertia of a unit cube is 1/6.
    let body = world.add_body(xy(5.0, 0.0), dynamic_cube());
    world.apply(body, &Intent::ImpulseAt { impulse: Vec3::Y, point: xy(5.5, 0.0) });
    assert_near(get_angular_velocity_z(&world, body), 3.0, 1e-4);
    world.apply(body, &Intent::AngularImpulse(Vec3::Z));
    assert_near(get_angular_velocity_z(&world, body), 9.0, 1e-4);
    assert_vec_near(world.get_velocity(body), Vec3::Y, 1e-5);
}

fn forces_accumulate_and_last_one_step(world: TestWorld) {
    let mut world = world.without_gravity();
    let body = world.add_body(Vec3::ZERO, dynamic_cube());
    world.run_steps(60);
    for _ in 0..60 {
        for intent in [Intent::Force(xy(2.0, 0.0)), Intent::Force(xy(4.0, 0.0)), Intent::Torque(Vec3::Z)] {
            world.apply(body, &intent);
        }
        world.run_steps(1);
    }
    world.run_steps(30);
    assert_near(world.get_velocity(body).x, 6.0, 1e-3);
    assert_near(get_angular_velocity_z(&world, body), 6.0, 1e-3);
}

fn teleport_keeps_velocity_and_wakes_body(mut world: TestWorld) {
    let (_, body) = add_sleeping_cube(&mut world);
    let slider = world.add_body(xy(5.0, 0.5), dynamic_with_velocity(without_friction(unit_cube()), xy(2.0, 0.0)));
    world.run_steps(5);
    world.apply(body, &teleport_to(xy(0.0, 6.0)));
    world.apply(slider, &teleport_to(xy(5.0, 6.0)));
    assert_eq!(world.get_position(body), xy(0.0, 6.0));
    assert!(!world.is_grounded(body) && !world.is_asleep(body));
    world.run_steps(30);
    assert_near(world.get_position(body).y, 6.0 - GRAVITY / 8.0, 0.02);
    assert_near(world.get_velocity(slider).x, 2.0, 1e-4);
}

fn turn_keeps_body_grounded(mut world: TestWorld) {
    let (floor, body) = add_sleeping_cube(&mut world);
    let orientation = Quat::from_rotation_z(-std::f32::consts::FRAC_PI_2);
    world.apply(body, &Intent::Turn(orientation));
    assert!(world.is_grounded(body) && world.pose(body).unwrap().orientation.abs_diff_eq(orientation, 1e-6));
    assert!(!world.sample_steps(30, |world| world.is_grounded(body)).contains(&false));
    assert_eq!(world.get_began_flags(body, floor), [true]);
}

fn move_to_carries_rider_then_stops(mut world: TestWorld) {
    let platform = world.add_body(xy(0.0, -0.5), RigidBody::kinematic(cuboid(3.0, 0.5)));
    let rider = world.add_body(xy(0.0, 0.5), dynamic_cube());
    world.run_steps(60);
    for step in 1..=120 {
        world.apply(platform, &Intent::MoveTo(xy(step as f32 * DELTA, -0.5).into()));
        world.run_steps(1);
    }
    assert_vec_near(world.get_velocity(platform), Vec3::X, 1e-3);
    assert_vec_near(world.get_velocity(rider), Vec3::X, 1e-2);
    world.run_steps(5);
    assert_vec_near(world.get_position(platform), xy(2.0, -0.5), 1e-4);
    assert_eq!(world.get_velocity(platform), Vec3::ZERO);
}

pub(super) fn move_to_reaches_large_rotation(mut world: TestWorld) {
    let door = world.add_body(Vec3::ZERO, RigidBody::kinematic(Collider { offset: Vec3::X, ..unit_cube() }));
    let target = Pose { position: xy(1.0, 2.0), orientation: Quat::from_rotation_z(2.5) };
    world.apply(door, &Intent::MoveTo(target));
    world.run_steps(3);
    assert_vec_near(world.get_position(door), target.position, 1e-4);
    assert_near(world.pose(door).unwrap().angles().z, 2.5, 1e-4);
}

fn rider_follows_reversing_platform(world: TestWorld) {
    for velocity in [xy(3.0, 0.0), xy(0.0, 3.0)] {
        let mut world = world.create_empty();
        let platform = world.add_body(xy(0.0, -0.5), RigidBody::kinematic(cuboid(3.0, 0.5)));
        let rider = world.add_body(xy(0.0, 0.5), RigidBody::dynamic(without_friction(unit_cube())));
        world.run_steps(60);
        for step in 0..200 {
            world.apply(rider, &Intent::Ride(platform));
            world.set_velocity(platform, velocity * [1.0, -1.0, 0.0][step / 30 % 3]);
            world.run_steps(1);
            assert_vec_near(world.get_position(rider) - world.get_position(platform), Vec3::Y, 0.002);
            assert!(world.is_grounded(rider));
        }
    }
}

fn gravity_scale_change_wakes_body(mut world: TestWorld) {
    let (_, body) = add_sleeping_cube(&mut world);
    world.apply(body, &Intent::GravityScale(-0.5));
    world.run_steps(60);
    assert_near(world.get_velocity(body).y, GRAVITY / 2.0, 0.01);
}

fn body_type_changes_keep_contacts(mut world: TestWorld) {
    let tiles = world.add_tiles(0..3, &unit_cube());
    let rider = world.add_body(xy(1.0, 0.4), RigidBody::dynamic(cuboid(0.4, 0.4)));
    world.run_steps(60);
    assert!(!world.set_velocity(tiles[1], Vec3::Y) && world.pose(tiles[1]).is_none());
    world.apply(tiles[1], &Intent::BodyType(BodyType::Kinematic));
    assert!(world.set_velocity(tiles[1], Vec3::Y * 2.0));
    world.run_steps(60);
    assert_near(world.get_position(rider).y, 2.4, 0.01);
    assert_eq!(world.get_began_flags(rider, tiles[1]), [true]);
    world.apply(tiles[1], &Intent::BodyType(BodyType::Static));
    world.run_steps(90);
    assert_near(world.get_position(rider).y, 2.4, 0.01);
    world.apply(tiles[1], &Intent::BodyType(BodyType::Dynamic));
    assert_near(world.motion(tiles[1]).unwrap().mass, 1.0, 1e-5);
    world.run_steps(15);
    assert_near(world.get_velocity(rider).y, -GRAVITY / 4.0, 0.05);
}

fn disabled_body_is_not_simulated_or_hit(mut world: TestWorld) {
    let (floor, body) = add_sleeping_cube(&mut world);
    let initially_disabled = world.add_body(xy(5.0, 3.0), RigidBody { enabled: false, ..dynamic_cube() });
    let cast_down_at =
        |world: &TestWorld, x| world.cast(&create_query(Probe::Point, xy(x, 9.0), xy(0.0, -20.0))).unwrap().entity;
    world.apply(body, &Intent::Enabled(false));
    assert_eq!([cast_down_at(&world, 0.0), cast_down_at(&world, 5.0)], [floor; 2]);
    world.run_steps(30);
    assert_eq!(world.get_position(initially_disabled), xy(5.0, 3.0));
    assert!(!world.is_grounded(body));
    [body, initially_disabled].into_iter().for_each(|entity| world.apply(entity, &Intent::Enabled(true)));
    assert_eq!([cast_down_at(&world, 0.0), cast_down_at(&world, 5.0)], [body, initially_disabled]);
    world.apply(initially_disabled, &Intent::Impulse(Vec3::Y));
    assert_vec_near(world.get_velocity(initially_disabled), Vec3::Y, 1e-5);
    world.run_steps(120);
    assert_near(world.get_position(initially_disabled).y, 0.5, 0.005);
    assert_eq!(world.get_began_flags(body, floor), [true, false, true]);
}

pub(super) fn friction_change_applies_to_resting_contact(world: TestWorld) {
    for on_floor in [false, true] {
        let mut world = world.create_empty().with_gravity(xy(2.0, -10.0));
        let (floor, body) = add_sleeping_cube(&mut world);
        world.apply(if on_floor { floor } else { body }, &Intent::Friction(0.0));
        world.run_steps(60);
        assert_near(world.get_velocity(body).x, 2.0, 0.01);
        assert_eq!(world.get_began_flags(body, floor), [true]);
    }
}

fn redundant_intents_do_not_wake_body(mut world: TestWorld) {
    let (floor, body) = add_sleeping_cube(&mut world);
    let before = world.compute_hash();
    let redundant_intents = [
        Intent::Friction(0.3),
        Intent::GravityScale(1.0),
        Intent::Enabled(true),
        Intent::Velocity(Vec3::ZERO),
        Intent::Ride(floor),
    ];
    redundant_intents.iter().for_each(|intent| world.apply(body, intent));
    world.apply(floor, &Intent::Friction(0.3));
    world.run_steps(1);
    assert_eq!(world.compute_hash(), before);
}
