//! The gameplay API: reads, events, messages, input, random numbers, debug drawing and diagnostics.

use faset_gameplay::prelude::*;
use faset_gameplay::{Drawing, Pointer};
use faset_runtime::replay::{ActionValue, Edit};
use faset_runtime::timeline::Options;
use faset_runtime::{Playtest, limits};
use faset_tests::{
    DELTA, GRAVITY, Script, Scripted, TestSession, assert_contains, assert_near, compute_apex, get_example_path,
    make_body, make_entity, make_floor, make_scene, make_scripted_component, make_sprite,
};
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// Returns the scripted unit box `a`, 2 m above the floor.
fn make_falling_box(dimension: u8) -> Value {
    make_body(dimension, "a", [0.0, 2.5], json!({}), [make_scripted_component()])
}

fn make_drop_scene(dimension: u8) -> Value {
    make_scene(dimension, [make_floor(dimension), make_falling_box(dimension)])
}

/// Returns a scene with one scripted entity, without a body, for each of `ids`.
fn make_scripted_scene(dimension: u8, ids: &[&str]) -> Value {
    make_scene(dimension, ids.iter().map(|id| make_entity(id, [make_scripted_component()])))
}

fn start_with_determinism_check(scene: Value, script: Script) -> TestSession {
    let options = Options { check_determinism: true, ..Options::default() };
    TestSession::start_project(&[("scene.json", scene)], options, script)
}

#[test]
fn playtest_drives_the_tutorial_character() {
    for scene_name in ["physics", "physics-3d"] {
        let scene_path = get_example_path(&format!("tutorials/{scene_name}/scene.json"));
        let mut game = Playtest::load(scene_path, tutorials::behaviors);
        game.step_until(60, |game| game.grounded("actor")).step(10).tap("jump").step(31);
        assert_near(game.position("actor").y - 0.5, compute_apex(5.0), 0.001);
        assert_eq!(game.axis("horizontal", -1.0).step(1).velocity("actor").x, -4.0);
    }
}

#[test]
fn reads_and_queries_see_intents_from_the_same_callback() {
    for dimension in [2, 3] {
        let script = Script::new().on_tick(100, |_, game, me| {
            assert!(game.grounded(me)? && game.motion(me)?.asleep);
            assert_eq!(game.ground(me)?.map(|ground| ground.other), Some(game.find("floor")?));
            game.set_velocity(me, Vec3::X)?;
            game.apply_impulse(me, Vec3::Y * 2.0)?;
            game.teleport(me, Vec3::Y * 9.0)?;
            assert_eq!((game.velocity(me)?, game.position(me)?), (vec3(1.0, 2.0, 0.0), Vec3::Y * 9.0));
            assert!(!game.grounded(me)? && !game.motion(me)?.asleep);
            assert_eq!(game.overlap_point(Vec3::Y * 9.0, Filter::default())?[0].entity, me);
            Ok(())
        });
        let intents = TestSession::start(make_drop_scene(dimension), script).run_to(100).get_value("/intents");
        assert_eq!(intents[0], json!({"entity": "a", "by": "test.scripted", "velocity": [1.0, 0.0, 0.0]}));
        assert_eq!(intents[1]["impulse"], json!([0.0, 2.0, 0.0]));
        assert_eq!(intents[2]["teleport"]["position"], json!([0.0, 9.0, 0.0]));
    }
}

