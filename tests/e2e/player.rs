//! The player's flags, console, output files and exit codes.

use faset_tests::{
    Console, DELTA, GRAVITY, ProcessOutput, TestDirectory, assert_contains, assert_near, get_example_path,
    get_workspace_root, make_body, make_component, make_entity, make_falling_box_scene, make_floor,
    make_player_command, make_scene, run_player,
};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

/// Creates a directory whose scene has one entity, `entity_id`, with the behavior `type_name`.
fn create_behavior_scene(entity_id: &str, type_name: &str) -> TestDirectory {
    TestDirectory::with_scene(&make_scene(2, [make_entity(entity_id, [make_component(type_name, json!({}))])]))
}

/// Writes `lines` to `run.jsonl` and plays it headless.
fn run_replay(directory: &TestDirectory, lines: &[Value], extra_arguments: &[&str]) -> ProcessOutput {
    directory.write_json_lines("run.jsonl", lines);
    directory.run_player(&[&["--headless", "--replay=run.jsonl"], extra_arguments].concat())
}

#[test]
fn a_headless_run_traces_each_tick_and_ends_with_a_summary() {
    for dimension in [2, 3] {
        let directory = TestDirectory::with_scene(&make_falling_box_scene(dimension));
        let output = directory.run_player(&["--headless", "--frames", "90", "--trace", "-", "--select", "box"]);
        let lines = output.assert_success().parse_lines();
        let (summary, trace) = lines.split_last().unwrap();
        let ticks: Vec<_> = trace.iter().map(|line| line["tick"].as_u64().unwrap()).collect();
        assert_eq!(ticks, Vec::from_iter(0..=90));
        assert_eq!(Vec::from_iter(trace[90]["entities"].as_object().unwrap().keys()), ["box"]);
        assert_near(trace[90]["entities"]["box"]["position"][1].as_f64().unwrap(), 0.5, 0.001);
        assert_eq!(*summary, json!({"ticks": 90, "hash": trace[90]["hash"].as_str().unwrap(), "diagnostics": 0}));
    }
}

#[test]
fn in_an_empty_directory_the_demo_runs_without_cargo() {
    let directory = TestDirectory::new();
    let mut command = make_player_command(directory.path());
    let output = ProcessOutput::capture(command.arg("--headless").env("PATH", "").env("CARGO", "none"));
    assert_eq!(output.assert_success().parse_summary()["ticks"], 600);
}

#[test]
fn the_crate_that_contains_the_scene_is_built_and_its_log_is_forwarded() {
    let arguments = ["--headless", "--ticks", "60", "--scene", "examples/tutorials/physics/scene.json"];
    run_player(get_workspace_root(), &arguments).assert_exit(0, &["actor: ", "floor", "m/s"]);
}

#[test]
fn a_scene_without_its_crate_is_rejected_with_the_missing_types_and_candidate_crates() {
    let directory = create_behavior_scene("player-1", "game.hero");
    directory.run_player(&["--validate"]).assert_exit(2, &["game.hero", "player-1", "--gameplay"]);
    let scene_path = directory.path().join("scene.json");
    let output = run_player(get_workspace_root(), &["--validate", "--scene", scene_path.to_str().unwrap()]);
    output.assert_exit(2, &["game.hero", "player-1", "tutorials", "collector"]);
}

#[test]
fn validate_runs_no_callback_and_a_repeated_diagnostic_is_printed_once() {
    // The behavior fails in every tick, because its entity has no body.
    let directory = create_behavior_scene("ghost", "tutorial.character");
    let tutorials = get_example_path("tutorials");
    let output = directory.run_player(&["--validate", "--gameplay", &tutorials]);
    assert_eq!(output.assert_success().parse_lines(), [json!({"dimension": 2, "validated": true})]);

    let output = directory.run_player(&["--headless", "--gameplay", &tutorials]);
    output.assert_exit(1, &["tick 1, entity \"ghost\", tutorial.character", "lib.rs:", "600 times"]);
    assert_eq!(output.stderr.matches("rigid body").count(), 1, "{}", output.stderr);
    assert_eq!(output.parse_summary()["diagnostics"], 600);
}

