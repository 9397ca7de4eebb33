//! `faset_player test`.

use faset_runtime::replay::SIMULATION_VERSION;
use faset_tests::{TestDirectory, assert_contains, make_component, make_entity, make_falling_box_scene, make_scene};
use serde_json::{Value, json};

/// Returns a replay line that expects `box` at height `y` in tick 100. It holds for 0.5.
fn make_height_expectation(y: f64) -> Value {
    json!({"tick": 100, "expect": {"at": "/entities/box/position/1", "near": y, "within": 0.01}})
}

#[test]
fn a_failure_reports_both_values_and_a_command_that_reproduces_it() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    let header = json!({"format": "faset.replay", "version": 1, "scene": "../scene.json"});
    directory.write_json_lines("tests/passing.replay.jsonl", &[make_height_expectation(0.5)]);
    directory.write_json_lines("tests/a & <b>.replay.jsonl", &[header, make_height_expectation(3.0)]);
    let output = directory.run_player(&["test", "--junit", "junit.xml"]);
    output.assert_exit(1, &["passing.replay.jsonl ... ok", "1 passed; 1 failed"]);
    assert_contains(&output.stderr, &["expected: 3.0 ± 0.01", "actual: 0.", "<b>.replay.jsonl' --paused --seek 100"]);
    assert_eq!(output.parse_lines(), [json!({"passed": 1, "failed": 1, "updated": 0})]);
    let junit = directory.read_file("junit.xml");
    assert_contains(&junit, &[r#"tests="2" failures="1""#, "a &amp; &lt;b&gt;"]);
    assert!(!junit.contains("<b>"), "{junit}");
}

#[test]
fn finding_no_replay_fails() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    directory.run_player(&["test"]).assert_exit(1, &["error", ".replay.jsonl"]);
    directory.run_player(&["test", "missing-path"]).assert_exit(2, &["missing-path"]);
}

#[test]
fn a_replay_without_checks_and_a_malformed_replay_fail() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    directory.write_json_lines("unchecked.replay.jsonl", &[json!({"tick": 5, "input": {"jump": true}})]);
    directory.write_file("malformed.replay.jsonl", "{\"tick\": ");
    let output = directory.run_player(&["test"]);
    output.assert_exit(1, &["unchecked.replay.jsonl", "`expect`", "`hash`", "malformed.replay.jsonl"]);
    assert_eq!(output.parse_lines(), [json!({"passed": 0, "failed": 2, "updated": 0})]);
}

#[test]
fn update_rewrites_hashes_only_in_replays_whose_expectations_hold() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    let stale_hash = "0000000000000000";
    let stale_line = format!(r#"{{"tick": 50, "hash": "{stale_hash}"}} // a comment"#);
    let stale_replay = format!("{stale_line}\n{}\n", make_height_expectation(0.5));
    let failing_replay = format!("{stale_line}\n{}\n", make_height_expectation(3.0));
    directory.write_file("stale.replay.jsonl", &stale_replay);
    directory.write_file("failing.replay.jsonl", &failing_replay);
    let summary = directory.run_player(&["--headless", "--ticks=50"]).assert_success().parse_summary();
    let actual_hash = summary["hash"].as_str().unwrap();

    directory.run_player(&["test", "stale.replay.jsonl"]).assert_exit(1, &[stale_hash, actual_hash, "--update"]);
    let output = directory.run_player(&["test", "--update"]);
    assert_eq!(output.assert_exit(1, &["updated"]).parse_lines(), [json!({"passed": 1, "failed": 1, "updated": 1})]);
    directory.run_player(&["test", "stale.replay.jsonl"]).assert_success();
    assert_eq!(directory.read_file("stale.replay.jsonl"), stale_replay.replace(stale_hash, actual_hash));
    assert_eq!(directory.read_file("failing.replay.jsonl"), failing_replay);
}

