//! World copies, thread counts and state hashes.

use super::*;

in_both_dimensions!(
    duplicate_made_during_impacts_stays_bit_identical,
    thread_count_does_not_change_result,
    step_runs_inside_another_thread_pool,
    duplicate_size_is_independent_of_level_size,
    duplicate_keeps_tiles_removed_from_original,
    hash_includes_pending_intents,
    pile_does_not_depend_on_another_group,
    reserved_slots_are_bounded,
);

/// Adds `count` mixed bodies above unmerged tiles, with a sensor, a one-way platform and a joint.
fn add_pile(world: &mut TestWorld, count: usize) -> Vec<Entity> {
    let tile =
        |x: i16| Collider { friction: f32::from(x.rem_euclid(3)) * 0.3, ..Collider::cuboid(Vec3::new(0.5, 0.5, 9.0)) };
    world.add_bodies((-150..150).map(|x| (Transform::at(xy(f32::from(x), -0.5)), RigidBody::fixed(tile(x)))));
    world.add_body(xy(3.0, 1.0), RigidBody::fixed(into_sensor(cuboid(2.0, 1.0))));
    world.add_body(xy(9.0, 0.4), RigidBody::fixed(Collider { one_way: true, ..cuboid(2.0, 0.1) }));
    let shapes = [unit_cube(), Collider { restitution: 0.5, ..Collider::ball(0.5) }, Collider::capsule(0.3, 0.2)];
    let body = |index: usize| {
        let position = xy((index % 25) as f32 * 1.3 + index as f32 * 0.003, 1.2 + (index / 25) as f32 * 1.4);
        (
            create_transform(position, index as f32 * 0.1),
            RigidBody {
                bullet: index.is_multiple_of(9),
                ..dynamic_with_velocity(shapes[index % 3].clone(), xy(0.0, -9.0))
            },
        )
    };
    let bodies = world.add_bodies((0..count).map(body));
    let (entity, rope) = (world.create_entity(), faset_gameplay::JointKind::Rope);
    world.insert_joint(entity, xy(0.0, 2.0).into(), &Joint { kind: rope, first: bodies[0], ..Joint::default() });
    bodies
}

/// Runs `steps` steps and returns the hash after each, and all events.
fn record_steps(world: &mut TestWorld, steps: usize) -> (Vec<u64>, Vec<(Entity, Collision)>) {
    world.report = StepReport::default();
    (world.sample_steps(steps, |world| world.compute_hash()), std::mem::take(&mut world.report.collisions))
}

fn duplicate_made_during_impacts_stays_bit_identical(mut world: TestWorld) {
    let bodies = add_pile(&mut world, 100);
    for round in 0..12 {
        world.remove_body(bodies[20 + round]);
        world.remove_body(Entity::new(151 + 2 * round as u32, 1));
        world.apply(bodies[40 + round], &teleport_to(xy(round as f32 * -9.0, 3.0)));
        world.apply(bodies[60 + round], &Intent::Force(xy(90.0, 0.0)));
        world.add_body(xy(round as f32, 9.0), dynamic_cube());
        let mut copy = world.create_duplicate();
        assert_eq!(copy.compute_hash(), world.compute_hash());
        assert!(record_steps(&mut copy, 3 * round + 1) == record_steps(&mut world, 3 * round + 1), "round {round}");
    }
}

fn thread_count_does_not_change_result(mut world: TestWorld) {
    add_pile(&mut world, 650);
    let run_with_threads = |count| {
        record_steps(
            &mut TestWorld { threads: Threads::Fixed(NonZeroUsize::new(count).unwrap()), ..world.create_duplicate() },
            50,
        )
    };
    let (serial, parallel) = (run_with_threads(1), run_with_threads(3));
    assert!(serial == parallel && serial == record_steps(&mut world, 50));
    assert!(serial.0[48] != serial.0[49] && serial.1.len() > 200);
}

fn step_runs_inside_another_thread_pool(mut world: TestWorld) {
    add_pile(&mut world, 50);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let histories = pool.broadcast(|_| record_steps(&mut world.create_duplicate(), 30));
    assert!(histories == vec![record_steps(&mut world, 30); 2]);
}

