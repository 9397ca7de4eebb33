//! The example projects, run with the commands that the manual gives.

use faset_runtime::scene::Project;
use faset_tests::{Console, TestDirectory, assert_contains, get_example_path, get_workspace_root, run_player};
use serde_json::json;
use std::path::PathBuf;

fn list_examples() -> Vec<PathBuf> {
    let paths = get_workspace_root().join("examples").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let directories: Vec<_> = paths.filter(|path| path.is_dir()).collect();
    assert!(directories.len() >= 5, "found only {directories:?}");
    directories
}

#[test]
fn every_example_passes_its_replays_and_the_determinism_check() {
    for example in list_examples() {
        let output = run_player(get_workspace_root(), &["test", "--check-determinism", example.to_str().unwrap()]);
        let summary = output.assert_success().parse_summary();
        assert!(summary["passed"].as_u64() > Some(0) && summary["failed"] == 0, "{}: {summary}", example.display());
    }
}

#[test]
fn every_scene_runs_without_a_diagnostic() {
    let mut scene_count = 0;
    for example in list_examples() {
        let (project, _) = Project::locate(&Project::start_scene(&example).unwrap().unwrap()).unwrap();
        for file in project.scene_files() {
            let is_template = file.starts_with("templates/") || file.starts_with("parts/");
            if !is_template {
                let output =
                    run_player(&example, &["--headless", "--ticks=60", "--check-determinism", "--scene", &file]);
                let summary = output.assert_success().parse_summary();
                assert_eq!([&summary["ticks"], &summary["diagnostics"]], [60, 0], "{file}");
                scene_count += 1;
            }
        }
    }
    assert!(scene_count > 20, "found only {scene_count} scenes");
}

#[test]
fn setting_a_nested_motor_field_leaves_the_other_fields_unchanged() {
    let directory = TestDirectory::new();
    let (scene_path, crate_path) =
        (get_example_path("platformer/levels/meadow.json"), get_example_path("platformer/levels"));
    let mut console = Console::start(&directory, &["--scene", &scene_path, "--gameplay", &crate_path]);
    let make_set_command = |field: &str| {
        let edit = json!({"set": {"entity": "hero", "component": "platformer.hero", "field": field, "value": 3}});
        format!("edit {edit}")
    };
    assert_contains(&console.send_failing_command(&make_set_command("motor/sped")), &["sped", "did you mean `speed`"]);
    console.send_command(&make_set_command("motor/speed"));
    let motor = &console.send_command("step")["entities"]["hero"]["behaviors"]["platformer.hero"]["motor"];
    assert_eq!([&motor["speed"], &motor["jump_height"]], [3.0, 2.45]);
}
