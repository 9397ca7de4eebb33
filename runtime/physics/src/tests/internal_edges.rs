//! Sliding across the boundaries between static shapes.

use super::*;
use std::f32::consts::{FRAC_PI_2, PI};

in_both_dimensions!(
    bodies_slide_smoothly_on_level_tiles,
    bodies_slide_smoothly_on_rotated_tiles,
    bodies_slide_smoothly_far_from_origin,
    bodies_slide_smoothly_on_meshes_and_convex_tiles,
    fast_landing_keeps_tangential_speed,
    low_step_blocks_box,
    bodies_slide_smoothly_on_large_floor,
    fast_landing_on_edge_is_supported,
    tiled_wall_on_tiled_floor_blocks,
    removed_tile_exposes_neighbor,
    filtered_tile_does_not_hide_neighbor,
    each_tile_keeps_its_friction,
    box_falls_off_end_of_floor,
    bodies_slide_smoothly_from_floor_to_ramp,
);

/// What varies between the tiles of a row. Only uniform tiles merge.
#[derive(Clone, Copy, Debug)]
enum Tiling {
    Uniform,
    Sizes,
    Materials,
}

/// Adds tiles from x = -2 to `length` with their tops at y = 0, then rotates the row about the origin by `angle`.
fn add_tile_row(world: &mut TestWorld, tiling: Tiling, length: f32, angle: f32) {
    let (mut tiles, mut left) = (Vec::new(), -2.0);
    for index in 0.. {
        let collider = match tiling {
            Tiling::Uniform => unit_cube(),
            Tiling::Sizes => {
                let half = [[0.5, 0.5, 0.5], [0.15, 0.1, 2.0], [1.3, 2.0, 0.7], [0.35, 0.3, 1.0]][index % 4];
                Collider::cuboid(half.into())
            }
            Tiling::Materials => Collider { friction: (index % 3) as f32 * 0.4, ..unit_cube() },
        };
        let Shape::Box { half_extents: half } = collider.shape else { unreachable!() };
        tiles.push((
            create_transform(Quat::from_rotation_z(angle) * xy(left + half.x, -half.y), angle),
            RigidBody::fixed(collider),
        ));
        left += 2.0 * half.x;
        if left > length {
            break;
        }
    }
    world.add_bodies(tiles);
}

/// Creates frictionless bodies whose origins are 0.5 m above their bases.
fn create_sliding_bodies() -> [RigidBody; 5] {
    let body = |collider| RigidBody::dynamic(without_friction(collider));
    let block = body(Collider::cuboid(Vec3::new(0.4, 0.5, 0.4)));
    let trapezoid = body(create_prism(&[[-0.4, -0.5], [0.4, -0.5], [0.3, 0.5], [-0.3, 0.5]]));
    [
        with_fixed_rotation(block.clone()),
        with_fixed_rotation(trapezoid),
        block,
        body(Collider::ball(0.5)),
        with_fixed_rotation(body(Collider::capsule(0.3, 0.2))),
    ]
}

/// Asserts that `body` keeps `velocity` and stays grounded. `start` and `velocity` are rotated by `angle`.
#[track_caller]
fn assert_slides_smoothly(world: &TestWorld, body: &RigidBody, start: Vec3, velocity: Vec3, angle: f32, steps: usize) {
    let (mut world, rotation) = (world.create_duplicate(), Quat::from_rotation_z(angle));
    let entity = world.add_rotated_body(
        rotation * start,
        angle,
        RigidBody { linear_velocity: rotation * velocity, ..body.clone() },
    );
    for step in 1..=steps {
        world.run_steps(1);
        let (position, actual_velocity) =
            (rotation.inverse() * world.get_position(entity), rotation.inverse() * world.get_velocity(entity));
        let expected = start + velocity * step as f32 * DELTA;
        let is_smooth = (position.y - start.y).abs() < 0.004
            && position.distance(expected) < 0.005 + 0.003 * expected.distance(start)
            && (actual_velocity - velocity).with_y(0.0).length() < 0.003 * velocity.length() + 0.002;
        assert!(
            is_smooth && world.is_grounded(entity),
            "{:?} at {velocity}, angle {angle}, step {step}: position {position} (expected {expected}), \
             velocity {actual_velocity}",
            body.colliders[0].shape
        );
    }
}

