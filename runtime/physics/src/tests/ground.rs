//! Ground detection and contact lists.

use super::*;

in_both_dimensions!(
    body_is_not_grounded_before_first_step,
    grounded_state_ends_beyond_support_gap,
    walls_ceilings_and_steep_slopes_are_not_ground,
    sensor_is_not_ground,
    up_direction_opposes_gravity,
    sleeping_stack_is_grounded_and_wakes_on_gravity_change,
    stack_falls_when_support_is_removed,
    rising_platform_carries_rider,
    contacts_report_impulse_for_both_bodies,
    removed_tile_stops_supporting_immediately,
);

fn body_is_not_grounded_before_first_step(mut world: TestWorld) {
    world.add_floor();
    let body = world.add_body(xy(0.0, 0.5), dynamic_cube());
    assert!(!world.is_grounded(body));
    assert_eq!(world.sample_steps(2, |world| world.is_grounded(body)), [true, true]);
    assert_eq!(world.grounded(Entity::new(body.index() as u32, 2)), None);
}

fn grounded_state_ends_beyond_support_gap(world: TestWorld) {
    for shape in [unit_cube(), Collider::ball(0.5), Collider::capsule(0.3, 0.2)] {
        for speed in [0.5, 1.5, 5.0] {
            let mut world = world.create_empty();
            world.add_floor();
            let body = world.add_body(xy(0.0, 0.5), with_fixed_rotation(RigidBody::dynamic(shape.clone())));
            world.run_steps(60);
            world.set_velocity(body, xy(0.0, speed));
            for (gap, grounded) in
                world.sample_steps(5, |world| (world.get_position(body).y - 0.5, world.is_grounded(body)))
            {
                assert_eq!(grounded, gap <= 0.02, "separation {gap} m");
            }
        }
    }
}

fn walls_ceilings_and_steep_slopes_are_not_ground(world: TestWorld) {
    for degrees in [0.0_f32, 30.0, 50.0, 56.0, 90.0, 180.0] {
        for body_type in [BodyType::Static, BodyType::Kinematic] {
            for slope_first in [true, false] {
                let (mut world, angle) = (world.create_empty(), degrees.to_radians());
                let normal = xy(-angle.sin(), angle.cos());
                let slope = (
                    create_transform(Vec3::ZERO, angle),
                    RigidBody { body_type, ..RigidBody::fixed(cuboid(20.0, 0.5)) },
                );
                let body = (create_transform(normal, angle), RigidBody { gravity_scale: 0.0, ..dynamic_cube() });
                let body =
                    if slope_first { world.add_bodies([slope, body])[1] } else { world.add_bodies([body, slope])[0] };
                world.run_steps(3);
                assert_eq!(world.is_grounded(body), degrees < 53.0, "{degrees} degrees");
                assert_vec_near(world.get_contacts(body)[0].normal, normal, 1e-3);
            }
        }
    }
}

fn sensor_is_not_ground(mut world: TestWorld) {
    world.add_floor_with(into_sensor(unit_cube()));
    let body = world.add_body(xy(0.0, 0.49), dynamic_cube());
    world.run_steps(1);
    assert!(!world.is_grounded(body) && world.get_contacts(body)[0].sensor);
}

fn up_direction_opposes_gravity(world: TestWorld) {
    let grounded = |position: Vec3, gravity: Vec3| {
        let mut world = world.create_empty().with_gravity(gravity);
        world.add_body(Vec3::ZERO, RigidBody::fixed(unit_cube()));
        let body = world.add_body(position, dynamic_cube());
        world.run_steps(3);
        world.is_grounded(body)
    };
    assert!(grounded(Vec3::X, Vec3::NEG_X) && grounded(Vec3::NEG_Y, Vec3::Y) && grounded(xy(0.0, 1.01), Vec3::ZERO));
    assert!(!grounded(xy(0.0, 1.03), Vec3::ZERO) && !grounded(Vec3::X, Vec3::ZERO));
}

/// Returns the floor, the lower cube and the upper cube.
fn add_sleeping_stack(world: &mut TestWorld) -> [Entity; 3] {
    let entities =
        [world.add_floor(), world.add_body(xy(0.0, 0.5), dynamic_cube()), world.add_body(xy(0.0, 1.5), dynamic_cube())];
    world.run_steps(120);
    assert!(world.is_asleep(entities[2]));
    entities
}