#[test]
fn expectations_determine_the_exit_code() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    let check_at_tick_100 = |expectation: Value, tick_count: &str| {
        run_replay(&directory, &[json!({"tick": 100, "expect": expectation})], &["--ticks", tick_count])
    };
    let height = "/entities/box/position/1";
    for expectation in [
        json!({"at": height, "above": 0.4, "below": 0.6}),
        json!({"at": "/entities/floor/position", "equals": [0, -0.5, 0]}),
        json!({"at": "/entities/ghost", "exists": false}),
    ] {
        check_at_tick_100(expectation, "100").assert_success();
    }
    let failing_cases: [(Value, &[&str]); 5] = [
        (json!({"at": height, "near": 2, "within": 0.1}), &["expected: 2 ± 0.1", "actual: 0."]),
        (json!({"at": height, "above": 0.6}), &["0.6", "actual: 0."]),
        (json!({"at": height, "below": 0.25}), &["0.25", "actual: 0."]),
        (json!({"at": "/entities/box/grounded", "equals": false}), &["expected: false", "actual: true"]),
        (json!({"at": "/entities/bxo/grounded", "equals": true}), &["`bxo`", "box"]),
    ];
    for (expectation, fragments) in failing_cases {
        let output = check_at_tick_100(expectation, "100");
        assert_contains(&output.assert_exit(1, fragments).stderr, &["run.jsonl:1"]);
    }
    check_at_tick_100(json!({"at": height, "exists": true}), "99").assert_exit(1, &["run.jsonl:1", "tick 99"]);
}

#[test]
fn a_replay_may_name_a_spawned_entity_but_not_an_unknown_one() {
    let directory = create_behavior_scene("spawner", "tutorial.spawn_once");
    let destroy_twice = |id: &str| {
        let lines = [9, 20].map(|tick| json!({"tick": tick, "destroy": {"entity": id}}));
        run_replay(&directory, &lines, &["--gameplay", &get_example_path("tutorials")])
    };
    destroy_twice("temporary-box").assert_success();
    destroy_twice("temporary-bx").assert_exit(2, &["run.jsonl", "did you mean `temporary-box`"]);
}

#[test]
fn an_output_file_cannot_overwrite_an_input_or_another_output() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    directory.write_json_lines("run.jsonl", &[json!({"tick": 1, "input": {"jump": true}})]);
    let read_inputs = || [directory.read_file("scene.json"), directory.read_file("run.jsonl")];
    let original_inputs = read_inputs();
    for flag in ["--trace", "--record", "--profile"] {
        for input in ["./scene.json", "run.jsonl"] {
            let output = directory.run_player(&["--headless", "--replay", "run.jsonl", flag, input]);
            output.assert_exit(2, &[flag, input, "overwrite"]);
        }
        directory.run_player(&["--headless", flag, "missing/out"]).assert_exit(2, &["write", "missing/out"]);
    }
    let output = directory.run_player(&["--headless", "--trace", "same.jsonl", "--record", "same.jsonl"]);
    output.assert_exit(2, &["same.jsonl", "overwrite"]);
    let message = Console::start(&directory, &[]).send_failing_command("save scene.json");
    assert_contains(&message, &["scene.json", "overwrite"]);
    assert_eq!(read_inputs(), original_inputs);
}

