//! Casts and overlap tests.

use super::*;

in_both_dimensions!(
    ray_reflects_changes_without_a_step,
    hit_reports_tile_and_exact_distance,
    filter_selects_hit_colliders,
    excluded_tile_is_cut_out_of_merged_box,
    resting_body_cast_hits_floor_only_downwards,
    cast_from_contact_reports_surface_normal,
    penetrating_body_cast_skips_hidden_faces,
    body_probe_uses_collider_filters,
    one_way_colliders_are_hit_from_above_only,
    ray_from_surface_hits_only_inwards,
    casts_do_not_pass_between_adjacent_tiles,
    casts_hit_chains_and_meshes,
    overlap_lists_each_collider_once,
);

fn create_downward_query(probe: Probe, x: f32) -> Query {
    create_query(probe, xy(x, 5.0), xy(0.0, -10.0))
}

fn get_hit_entity(world: &TestWorld, query: Query) -> Option<Entity> {
    world.cast(&query).map(|hit| hit.entity)
}

fn get_overlapped_entities(world: &TestWorld, query: Query) -> Vec<Entity> {
    let mut hits = Vec::new();
    world.overlap(&query, &mut hits);
    hits.iter().map(|hit| hit.entity).collect()
}

pub(super) fn ray_reflects_changes_without_a_step(world: TestWorld) {
    for body_type in [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic] {
        let mut world = world.create_empty().without_gravity();
        world.add_bodies((0..40).map(|x| (Transform::at(xy(x as f32 * 2.0, 20.0)), dynamic_cube())));
        for steps in [0, 1, 60] {
            let body = world.add_body(Vec3::ZERO, RigidBody { body_type, ..dynamic_cube() });
            assert_eq!(get_hit_entity(&world, create_downward_query(Probe::Point, 0.0)), Some(body));
            world.run_steps(steps);
            world.apply(body, &teleport_to(xy(300.0, 0.0)));
            for world in [&world, &world.create_duplicate()] {
                assert_eq!(get_hit_entity(world, create_downward_query(Probe::Point, 0.0)), None);
                assert_eq!(get_hit_entity(world, create_downward_query(Probe::Point, 300.0)), Some(body));
            }
            world.run_steps(steps);
            world.remove_body(body);
            assert_eq!(get_hit_entity(&world, create_downward_query(Probe::Point, 300.0)), None);
        }
    }
}

pub(super) fn hit_reports_tile_and_exact_distance(mut world: TestWorld) {
    let tiles = world.add_tiles(0..200, &unit_cube());
    let probes = [
        (Probe::Point, 0.0),
        (Probe::Ball { radius: 0.3 }, 0.3),
        (Probe::Box { half_extents: Vec3::splat(0.4) }, 0.4),
        (Probe::Capsule { radius: 0.3, half_height: 0.5 }, 0.8),
    ];
    for (probe, half_height) in probes {
        for tile in [0, 7, 127, 128, 199] {
            let hit = world.cast(&create_downward_query(probe, tile as f32 + 0.05)).unwrap();
            assert_eq!((hit.entity, hit.normal), (tiles[tile], Vec3::Y), "{probe:?}");
            assert_near(hit.distance, 5.0 - half_height, 1e-4);
            assert_vec_near(hit.point, xy(tile as f32 + 0.05, 0.0), 1e-3);
        }
        assert_eq!(world.cast(&create_query(probe, xy(3.0, 5.0), xy(0.0, half_height - 4.99))), None);
    }
}

fn filter_selects_hit_colliders(mut world: TestWorld) {
    let add_at_height = |world: &mut TestWorld, y, collider| world.add_body(xy(0.0, y), RigidBody::fixed(collider));
    let trigger = add_at_height(&mut world, 3.0, into_sensor(unit_cube()));
    let platform = add_at_height(&mut world, 1.5, Collider { one_way: true, ..unit_cube() });
    let masked = add_at_height(&mut world, 0.0, Collider { mask_bits: 1 << 50, ..unit_cube() });
    let high_category = add_at_height(&mut world, -2.0, Collider { category_bits: 1 << 40, ..unit_cube() });
    let all = Filter::default();
    let cases = [
        (all, platform),
        (all.with_sensors(), trigger),
        (Filter::excluding(platform), masked),
        (all.with_mask(1 << 40), high_category),
        (Filter { one_way: false, ..all }, masked),
        (Filter { one_way: false, category_bits: 1 << 51, ..all }, high_category),
    ];
    for (filter, expected) in cases {
        assert_eq!(
            get_hit_entity(&world, Query { filter, ..create_downward_query(Probe::Point, 0.0) }),
            Some(expected),
            "{filter:?}"
        );
    }
}