#[test]
fn both_entities_get_a_collision_with_opposite_normals() {
    for (dimension, is_floor_first) in [(2, true), (2, false), (3, true), (3, false)] {
        let mut entities = [make_floor(dimension), make_falling_box(dimension)];
        entities[0]["components"].as_array_mut().unwrap().push(make_scripted_component());
        if !is_floor_first {
            entities.reverse();
        }
        let script = Script::new().on_collision(|state, game, _, collision| {
            assert!(collision.began);
            // A fall of 2 m ends at √(2·g·h), to within the speed that one tick adds.
            assert_near(collision.speed, (2.0 * GRAVITY * 2.0).sqrt(), (GRAVITY * DELTA).into());
            // The step stops 1 kg, and bears its weight for one tick, to within one substep.
            assert_near(collision.impulse, collision.speed + GRAVITY * DELTA, 0.05);
            assert_near(collision.point.y, 0.0, 0.001);
            state.seen.push(game.id(collision.other)?);
            state.number = collision.normal.y;
            Ok(())
        });
        let mut session = TestSession::start(make_scene(dimension, entities), script);
        session.run_to(120);
        for (id, other_id, normal_y) in [("a", "floor", 1.0), ("floor", "a", -1.0)] {
            assert_eq!(session.get_state(id).seen, [other_id]);
            assert_near(session.get_state(id).number, normal_y, 1e-4);
        }
    }
}

#[test]
fn the_id_of_a_destroyed_body_is_readable_only_during_its_end_event() {
    for dimension in [2, 3] {
        let script = Script::new()
            .on_tick(100, |_, game, _| {
                game.destroy(game.find("floor")?);
                Ok(())
            })
            .on_collision(|state, game, _, collision| {
                let (id, is_alive) = (game.id(collision.other)?, game.is_alive(collision.other));
                state.seen.push(format!("{id} began={} alive={is_alive}", collision.began));
                state.other = collision.other;
                Ok(())
            })
            .after_step(101, |state, game, _| {
                assert_contains(&game.id(state.other).unwrap_err().to_string(), &["stale"]);
                Ok(())
            });
        let mut session = TestSession::start(make_drop_scene(dimension), script);
        assert_eq!(session.run_to(101).get_value("/events/0/first"), "floor");
        assert_eq!(session.get_state("a").seen, ["floor began=true alive=true", "floor began=false alive=false"]);
    }
}

/// Runs `script`, whose last handler has an error on `source_line` in tick 2, and checks the diagnostic and that the
/// rest of the tick ran.
fn assert_diagnosed_in_tick_2(script: Script, source_line: u32, message_fragments: &[&str]) {
    let entities = [
        make_body(2, "a", [0.0, 0.0], json!({}), [make_scripted_component()]),
        make_entity("bodiless", []),
        make_entity("later", [make_scripted_component()]),
    ];
    let script = script.only_for("a").on_every_tick(|state, _, _| {
        state.count += 1;
        Ok(())
    });
    let mut session = TestSession::start(make_scene(2, entities), script);
    session.run_to(1).step();
    let diagnostic = session.get_only_diagnostic();
    assert_contains(&diagnostic.message, message_fragments);
    assert!(diagnostic.to_string().starts_with("tick 2, entity \"a\", test.scripted: "), "{diagnostic}");
    assert_eq!((diagnostic.file.as_deref(), diagnostic.line), (Some(file!()), Some(source_line)), "{diagnostic}");
    assert_eq!(session.get_state("later").count, 2);
    assert_near(session.get_number("/entities/a/velocity/1"), -GRAVITY * 2.0 * DELTA, 1e-5);
}