fn assert_all_slide_smoothly(world: &TestWorld, start: Vec3, direction: Vec3, angle: f32, length: f32) {
    for body in create_sliding_bodies() {
        for speed in [0.2, 1.0, 2.0, 5.0, 17.0, 60.0_f32] {
            let steps = ((length / speed / DELTA) as usize).min(300);
            assert_slides_smoothly(world, &body, start, direction * speed, angle, steps);
        }
    }
}

pub(super) fn bodies_slide_smoothly_on_level_tiles(world: TestWorld) {
    for tiling in [Tiling::Uniform, Tiling::Sizes, Tiling::Materials] {
        let mut world = world.create_empty();
        add_tile_row(&mut world, tiling, 24.0, 0.0);
        assert_all_slide_smoothly(&world, xy(0.0, 0.5), Vec3::X, 0.0, 20.0);
        assert_all_slide_smoothly(&world, xy(21.0, 0.5), Vec3::NEG_X, 0.0, 20.0);
    }
}

fn bodies_slide_smoothly_on_rotated_tiles(world: TestWorld) {
    for angle in [0.3, -0.7, FRAC_PI_2, PI] {
        for tiling in [Tiling::Uniform, Tiling::Sizes, Tiling::Materials] {
            let mut world = world.create_empty().with_gravity(Quat::from_rotation_z(angle) * Vec3::NEG_Y * GRAVITY);
            add_tile_row(&mut world, tiling, 14.0, angle);
            assert_all_slide_smoothly(&world, xy(0.0, 0.5), Vec3::X, angle, 10.0);
        }
    }
}

fn bodies_slide_smoothly_far_from_origin(mut world: TestWorld) {
    add_tile_row(&mut world, Tiling::Sizes, 1100.0, 0.0);
    for body in create_sliding_bodies() {
        assert_slides_smoothly(&world, &body, xy(700.0, 0.5), xy(30.0, 0.0), 0.0, 700);
    }
}

pub(super) fn bodies_slide_smoothly_on_meshes_and_convex_tiles(world: TestWorld) {
    let line: Vec<_> = (-2..15).map(|x| [x as f32, 0.0]).collect();
    let mut mesh_world = world.create_empty();
    mesh_world.add_body(Vec3::ZERO, RigidBody::fixed(create_strip(&world, &line)));
    assert_all_slide_smoothly(&mesh_world, xy(0.0, 0.5), Vec3::X, 0.0, 10.0);
    let mut convex_world = world.create_empty();
    convex_world.add_tiles(-2..15, &create_prism(&[[-0.5, 0.5], [0.5, 0.5], [0.3, -0.5], [-0.3, -0.5]]));
    assert_all_slide_smoothly(&convex_world, xy(0.0, 0.5), Vec3::X, 0.0, 10.0);
}

#[test]
fn bodies_slide_smoothly_on_3d_tile_grid() {
    for material_count in [1, 2, 3] {
        let mut world = TestWorld::new(Dimension::Three);
        let tile = |(x, z): (i32, i32)| {
            let collider =
                Collider { friction: ((x + 2 * z + x * z).rem_euclid(material_count)) as f32 * 0.3, ..unit_cube() };
            (Transform::at(Vec3::new(x as f32, -0.5, z as f32)), RigidBody::fixed(collider))
        };
        world.add_bodies((-2..13).flat_map(|x| (-2..13).map(move |z| (x, z))).map(tile));
        for (start, direction) in
            [(0.0, Vec3::Z), (0.5, Vec3::Z), (0.0, Vec3::new(1.0, 0.0, 1.0)), (0.3, Vec3::new(3.0, 0.0, 1.0))]
        {
            assert_all_slide_smoothly(&world, xy(start, 0.5), direction.normalize(), 0.0, 8.0);
        }
    }
}

