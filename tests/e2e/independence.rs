//! A change to one behavior leaves unrelated entities unchanged, and a scene starts alike however it is reached.

use faset_gameplay::prelude::*;
use faset_runtime::timeline::Options;
use faset_tests::{
    Health, Script, Scripted, TestSession, make_body, make_entity, make_floor, make_scene, make_scripted_component,
};
use serde_json::{Value, json};

const ENEMY: i64 = 1;

/// What the `effects` entity does in every tick.
#[derive(Clone, Copy, Debug)]
struct Effects {
    spark_count: usize,
    draw_count: usize,
    has_bodies: bool,
}

fn emit_sparks(game: &mut Game, effects: Effects) -> Result {
    for spark in game.entities_with::<Health>() {
        if game.random() < 0.2 {
            game.destroy(spark);
        }
    }
    (0..effects.draw_count).for_each(|_| _ = game.random());
    for _ in 0..effects.spark_count {
        let position = vec3(game.random_range(30.0..33.0), 0.3, 0.0);
        let spark = game.spawn((Transform::at(position), Health::default()))?;
        if effects.has_bodies {
            game.add(spark, RigidBody::dynamic(Collider::ball(0.2)))?;
        }
    }
    Ok(())
}

/// The state of each enemy at each tick, while a director drops enemies that hop at random onto a pile.
fn sample_enemies(dimension: u8, effects: Effects) -> Vec<Vec<(Vec3, f32)>> {
    let script = Script::new()
        .on_every_tick(move |_, game, _| emit_sparks(game, effects))
        .only_for("effects")
        .on_start(move |_, game, _| emit_sparks(game, effects))
        .only_for("effects")
        .on_every_tick(|_, game, _| {
            if game.time().tick % 10 == 1 {
                let position = vec3(game.random_range(-1.0..1.0), 3.0, 0.0);
                let body = RigidBody::dynamic(Collider::new(Shape::Box { half_extents: Vec3::splat(0.4) }));
                game.spawn((Transform::at(position), body, Scripted { count: ENEMY, ..Scripted::default() }))?;
            }
            Ok(())
        })
        .only_for("director")
        .on_every_tick(|state, game, me| {
            state.number = game.random();
            if state.count == ENEMY && state.number > 0.997 {
                game.destroy(me);
            }
            if state.count == ENEMY && state.number < 0.05 { game.apply_impulse(me, Vec3::Y) } else { Ok(()) }
        });
    let entities = ["effects", "director"].map(|id| make_entity(id, [make_scripted_component()]));
    let mut session =
        TestSession::start(make_scene(dimension, entities.into_iter().chain([make_floor(dimension)])), script);
    let sample = |tick| {
        let world = session.run_to(tick).world();
        let read_enemy = |(entity, _)| {
            let state = world.behavior::<Scripted>(entity).filter(|state| state.count == ENEMY)?;
            Some((world.transform(entity)?.position, state.number))
        };
        world.entities().into_iter().filter_map(read_enemy).collect()
    };
    (1..=150).map(sample).collect()
}

#[test]
fn more_sparks_or_more_random_values_leave_the_enemies_unchanged() {
    for dimension in [2, 3] {
        let expected = sample_enemies(dimension, Effects { spark_count: 4, draw_count: 0, has_bodies: false });
        assert!((5..15).contains(&expected.last().unwrap().len()), "some of the 15 enemies must be destroyed");
        for (spark_count, draw_count, has_bodies) in
            [(6, 0, false), (4, 3, false), (0, 0, false), (1, 0, true), (3, 0, true)]
        {
            let effects = Effects { spark_count, draw_count, has_bodies };
            assert!(sample_enemies(dimension, effects) == expected, "{dimension}D, {effects:?}");
        }
    }
}

#[test]
fn each_instance_has_its_own_stream_which_depends_on_the_seed() {
    let draw_values = |seed: u64, spark_count: usize| {
        let script = Script::new()
            .on_start(|state, game, _| {
                state.number = game.random();
                Ok(())
            })
            .on_tick(1, move |_, game, _| {
                (0..spark_count).try_for_each(|_| game.spawn(Health::default()).map(drop))?;
                (0..2).try_for_each(|_| game.spawn(Scripted::default()).map(drop))?;
                (0..2).try_for_each(|_| game.instantiate("part.json", Vec3::ZERO, Vec3::ZERO).map(drop))
            });
        let mut scene = make_scene(2, ["a", "b"].map(|id| make_entity(id, [make_scripted_component()])));
        let files = [
            ("scene.json", {
                scene["seed"] = seed.into();
                scene.clone()
            }),
            ("part.json", scene),
        ];
        let mut session = TestSession::start_project(&files, Options::default(), script);
        let world = session.run_to(2).world();
        let states = world.entities().into_iter().filter_map(|(entity, _)| world.behavior::<Scripted>(entity));
        states.map(|state| state.number.to_bits()).collect::<Vec<_>>()
    };
    let values = draw_values(0, 4);
    assert_eq!(draw_values(0, 6), values, "sparks of the same spawner changed its other entities");
    let distinct: std::collections::BTreeSet<_> = values.iter().copied().chain(draw_values(1, 4)).collect();
    assert_eq!((values.len(), distinct.len()), (14, 28));
}

#[test]
fn a_loaded_or_restarted_scene_starts_like_a_launched_one() {
    let create_script = || {
        let log = |state: &mut Scripted, game: &mut Game, _| {
            let (time, value) = (game.scene_time(), game.random());
            // The run's clock must advance by one tick between `on_start` and the first update.
            let elapsed_ticks =
                game.time().tick - *state.table.entry("start".into()).or_insert(game.time().tick as u32) as u64;
            state.seen.push(format!("{time:?} {elapsed_ticks} {value} {}", game.entities_with::<Health>().len()));
            Ok(())
        };
        Script::new()
            .on_start(|_, game, _| game.spawn((Id("enemy"), RigidBody::default(), Health::default())).map(drop))
            .only_for("level")
            .on_every_callback(log)
            .only_for("level")
            .on_every_tick(|_, game, me| match (&*game.id(me)?, game.time().tick) {
                ("title", 7) => game.load_scene("splash.json"),
                ("level", 100) => game.restart(),
                _ => Ok(()),
            })
            .on_start(|_, game, me| if game.id(me)? == "splash" { game.load_scene("level.json") } else { Ok(()) })
    };
    let make_file =
        |name, id| (name, make_scene(2, [make_body(2, id, [5.0, 0.0], json!({}), [make_scripted_component()])]));
    let mut files =
        [make_file("level.json", "level"), make_file("splash.json", "splash"), make_file("title.json", "title")];
    let describe = |session: &mut TestSession, tick| -> (Value, Value, Vec<String>) {
        let session = session.run_to(tick);
        (
            session.get_value("/entities/enemy"),
            session.get_value("/entities/level/position"),
            session.get_state("level").seen,
        )
    };
    let mut session = TestSession::start_project(&files, Options::default(), create_script());
    let launched = describe(&mut session, 5);
    assert_eq!(describe(&mut session, 105), launched, "after a restart");
    drop(session);
    files.reverse();
    let mut session = TestSession::start_project(&files, Options::default(), create_script());
    assert_eq!(describe(&mut session, 12), launched, "after two loads");
}

#[test]
fn a_scene_that_restarts_in_on_start_does_not_hang() {
    let script = Script::new().on_start(|_, game, _| game.restart());
    let mut session = TestSession::start(make_scene(2, [make_entity("a", [make_scripted_component()])]), script);
    assert!(session.run_to(3).world().report().scene_changed);
}