#[test]
fn an_error_or_a_panic_is_a_diagnostic_with_its_source_line_and_the_tick_continues() {
    type FailingCall = fn(&mut Game, Entity) -> Result;
    #[rustfmt::skip] // Each call must stay on the line of its `line!()`.
    let cases: [(u32, FailingCall, &[&str]); 9] = [
        (line!(), |game, _| game.set_velocity(game.find("bodiless")?, Vec3::X), &["bodiless", "rigid body"]),
        (line!(), |game, me| game.set_velocity(me, Vec3::NAN), &["NaN", "finite"]),
        (line!(), |game, me| game.set_position(me, Vec3::X), &["teleport"]),
        (line!(), |game, _| game.velocity(Entity::NONE).map(drop), &["Entity::NONE"]),
        (line!(), |game, me| game.turn_to(me, Quat::from_rotation_x(1.0)), &["2D", " Z"]),
        (line!(), |game, _| game.spawn(RigidBody::dynamic(Collider::ball(-1.0))).map(drop), &["radius", "-1"]),
        (line!(), |game, _| game.load_scene("../outside.json"), &["outside.json"]),
        (line!(), |game, me| game.set_velocity(me, Vec3::X * "x".parse::<f32>()?), &["invalid float"]),
        (line!(), |_, _| panic!("test panic"), &["panicked", "test panic"]),
    ];
    for (source_line, call, message_fragments) in cases {
        let script = Script::new().on_tick(2, move |_, game, me| call(game, me)).expect_failure();
        assert_diagnosed_in_tick_2(script, source_line, message_fragments);
    }
}

#[test]
fn an_unknown_action_is_a_diagnostic_and_reads_as_not_pressed() {
    let source_line = line!() + 2;
    let script = Script::new().on_tick(2, |_, game, _| {
        assert!(!game.input().pressed("jupm"));
        Ok(())
    });
    assert_diagnosed_in_tick_2(script, source_line, &["`jupm`", "did you mean `jump`"]);
}

#[message]
struct Hurt {
    points: i64,
}

#[test]
fn a_message_is_delivered_when_the_sending_callback_returns() {
    let script = Script::new()
        .on_tick(1, |_, game, _| {
            let hero = game.find("hero")?;
            game.send(hero, Hurt { points: 2 })?;
            assert_eq!(game.behavior::<Scripted>(hero)?.count, 0);
            Ok(())
        })
        .only_for("spike")
        .on_message(|state, _, _, message| {
            state.count -= message.get::<Hurt>().unwrap().points;
            state.other = message.sender;
            Ok(())
        })
        .on_tick(1, |_, game, _| {
            assert_eq!(game.behavior::<Scripted>(game.find("hero")?)?.count, -2);
            Ok(())
        })
        .only_for("observer");
    let mut session = TestSession::start(make_scripted_scene(2, &["spike", "observer", "hero"]), script);
    assert_eq!(session.run_to(1).get_value("/entities/hero/behaviors/test.scripted/other"), "spike");
    let expected = json!([{"from": "spike", "to": "hero", "type": "Hurt", "fields": {"points": 2}}]);
    assert_eq!(session.get_value("/messages"), expected);
}

#[test]
fn an_infinite_message_loop_fails_at_the_limit() {
    let script = Script::new()
        .on_start(|_, game, me| game.send(me, Hurt { points: 0 }))
        .on_message(|_, game, me, _| game.send(me, Hurt { points: 0 }))
        .expect_failure();
    let session = TestSession::start(make_scripted_scene(2, &["a"]), script);
    assert_contains(&session.get_only_diagnostic().message, &[&limits::MESSAGES_PER_TICK.to_string(), "messages"]);
    assert_eq!(session.world().report().messages.len(), limits::MESSAGES_PER_TICK);
}

#[test]
fn a_press_lasts_one_tick_even_if_released_in_the_same_tick() {
    let make_button = |pressed, held, released| Button { pressed, held, released };
    let values_and_expected_buttons: [(&[bool], Button); 6] = [
        (&[true], make_button(true, true, false)),
        (&[true], make_button(false, true, false)),
        (&[], make_button(false, true, false)),
        (&[false], make_button(false, false, true)),
        (&[true, false], make_button(true, false, true)),
        (&[], make_button(false, false, false)),
    ];
    let script = (1..).zip(values_and_expected_buttons).fold(Script::new(), |script, (tick, (_, expected))| {
        script.on_tick(tick, move |_, game, _| {
            assert_eq!(game.input().button("jump"), expected);
            Ok(())
        })
    });
    let mut session = TestSession::start(make_scripted_scene(2, &["a"]), script);
    for (tick, (values, _)) in (1..).zip(values_and_expected_buttons) {
        for &is_down in values {
            session.edit(Edit::Input { action: "jump".into(), value: ActionValue::Button(is_down) }).unwrap();
        }
        session.run_to(tick);
    }
}