#[test]
fn bodies_slide_smoothly_on_dense_mesh() {
    let mut world = TestWorld::new(Dimension::Three);
    let points = (0..31 * 31).map(|index| Vec3::new((index % 31) as f32, 0.0, (index / 31) as f32) * 0.4).collect();
    let corners = (0..30 * 31).filter(|index| index % 31 < 30);
    let indices = corners.flat_map(|base| [[base, base + 31, base + 1], [base + 1, base + 31, base + 32]]).collect();
    world.add_body(Vec3::new(-2.0, 0.0, -2.0), RigidBody::fixed(Collider::new(Shape::Triangles { points, indices })));
    for direction in [Vec3::X, Vec3::new(1.0, 0.0, 1.0), Vec3::new(1.0, 0.0, 3.0)] {
        assert_all_slide_smoothly(&world, xy(0.0, 0.5), direction.normalize(), 0.0, 4.0);
    }
}

pub(super) fn bodies_slide_smoothly_on_large_floor(world: TestWorld) {
    let (wedge, line) =
        (create_prism(&[[-30.0, 0.0], [30.0, 0.0], [0.0, -9.0]]), create_strip(&world, &[[-30.0, 0.0], [30.0, 0.0]]));
    for floor in [Collider { offset: xy(0.0, -0.5), ..Collider::cuboid(Vec3::new(1000.0, 0.5, 1000.0)) }, wedge, line] {
        let mut world = world.create_empty();
        world.add_body(Vec3::ZERO, RigidBody::fixed(floor));
        assert_all_slide_smoothly(&world, xy(0.0, 0.5), Vec3::X, 0.0, 20.0);
    }
}

fn fast_landing_keeps_tangential_speed(mut world: TestWorld) {
    add_tile_row(&mut world, Tiling::Materials, 40.0, 0.0);
    for body in create_sliding_bodies().map(with_fixed_rotation) {
        for (speed, start) in [4.0, 20.0].into_iter().flat_map(|speed| (0..20).map(move |index| (speed, index as f32)))
        {
            let mut world = world.create_duplicate();
            let falling = RigidBody { linear_velocity: xy(speed, -9.0), ..body.clone() };
            let entity = world.add_body(xy(start * 0.05, 1.5 + start * 0.007), falling);
            world.run_steps(40);
            assert_near(world.get_velocity(entity).x, speed, 0.01);
        }
    }
}

pub(super) fn low_step_blocks_box(world: TestWorld) {
    for height in [0.01, 0.05, 0.3] {
        for speed in [1.0, 5.0, 40.0] {
            let mut world = world.create_empty();
            world.add_tiles(-2..3, &unit_cube());
            world
                .add_bodies((3..9).map(|x| (Transform::at(xy(x as f32, height - 0.5)), RigidBody::fixed(unit_cube()))));
            let body = world.add_body(
                xy(1.03, 0.5),
                with_fixed_rotation(dynamic_with_velocity(without_friction(unit_cube()), xy(speed, 0.0))),
            );
            world.run_steps(90);
            assert!(world.get_position(body).x < 2.01, "the box passed a {height} m step at {speed} m/s");
        }
    }
}

fn fast_landing_on_edge_is_supported(mut world: TestWorld) {
    world.add_tiles(-2..1, &unit_cube());
    for start in 0..10 {
        let mut world = world.create_duplicate();
        let body = world.add_body(
            xy(0.97, 2.0 + start as f32 * 0.017),
            with_fixed_rotation(dynamic_with_velocity(unit_cube(), xy(0.0, -8.0))),
        );
        world.run_steps(60);
        assert_vec_near(world.get_position(body), xy(0.97, 0.5), 0.003);
    }
}

