//! Every expectation is evaluated and reported, and an edit applies whole or not at all.

use faset_gameplay::prelude::*;
use faset_runtime::replay::{parse_expectation, parse_line};
use faset_runtime::timeline::Options;
use faset_tests::{
    Console, Script, TestDirectory, TestSession, assert_contains, assert_near, make_component, make_entity,
    make_falling_box_scene, make_scene, make_scripted_component,
};
use serde_json::{Value, json};
use std::time::Duration;

const FALSE_EXPECTATION: &str = r#"edit {"expect":{"at":"/tick","equals":999}}"#;

/// Runs `commands` and quits. Returns the exit code and standard error.
fn run_console(directory: &TestDirectory, arguments: &[&str], commands: &[&str]) -> (Option<i32>, String) {
    let mut console = Console::start(directory, arguments);
    for command in commands.iter().chain(&["quit"]) {
        console.send_command(command);
    }
    (console.wait_for_exit(), directory.read_file("stderr.txt"))
}

#[test]
fn an_added_expectation_is_evaluated_once_however_its_tick_is_reached() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    for commands in [
        &[FALSE_EXPECTATION, "input jump true", "step"][..],
        &["step 20", "back 10", FALSE_EXPECTATION, "step"],
        &["step 20", "back 10", FALSE_EXPECTATION, "seek 20", "seek 0", "seek 20"],
        &["step 20", "back 10", FALSE_EXPECTATION],
        &["step 20", "back 10", FALSE_EXPECTATION, "input jump true", "step 3"],
    ] {
        let (exit_code, stderr) = run_console(&directory, &[], commands);
        assert_eq!((exit_code, stderr.matches("expected: 999").count()), (Some(1), 1), "{commands:?}: {stderr}");
    }
}

#[test]
fn a_failure_in_a_resimulation_is_printed() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    directory.write_json_lines(
        "run.jsonl",
        &[json!({"tick": 60, "expect": {"at": "/entities/box/grounded", "equals": true}})],
    );
    let mut console = Console::start(&directory, &["--replay=run.jsonl"]);
    console.send_command("step 70");
    let mut scene = make_falling_box_scene(2);
    scene["simulation"] = json!({"gravity": [0, 1]});
    directory.write_file("scene.json", scene.to_string());
    for command in ["reload", "resim", "quit"] {
        console.send_command(command);
    }
    assert_eq!(console.wait_for_exit(), Some(1));
    assert_contains(&directory.read_file("stderr.txt"), &["run.jsonl:1: tick 60: /entities/box/grounded"]);
}

#[test]
fn a_canceled_resimulation_leaves_the_timeline_unchanged() {
    let mut session = TestSession::start(make_falling_box_scene(2), Script::new());
    let mut scene = make_falling_box_scene(2);
    scene["simulation"] = json!({"gravity": [0, 1]});
    session.run_to(50).reload(faset_tests::load_edition(&[("scene.json", scene)]));
    let get_hashes = |session: &TestSession| [10, 50].map(|tick| session.world_at(tick).hash());
    let original_hashes = get_hashes(&session);

    let mut resimulation = session.start_resimulation(0);
    for _ in 0..21 {
        assert!(!resimulation.advance(Duration::ZERO));
    }
    assert_near(resimulation.progress(), 0.4, 1e-6);
    drop(resimulation);
    assert_eq!(get_hashes(&session), original_hashes);

    let resimulation = session.start_resimulation(0);
    assert_eq!(session.finish_resimulation(resimulation).unwrap().tick, 1);
    assert!(session.tick() == 50 && session.get_number("/entities/box/position/1") > 2.0);
}

#[test]
fn an_edit_with_one_invalid_part_changes_nothing() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    let expected_hash =
        directory.run_player(&["--headless", "--ticks=1"]).assert_success().parse_summary()["hash"].take();
    let set = json!({"entity": "new", "component": "faset.sprite", "field": "layer", "value": 1});
    for line in [
        json!({"input": {"jump": true}, "destroy": {"entity": "missing"}}),
        json!({"destroy": {"entity": "box"}, "velocity": {"entity": "box", "value": [1, 0]}}),
        json!({"spawn": {"id": "new"}, "set": set}),
        json!({"destroy": {"entity": "box"}, "spawn": make_entity("new", [make_component("faset.joint", json!({"first": "new"}))])}),
        json!({"input": {"jump": true}, "spawn": {"id": "new", "parent": "missing"}}),
        json!({"expect": {"at": "/tick", "equals": 999}, "velocity": {"entity": "floor", "value": [1, 0]}}),
    ] {
        let mut console = Console::start(&directory, &[]);
        console.send_failing_command(&format!("edit {line}"));
        assert_eq!(console.send_command("step")["hash"], expected_hash, "{line}");
        console.quit_successfully();
    }
}

#[test]
fn a_replay_with_an_invalid_set_is_rejected_before_the_run() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    let validate = |component: &str, field: &str, value: Value| {
        let set = json!({"entity": "box", "component": component, "field": field, "value": value});
        directory.write_json_lines("run.jsonl", &[json!({"tick": 500, "set": set})]);
        directory.run_player(&["--validate", "--replay=run.jsonl"])
    };
    validate("faset.rigid_body_9d", "friction", json!(1)).assert_exit(2, &["run.jsonl:1", "faset.rigid_body_2d"]);
    validate("faset.rigid_body_2d", "fricton", json!(1)).assert_exit(2, &["run.jsonl:1", "did you mean `friction`"]);
    validate("faset.rigid_body_2d", "friction", json!("high")).assert_exit(2, &["run.jsonl:1", "friction"]);
    // Whether these apply depends on the entity at that tick.
    validate("faset.rigid_body_2d", "radius", json!(1)).assert_success();
    validate("faset.transform", "rotation", json!(1)).assert_success();
}

