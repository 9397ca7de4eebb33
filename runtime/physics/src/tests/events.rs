//! Begin and end events of contacts and sensors.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use std::collections::BTreeSet;

in_both_dimensions!(
    begin_event_reports_point_normal_speed_and_impulse,
    near_miss_causes_no_event_or_deflection,
    sleep_does_not_end_sensor_overlap,
    sensor_detects_moving_bodies_at_any_speed,
    moving_sensor_detects_each_tile_and_sleeping_body,
    inserted_sensor_detects_sleeping_body,
    events_report_collider_indices,
    sliding_body_gets_events_for_each_tile,
    teleport_along_floor_keeps_contact,
    reinsertion_ends_contact_before_next_begin_event,
    each_begin_event_has_one_end_event,
    pile_events_match_contacts,
    two_sliding_bodies_begin_and_end_contact,
);

fn begin_event_reports_point_normal_speed_and_impulse(world: TestWorld) {
    for start in (0..25).map(|index| -2.0 - index as f32 * 0.002) {
        let mut world = world.create_empty().without_gravity();
        let wall = world.add_body(Vec3::ZERO, RigidBody::fixed(cuboid(0.5, 3.0)));
        let ball = world.add_body(
            xy(start, 1.0),
            RigidBody { mass: Some(2.0), ..dynamic_with_velocity(Collider::ball(0.5), xy(3.0, 0.0)) },
        );
        world.run_steps(40);
        let [hit] = world.get_events(ball, wall)[..] else { panic!("{:?}", world.get_began_flags(ball, wall)) };
        assert_vec_near(hit.point, xy(-0.5, 1.0), 0.01);
        assert_vec_near(hit.normal, Vec3::NEG_X, 1e-4);
        assert_near(hit.speed, 3.0, 1e-3);
        assert_near(hit.impulse, 6.0, 0.6);
    }
}

pub(super) fn near_miss_causes_no_event_or_deflection(world: TestWorld) {
    // The top of each obstacle is at y = 0.
    let obstacles = [
        (unit_cube(), -0.5, 0.0),
        (unit_cube(), -0.5 * std::f32::consts::SQRT_2, std::f32::consts::FRAC_PI_4),
        (Collider::ball(0.2), -0.2, 0.0),
        (create_prism(&[[-0.3, -1.0], [0.3, -1.0], [0.0, 0.0]]), 0.0, 0.0),
    ];
    for (obstacle, y, angle) in obstacles {
        for shape in [unit_cube(), Collider::ball(0.5), Collider::capsule(0.2, 0.3)] {
            for (speed, start) in
                [1.0, 3.0, 10.0, 40.0].into_iter().flat_map(|speed| (0..8).map(move |index| (speed, index)))
            {
                let mut world = world.create_empty().without_gravity();
                world.add_rotated_body(xy(0.0, y), angle, RigidBody::fixed(obstacle.clone()));
                let position = xy(-1.0 - start as f32 * speed / 480.0, 0.511);
                let body = world.add_body(position, dynamic_with_velocity(shape.clone(), xy(speed, 0.0)));
                world.run_steps((120.0 / speed) as usize + 3);
                let case = format!("{:?} past {:?} at {speed} m/s", shape.shape, obstacle.shape);
                assert_eq!(world.report.collisions, [], "{case}");
                assert_eq!(world.get_velocity(body), xy(speed, 0.0), "{case}");
            }
        }
    }
}

fn sleep_does_not_end_sensor_overlap(mut world: TestWorld) {
    world.add_floor();
    let trigger = world.add_body(xy(0.0, 1.0), RigidBody::fixed(into_sensor(cuboid(2.0, 2.0))));
    let body = world.add_body(xy(0.0, 0.5), dynamic_cube());
    world.run_steps(600);
    assert!(world.is_asleep(body));
    assert_eq!(world.get_began_flags(body, trigger), [true]);
    assert_eq!(world.get_contacts(trigger).len(), 1);
    world.remove_body(trigger);
    world.run_steps(1);
    assert_eq!(world.get_began_flags(body, trigger), [true, false]);
}

pub(super) fn sensor_detects_moving_bodies_at_any_speed(world: TestWorld) {
    for create_body in [dynamic_with_velocity, kinematic_with_velocity] {
        for sensor_type in [BodyType::Static, BodyType::Kinematic] {
            for speed in [3.0, 25.0, 47.0, 100.0, 333.0] {
                let mut world = world.create_empty().without_gravity();
                let thin_sensor =
                    RigidBody { body_type: sensor_type, ..RigidBody::fixed(into_sensor(cuboid(0.05, 1.0))) };
                let trigger = world.add_body(Vec3::ZERO, thin_sensor);
                let body = world.add_body(xy(-3.0, 0.0), create_body(Collider::ball(0.2), xy(speed, 0.0)));
                world.run_steps(120);
                assert_eq!(world.get_began_flags(body, trigger), [true, false], "{speed} m/s");
                assert_near(world.get_position(body).x, 2.0 * speed - 3.0, 0.01);
            }
        }
    }
}

