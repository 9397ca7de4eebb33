//! Reloads into a world that play has changed. `properties::reload_equivalence` covers the kinds of change.

use faset_gameplay::prelude::*;
use faset_runtime::timeline::Options;
use faset_tests::{
    Script, TestSession, assert_contains, assert_near, assert_vec3_near, load_edition, make_body, make_child,
    make_component, make_entity, make_scene, make_scripted_component, make_transformed_entity,
};
use serde_json::{Value, json};

/// A scene with a leaf that hangs from a hinge at `x`, and a handle that is welded to the leaf.
fn make_door_files(dimension: u8, x: f32, motor_speed: Option<f32>) -> [(&'static str, Value); 2] {
    let hinge = json!({"kind": "hinge", "first": "leaf", "limits": [-0.5, 0.5], "motor_speed": motor_speed});
    let weld = json!({"first": "handle", "second": "leaf"});
    let door = [
        make_body(dimension, "leaf", [1.0, 0.0], json!({}), []),
        make_body(dimension, "handle", [2.0, 0.0], json!({}), []),
        make_entity("hinge", [make_component("faset.joint", hinge)]),
        make_transformed_entity("weld", json!({"position": [1.5, 0, 0]}), "faset.joint", weld),
    ];
    let mut scene = make_scene(dimension, []);
    scene["instances"] = json!([{"id": "door", "source": "door.json", "position": [x, 0, 0]}]);
    [("scene.json", scene), ("door.json", make_scene(dimension, door))]
}

#[test]
fn a_moved_instance_takes_its_joints_and_their_limits_with_it() {
    for dimension in [2, 3] {
        let mut session =
            TestSession::start_project(&make_door_files(dimension, 0.0, None), Options::default(), Script::new());
        let resting_position = session.run_to(120).get_vec3("/entities/door~1handle/position");
        assert_near(session.get_number("/entities/door~1hinge/joint/position"), -0.5, 0.01);
        assert_eq!(session.reload(load_edition(&make_door_files(dimension, 10.0, None))), [""; 0]);
        let position = session.run_to(240).get_vec3("/entities/door~1handle/position");
        assert_vec3_near(position, resting_position + Vec3::X * 10.0, 0.01);
    }
}

#[test]
fn changing_a_joint_parameter_moves_no_body() {
    let mut session = TestSession::start_project(&make_door_files(2, 0.0, None), Options::default(), Script::new());
    let position = session.run_to(120).get_vec3("/entities/door~1handle/position");
    session.reload(load_edition(&make_door_files(2, 0.0, Some(1.0))));
    assert_eq!(session.get_vec3("/entities/door~1handle/position"), position);
    assert_near(session.run_to(240).get_number("/entities/door~1hinge/joint/position"), 0.5, 0.05);
}

#[test]
fn a_changed_template_updates_spawned_instances_and_keeps_what_play_changed() {
    let make_files = |points: i32, mass: f32| {
        let health = make_component("test.health", json!({"points": points}));
        let template = make_scene(2, [make_body(2, "body", [0.0, 0.0], json!({"mass": mass}), [health])]);
        [("scene.json", make_scene(2, [make_entity("spawner", [make_scripted_component()])])), ("enemy.json", template)]
    };
    let script =
        Script::new().on_start(|_, game, _| game.instantiate_with_id("boss", "enemy.json", Vec3::Y, Vec3::X).map(drop));
    let mut session = TestSession::start_project(&make_files(3, 1.0), Options::default(), script);
    let mut expected = session.run_to(30).get_value("/entities/boss~1body");
    session.reload(load_edition(&make_files(9, 5.0)));
    expected["behaviors"]["test.health"]["points"] = 9.into();
    assert_eq!(session.get_value("/entities/boss~1body"), expected);
    assert_near(session.world().motion(session.world().find("boss/body").unwrap()).unwrap().mass, 5.0, 1e-4);
}

#[test]
fn an_added_entity_is_left_out_only_if_its_parent_was_destroyed() {
    let script = Script::new().on_tick(1, |_, game, me| {
        game.destroy(me);
        Ok(())
    });
    let coin = || make_entity("coin", [make_scripted_component()]);
    let mut session = TestSession::start(make_scene(2, [coin()]), script);
    let watcher = make_entity("watcher", [make_component("test.health", json!({"owner": "coin"}))]);
    let scene = make_scene(2, [coin(), watcher, make_child("coin", make_entity("glow", []))]);
    let warnings = session.run_to(2).reload(load_edition(&[("scene.json", scene)]));
    assert_contains(&warnings.concat(), &["\"glow\": not added", "\"coin\""]);
    assert_eq!(session.run_to(3).get_entity_ids(), ["watcher"]);
    assert_eq!(session.get_value("/entities/watcher/behaviors/test.health/owner"), Value::Null);
}

#[test]
fn a_moved_body_is_not_pulled_back_by_a_joint_that_gameplay_made() {
    let make_door_scene = |x| make_scene(2, [make_body(2, "door", [x, 0.0], json!({}), [make_scripted_component()])]);
    let script = Script::new().on_start(|_, game, me| game.spawn(Joint { first: me, ..Joint::default() }).map(drop));
    let mut session = TestSession::start(make_door_scene(3.0), script);
    session.run_to(10).reload(load_edition(&[("scene.json", make_door_scene(5.0))]));
    assert_vec3_near(session.run_to(70).get_vec3("/entities/door/position"), Vec3::X * 5.0, 0.01);
}