fn excluded_tile_is_cut_out_of_merged_box(mut world: TestWorld) {
    let tiles = world.add_tiles(0..5, &unit_cube());
    let filter = Filter::excluding(tiles[2]);
    assert_eq!(get_hit_entity(&world, Query { filter, ..create_downward_query(Probe::Point, 2.0) }), None);
    let hit = world.cast(&Query { filter, ..create_query(Probe::Point, xy(2.0, -0.5), xy(5.0, 0.0)) }).unwrap();
    assert_eq!((hit.entity, hit.distance), (tiles[3], 0.5));
}

/// Adds a row of unmerged tiles and a wall whose face is at x = 8. Returns the wall.
fn add_corridor(world: &mut TestWorld) -> Entity {
    let tile = |x: u8| RigidBody::fixed(Collider { friction: f32::from(x % 2), ..unit_cube() });
    world.add_bodies((0..12).map(|x| (Transform::at(xy(f32::from(x), -0.5)), tile(x))));
    world.add_body(xy(8.5, 2.0), RigidBody::fixed(cuboid(0.5, 2.0)))
}

/// Each shape is 1 m tall, and is paired with its half width.
fn create_character_shapes() -> [(Collider, f32); 3] {
    [(cuboid(0.4, 0.5), 0.4), (Collider::capsule(0.3, 0.2), 0.3), (Collider::ball(0.5), 0.5)]
}

pub(super) fn resting_body_cast_hits_floor_only_downwards(mut world: TestWorld) {
    let wall = add_corridor(&mut world);
    for (shape, half_width) in create_character_shapes() {
        for x in [1.0, 1.1, 1.5, 8.0 - half_width] {
            let mut world = world.create_duplicate();
            let body = world.add_body(xy(x, 0.5), with_fixed_rotation(RigidBody::dynamic(shape.clone())));
            for steps in [0, 30] {
                world.run_steps(steps);
                let cast = |travel| world.cast(&create_query(Probe::Body(body), world.get_position(body), travel));
                assert_eq!([cast(Vec3::Y), cast(xy(-1.0, 0.0)), cast(xy(-1.0, 0.1))], [None; 3]);
                let (ahead, below) = (cast(xy(20.0, 0.0)).unwrap(), cast(xy(0.0, -0.1)).unwrap());
                assert_eq!(ahead.entity, wall);
                assert_near(ahead.distance, 8.0 - x - half_width, 1e-3);
                assert_vec_near(below.normal, Vec3::Y, 1e-3);
                assert_near(below.distance, 0.0, 1e-3);
            }
        }
    }
}

pub(super) fn cast_from_contact_reports_surface_normal(mut world: TestWorld) {
    world.add_body(Vec3::ZERO, RigidBody::fixed(Collider::capsule(2.0, 1.0)));
    let probe = Probe::Capsule { radius: 0.3, half_height: 0.2 };
    for angle in (1..30).map(|index| index as f32 * 0.1) {
        let normal = xy(angle.cos(), angle.sin());
        let position = xy(0.0, 1.2) + normal * 2.3;
        let hit = world.cast(&create_query(probe, position, -normal)).unwrap();
        assert_vec_near(hit.normal, normal, 1e-3);
        assert_near(hit.distance, 0.0, 1e-3);
        assert_eq!(world.cast(&create_query(probe, position, xy(-normal.y, normal.x))), None, "along the tangent");
    }
}

pub(super) fn penetrating_body_cast_skips_hidden_faces(mut world: TestWorld) {
    let wall = add_corridor(&mut world);
    for (shape, _) in create_character_shapes() {
        let body = world.add_body(xy(0.0, 50.0), RigidBody::dynamic(shape));
        for x in [1.0, 1.1, 1.4] {
            assert_eq!(get_hit_entity(&world, create_query(Probe::Body(body), xy(x, 0.45), xy(20.0, 0.0))), Some(wall));
        }
    }
}

fn body_probe_uses_collider_filters(mut world: TestWorld) {
    let floor = world.add_floor();
    world.add_body(xy(0.0, 2.0), RigidBody::fixed(Collider { category_bits: 2, ..unit_cube() }));
    let colliders =
        vec![Collider { mask_bits: 1, offset: xy(0.0, -0.25), ..unit_cube() }, into_sensor(cuboid(3.0, 3.0))];
    let body = world.add_body(xy(0.0, 4.0), RigidBody { colliders, ..dynamic_cube() });
    let hit = world.cast(&create_downward_query(Probe::Body(body), 0.0)).unwrap();
    assert_eq!((hit.entity, hit.distance), (floor, 4.25));
}