fn tiled_wall_on_tiled_floor_blocks(mut world: TestWorld) {
    add_tile_row(&mut world, Tiling::Materials, 9.0, 0.0);
    let create_wall_tile =
        |index: u8| RigidBody::fixed(Collider { friction: f32::from(index % 2), ..cuboid(0.5, 0.1) });
    world.add_bodies(
        (0..12).map(|index| (Transform::at(xy(4.5, 0.1 + 0.2 * f32::from(index))), create_wall_tile(index))),
    );
    for body in create_sliding_bodies().map(with_fixed_rotation) {
        for speed in [3.0, 50.0] {
            let mut world = world.create_duplicate();
            let entity = world.add_body(xy(0.0, 0.5), body.clone());
            for _ in 0..120 {
                let falling = world.get_velocity(entity).y;
                world.set_velocity(entity, xy(speed, falling));
                world.run_steps(1);
            }
            assert!(world.get_position(entity).x < 3.75 && world.is_grounded(entity), "{}", world.get_position(entity));
            assert_near(world.get_position(entity).y, 0.5, 0.01);
        }
    }
}

fn removed_tile_exposes_neighbor(world: TestWorld) {
    for friction in [0.3, 0.4] {
        let mut world = world.create_empty().without_gravity();
        let tile = |x, friction| (Transform::at(xy(x, 0.0)), RigidBody::fixed(Collider { friction, ..unit_cube() }));
        let tiles = world.add_bodies([tile(0.0, 0.3), tile(1.0, friction)]);
        let body =
            world.add_body(xy(-3.0, 0.7), with_fixed_rotation(dynamic_with_velocity(cuboid(0.3, 0.3), xy(2.0, 0.0))));
        world.run_steps(5);
        world.remove_body(tiles[0]);
        world.run_steps(150);
        assert_vec_near(world.get_position(body), xy(0.2, 0.7), 0.01);
        assert_eq!(world.get_began_flags(body, tiles[1]), [true]);
    }
}

fn filtered_tile_does_not_hide_neighbor(world: TestWorld) {
    let mut world = world.without_gravity();
    world.add_tiles(0..1, &Collider { mask_bits: 2, ..unit_cube() });
    world.add_tiles(1..2, &unit_cube());
    let body =
        world.add_body(xy(-2.0, 0.2), with_fixed_rotation(dynamic_with_velocity(cuboid(0.3, 0.3), xy(2.0, 0.0))));
    world.run_steps(150);
    assert_vec_near(world.get_position(body), xy(0.2, 0.2), 0.01);
}

fn each_tile_keeps_its_friction(mut world: TestWorld) {
    world.add_tiles(0..5, &without_friction(unit_cube()));
    world.add_tiles(5..30, &unit_cube());
    let body = world.add_body(xy(0.0, 0.05), dynamic_with_velocity(cuboid(0.1, 0.05), xy(6.0, 0.0)));
    world.run_steps(240);
    assert_near(world.get_position(body).x, 4.5 + 36.0 / (2.0 * 0.3 * GRAVITY), 0.2);
}

fn box_falls_off_end_of_floor(mut world: TestWorld) {
    add_tile_row(&mut world, Tiling::Materials, 1.5, 0.0);
    for start in 0..40 {
        let mut world = world.create_duplicate();
        let body = world.add_body(
            xy(start as f32 * 0.0004, 0.5),
            with_fixed_rotation(dynamic_with_velocity(without_friction(cuboid(0.4, 0.5)), xy(1.0, 0.0))),
        );
        while world.get_position(body).x < 2.5 {
            world.run_steps(1);
        }
        assert!(world.get_velocity(body).y < 0.0 && !world.is_grounded(body));
    }
}

fn bodies_slide_smoothly_from_floor_to_ramp(mut world: TestWorld) {
    world.add_tiles(-3..1, &unit_cube());
    world.add_body(xy(0.5, 0.0), RigidBody::fixed(create_prism(&[[0.0, 0.0], [4.0, -1.0], [0.0, -1.0]])));
    for body in create_sliding_bodies() {
        for start in 0..10 {
            let mut world = world.create_duplicate();
            let entity = world.add_body(
                xy(-1.0 + start as f32 * 0.0033, 0.5),
                RigidBody { linear_velocity: xy(2.0, 0.0), ..body.clone() },
            );
            assert!(world.sample_steps(90, |world| world.get_velocity(entity).x).iter().all(|&speed| speed > 1.99));
        }
    }
}