fn moving_sensor_detects_each_tile_and_sleeping_body(mut world: TestWorld) {
    let mut crossed = world.add_tiles(0..5, &unit_cube());
    crossed.push(world.add_body(xy(2.0, 0.5), dynamic_cube()));
    world.run_steps(60);
    let probe = world.add_body(xy(-2.0, 0.0), kinematic_with_velocity(into_sensor(Collider::ball(0.3)), xy(4.0, 0.0)));
    world.run_steps(120);
    crossed.into_iter().for_each(|other| assert_eq!(world.get_began_flags(probe, other), [true, false]));
}

fn inserted_sensor_detects_sleeping_body(mut world: TestWorld) {
    world.add_floor();
    let body = world.add_body(xy(0.0, 0.5), dynamic_cube());
    world.run_steps(60);
    let trigger = world.add_body(xy(0.0, 1.0), RigidBody::fixed(into_sensor(unit_cube())));
    world.run_steps(1);
    assert_eq!(world.get_began_flags(body, trigger), [true]);
    world.apply(trigger, &teleport_to(xy(9.0, 9.0)));
    world.run_steps(1);
    assert_eq!(world.get_began_flags(body, trigger), [true, false]);
}

fn events_report_collider_indices(mut world: TestWorld) {
    let pair = |body_type, offset| RigidBody {
        body_type,
        colliders: vec![unit_cube(), Collider { offset, ..unit_cube() }],
        ..with_fixed_rotation(dynamic_cube())
    };
    world.add_body(xy(-1.0, -0.5), pair(BodyType::Static, Vec3::X));
    world.add_body(
        xy(0.1, 2.0),
        RigidBody {
            colliders: vec![unit_cube(), Collider { offset: -Vec3::Y, ..cuboid(0.2, 0.5) }],
            ..with_fixed_rotation(dynamic_cube())
        },
    );
    world.run_steps(60);
    let [(_, event)] = world.report.collisions[..] else { panic!("{:?}", world.report.collisions) };
    assert_eq!((event.collider, event.other_collider), (1, 1));
}

fn sliding_body_gets_events_for_each_tile(world: TestWorld) {
    for shape in [cuboid(0.4, 0.2), cuboid(0.2, 0.2), Collider::ball(0.2)] {
        for speed in [3.0, 20.0, 50.0] {
            let mut world = world.create_empty();
            let tiles = world.add_tiles(0..300, &unit_cube());
            let body =
                world.add_body(xy(120.0, 0.2), dynamic_with_velocity(without_friction(shape.clone()), xy(speed, 0.0)));
            while world.get_position(body).x < 140.0 {
                world.run_steps(1);
            }
            assert!(tiles[..120].iter().all(|&tile| world.get_began_flags(body, tile).is_empty()));
            for (x, &tile) in tiles.iter().enumerate().take(138).skip(123) {
                assert_eq!(world.get_began_flags(body, tile), [true, false], "tile {x} at {speed} m/s");
            }
        }
    }
}

fn teleport_along_floor_keeps_contact(mut world: TestWorld) {
    let floor = world.add_floor();
    let body = world.add_body(xy(0.0, 0.5), dynamic_cube());
    world.run_steps(60);
    for (entity, position) in [(body, xy(5.0, 0.5)), (floor, xy(1.0, -0.5))] {
        world.apply(entity, &teleport_to(position));
        assert!(
            !world.is_grounded(body) && world.get_contacts(body).is_empty() && world.get_contacts(floor).is_empty()
        );
        world.run_steps(1);
        assert!(world.is_grounded(body));
    }
    assert_eq!(world.get_began_flags(body, floor), [true]);
}

fn reinsertion_ends_contact_before_next_begin_event(mut world: TestWorld) {
    let floor = world.add_floor();
    let [low, high] = [0.5, 1.5].map(|y| world.add_body(xy(0.0, y), dynamic_cube()));
    world.run_steps(60);
    world.remove(low);
    world.insert(low, &Transform::at(xy(0.0, 0.5)), &Arc::new(dynamic_cube()), BodyGroup::default());
    world.commit();
    world.run_steps(3);
    assert_eq!(world.get_began_flags(low, floor), [true, false, true]);
    assert_eq!(world.get_began_flags(low, high), [true, false, true]);
}

