//! Edits and calls take effect even when the component already has that value, or the body is not in physics yet.

use faset_gameplay::prelude::*;
use faset_runtime::replay::parse_line;
use faset_runtime::timeline::Options;
use faset_tests::{
    DELTA, GRAVITY, Script, TestSession, assert_contains, assert_near, assert_vec3_near, make_body, make_component,
    make_entity, make_scene, make_scripted_component,
};
use serde_json::{Value, json};

fn submit_line(session: &mut TestSession, line: Value) -> Result<(), faset_runtime::world::WorldError> {
    let edits = parse_line(&line.to_string(), session.world().dimension()).unwrap().0;
    session.edit_all(edits)
}

fn make_set_line(dimension: u8, entity: &str, field: &str, value: Value) -> Value {
    json!({"set": {"entity": entity, "component": format!("faset.rigid_body_{dimension}d"), "field": field, "value": value}})
}

#[test]
fn setting_a_velocity_to_its_initial_value_takes_effect_and_other_fields_keep_it() {
    for dimension in [2, 3] {
        let scene = make_scene(dimension, [make_body(dimension, "box", [0.0, 0.0], json!({}), [])]);
        let mut session = TestSession::start(scene, Script::new());
        submit_line(session.run_to(30), make_set_line(dimension, "box", "linear_velocity", json!([0, 0, 0]))).unwrap();
        let step_speed = f64::from(GRAVITY * DELTA);
        assert_near(session.run_to(31).get_number("/entities/box/velocity/1"), -step_speed, 1e-4);
        for (tick, field) in [(32, "friction"), (33, "restitution")] {
            submit_line(&mut session, make_set_line(dimension, "box", field, json!(0.5))).unwrap();
            assert_near(
                session.run_to(tick).get_number("/entities/box/velocity/1"),
                -step_speed * (tick - 30) as f64,
                1e-4,
            );
        }
    }
}

#[test]
fn a_velocity_for_a_static_body_is_rejected_at_once() {
    let mut session = TestSession::start(faset_tests::make_falling_box_scene(2), Script::new());
    let error = submit_line(&mut session, make_set_line(2, "floor", "linear_velocity", json!([1, 0]))).unwrap_err();
    assert_contains(&error.to_string(), &["\"floor\" is static"]);
}

#[test]
fn a_body_that_was_disabled_for_overflow_can_be_enabled() {
    for dimension in [2, 3] {
        let script =
            Script::new().on_tick(1, |_, game, me| (0..2).try_for_each(|_| game.apply_impulse(me, Vec3::X * f32::MAX)));
        let scene =
            make_scene(dimension, [make_body(dimension, "box", [0.0, 0.0], json!({}), [make_scripted_component()])]);
        let mut session = TestSession::start(scene, script);
        session.step();
        assert_contains(&session.get_only_diagnostic().message, &["disabled"]);
        session.step();
        submit_line(&mut session, make_set_line(dimension, "box", "enabled", json!(true))).unwrap();
        assert!(session.run_to(62).get_number("/entities/box/position/1") < -4.0);
    }
}

#[test]
fn moving_a_joint_entity_moves_its_anchor() {
    let hinge = make_entity("hinge", [make_component("faset.joint", json!({"kind": "hinge", "first": "bob"}))]);
    let mut session =
        TestSession::start(make_scene(2, [make_body(2, "bob", [0.0, -1.0], json!({}), []), hinge]), Script::new());
    submit_line(&mut session, json!({"teleport": {"entity": "hinge", "position": [0, 2]}})).unwrap();
    assert_vec3_near(session.run_to(1).get_vec3("/entities/hinge/joint/second_point"), Vec3::Y * 2.0, 1e-4);
}