fn duplicate_size_is_independent_of_level_size(mut world: TestWorld) {
    let tile = |x: u16| RigidBody::fixed(Collider { friction: f32::from(x % 2), ..unit_cube() });
    world.add_bodies((0..20_000).map(|x| (Transform::at(xy(f32::from(x), -0.5)), tile(x))));
    let runner = world.add_body(
        xy(0.0, 0.5),
        with_fixed_rotation(dynamic_with_velocity(without_friction(unit_cube()), xy(100.0, 0.0))),
    );
    let bytes = world.sample_steps(900, |world| world.unshared_bytes());
    assert!(bytes.iter().all(|&bytes| bytes < 250_000), "{:?}", bytes.iter().max());
    assert_vec_near(world.get_position(runner), xy(1500.0, 0.5), 0.5);
}

fn duplicate_keeps_tiles_removed_from_original(mut world: TestWorld) {
    let get_position = |index: usize| xy((index % 20) as f32, (index / 20) as f32);
    let tiles =
        world.add_bodies((0..400).map(|index| (Transform::at(get_position(index)), RigidBody::fixed(unit_cube()))));
    let copy = world.create_duplicate();
    let is_removed = |index: usize| index * 7 % 11 < 6;
    (0..400)
        .map(|index| index * 37 % 400)
        .filter(|&index| is_removed(index))
        .for_each(|index| world.remove_body(tiles[index]));
    for (index, &tile) in tiles.iter().enumerate() {
        let find_overlaps = |world: &TestWorld| {
            let mut hits = Vec::new();
            world.overlap(&create_query(Probe::Ball { radius: 0.4 }, get_position(index), Vec3::ZERO), &mut hits);
            hits.iter().map(|hit| hit.entity).collect::<Vec<_>>()
        };
        assert_eq!(find_overlaps(&copy), [tile]);
        assert_eq!(find_overlaps(&world), Vec::from_iter((!is_removed(index)).then_some(tile)));
    }
}

fn hash_includes_pending_intents(mut world: TestWorld) {
    let body = world.add_body(Vec3::ZERO, dynamic_cube());
    let before = world.compute_hash();
    world.apply(body, &Intent::Force(Vec3::X));
    assert_ne!(world.compute_hash(), before);
}

fn add_spark(world: &mut TestWorld, group: u64) -> Entity {
    let (spark, body) = (world.create_entity(), RigidBody::dynamic(Collider::ball(0.1)));
    world.insert(spark, &Transform::at(xy(30.0 + spark.index() as f32, 9.0)), &Arc::new(body), BodyGroup(group));
    spark
}

pub(super) fn pile_does_not_depend_on_another_group(world: TestWorld) {
    let simulate_pile = |spark_count: usize| {
        let mut world = world.create_empty();
        world.add_floor();
        let mut sparks: Vec<_> = (0..spark_count).map(|_| add_spark(&mut world, 1)).collect();
        let mut boxes = Vec::new();
        for index in 0..8_u8 {
            boxes.push(world.add_rotated_body(xy(0.1 * f32::from(index), 3.0), 0.3, dynamic_cube()));
            world.run_steps(30);
            if let Some(spark) = sparks.pop() {
                world.remove_body(spark);
            }
        }
        boxes.into_iter().map(|entity| world.pose(entity)).collect::<Vec<_>>()
    };
    assert_eq!(simulate_pile(6), simulate_pile(0));
}

fn reserved_slots_are_bounded(mut world: TestWorld) {
    let mut replace_sparks = |groups: std::ops::Range<u64>| {
        for group in groups {
            let spark = add_spark(&mut world, group);
            world.remove_body(spark);
            // Entity indices are reused in a game, and would otherwise grow the map from entities to bodies.
            world.entity_count = 0;
        }
        world.run_steps(1);
        world.unshared_bytes()
    };
    assert_eq!(replace_sparks(0..2000), replace_sparks(2000..6000));
}