#[test]
fn a_replay_that_sets_an_unknown_field_of_a_behavior_is_rejected() {
    let edition =
        faset_tests::load_edition(&[("scene.json", make_scene(2, [make_entity("a", [make_scripted_component()])]))]);
    let read = |field: &str, value: Value| {
        let line =
            json!({"tick": 1, "set": {"entity": "a", "component": "test.scripted", "field": field, "value": value}});
        let file =
            faset_runtime::replay::ReplayFile::from_bytes("run.jsonl".as_ref(), line.to_string().into()).unwrap();
        file.read(edition.start(), edition.library()).map(drop).map_err(|error| error.to_string())
    };
    assert_contains(&read("cuont", json!(1)).unwrap_err(), &["did you mean `count`"]);
    assert_contains(&read("table/key", json!(-1)).unwrap_err(), &["table", "-1"]);
    assert_eq!(
        [read("count", json!(1)), read("table/key", json!(1)), read("other", json!("a"))],
        [Ok(()), Ok(()), Ok(())]
    );
}

#[test]
fn an_absence_check_warns_if_only_a_near_name_ever_existed() {
    let script = Script::new()
        .on_tick(2, |state, game, _| game.spawn((Id("bullet"), Sprite::default())).map(|entity| state.other = entity))
        .on_tick(4, |state, game, _| {
            game.destroy(state.other);
            Ok(())
        });
    let mut session = TestSession::start(make_scene(2, [make_entity("gun", [make_scripted_component()])]), script);
    let pointers = [
        "/entities/bulet/position",
        "/entities/bullet",
        "/entities/gun/behaviors/test.scripted/cuont",
        "/entities/gun/velocity",
        "/entities/explosion",
        "/diagnostic/0",
        "/diagnostics/0",
        "/quit",
    ];
    let add_checks = |session: &mut TestSession, pointers: &[&str]| {
        for pointer in pointers {
            session.expect_at(10, parse_expectation(&json!({"at": pointer, "exists": false}).to_string()).unwrap());
        }
    };
    // An expectation that is added late still takes the earlier ticks into account.
    add_checks(&mut session, &pointers[2..]);
    add_checks(session.run_to(8), &pointers[..2]);
    let warnings = session.run_to(10).path_warnings();
    let suggestions: Vec<_> = warnings.iter().map(|warning| &*warning.content.suggestion).collect();
    assert_eq!(
        suggestions,
        ["/entities/gun/behaviors/test.scripted/count", "/diagnostics/0", "/entities/bullet/position"]
    );
    assert_eq!(session.failures(), []);
}

#[test]
fn the_player_prints_the_warning_for_a_misspelled_absence_check() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    directory.write_json_lines("run.jsonl", &[json!({"tick": 5, "expect": {"at": "/entities/flor", "exists": false}})]);
    let output = directory.run_player(&["--headless", "--replay=run.jsonl"]);
    output.assert_exit(0, &["run.jsonl:1", "/entities/flor never matched", "did you mean /entities/floor?"]);
}

#[test]
fn a_path_works_in_expectations_and_is_shown_in_messages() {
    let template = make_scene(2, [make_entity("body", [make_scripted_component()])]);
    let mut scene = make_scene(2, [make_entity("lock", [make_component("test.health", json!({"owner": "key/body"}))])]);
    scene["instances"] = json!([{"id": "key", "source": "key.json"}]);
    let script = Script::new().on_tick(1, |_, game, me| game.set_velocity(me, Vec3::X)).expect_failure();
    let mut session =
        TestSession::start_project(&[("scene.json", scene), ("key.json", template)], Options::default(), script);
    let check = |equals: Value| {
        let expectation =
            json!({"at": "/entities/lock/behaviors/test.health", "equals": {"points": 3, "owner": equals}});
        parse_expectation(&expectation.to_string())
            .unwrap()
            .check(session.world())
            .map_err(|failure| failure.to_string())
    };
    assert_eq!(check(json!("key/body")), Ok(()));
    assert_eq!(check(session.get_value("/entities/lock/behaviors/test.health/owner")), Ok(()));
    assert_contains(&check(json!("lock")).unwrap_err(), &[r#"actual: {"owner":"key/body""#]);

    let edit =
        parse_line(r#"{"velocity": {"entity": "key/body", "value": [1, 0]}}"#, Dimension::Two).unwrap().0.remove(0);
    assert_eq!(session.edit(edit).unwrap_err().to_string(), r#""key/body" has no rigid body"#);
    session.step();
    assert_eq!(session.why("/entities/lock/behaviors/test.health/owner").unwrap().to, Some(json!("key/body")));
    assert_eq!(session.get_only_diagnostic().message, r#""key/body" has no rigid body"#);
}

#[test]
fn until_warns_of_a_misspelled_pointer_but_not_of_a_destroyed_entity() {
    let directory = TestDirectory::with_scene(&make_scene(2, ["coin-1", "coin-2"].map(|id| make_entity(id, []))));
    let until_absent = |id: &str| format!("until {}", json!({"at": format!("/entities/{id}"), "exists": false}));
    let commands = [r#"edit {"destroy":{"entity":"coin-1"}}"#, &until_absent("coin-1"), &until_absent("con-2")];
    let (_, stderr) = run_console(&directory, &[], &commands);
    assert_eq!(stderr.matches("never matched").count(), 1, "{stderr}");
    assert_contains(&stderr, &["did you mean /entities/coin-2?"]);
}