fn sleeping_stack_is_grounded_and_wakes_on_gravity_change(mut world: TestWorld) {
    let [_, low, high] = add_sleeping_stack(&mut world);
    assert!(world.is_grounded(low) && world.is_grounded(high));
    let mut world = world.with_gravity(Vec3::Y * GRAVITY);
    world.run_steps(30);
    assert!(world.get_position(low).y > 1.5, "a change of gravity must wake the stack");
}

fn stack_falls_when_support_is_removed(world: TestWorld) {
    let removals = [
        None,
        Some(teleport_to(xy(0.0, -90.0))),
        Some(Intent::Enabled(false)),
        Some(Intent::Filter { category_bits: 0, mask_bits: 0 }),
    ];
    for removal in removals {
        for removes_lower_cube in [false, true] {
            let mut world = world.create_empty();
            let [floor, low, high] = add_sleeping_stack(&mut world);
            let (removed, above) = if removes_lower_cube { (low, high) } else { (floor, low) };
            match &removal {
                Some(intent) => world.apply(removed, intent),
                None => world.remove_body(removed),
            }
            assert!(matches!(removal, Some(Intent::Filter { .. })) || !world.is_grounded(above), "{removal:?}");
            world.run_steps(20);
            assert!(world.get_position(high).y < 1.1, "{removal:?}");
            assert_eq!(world.get_began_flags(above, removed), [true, false], "{removal:?}");
        }
    }
}

fn rising_platform_carries_rider(mut world: TestWorld) {
    let lift = world.add_body(xy(0.0, -0.5), RigidBody::kinematic(cuboid(3.0, 0.5)));
    let rider = world.add_body(xy(0.0, 0.5), dynamic_cube());
    world.run_steps(120);
    assert!(world.is_asleep(rider));
    world.set_velocity(lift, xy(0.0, 2.0));
    assert!(world.sample_steps(300, |world| world.is_grounded(rider)).iter().all(|&grounded| grounded));
    assert_near(world.get_position(rider).y, 10.5, 0.02);
    assert_vec_near(world.get_contacts(rider)[0].velocity, xy(0.0, 2.0), 1e-5);
    assert_eq!(world.get_began_flags(rider, lift), [true]);
}

fn contacts_report_impulse_for_both_bodies(mut world: TestWorld) {
    let tiles = world.add_tiles(0..5, &unit_cube());
    let body = world.add_body(xy(2.5, 0.5), RigidBody::dynamic(cuboid(0.4, 0.5)));
    world.run_steps(20);
    let contacts = world.get_contacts(body);
    assert_eq!(contacts.iter().map(|contact| contact.other).collect::<Vec<_>>(), tiles[2..4]);
    assert_near(contacts.iter().map(|contact| contact.impulse).sum(), 0.8 * GRAVITY * DELTA, 1e-3);
    assert!(contacts.iter().all(|contact| contact.supports(Vec3::Y) && contact.gap.abs() < 0.001));
    let [under] = world.get_contacts(tiles[3])[..] else { panic!("expected one contact on the tile") };
    assert_eq!(under.other, body);
    assert_vec_near(under.normal, Vec3::NEG_Y, 1e-4);
    assert!(world.get_contacts(tiles[1]).is_empty());
}

fn removed_tile_stops_supporting_immediately(mut world: TestWorld) {
    let tiles = world.add_tiles(0..9, &unit_cube());
    let [unsupported, supported] = [2.0, 6.0].map(|x| world.add_body(xy(x, 0.4), RigidBody::dynamic(cuboid(0.4, 0.4))));
    world.run_steps(60);
    world.remove_body(tiles[2]);
    assert!(!world.is_grounded(unsupported) && world.is_grounded(supported));
    world.run_steps(60);
    assert!(world.get_position(unsupported).y < -3.0 && world.is_grounded(supported));
    assert_eq!(world.get_began_flags(unsupported, tiles[2]), [true, false]);
    assert_eq!(world.get_began_flags(supported, tiles[6]), [true]);
}