fn one_way_colliders_are_hit_from_above_only(mut world: TestWorld) {
    let platform = world.add_body(Vec3::ZERO, RigidBody::fixed(Collider { one_way: true, ..cuboid(2.0, 0.2) }));
    for probe in [Probe::Point, Probe::Box { half_extents: Vec3::splat(0.3) }, Probe::Ball { radius: 0.3 }] {
        assert_eq!(get_hit_entity(&world, create_downward_query(probe, 0.0)), Some(platform));
        for (from, travel) in
            [(xy(0.0, -3.0), xy(0.0, 9.0)), (xy(-5.0, 0.0), xy(9.0, 0.0)), (xy(0.0, 0.1), xy(0.0, -1.0))]
        {
            assert_eq!(get_hit_entity(&world, create_query(probe, from, travel)), None);
        }
    }
}

fn ray_from_surface_hits_only_inwards(mut world: TestWorld) {
    add_corridor(&mut world);
    let distance = |from, travel| world.cast(&create_query(Probe::Point, from, travel)).map(|hit| hit.distance);
    assert_eq!(distance(xy(1.0, 0.0), Vec3::Y), None);
    assert_eq!(distance(xy(1.0, 0.0), xy(3.0, 0.0)), None);
    assert_eq!(distance(xy(1.0, 0.0), Vec3::NEG_Y), Some(0.0));
    assert_eq!(distance(xy(1.0, -0.2), Vec3::Y), Some(0.0), "from inside");
    assert_eq!(distance(xy(1.0, 0.0), xy(20.0, 0.0)), Some(7.0), "along the floor to the base of the wall");
}

pub(super) fn casts_do_not_pass_between_adjacent_tiles(mut world: TestWorld) {
    let tile = |index: u8| RigidBody::fixed(Collider { friction: f32::from(index % 2), ..cuboid(0.05, 0.5) });
    world.add_bodies((0..100).map(|index| (Transform::at(xy(0.05 + f32::from(index) * 0.1, -0.5)), tile(index))));
    for x in (1..100).map(|index| index as f32 * 0.1) {
        for probe in [Probe::Point, Probe::Ball { radius: 0.001 }] {
            assert_near(world.cast(&create_downward_query(probe, x)).unwrap().distance, 5.0, 0.002);
        }
    }
}

fn casts_hit_chains_and_meshes(mut world: TestWorld) {
    let shape = create_strip(&world, &[[-3.0, 0.0], [0.0, 0.0], [2.0, 0.0], [4.0, 2.0]]);
    let ground = world.add_body(Vec3::ZERO, RigidBody::fixed(shape));
    let slope = world.cast(&create_downward_query(Probe::Point, 3.0)).unwrap();
    assert_eq!(slope.entity, ground);
    assert_vec_near(slope.normal, xy(-1.0, 1.0).normalize(), 1e-4);
    assert_near(world.cast(&create_downward_query(Probe::Ball { radius: 0.5 }, -1.0)).unwrap().distance, 4.5, 1e-3);
    let along = create_query(Probe::Box { half_extents: Vec3::splat(0.5) }, xy(-2.0, 0.499), xy(9.0, 0.0));
    assert_near(world.cast(&along).unwrap().distance, 3.5, 0.005);
}

fn overlap_lists_each_collider_once(mut world: TestWorld) {
    let tiles = world.add_tiles(0..9, &unit_cube());
    let ball = world.add_body(xy(4.0, 0.5), RigidBody::dynamic(Collider::ball(0.4)));
    let chain_shape = create_strip(&world, &[[3.5, 0.3], [4.0, 0.4], [4.5, 0.3]]);
    let chain = world.add_body(Vec3::ZERO, RigidBody::fixed(chain_shape));
    let find_overlaps = |probe, position| get_overlapped_entities(&world, create_query(probe, position, Vec3::ZERO));
    assert_eq!(find_overlaps(Probe::Ball { radius: 0.8 }, xy(4.0, 0.2)), [tiles[3], tiles[4], tiles[5], ball, chain]);
    assert_eq!(find_overlaps(Probe::Ball { radius: 0.6 }, xy(7.0, 0.5)), [tiles[7]]);
    assert_eq!(find_overlaps(Probe::Point, xy(6.2, -0.3)), [tiles[6]]);
    assert_eq!(find_overlaps(Probe::Point, xy(4.35, 0.85)), []);
}
