//! One-way colliders.

use super::*;

in_both_dimensions!(
    jump_passes_through_and_lands_on_top,
    vertical_jump_lands_on_narrow_platform,
    short_jump_falls_back_without_contact,
    platform_stops_fall_at_any_speed,
    platform_does_not_block_from_side_or_below,
    body_slides_across_one_way_tiles,
    body_drops_through_one_platform_and_lands_on_next,
);

fn create_one_way_platform(half_width: f32) -> Collider {
    Collider { one_way: true, ..cuboid(half_width, 0.1) }
}

/// Each shape is 1 m tall.
fn create_character_shapes() -> [Collider; 3] {
    [cuboid(0.4, 0.5), Collider::ball(0.5), Collider::capsule(0.3, 0.2)]
}

fn jump_passes_through_and_lands_on_top(world: TestWorld) {
    for (platform, top) in [
        (create_one_way_platform(2.0), 2.1),
        (Collider { one_way: true, ..create_strip(&world, &[[-2.0, 0.0], [2.0, 0.0]]) }, 2.0),
    ] {
        for shape in create_character_shapes() {
            for clearance in [0.04, 0.3, 1.2] {
                let mut world = world.create_empty();
                let platform = world.add_body(xy(0.0, 2.0), RigidBody::fixed(platform.clone()));
                let speed = (2.0 * GRAVITY * (top + clearance)).sqrt();
                let body = world
                    .add_body(xy(0.3, 0.5), with_fixed_rotation(dynamic_with_velocity(shape.clone(), xy(0.0, speed))));
                let rising =
                    world.sample_steps((speed / GRAVITY / DELTA) as usize - 1, |world| world.is_grounded(body));
                assert!(!rising.contains(&true) && world.get_began_flags(body, platform).is_empty());
                world.run_steps(90);
                assert_near(world.get_position(body).y, top + 0.5, 0.005);
                assert!(world.is_grounded(body) && world.get_contacts(body)[0].one_way);
                assert_eq!(world.get_began_flags(body, platform), [true]);
            }
        }
    }
}

/// The platform is too narrow for the box-on-face fast path, and the jump is too low for the pair to be dropped.
pub(super) fn vertical_jump_lands_on_narrow_platform(mut world: TestWorld) {
    world.add_body(xy(0.0, 2.0), RigidBody::fixed(create_one_way_platform(0.6)));
    let speed = (2.0 * GRAVITY * 2.12).sqrt();
    let body = world.add_body(xy(0.0, 0.5), with_fixed_rotation(dynamic_with_velocity(unit_cube(), xy(0.0, speed))));
    world.run_steps(120);
    assert_near(world.get_position(body).y, 2.6, 0.005);
}

fn short_jump_falls_back_without_contact(world: TestWorld) {
    for shape in create_character_shapes() {
        let mut world = world.create_empty();
        world.add_body(xy(0.0, 2.0), RigidBody::fixed(create_one_way_platform(2.0)));
        let body = world.add_body(
            xy(0.0, 0.5),
            with_fixed_rotation(dynamic_with_velocity(shape, xy(0.0, (2.0 * GRAVITY * 2.05).sqrt()))),
        );
        world.run_steps(90);
        assert!(world.get_position(body).y < 0.5 && world.report.collisions.is_empty());
    }
}

fn platform_stops_fall_at_any_speed(world: TestWorld) {
    for shape in create_character_shapes() {
        for (speed, start) in
            [0.0, 8.0, 14.0, 30.0, 200.0].into_iter().flat_map(|speed| (0..6).map(move |index| (speed, index)))
        {
            let mut world = world.create_empty();
            world.add_body(xy(0.0, -0.1), RigidBody::fixed(create_one_way_platform(2.0)));
            let body = world.add_body(
                xy(0.0, 2.0 + start as f32 * 0.04),
                with_fixed_rotation(dynamic_with_velocity(shape.clone(), xy(0.0, -speed))),
            );
            world.run_steps(90);
            assert_near(world.get_position(body).y, 0.5, 0.005);
        }
    }
}

fn platform_does_not_block_from_side_or_below(world: TestWorld) {
    for shape in create_character_shapes() {
        for velocity in [xy(3.0, 0.0), xy(90.0, 0.0), xy(0.0, 90.0), xy(40.0, 40.0)] {
            let mut world = world.create_empty().without_gravity();
            world.add_body(Vec3::ZERO, RigidBody::fixed(create_one_way_platform(1.0)));
            let start = velocity.normalize() * -3.0;
            let body = world.add_body(start, dynamic_with_velocity(shape.clone(), velocity));
            world.run_steps(120);
            assert_vec_near(world.get_position(body), start + 2.0 * velocity, 0.01);
            assert_eq!(world.report.collisions, []);
        }
    }
}

fn body_slides_across_one_way_tiles(mut world: TestWorld) {
    let tile = |x: u8| Collider { one_way: x % 5 != 4, friction: f32::from(x % 2), ..cuboid(0.5, 0.1) };
    world.add_bodies((0..30).map(|x| (Transform::at(xy(f32::from(x), -0.1)), RigidBody::fixed(tile(x)))));
    for shape in create_character_shapes() {
        for speed in [0.3, 2.0, 5.0] {
            let mut world = world.create_duplicate();
            let body = world.add_body(
                xy(2.0, 0.5),
                with_fixed_rotation(dynamic_with_velocity(without_friction(shape.clone()), xy(speed, 0.0))),
            );
            assert!(!world.sample_steps(300, |world| world.is_grounded(body)).contains(&false));
            assert_vec_near(world.get_position(body), xy(2.0 + 5.0 * speed, 0.5), 0.01);
        }
    }
}

fn body_drops_through_one_platform_and_lands_on_next(world: TestWorld) {
    for body_type in [BodyType::Static, BodyType::Kinematic] {
        let mut world = world.create_empty();
        let platform =
            |x, y, collider| (Transform::at(xy(x, y)), RigidBody { body_type, ..RigidBody::fixed(collider) });
        let upper = world.add_bodies([platform(0.0, 1.4, create_one_way_platform(1.0))])[0];
        world.add_bodies([platform(0.0, -0.1, create_one_way_platform(3.0))]);
        if body_type == BodyType::Static {
            world.add_bodies([platform(2.0, 1.4, without_friction(create_one_way_platform(1.0)))]);
        }
        let body = world.add_body(xy(0.9, 2.0), with_fixed_rotation(dynamic_cube()));
        world.run_steps(60);
        world.apply(body, &Intent::DropThrough(upper));
        assert_near(
            world.cast(&create_query(Probe::Body(body), world.get_position(body), xy(0.0, -5.0))).unwrap().distance,
            1.5,
            0.01,
        );
        world.run_steps(60);
        assert_near(world.get_position(body).y, 0.5, 0.005);
        world.set_velocity(body, xy(0.0, 6.5));
        world.run_steps(90);
        assert_near(world.get_position(body).y, 2.0, 0.005);
        assert_eq!(world.get_began_flags(body, upper), [true, false, true]);
    }
}