#[test]
fn under_pointer_prefers_anchored_sprites_to_colliders() {
    for dimension in [2, 3] {
        let button = make_sprite("button", [1, -1, 0], json!({"anchor": "top_left"}));
        let scene = make_scene(dimension, [make_floor(dimension), make_falling_box(dimension), button]);
        let script = Script::new().on_every_tick(|state, game, _| {
            state.other = game.under_pointer()?.unwrap_or(Entity::NONE);
            Ok(())
        });
        let mut session = TestSession::start(scene, script);
        let cases = [(1.0 / 12.0, -0.5, Some("button")), (0.5, -0.5, Some("floor")), (0.5, 9.0, None)];
        for (tick, (screen_fraction, world_y, expected_id)) in (1..).zip(cases) {
            let (screen, world) = (Vec2::splat(screen_fraction), vec3(0.0, world_y, 99.0));
            session.edit(Edit::Pointer(Pointer { screen, world, aspect: 1.0, ..Pointer::default() })).unwrap();
            let picked = session.run_to(tick).get_state("a").other;
            assert_eq!(session.world().id(picked), expected_id);
        }
    }
}

const SAMPLE_COUNT: usize = 6000;

/// Returns `SAMPLE_COUNT` results of `draw_sample`, called from a behavior in a scene with `seed`.
fn draw_samples<T: 'static>(dimension: u8, seed: u64, draw_sample: fn(&mut Game) -> T) -> Vec<T> {
    let mut scene = make_scripted_scene(dimension, &["a"]);
    scene["seed"] = seed.into();
    let samples = Rc::new(RefCell::new(Vec::new()));
    let script_samples = samples.clone();
    let script = Script::new().on_tick(1, move |_, game, _| {
        script_samples.replace((0..SAMPLE_COUNT).map(|_| draw_sample(game)).collect());
        Ok(())
    });
    TestSession::start(scene, script).run_to(1);
    samples.take()
}

#[test]
fn random_is_uniform_and_determined_by_the_seed() {
    let samples = draw_samples(2, 1, |game| game.random());
    assert_eq!(samples, draw_samples(2, 1, |game| game.random()));
    assert_ne!(samples, draw_samples(2, 2, |game| game.random()));
    assert!(samples.iter().all(|sample| (0.0..1.0).contains(sample)));
    let standard_error = (1.0 / 12.0 / SAMPLE_COUNT as f64).sqrt();
    assert_near(samples.iter().sum::<f32>() / SAMPLE_COUNT as f32, 0.5, 3.0 * standard_error);
}

#[test]
fn random_index_is_uniform_and_uses_the_same_sequence_as_random() {
    for dimension in [2, 3] {
        // With a power of two, both take the same leading bits of the generator's output.
        let expected = draw_samples(dimension, 5, |game| (game.random() * 8.0) as usize);
        assert_eq!(draw_samples(dimension, 5, |game| game.random_index(8)), expected);

        let mut histogram = [0; 6];
        for index in draw_samples(dimension, 5, |game| game.random_index(6)) {
            histogram[index] += 1;
        }
        let expected_count = SAMPLE_COUNT as f64 / 6.0;
        let standard_deviation = (expected_count * 5.0 / 6.0).sqrt();
        for count in histogram {
            assert_near(count, expected_count, 3.0 * standard_deviation);
        }

        let degenerate = draw_samples(dimension, 5, |game| [game.random_index(0), game.random_index(1)]);
        assert_eq!(degenerate, vec![[0, 0]; SAMPLE_COUNT]);
    }
}

