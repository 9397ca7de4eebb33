//! Seeking, editing the past, reloading, resimulating and saving a `Session`.

mod random_actions;

use faset_gameplay::prelude::*;
use faset_runtime::Threads;
use faset_runtime::replay::{ActionValue, Edit, Line, ReplayFile};
use faset_runtime::timeline::Options;
use faset_tests::{
    Script, Scripted, TestDirectory, TestSession, assert_contains, assert_near, load_edition, make_body,
    make_component, make_entity, make_floor, make_scene, make_scripted_component,
};
use serde_json::{Value, json};

/// The number of boxes in the pile scene. Their ids are `b0`, `b1` and so on.
const BOX_COUNT: i32 = 20;
const BALL_LIFETIME_TICKS: i64 = 40;
const ONE_MIB: usize = 1 << 20;
const POSITION_X: &str = "/entities/a/position/0";

/// Starts a pile of boxes beside the character `hero`, who throws short-lived balls at random speeds.
fn start_pile(dimension: u8, options: Options) -> TestSession {
    let hero = make_body(dimension, "hero", [-2.0, 0.5], json!({}), [make_scripted_component()]);
    let boxes = (0..BOX_COUNT).map(|index| {
        let position = [f64::from(index % 4) * 1.05 + f64::from(index) * 0.02, 1.0 + f64::from(index / 4) * 1.2];
        make_body(dimension, &format!("b{index}"), position, json!({}), [])
    });
    let scene = make_scene(dimension, [make_floor(dimension), hero].into_iter().chain(boxes));
    // `count` is 0 for the hero, and the age in ticks for a ball.
    let script = Script::new()
        .on_every_tick(
            |state, game, me| if state.count == 0 { update_hero(game, me) } else { update_ball(state, game, me) },
        )
        .on_collision(|state, _, _, collision| {
            state.number += collision.impulse;
            Ok(())
        });
    TestSession::start_project(&[("scene.json", scene)], options, script)
}

fn update_hero(game: &mut Game, hero: Entity) -> Result {
    let jump_speed = if game.input().pressed("jump") && game.grounded(hero)? { 5.0 } else { 0.0 };
    game.set_velocity(hero, vec3(game.input().axis("horizontal") * 4.0, game.velocity(hero)?.y + jump_speed, 0.0))?;
    if game.time().tick.is_multiple_of(9) {
        let components = (Transform::at(game.position(hero)? + Vec3::Y), RigidBody::dynamic(Collider::ball(0.2)));
        let ball = game.spawn((components, Scripted { count: 1, ..Scripted::default() }))?;
        let velocity = vec3(game.random_range(2.0..9.0), 3.0, 0.0);
        game.set_velocity(ball, velocity)?;
    }
    Ok(())
}

fn update_ball(state: &mut Scripted, game: &mut Game, ball: Entity) -> Result {
    state.count += 1;
    if state.count > BALL_LIFETIME_TICKS {
        game.destroy(ball);
    }
    Ok(())
}

/// Returns a scene with the weightless body `a`, whose `number` field is `speed`.
fn make_slider_scene(speed: f32) -> Value {
    let behavior = make_component("test.scripted", json!({"number": speed}));
    make_scene(2, [make_body(2, "a", [0.0, 0.0], json!({"gravity_scale": 0}), [behavior])])
}

/// Returns a session at tick 70, in which `a` has moved along x at 3 m/s since tick 11.
fn run_slider_to_tick_70() -> TestSession {
    let script = Script::new().on_every_tick(|state, game, me| {
        state.count += 1;
        game.set_velocity(me, Vec3::X * state.number * game.input().axis("horizontal"))
    });
    let mut session = TestSession::start(make_slider_scene(3.0), script);
    set_horizontal_axis(session.run_to(10), 1.0);
    session.run_to(70);
    session
}

fn set_horizontal_axis(session: &mut TestSession, value: f32) {
    session.edit(Edit::Input { action: "horizontal".into(), value: ActionValue::Axis(value) }).unwrap();
}