#[test]
fn a_closed_stdout_pipe_ends_the_run_without_an_error() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    let unreachable_check = json!({"tick": 900_000_000, "expect": {"at": "/tick", "exists": true}});
    directory.write_json_lines("long.jsonl", &[unreachable_check]);
    let mut command = make_player_command(directory.path());
    command.args(["--headless", "--replay=long.jsonl", "--trace=-"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut process = command.spawn().unwrap();
    let first_line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(first_line.starts_with(r#"{"tick":0,"#), "{first_line}");
    let output = process.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
}

#[cfg(unix)]
#[test]
fn a_failed_write_is_an_error_and_leaves_the_existing_file_intact() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    for flag in ["--trace", "--record", "--profile"] {
        directory.write_file("existing.out", "original content");
        // A file size limit of 0 makes writes fail as on a full disk.
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh"]).arg(faset_tests::get_player_path());
        shell.args(["--headless", flag, "existing.out"]).current_dir(directory.path());
        ProcessOutput::capture(&mut shell).assert_exit(2, &["write", "existing.out"]);
        assert_eq!(directory.read_file("existing.out"), "original content");
        assert_eq!(directory.path().read_dir().unwrap().count(), 2, "a temporary file was left behind");
    }
}

#[cfg(unix)]
#[test]
fn sigint_ends_the_run_with_a_complete_recording() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    let mut console = Console::start(&directory, &["--record", "run.jsonl"]);
    let last_line = console.send_command("step 100");
    let kill_command = format!("kill -INT {}", console.process_id());
    ProcessOutput::capture(std::process::Command::new("sh").args(["-c", &kill_command])).assert_success();
    assert_eq!(console.wait_for_exit(), Some(130));
    let summary = directory.run_player(&["--headless", "--replay", "run.jsonl"]).assert_success().parse_summary();
    assert_eq!((&summary["ticks"], &summary["hash"]), (&json!(100), &last_line["hash"]));
}

#[test]
fn a_killed_run_leaves_a_recording_of_its_final_timeline() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(3));
    let mut console = Console::start(&directory, &["--record", "run.jsonl"]);
    let [first_edit, second_edit, third_edit] =
        [1, -2, 3].map(|x| format!("edit {}", json!({"impulse": {"entity": "box", "value": [x, 4, 0]}})));
    for command in
        ["step 70", &first_edit, "step 100", "back 120", &second_edit, "step 45", &third_edit, "step 40", "back 5"]
    {
        console.send_command(command);
    }
    let last_line = console.send_command("step 15");
    drop(console);
    let summary = directory.run_player(&["--headless", "--replay", "run.jsonl"]).assert_success().parse_summary();
    assert_eq!((&summary["ticks"], &summary["hash"]), (&json!(145), &last_line["hash"]));
}

#[test]
fn the_profile_has_percentiles_for_each_phase_and_behavior_type() {
    let directory = create_behavior_scene("a", "tutorial.move_x");
    let arguments = ["--headless", "--profile", "profile.json", "--gameplay", &get_example_path("tutorials")];
    directory.run_player(&arguments).assert_success();
    let profile = directory.read_json("profile.json");
    assert_eq!(profile["ticks"], 600);
    for pointer in ["/phases/tick", "/phases/physics", "/behaviors/tutorial.move_x"] {
        let [p50, p95, max, total] = ["p50_ms", "p95_ms", "max_ms", "total_ms"]
            .map(|key| profile.pointer(pointer).unwrap()[key].as_f64().unwrap());
        assert!(0.0 < p50 && p50 <= p95 && p95 <= max && max < total, "{pointer} in {profile}");
    }
}