#[test]
fn shards_partition_the_replays() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(3));
    for index in 0..5 {
        directory.write_json_lines(&format!("{index}.replay.jsonl"), &[make_height_expectation(0.5)]);
    }
    let mut combined_log = String::new();
    for shard in ["1/3", "2/3", "3/3"] {
        let output = directory.run_player(&["test", "--shard", shard]);
        let passed_count = output.assert_success().parse_summary()["passed"].as_u64().unwrap();
        assert!((1..=2).contains(&passed_count), "shard {shard} ran {passed_count} of 5 replays");
        combined_log += &output.stderr;
    }
    for index in 0..5 {
        assert_eq!(combined_log.matches(&format!("test {index}.replay")).count(), 1, "{combined_log}");
    }
    directory.run_player(&["test", "--shard", "0/3"]).assert_exit(2, &["--shard", "0/3"]);
}

#[test]
fn the_junit_report_replaces_only_a_report() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    for name in ["a.replay.jsonl", "b.replay.jsonl"] {
        directory.write_json_lines(name, &[make_height_expectation(0.5)]);
    }
    // The first is what a shell makes of `--junit *.replay.jsonl`.
    for paths in [&["a.replay.jsonl", "b.replay.jsonl"][..], &["a.replay.jsonl"], &["scene.json"]] {
        let content = directory.read_file(paths[0]);
        let output = directory.run_player(&[&["test", "--junit"], paths].concat());
        output.assert_exit(2, &["--junit", paths[0], "overwrite"]);
        assert!(!output.stderr.contains("running"), "{}", output.stderr);
        assert_eq!(directory.read_file(paths[0]), content);
    }
    for _ in 0..2 {
        directory.run_player(&["test", "--junit", "reports/junit.xml"]).assert_success();
    }
}

#[test]
fn a_replay_of_an_older_simulation_version_gets_advice_and_update_rewrites_its_header() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    let header = json!({"format": "faset.replay", "version": 1});
    directory.write_json_lines("old.replay.jsonl", &[header.clone(), json!({"tick": 5, "hash": "0000000000000000"})]);
    directory.run_player(&["test"]).assert_exit(1, &["an older simulation version", "--update"]);
    assert_eq!(directory.run_player(&["test", "--update"]).assert_success().parse_summary()["updated"], 1);
    let updated = directory.read_file("old.replay.jsonl");
    assert_contains(&updated, &[&format!("\"simulation_version\":{SIMULATION_VERSION}")]);
    assert_eq!(directory.run_player(&["test", "--update"]).assert_success().parse_summary()["updated"], 0);

    // The header is also updated if the hashes still hold.
    directory.write_file("old.replay.jsonl", format!("{header}\n{}", updated.split_once('\n').unwrap().1));
    directory.run_player(&["test", "--update"]).assert_success();
    assert_eq!(directory.read_file("old.replay.jsonl"), updated);

    directory.write_file("old.replay.jsonl", format!("{updated}{}\n", make_height_expectation(3.0)));
    let output = directory.run_player(&["test"]);
    assert!(!output.assert_exit(1, &["expected: 3.0"]).stderr.contains("simulation version"), "{}", output.stderr);
}

#[test]
fn a_misspelled_path_is_a_warning_whether_or_not_the_test_passes() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    let absence = json!({"tick": 9, "expect": {"at": "/entities/bxo", "exists": false}});
    for (height, exit_code) in [(0.5, 0), (3.0, 1)] {
        directory.write_json_lines("a.replay.jsonl", &[absence.clone(), make_height_expectation(height)]);
        directory.run_player(&["test"]).assert_exit(exit_code, &["warning: a.replay.jsonl:1: tick 9", "/entities/box"]);
    }
}

#[test]
fn an_invalid_scene_or_a_missing_gameplay_crate_fails_only_its_own_test() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    directory.write_json_lines("valid.replay.jsonl", &[make_height_expectation(0.5)]);
    for (name, component) in [
        ("invalid", make_component("faset.sprite", json!({"colr": [1, 1, 1]}))),
        ("scripted", make_component("game.missing", json!({}))),
    ] {
        directory.write_file(&format!("{name}/scene.json"), make_scene(2, [make_entity("a", [component])]).to_string());
        directory.write_json_lines(&format!("{name}/a.replay.jsonl"), &[make_height_expectation(0.5)]);
    }
    let output = directory.run_player(&["test"]);
    output.assert_exit(1, &["did you mean `color`", "unknown component type `game.missing`", "needs a gameplay crate"]);
    assert_eq!(output.parse_lines(), [json!({"passed": 1, "failed": 2, "updated": 0})]);
}
