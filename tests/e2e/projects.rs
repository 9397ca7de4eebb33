//! `faset_player new`, `schema`, `ship` and `completions`, and projects in released formats.

use faset_tests::{
    ProcessOutput, TestDirectory, assert_contains, get_workspace_root, run_player, run_player_in_project,
};
use serde_json::json;
use std::env::consts::{DLL_SUFFIX, EXE_SUFFIX};
use std::path::Path;
use std::process::Command;

fn list_file_names(directory: &Path) -> Vec<String> {
    let entries = directory.read_dir().unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_new_project_passes_its_test_and_ships() {
    // The project must build inside an unrelated Cargo workspace.
    let workspace = TestDirectory::new();
    workspace.write_file("Cargo.toml", "[workspace]\nmembers = []\n");
    workspace.run_player(&["new", "Big Sky"]).assert_exit(0, &["Big Sky"]);
    workspace.run_player(&["new", "Big Sky/nested", "--3d"]).assert_success();
    let project = workspace.path().join("Big Sky");
    for test_directory in ["tests", "nested/tests"] {
        let output = run_player_in_project(&project, &["test", test_directory]);
        assert_eq!(output.assert_success().parse_summary()["passed"], 1);
    }
    assert_contains(&workspace.read_file("Big Sky/nested/scene.json"), &["faset.rigid_body_3d"]);
    let schema = run_player_in_project(&project, &["schema"]);
    assert_eq!(schema.assert_success().stdout, workspace.read_file("Big Sky/scene.schema.json"));

    workspace.write_file("Big Sky/art/logo.png", "an asset that no scene references");
    run_player_in_project(&project, &["ship", "dist"]).assert_exit(0, &["big-sky"]);
    let library = std::fs::read(project.join(format!("dist/faset-game/gameplay{DLL_SUFFIX}"))).unwrap();
    let library_text = String::from_utf8_lossy(&library);
    let home_prefix = std::env::home_dir().unwrap().join("").display().to_string();
    assert!(library_text.contains("registry") && !library_text.contains(&home_prefix), "it contains {home_prefix}");
    let expected = run_player_in_project(&project, &["--headless", "--replay", "tests/coin.replay.jsonl"]);

    // The shipped game must run after it is moved, from any working directory, without the project or Cargo.
    let (install_path, working_directory) = (workspace.path().join("moved"), TestDirectory::new());
    std::fs::rename(project.join("dist"), &install_path).unwrap();
    working_directory.write_file("coin.jsonl", workspace.read_file("Big Sky/tests/coin.replay.jsonl"));
    std::fs::remove_dir_all(&project).unwrap();
    let mut game = Command::new(install_path.join(format!("big-sky{EXE_SUFFIX}")));
    game.args(["--headless", "--replay", "coin.jsonl"]).current_dir(working_directory.path());
    let actual = ProcessOutput::capture(game.env("PATH", "").env_remove("CARGO"));
    assert_eq!(actual.assert_success().parse_summary(), expected.assert_success().parse_summary());
    let expected_files = ["art", &format!("gameplay{DLL_SUFFIX}"), "project.faset.json", "scene.json"];
    assert_eq!(list_file_names(&install_path.join("faset-game")), expected_files);
}

#[test]
fn new_overwrites_no_file() {
    let directory = TestDirectory::new();
    directory.write_file("existing/scene.json", "original content");
    directory.run_player(&["new", "existing"]).assert_exit(2, &["scene.json", "exists"]);
    assert_eq!(list_file_names(&directory.path().join("existing")), ["scene.json"]);
    assert_eq!(directory.read_file("existing/scene.json"), "original content");

    directory.write_file("README.md", "original content");
    directory.run_player(&["new", "."]).assert_success();
    assert_eq!(directory.read_file("README.md"), "original content");
    directory.run_player(&["new", "--vendor-only", "."]).assert_exit(2, &["vendor", "exists"]);
    std::fs::remove_dir_all(directory.path().join("vendor")).unwrap();
    directory.run_player(&["new", "--vendor-only", "."]).assert_success();
    let runtime_source = std::fs::read_to_string(get_workspace_root().join("runtime/src/lib.rs")).unwrap();
    assert_eq!(directory.read_file("vendor/faset-runtime/src/lib.rs"), runtime_source);
}

#[test]
#[cfg(unix)]
fn new_and_ship_change_nothing_when_a_write_fails() {
    let directory = TestDirectory::with_scene(&faset_tests::make_scene(2, []));
    // The file size limit makes a write fail as a full disk does, after the small files have been written.
    let run_with_size_limit = |arguments: &[&str]| {
        let mut command = Command::new("sh");
        command.args(["-c", "trap '' XFSZ; ulimit -f 40; exec \"$@\"", "sh"]).arg(faset_tests::get_player_path());
        ProcessOutput::capture(command.args(arguments).current_dir(directory.path()))
    };
    for arguments in [["new", "games/first"], ["new", "."], ["ship", "builds/dist"]] {
        run_with_size_limit(&arguments).assert_exit(2, &["too large"]);
        assert_eq!(list_file_names(directory.path()), ["scene.json"], "after {arguments:?}");
    }

    directory.run_player(&["ship", "dist"]).assert_success();
    let read_output =
        || (list_file_names(&directory.path().join("dist")), directory.read_file("dist/faset-game/scene.json"));
    let previous_output = read_output();
    directory.write_file("scene.json", faset_tests::make_scene(3, []).to_string());
    run_with_size_limit(&["ship", "dist"]).assert_exit(2, &["too large"]);
    assert_eq!(read_output(), previous_output);
}

#[test]
#[cfg(unix)]
fn new_escapes_special_characters_in_the_directory_name() {
    let (directory, name) = (TestDirectory::new(), "a\"\n[patch] $(b) \x1b[2J");
    assert!(!directory.run_player(&["new", name]).assert_exit(0, &["[patch]"]).stderr.contains('\x1b'));
    assert_eq!(directory.read_json(&format!("{name}/scene.json"))["name"], name);
    assert_contains(&directory.read_file(&format!("{name}/Cargo.toml")), &["name = \"a-patch-b-2j-game\"\n"]);
}

#[test]
fn shell_completions_include_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let output = TestDirectory::new().run_player(&["completions", shell]);
        assert_contains(&output.assert_success().stdout, &["check-determinism"]);
    }
}

#[test]
fn files_in_format_version_1_still_load_and_pass() {
    let output = run_player(&get_workspace_root().join("tests/fixtures/v1"), &["test", "--check-determinism"]);
    assert_eq!(output.assert_success().parse_summary(), json!({"passed": 2, "failed": 0, "updated": 0}));
}