#[test]
fn an_invalid_console_command_returns_an_error_and_changes_nothing() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    let mut console = Console::start(&directory, &[]);
    let initial_line = console.send_command("get");
    let cases: [(&str, &[&str]); 11] = [
        ("stpe", &["stpe", "did you mean `step`"]),
        ("step -1", &["step [N]"]),
        ("seek", &["seek T"]),
        ("input jupm true", &["jupm", "did you mean `jump`"]),
        ("input horizontal 7", &["horizontal", "-1", " 1"]),
        (r#"edit {"destroy":{"entity":"bx"}}"#, &["bx", "did you mean `box`"]),
        // The JSON is truncated.
        ("edit {", &["end", "bracket"]),
        // The expectation has no condition.
        (r#"until {"at":"/tick"}"#, &["`near`", "`equals`", "`above`", "`below`", "`exists`"]),
        ("why /missing", &["/missing", "entities"]),
        ("resim 5", &["tick 5", " 0"]),
        ("save missing/run.jsonl", &["write", "missing/run.jsonl"]),
    ];
    for (command, fragments) in cases {
        assert_contains(&console.send_failing_command(command), fragments);
        assert_eq!(console.send_command("get"), initial_line, "after `{command}`");
    }
    console.quit_successfully();
}

#[test]
fn until_and_why_find_the_tick_of_a_landing() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    let mut console = Console::start(&directory, &[]);
    let until_grounded = r#"until {"at": "/entities/box/grounded", "equals": true}"#;
    let response = console.send_command(&format!("{until_grounded} 5"));
    assert_eq!((&response["tick"], &response["until"]["holds"]), (&json!(5), &json!(false)));

    // The box falls 1.5 m, which takes √(2·h/g) = 33.2 ticks.
    let landing_tick = ((2.0 * 1.5 / GRAVITY).sqrt() / DELTA).ceil() as u64;
    let response = console.send_command(until_grounded);
    assert_eq!((&response["tick"], &response["until"]["holds"]), (&json!(landing_tick), &json!(true)));
    console.send_command("step 50");
    let why = &console.send_command("why /entities/box/grounded")["why"];
    assert_eq!((&why["tick"], &why["contacts"][0]["other"]), (&json!(landing_tick), &json!("floor")));
}

#[test]
fn the_path_of_an_instanced_entity_is_accepted_wherever_an_id_is() {
    let address = json!({"object": "box", "component": "faset.rigid_body_2d", "field": "friction"});
    let mut scene = make_scene(2, [make_floor(2)]);
    scene["instances"] =
        json!([{"id": "pile", "source": "part.json", "overrides": [{"address": address, "value": 1}]}]);
    let directory = TestDirectory::with_scene(&scene);
    directory.write_file("part.json", make_scene(2, [make_body(2, "box", [0.0, 0.5], json!({}), [])]).to_string());

    let expect_absent = |pointer: &str| json!({"tick": 9, "expect": {"at": pointer, "exists": false}});
    let destroy = json!({"tick": 5, "destroy": {"entity": "pile/box"}});
    run_replay(&directory, &[expect_absent("/entities/pile~1box")], &[]).assert_exit(1, &["pile~1box", "position"]);
    run_replay(&directory, &[destroy, expect_absent("/entities/pile~1box")], &[]).assert_success();
    run_replay(&directory, &[expect_absent("/entities/pile/box")], &[]).assert_exit(2, &["`pile/box`", "`pile~1box`"]);
    // A misspelled id is always absent, which is only a warning.
    run_replay(&directory, &[expect_absent("/entities/pile~1bx")], &[]).assert_exit(0, &["did you mean `pile/box`"]);

    let mut console = Console::start(&directory, &["--select=pile/box"]);
    console.send_command(&format!("edit {}", json!({"impulse": {"entity": "pile/box", "value": [0, 5]}})));
    let line = console.send_command("step");
    let paths: Vec<_> = line["entities"].as_object().unwrap().values().map(|entity| &entity["path"]).collect();
    assert_eq!(paths, ["pile/box"]);
    let why = &console.send_command("why /entities/pile~1box/velocity")["why"];
    assert_eq!([&why["intents"][0]["by"], &why["edits"][0]["impulse"]["entity"]], ["edit", "pile/box"]);
}

#[test]
fn a_rotation_can_be_a_single_angle_in_2d_only() {
    let create_scene = |dimension| {
        let transform = make_component("faset.transform", json!({"rotation": 0.5}));
        TestDirectory::with_scene(&make_scene(dimension, [make_entity("a", [transform])]))
    };
    let trace = create_scene(2).run_player(&["--headless", "--ticks=0", "--trace=-"]).assert_success().parse_lines();
    assert_eq!(trace[0]["entities"]["a"]["rotation"], json!([0.0, 0.0, 0.5]));
    create_scene(3).run_player(&["--validate"]).assert_exit(2, &["rotation", "3 numbers"]);
}