fn pile_events_match_contacts(mut world: TestWorld) {
    world.add_floor();
    let shape = |index: usize| if index.is_multiple_of(3) { Collider::ball(0.5) } else { unit_cube() };
    let get_position =
        |index: usize| xy((index % 10) as f32 * 1.04 + (index / 10 % 2) as f32 * 0.4, 0.6 + (index / 10) as f32 * 1.05);
    let bodies =
        world.add_bodies((0..100).map(|index| (Transform::at(get_position(index)), RigidBody::dynamic(shape(index)))));
    let mut active_pairs = BTreeSet::new();
    for _ in 0..200 {
        world.run_steps(1);
        for (entity, event) in world.report.collisions.drain(..) {
            let pair = (entity.min(event.other), entity.max(event.other));
            assert!(if event.began { active_pairs.insert(pair) } else { active_pairs.remove(&pair) });
        }
        let mut near = BTreeSet::new();
        for (entity, contact) in bodies
            .iter()
            .flat_map(|&entity| world.get_contacts(entity).into_iter().map(move |contact| (entity, contact)))
        {
            let pair = (entity.min(contact.other), entity.max(contact.other));
            assert!(contact.impulse == 0.0 || active_pairs.contains(&pair), "{contact:?} did not begin");
            near.insert(pair);
        }
        assert!(active_pairs.is_subset(&near));
    }
    assert!(active_pairs.len() > 50);
}

fn two_sliding_bodies_begin_and_end_contact(mut world: TestWorld) {
    world.add_floor();
    let [left, right] = [-1.0, 1.0].map(|side| {
        world.add_body(
            xy(side, 0.5),
            with_fixed_rotation(dynamic_with_velocity(without_friction(unit_cube()), xy(-side * 0.3, 0.0))),
        )
    });
    world.run_steps(130);
    assert_near(world.get_events(left, right)[0].speed, 0.6, 1e-3);
    world.set_velocity(left, xy(-0.3, 0.0));
    world.run_steps(6);
    assert_eq!(world.get_began_flags(left, right), [true, false]);
}

/// Applies the operation that `action` selects. `choice`, `x` and `y` supply its arguments.
fn apply_random_action(
    world: &mut TestWorld,
    entities: &mut Vec<Entity>,
    (action, choice, x, y): (u8, usize, f32, f32),
) {
    let types = [BodyType::Dynamic, BodyType::Dynamic, BodyType::Static, BodyType::Kinematic];
    let shapes = [
        unit_cube(),
        Collider::ball(0.4),
        Collider::capsule(0.3, 0.3),
        into_sensor(unit_cube()),
        Collider { one_way: true, ..cuboid(1.0, 0.1) },
    ];
    let (body_type, position) = (types[choice % 4], xy(x, y));
    if action < 3 || entities.is_empty() {
        return entities
            .push(world.add_body(position, RigidBody { body_type, ..RigidBody::dynamic(shapes[choice % 5].clone()) }));
    }
    let index = choice / 20 % entities.len();
    match action {
        3 => world.remove_body(entities.swap_remove(index)),
        4 => world.apply(entities[index], &teleport_to(position)),
        5 => world.apply(entities[index], &Intent::Enabled(choice % 2 == 0)),
        6 => world.apply(entities[index], &Intent::BodyType(body_type)),
        7 => world.apply(entities[index], &Intent::Filter { category_bits: 1, mask_bits: choice as u64 % 3 }),
        8 => world.apply(entities[index], &Intent::Turn(Quat::from_rotation_z(x))),
        9 => _ = world.set_velocity(entities[index], position * (choice % 7) as f32),
        _ => world.run_steps(if choice % 8 == 0 { 45 } else { choice % 4 }),
    }
}

fn each_begin_event_has_one_end_event(world: TestWorld) {
    let config = Config { cases: 150, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let actions = prop::collection::vec((0..14_u8, 0..2000_usize, -2.0..2.0_f32, 0.0..2.0_f32), 0..120);
    let result = runner.run(&actions, |actions| {
        let mut world = world.create_empty();
        let mut entities = world.add_tiles(-3..4, &unit_cube());
        for action in actions {
            apply_random_action(&mut world, &mut entities, action);
            for &entity in &entities {
                let supported = world.get_contacts(entity).iter().any(|contact| contact.supports(Vec3::Y));
                prop_assert_eq!(world.is_grounded(entity), supported && world.pose(entity).is_some());
            }
        }
        let mut active_pairs = BTreeSet::new();
        for entity in entities {
            world.remove_body(entity);
            world.run_steps(1);
            for (entity, event) in world.report.collisions.drain(..) {
                let mut pair = [(entity, event.collider), (event.other, event.other_collider)];
                pair.sort();
                prop_assert!(
                    if event.began { active_pairs.insert(pair) } else { active_pairs.remove(&pair) },
                    "{event:?}"
                );
            }
            prop_assert!(active_pairs.iter().flatten().all(|&(touching, _)| touching != entity));
        }
        Ok(())
    });
    result.unwrap();
}