#[test]
fn debug_drawings_last_one_tick_return_on_seek_and_do_not_affect_the_hash() {
    let shape = Probe::Capsule { radius: 0.25, half_height: 0.75 };
    let pose = Pose { position: vec3(1.0, 2.0, 0.0), orientation: Quat::from_rotation_z(0.5) };
    let (blue, green) = (Color::rgb(0.0, 0.0, 1.0), Color::rgb(0.0, 1.0, 0.0));
    let expected = [
        Drawing::Shape { shape, pose, color: Color::RED },
        Drawing::Label { text: "speed: 3 m/s".into(), position: Vec3::Y, color: green },
        Drawing::Line { from: Vec3::X, to: Vec3::NEG_X, color: blue },
    ];
    for dimension in [2, 3] {
        let hash_without_drawings =
            TestSession::start(make_drop_scene(dimension), Script::new()).run_to(2).world().hash();
        let script = Script::new().on_tick(2, move |_, game, _| {
            game.draw_shape(shape, pose, Color::RED);
            game.draw_label("speed: 3 m/s", Vec3::Y, green);
            game.draw_line(Vec3::X, Vec3::NEG_X, blue);
            Ok(())
        });
        let mut session = TestSession::start(make_drop_scene(dimension), script);
        assert_eq!(session.run_to(1).world().report().drawings, []);
        assert_eq!(session.run_to(2).world().report().drawings, expected);
        assert_eq!(session.world().hash(), hash_without_drawings);
        assert_eq!(session.run_to(3).world().report().drawings, []);
        session.seek(2);
        assert_eq!(session.world().report().drawings, expected);
    }
}

#[test]
fn infinities_and_hash_maps_survive_a_seek_and_hash_deterministically() {
    let script = Script::new().on_every_tick(|state, game, _| {
        state.number = f32::NEG_INFINITY;
        state.table.insert(game.time().tick.to_string(), 1);
        Ok(())
    });
    let mut session = start_with_determinism_check(make_scripted_scene(2, &["a"]), script);
    let last_line = session.run_to(30).get_trace_line();
    session.seek(7);
    assert_eq!((session.get_state("a").number, session.get_state("a").table.len()), (f32::NEG_INFINITY, 7));
    assert_eq!(session.run_to(30).get_trace_line(), last_line);
    assert_eq!(session.get_value("/entities/a/behaviors/test.scripted/number"), "-inf");
    assert_eq!(session.nondeterminism(), None);
}

#[test]
fn the_determinism_check_names_the_first_tick_and_behavior_with_external_state() {
    /// The first parameter is the external state: the number of earlier calls.
    type NondeterministicCall = fn(u32, &mut Scripted, &mut Game, Entity) -> Result;
    let calls: [NondeterministicCall; 3] = [
        |call_count, _, game, me| game.set_velocity(me, Vec3::X * call_count as f32),
        |call_count, _, game, me| if call_count == 0 { game.apply_impulse(me, Vec3::X) } else { Ok(()) },
        |call_count, state, _, _| {
            state.count = call_count.into();
            Ok(())
        },
    ];
    for call in calls {
        let bodies = [("first", 0.0), ("second", 3.0), ("third", 6.0)]
            .map(|(id, x)| make_body(2, id, [x, 0.0], json!({}), [make_scripted_component()]));
        let mut script = Script::new().on_every_tick(|_, game, me| game.set_velocity(me, Vec3::Y));
        for tick in [7, 9] {
            let call_count = Cell::new(0);
            script = script
                .on_tick(tick, move |state, game, me| call(call_count.replace(call_count.get() + 1), state, game, me))
                .only_for("second");
        }
        let mut session = start_with_determinism_check(make_scene(2, bodies), script);
        assert_eq!(session.run_to(6).nondeterminism(), None);
        let message = session.run_to(10).nondeterminism().unwrap().to_string();
        assert_contains(&message, &["tick 7", "test.scripted", "\"second\""]);
    }
}
