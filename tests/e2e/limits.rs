//! A file that exceeds a limit is rejected in bounded time and memory.
#![cfg(target_os = "linux")]

use faset_runtime::limits;
use faset_tests::{ProcessOutput, TestDirectory, get_player_path, make_scene};
use serde_json::json;
use std::process::Command;

/// Runs one tick with at most 1 GiB of data and 30 s of CPU time, which is enough for an unoptimized build.
fn run_with_resource_limits(directory: &TestDirectory, arguments: &[&str]) -> ProcessOutput {
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -d 1048576 && ulimit -t 30 && exec \"$@\"", "sh"]).arg(get_player_path());
    shell.args(["--headless", "--ticks", "1"]).args(arguments).env("RAYON_NUM_THREADS", "2");
    let output = ProcessOutput::capture(shell.current_dir(directory.path()));
    assert!(output.stderr.len() < 100_000, "the error report has {} bytes", output.stderr.len());
    output
}

/// Runs a scene whose `entities` array holds `entities_json`.
fn run_entities(entities_json: &str) -> ProcessOutput {
    let directory = TestDirectory::new();
    directory
        .write_file("scene.json", format!(r#"{{"format":"faset.scene","version":1,"entities":[{entities_json}]}}"#));
    run_with_resource_limits(&directory, &[])
}

/// Asserts that `output` reports the maximum number of errors, which docs/limits.md gives as 100.
#[track_caller]
fn assert_report_is_truncated(output: &ProcessOutput) {
    output.assert_exit(2, &["first 100"]);
    assert_eq!(output.stderr.matches("error: ").count(), 100, "{}", output.stderr);
}

#[test]
fn an_oversized_or_endless_file_is_not_read() {
    let directory = TestDirectory::with_scene(&make_scene(2, []));
    std::fs::File::create(directory.path().join("huge.json")).unwrap().set_len(8 * limits::FILE_BYTES).unwrap();
    for flag in ["--scene", "--replay"] {
        run_with_resource_limits(&directory, &[flag, "huge.json"]).assert_exit(2, &["huge.json", "256 MiB"]);
        run_with_resource_limits(&directory, &[flag, "/dev/zero"]).assert_exit(2, &["zero", "regular file"]);
    }
}

#[test]
fn too_many_entities_bytes_nesting_levels_or_keys_are_rejected() {
    run_entities(&"{},".repeat(limits::ENTITIES + 1)).assert_exit(2, &["limit", "1000000"]);
    let oversized_entity = format!("{{\"origin\":[{}]}}", "0,".repeat(limits::VALUE_BYTES / 2));
    run_entities(&oversized_entity).assert_exit(2, &["limit", "16 MiB"]);
    run_entities(&format!("{}{}", "[".repeat(1_000_000), "]".repeat(1_000_000))).assert_exit(2, &["limit", "128"]);
    let keys: String = (0..200_000).map(|index| format!("\"key{index}\":0,")).collect();
    run_entities(&format!("{{{keys}}}")).assert_exit(2, &["unknown", "`key0`"]);
}

#[test]
fn the_error_report_for_a_file_with_many_errors_is_truncated() {
    let output = run_entities(&"{\"idd\":1},".repeat(500_000));
    assert_report_is_truncated(&output);
    output.assert_exit(2, &["did you mean `id`"]);

    let directory = TestDirectory::with_scene(&make_scene(2, []));
    directory.write_file("run.jsonl", "{\"tick\":1,\"inpt\n".repeat(500_000));
    assert_report_is_truncated(&run_with_resource_limits(&directory, &["--replay", "run.jsonl"]));
}

#[test]
fn exponential_template_expansion_is_rejected() {
    let directory = TestDirectory::new();
    for depth in 0..=30 {
        let instance_count = if depth < 30 { 10 } else { 0 };
        let make_instance = |index: u8| json!({"id": index.to_string(), "source": format!("{}.json", depth + 1)});
        let mut scene = make_scene(2, [json!({"id": "a"})]);
        scene["instances"] = (0..instance_count).map(make_instance).collect();
        directory.write_file(&format!("{depth}.json"), scene.to_string());
    }
    run_with_resource_limits(&directory, &["--scene", "0.json"]).assert_exit(2, &["template", "1000000"]);
}

#[test]
fn a_hierarchy_of_depth_100_000_is_loaded_and_destroyed() {
    let make_link = |depth: usize| {
        let parent_id = depth.checked_sub(1).map(|parent_depth| parent_depth.to_string());
        json!({"id": depth.to_string(), "parent": parent_id})
    };
    let directory = TestDirectory::with_scene(&make_scene(2, (0..100_000).rev().map(make_link)));
    let replay = [
        json!({"tick": 0, "expect": {"at": "/entities/99999", "exists": true}}),
        json!({"tick": 1, "destroy": {"entity": "0"}, "expect": {"at": "/entities/99999", "exists": false}}),
    ];
    directory.write_json_lines("run.jsonl", &replay);
    run_with_resource_limits(&directory, &["--replay", "run.jsonl"]).assert_success();
}
