//! Results are the same on every system, and change only with `SIMULATION_VERSION`.

use faset_gameplay::prelude::*;
use faset_runtime::replay::{SIMULATION_VERSION, parse_line};
use faset_runtime::timeline::Options;
use faset_tests::{
    CounterCrate, Script, Scripted, TestDirectory, TestSession, assert_contains, get_workspace_root, make_body,
    make_component, make_entity, make_floor, make_scene, make_scripted_component, make_transformed_entity,
};
use serde_json::{Value, json};

/// The 2D and the 3D hash of [`run_reference_game`] in each version, from version 2. Append a row; never edit one that
/// has been released.
const HASHES: [[&str; 2]; SIMULATION_VERSION as usize - 1] = [["f02a9e2abe1ca297", "2ed720ceb4b0c6f7"]];

/// Convex rocks, compound bodies and limited joints, for which Rapier calls transcendental functions.
fn make_reference_scene(dimension: u8, director: Value) -> Value {
    let mut entities = vec![make_floor(dimension), director];
    for index in 0..8_u32 {
        let (rock, arm, offset) = (format!("rock{index}"), format!("arm{index}"), f64::from(index));
        let get_coordinate = |position: u32| f64::from((position + 31 * index).pow(3) % 101) / 80.0 - 0.6;
        let points: Vec<_> = (0..10).map(|point| [0, 1, 2].map(|axis| get_coordinate(3 * point + axis))).collect();
        entities.push(make_body(
            dimension,
            &rock,
            [0.1 * offset, 1.0 + 1.3 * offset],
            json!({"shape": "convex", "points": points}),
            [],
        ));
        let colliders =
            json!([{"half_extents": [1, 0.1, 0.1]}, {"shape": "capsule", "radius": 0.1, "offset": [0.7, 0.2, 0.1]}]);
        entities.push(make_body(dimension, &arm, [5.0 + 3.0 * offset, 5.0], json!({"colliders": colliders}), []));
        let kind = if index % 4 == 3 { "slider" } else { "hinge" };
        let joint = json!({"kind": kind, "first": arm, "limits": [-0.3 - 0.1 * offset, 0.1]});
        let anchor = json!({"position": [4.0 + 3.0 * offset, 5, 0], "rotation": [0, 0, 0.3]});
        entities.push(make_transformed_entity(&format!("joint{index}"), anchor, "faset.joint", joint));
    }
    entities.push(make_entity("sign", [make_component("faset.text", json!({"text": "score"}))]));
    make_scene(dimension, entities)
}