/// Reloads `session` with `scene`, and asserts that all state was migrated.
#[track_caller]
fn reload_scene(session: &mut TestSession, scene: Value) {
    let warnings = session.reload(load_edition(&[("scene.json", scene)]));
    assert!(warnings.is_empty(), "{warnings:?}");
}

#[test]
fn seeking_restores_every_past_tick_exactly() {
    for dimension in [2, 3] {
        let mut session = start_pile(dimension, Options::default());
        let trace: Vec<_> = (0..=150).map(|tick| session.run_to(tick).get_trace_line()).collect();
        for tick in (0..150).rev() {
            session.seek(tick);
            assert_eq!(session.get_trace_line(), trace[tick as usize]);
        }
    }
}

/// These hashes change when any simulation result does. Update them only together with `SIMULATION_VERSION`.
#[test]
fn the_hash_is_the_same_on_every_run_and_thread_count() {
    for (dimension, expected_hash) in [(2, "d07fc9993140cf74"), (3, "34160200248074c8")] {
        for thread_count in [1, 2] {
            let options = Options { threads: Threads::Fixed(thread_count.try_into().unwrap()), ..Options::straight() };
            let hash = start_pile(dimension, options).run_to(300).get_value("/hash");
            assert_eq!(hash, expected_hash, "in {dimension}D on {thread_count} threads");
        }
    }
}

#[test]
fn history_stays_within_its_budget_and_early_ticks_stay_reachable() {
    let mut session = start_pile(2, Options { history_bytes: Some(ONE_MIB), ..Options::default() });
    let early_lines = [0, 33].map(|tick| (tick, session.run_to(tick).get_trace_line()));
    let peak_bytes = (34..3000).map(|tick| session.run_to(tick).history_bytes()).max().unwrap();
    assert!((ONE_MIB / 2..=ONE_MIB).contains(&peak_bytes), "history peaked at {peak_bytes} bytes");
    for (tick, expected_line) in early_lines.into_iter().rev() {
        session.seek(tick);
        assert_eq!(session.get_trace_line(), expected_line);
    }
}

#[test]
fn rewinding_through_sparse_snapshots_restores_each_hash() {
    let mut session = start_pile(2, Options { history_bytes: Some(ONE_MIB), ..Options::default() });
    let hashes: Vec<_> = (0..=1500).map(|tick| session.run_to(tick).world().hash()).collect();
    for tick in (300..600).rev() {
        session.seek(tick);
        assert_eq!(session.world().hash(), hashes[tick as usize], "at tick {tick}");
    }
}

#[test]
fn ticks_before_a_reload_use_the_old_edition_until_they_are_edited() {
    let mut session = run_slider_to_tick_70();
    reload_scene(&mut session, make_slider_scene(6.0));
    assert_near(session.run_to(100).get_number(POSITION_X), 6.0, 1e-4);
    assert_eq!(session.get_state("a").count, 100);
    session.seek(20);
    assert_near(session.run_to(40).get_number(POSITION_X), 1.5, 1e-4);
    assert_near(session.run_to(100).get_number(POSITION_X), 6.0, 1e-4);
    session.seek(40);
    set_horizontal_axis(&mut session, -1.0);
    assert_near(session.run_to(100).get_number(POSITION_X), 1.5 - 6.0, 1e-4);
}

#[test]
fn resimulate_reports_the_first_effect_of_a_changed_field() {
    let mut session = run_slider_to_tick_70();
    reload_scene(&mut session, make_slider_scene(6.0));
    let difference = session.resimulate(0).unwrap();
    assert_eq!((difference.tick, &*difference.entity, &*difference.field), (11, "a", "position/0"));
    assert_near(session.get_number(POSITION_X), 6.0, 1e-4);
    session.seek(40);
    assert_near(session.get_number(POSITION_X), 3.0, 1e-4);
}