#[test]
fn pose_intents_on_a_spawned_body_accumulate() {
    for (dimension, body_type) in [(2, BodyType::Dynamic), (3, BodyType::Kinematic), (2, BodyType::Static)] {
        let script = Script::new().on_tick(1, move |_, game, _| {
            let body = game.spawn((Id("new"), RigidBody { body_type, gravity_scale: 0.0, ..RigidBody::default() }))?;
            game.turn_to(body, Quat::from_rotation_z(1.0))?;
            game.teleport(body, Vec3::X)?;
            if body_type == BodyType::Dynamic {
                game.shift(body, Vec3::Y)?;
                assert_eq!(game.position(body)?, vec3(1.0, 1.0, 0.0));
            }
            Ok(())
        });
        let mut session =
            TestSession::start(make_scene(dimension, [make_entity("a", [make_scripted_component()])]), script);
        assert_near(session.run_to(2).get_number("/entities/new/rotation/2"), 1.0, 1e-5);
        assert_near(session.get_number("/entities/new/position/0"), 1.0, 1e-5);
    }
}

#[test]
fn an_instance_id_names_its_entities_and_must_be_free() {
    let instantiate = |game: &mut Game| game.instantiate_with_id("boss", "part.json", Vec3::ZERO, Vec3::ZERO);
    let script = Script::new()
        .on_tick(1, move |state, game, _| {
            state.other = instantiate(game)?;
            assert_contains(&instantiate(game).unwrap_err().to_string(), &["already has the id \"boss/body\""]);
            Ok(())
        })
        .on_tick(2, move |state, game, _| {
            game.destroy_instance(state.other);
            let replacement = instantiate(game)?;
            // The old instance's handle must not reach the new instance's entities.
            game.destroy_instance(state.other);
            assert_eq!(game.id(game.part(replacement, "head")?)?, "boss/head");
            Ok(())
        });
    let template = make_scene(2, ["body", "head"].map(|id| make_entity(id, [])));
    let files =
        [("scene.json", make_scene(2, [make_entity("a", [make_scripted_component()])])), ("part.json", template)];
    let mut session = TestSession::start_project(&files, Options::default(), script);
    assert_eq!(session.run_to(4).get_entity_ids(), ["a", "boss/body", "boss/head"]);
}

#[test]
fn a_color_outside_the_unit_range_is_accepted() {
    let script = Script::new().on_tick(1, |_, game, me| {
        game.update(me, |sprite: &mut Sprite| sprite.color = sprite.color.with_alpha(-0.003))
    });
    let sprite = make_component("faset.sprite", json!({"color": [2.5, 2, 1, 1]}));
    let mut session =
        TestSession::start(make_scene(2, [make_entity("a", [sprite, make_scripted_component()])]), script);
    let world = session.run_to(2).world();
    let color = world.record(world.find("a").unwrap()).unwrap().get::<Sprite>().unwrap().color;
    assert_eq!(color.to_array(), [2.5, 2.0, 1.0, -0.003]);
}

#[test]
fn faces_without_an_area_or_a_length_are_skipped() {
    let points = json!([[-9, 0, -9], [0, 0, 9], [9, 0, -9], [9, 0, -9], [0, 0, -9]]);
    let mesh = json!({"shape": "triangles", "points": points, "indices": [0, 1, 2, 0, 2, 3, 0, 4, 2, 1, 1, 1]});
    let chain = json!({"shape": "chain", "points": [[9, 0], [0, 0], [0, 0], [0.00001, 0], [-9, 0]]});
    for (dimension, mut fields) in [(3, mesh), (2, chain)] {
        for body_type in ["static", "kinematic"] {
            fields["body_type"] = body_type.into();
            let ground = make_body(dimension, "ground", [0.0, 0.0], fields.clone(), []);
            let scene = make_scene(dimension, [ground, make_body(dimension, "box", [0.0, 1.0], json!({}), [])]);
            let mut session = TestSession::start(scene, Script::new());
            assert_vec3_near(session.run_to(90).get_vec3("/entities/box/position"), Vec3::Y * 0.5, 0.01);
        }
    }
}