/// Covers physics, random streams, spawning, a restart, input and gameplay's own trigonometry.
fn run_reference_game(dimension: u8) -> String {
    let script = Script::new()
        .on_every_tick(|state, game, _| {
            state.number += game.random_range(0.0..9.0).sin() + game.input().axis("horizontal").exp();
            Ok(())
        })
        .on_tick(5, |_, game, _| game.restart())
        .on_tick(30, |_, game, _| {
            let position = vec3(game.random(), 14.0, 0.0);
            game.spawn((Transform::at(position), RigidBody::dynamic(Collider::ball(0.3)), Scripted::default()))
                .map(drop)
        });
    let mut session = TestSession::start_project(
        &[("scene.json", make_reference_scene(dimension, make_entity("director", [make_scripted_component()])))],
        Options::straight(),
        script,
    );
    let edits = parse_line(r#"{"input": {"jump": true, "horizontal": 0.3}}"#, session.world().dimension()).unwrap().0;
    session.edit_all(edits).unwrap();
    session.run_to(200).world().hash().to_string()
}

#[test]
fn results_match_the_committed_hashes_of_this_version() {
    let hashes = [2, 3].map(run_reference_game);
    assert!(
        HASHES.last().unwrap() == &hashes,
        "results differ from simulation version {SIMULATION_VERSION}. If that is intended, increment SIMULATION_VERSION, \
         append {hashes:?} to HASHES, run `faset_player test --update examples`, and add a line to the changelog"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn physics_does_not_call_the_math_library_of_the_system() {
    use faset_tests::{ProcessOutput, make_player_command};
    let directory = TestDirectory::new();
    let functions = ["sinf", "cosf", "sincosf", "acosf", "asinf", "atan2f", "log2f", "powf", "expf"];
    let define = |name| format!("#[unsafe(no_mangle)] extern \"C\" fn {name}() {{ std::process::exit(99) }}\n");
    directory.write_file("trap.rs", functions.map(define).concat());
    let mut compiler = std::process::Command::new("rustc");
    ProcessOutput::capture(compiler.args(["--crate-type=cdylib", "trap.rs"]).current_dir(directory.path()))
        .assert_success();
    for dimension in [2, 3] {
        directory.write_file("scene.json", make_reference_scene(dimension, make_entity("director", [])).to_string());
        let mut player = make_player_command(directory.path());
        player.args(["--headless", "--ticks=60"]).env("LD_PRELOAD", directory.path().join("libtrap.so"));
        assert_eq!(ProcessOutput::capture(&mut player).assert_success().stderr, "");
    }
}

#[test]
fn a_gameplay_library_uses_the_same_math_functions_as_the_runtime() {
    let body = "for x in 1..5000 { let x = std::hint::black_box(x as f32 / 5000.0); \
        self.sum += [(x * 50.0).sin(), x.acos(), x.exp(), x.powf(2.7)].map(|y| u64::from(y.to_bits())).iter().sum::<u64>() }";
    let game = CounterCrate::new("portable_math", "sum: u64", body);
    let output = game.directory.run_player(&["--headless", "--ticks=1", "--trace=-"]);
    let results = (1..5000)
        .map(|x| x as f32 / 5000.0)
        .flat_map(|x| [libm::sinf(x * 50.0), libm::acosf(x), libm::expf(x), libm::powf(x, 2.7)]);
    let expected: u64 = results.map(|result| u64::from(result.to_bits())).sum();
    assert_eq!(output.assert_success().parse_lines()[1]["entities"]["a"]["behaviors"]["game.counter"]["sum"], expected);
}

/// A copy of the recording that the first release made, and of its scene.
fn copy_first_release_fixture() -> TestDirectory {
    let directory = TestDirectory::new();
    for name in ["scene.json", "run.replay.jsonl"] {
        directory.write_file(
            name,
            std::fs::read(get_workspace_root().join("tests/fixtures/simulation-1").join(name)).unwrap(),
        );
    }
    directory
}

#[test]
fn a_recording_of_the_first_release_plays_whole_and_explains_its_hashes() {
    let directory = copy_first_release_fixture();
    let output = directory.run_player(&["--headless", "--replay=run.replay.jsonl", "--trace=-"]);
    output
        .assert_exit(1, &["the hash differs", "older simulation version", "test --update", "record the replay again"]);
    assert!(!output.stderr.contains("grounded"), "{}", output.stderr);
    let last_line = &output.parse_lines()[180];
    assert_eq!(
        [&last_line["input"], &last_line["pointer"]["world"]],
        [&json!({"horizontal": -0.5}), &json!([2.0, 1.0, 0.0])]
    );
    assert!(
        last_line["entities"]["ball"].is_object() && last_line["entities"]["box"]["position"][0].as_f64() > Some(2.0)
    );
}

#[test]
fn updating_an_old_recording_changes_only_its_hashes_and_its_version() {
    let directory = copy_first_release_fixture();
    let read_other_lines = || {
        let text = directory.read_file("run.replay.jsonl");
        text.lines().skip(1).filter(|line| !line.contains("\"hash\"")).collect::<String>()
    };
    let original_lines = read_other_lines();
    directory.run_player(&["test"]).assert_exit(1, &["older simulation version", "test --update"]);
    directory.run_player(&["test", "--update"]).assert_success();
    directory.run_player(&["test"]).assert_success();
    assert_eq!(read_other_lines(), original_lines);
    assert_contains(
        &directory.read_file("run.replay.jsonl"),
        &[&format!("\"simulation_version\":{SIMULATION_VERSION},")],
    );
}

#[test]
fn a_failure_in_a_current_recording_does_not_blame_the_version() {
    let directory = copy_first_release_fixture();
    directory.run_player(&["--headless", "--record=new.jsonl", "--ticks=5"]).assert_success();
    directory.write_file("scene.json", directory.read_file("scene.json").replace("[0, 2]", "[0, 3]"));
    let output = directory.run_player(&["--headless", "--replay=new.jsonl"]);
    assert!(!output.assert_exit(1, &["the hash differs"]).stderr.contains("simulation version"));
}

#[test]
fn an_old_recording_plays_on_if_a_spawned_entity_that_it_edits_has_another_id() {
    let directory = copy_first_release_fixture();
    // With a behavior, the scene could spawn any entity.
    let game = CounterCrate::new("old_recording", "", "");
    let lines = directory.read_file("run.replay.jsonl");
    let kept_lines = lines.lines().filter(|line| !line.contains("box")).map(|line| format!("{line}\n"));
    let edit = r#"{"tick":90,"destroy":{"entity":"spawn:52"}}"#.to_owned();
    game.directory.write_file("run.jsonl", kept_lines.chain([edit]).collect::<String>());
    let output = game.directory.run_player(&["--headless", "--replay=run.jsonl"]);
    assert_eq!(output.assert_exit(1, &["spawn:52", "older simulation version"]).parse_summary()["ticks"], 180);
}