#[test]
fn reloading_a_scene_applies_only_the_changed_fields_and_entities() {
    let make_level = |friction: f32, color: [f32; 3], extra_entity_id: &str, floor_y: f64| {
        let mut floor = make_floor(2);
        floor["components"][0]["fields"]["position"][1] = floor_y.into();
        let components = [make_component("faset.sprite", json!({"color": color})), make_scripted_component()];
        let slider =
            make_body(2, "a", [0.0, 0.5], json!({"friction": friction, "linear_velocity": [6, 0]}), components);
        make_scene(2, [floor, slider, make_entity(extra_entity_id, [])])
    };
    let script = Script::new().on_start(|_, game, me| game.update(me, |sprite: &mut Sprite| sprite.flip_x = true));
    let mut session = TestSession::start(make_level(0.0, [1.0, 1.0, 1.0], "old", -0.5), script);
    reload_scene(session.run_to(60), make_level(1.0, [1.0, 0.0, 0.0], "new", -1.5));
    assert_near(session.get_number(POSITION_X), 6.0, 1e-4);
    let world = session.run_to(200).world();
    let sprite = world.record(world.find("a").unwrap()).unwrap().get::<Sprite>().unwrap();
    assert_eq!((sprite.color, sprite.flip_x), (Color::rgb(1.0, 0.0, 0.0), true));
    assert_eq!(session.get_entity_ids(), ["floor", "a", "new"]);
    assert_near(session.get_number("/entities/a/position/1"), -0.5, 0.001);
    assert_near(session.get_number("/entities/a/velocity/0"), 0.0, 1e-4);
}

#[test]
fn why_finds_the_tick_and_the_intent_that_changed_a_value() {
    let session = run_slider_to_tick_70();
    let why = session.why("/entities/a/velocity/0").unwrap();
    assert_eq!((why.tick, why.from, why.to), (11, Some(json!(0.0)), Some(json!(3.0))));
    assert_eq!(why.intents[0]["by"], "test.scripted");
    assert_eq!(why.edits, [json!({"input": {"horizontal": 1.0}})]);
    assert_eq!(session.why("/entities/a/position/1").unwrap().tick, 0);
    let message = session.why("/entities/a/velocty").unwrap_err().to_string();
    assert_contains(&message, &["velocty", "did you mean `velocity`"]);
}

#[test]
fn floats_round_trip_through_a_replay_bit_for_bit() {
    // The mask clears the exponent's top bit, so each value is finite with a magnitude below 2.
    let scattered_values = (1..2000u32).map(|index| f32::from_bits(index.wrapping_mul(0x9e37_79b9) & 0xbfff_ffff));
    // Parsing the first of these as `f64` and then rounding to `f32` gives different bits.
    let values: Vec<f32> = scattered_values.chain([7.038531e-26, -0.0]).collect();
    let mut session = TestSession::start(make_slider_scene(0.0), Script::new());
    for &value in &values {
        session.edit(Edit::Velocity { entity: "a".into(), value: Vec3::X * value }).unwrap();
    }
    let directory = TestDirectory::new();
    let path = directory.path().join("floats.jsonl");
    session.run_to(1).save(&path).unwrap();

    let replay = ReplayFile::open(&path).unwrap().read(session.world().scene(), session.world().library()).unwrap();
    let get_bits = |line: &Line<Edit>| match &line.content {
        Edit::Velocity { value, .. } => value.to_array().map(f32::to_bits),
        edit => panic!("expected a velocity edit, found {edit:?}"),
    };
    let expected_bits: Vec<_> = values.iter().map(|&value| (Vec3::X * value).to_array().map(f32::to_bits)).collect();
    assert_eq!(replay.edits.iter().map(get_bits).collect::<Vec<_>>(), expected_bits);
}

#[test]
fn the_last_of_several_reloads_between_two_ticks_wins() {
    let make_level = |revision: u32| {
        let components = [
            make_component("test.scripted", json!({"number": revision})),
            make_component("faset.text", json!({"text": revision.to_string()})),
        ];
        make_scene(2, ["old", "new"].map(|id| make_entity(id, components.clone())))
    };
    let mut session = TestSession::start(make_scene(2, [make_entity("old", [])]), Script::new());
    reload_scene(session.run_to(5), make_level(1));
    reload_scene(&mut session, make_level(2));
    session.run_to(6);
    for id in ["old", "new"] {
        assert_eq!(session.get_value(&format!("/entities/{id}/text")), "2");
        assert_eq!(session.get_state(id).number, 2.0);
    }
}
