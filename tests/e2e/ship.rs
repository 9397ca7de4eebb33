//! What `faset_player ship` takes, what it replaces, and how its output runs.

use faset_tests::{
    CounterCrate, ProcessOutput, TestDirectory, assert_contains, make_component, make_entity, make_scene,
};
use serde_json::{Value, json};
use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::process::Command;

/// Creates a project whose scene has one entity with `components`, and empty `files`.
fn create_project<const N: usize>(components: [Value; N], files: &[&str]) -> TestDirectory {
    let directory = TestDirectory::with_scene(&make_scene(3, [make_entity("a", components)]));
    for file in files {
        directory.write_file(file, "");
    }
    directory
}

fn write_project_file(directory: &TestDirectory, mut settings: Value) {
    settings["format"] = "faset.project".into();
    settings["version"] = 1.into();
    directory.write_file("project.faset.json", settings.to_string());
}

/// Lists the sorted paths of the files and the empty directories under `directory`.
fn list_files(directory: &Path) -> Vec<String> {
    let mut files = Vec::new();
    for entry in directory.read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        let children = if entry.path().is_dir() { list_files(&entry.path()) } else { Vec::new() };
        files.extend(children.iter().map(|child| format!("{name}/{child}")));
        files.extend(children.is_empty().then_some(name));
    }
    files.sort();
    files
}

/// Ships to `dist`, and asserts that the game has, and the output lists, its project file, its scene and `expected`.
/// Returns the standard error.
#[track_caller]
fn assert_ships(directory: &TestDirectory, expected: &[&str]) -> String {
    let output = directory.run_player(&["ship", "dist"]);
    let mut expected = [expected, &["project.faset.json", "scene.json"]].concat();
    expected.sort();
    output.assert_exit(0, &expected);
    assert_eq!(list_files(&directory.path().join("dist/faset-game")), expected);
    output.stderr
}

fn find_executable(output_directory: &Path) -> std::path::PathBuf {
    let project = std::fs::read_to_string(output_directory.join("faset-game/project.faset.json")).unwrap();
    let project: Value = serde_json::from_str(&project).unwrap();
    let mut files = project["shipped_files"].as_array().unwrap().iter().map(|file| file.as_str().unwrap());
    output_directory.join(files.find(|file| !file.contains('/') && file.ends_with(EXE_SUFFIX)).unwrap())
}

#[test]
fn the_outputs_of_a_run_are_not_shipped_under_any_name() {
    let directory = create_project([], &["waves.json"]);
    directory.run_player(&["--headless", "--ticks=2", "--trace=trace.txt", "--profile=timings.json"]).assert_success();
    assert_ships(&directory, &["waves.json"]);
}

#[test]
fn loadable_files_are_shipped_unless_ignored_built_or_captured() {
    let shipped = ["art/hero.PNG", "art/keep.jpg", "art/screenshot-frame.png", "art/target/ring.png", "data/waves.csv"];
    let omitted = [
        "art/draft.jpg",
        "art/hero.psd",
        "art/screenshot-12.png",
        "private/photo.png",
        "screenshot-1.png",
        ".vscode/settings.json",
        "scene.schema.json",
        "tests/a.replay.jsonl",
        "tool/Cargo.toml",
        "tool/target/graph.bin",
        "cache/CACHEDIR.TAG",
        "cache/graph.bin",
        "vendor/logo.png",
        "other/project.faset.json",
    ];
    let directory = create_project([], &[&shipped[..], &omitted].concat());
    directory.write_file(".gitignore", "private/\n");
    directory.write_file("art/.gitignore", "*.jpg\n!keep.jpg\n");
    assert!(!assert_ships(&directory, &shipped).contains("warning"));
}

#[test]
fn the_ignore_rules_of_parent_directories_apply_only_within_a_repository() {
    let directory = TestDirectory::new();
    directory.write_file(".gitignore", "/game/secret.json\n");
    directory.write_file("game/secret.json", "{}");
    directory.write_file("game/scene.json", make_scene(2, []).to_string());
    let is_secret_shipped = || {
        directory.run_player(&["ship", "dist", "--scene", "game/scene.json"]).assert_success();
        directory.path().join("dist/faset-game/secret.json").exists()
    };
    assert!(is_secret_shipped());
    directory.write_file(".git/HEAD", "");
    assert!(!is_secret_shipped());
}

#[test]
fn referenced_files_are_shipped_although_ignored_and_must_exist() {
    let directory = create_project([], &["raw/mesh data.dat", "raw/skin.png", "raw/unused.png"]);
    directory.write_file(".gitignore", "raw\n");
    let mut scene = make_scene(3, []);
    scene["instances"] = json!([{"id": "part", "source": "raw/part.json"}]);
    directory.write_file("scene.json", scene.to_string());
    let mesh = make_component("faset.mesh", json!({"asset": "raw/model.gltf"}));
    directory.write_file("raw/part.json", make_scene(3, [make_entity("a", [mesh])]).to_string());
    let model = json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "mesh%20data.dat", "byteLength": 1}],
        "images": [{"uri": "../raw/skin.png"}],
    });
    directory.write_file("raw/model.gltf", model.to_string());
    assert_ships(&directory, &["raw/mesh data.dat", "raw/model.gltf", "raw/part.json", "raw/skin.png"]);

    std::fs::remove_file(directory.path().join("raw/skin.png")).unwrap();
    directory.run_player(&["ship", "dist"]).assert_exit(2, &["raw/model.gltf", "skin.png does not exist"]);
}

#[test]
fn include_and_exclude_override_the_default_selection() {
    let sprite = make_component("faset.sprite", json!({"texture": "drafts/used.png"}));
    let included = ["LICENSE", "drafts/used.png", "generated/map.png", "maps/1.map", "target/atlas/a.png"];
    let omitted = ["drafts/a.png", "maps/old.map", "maps/.hidden.map", "target/b.map", "Cargo.toml"];
    let directory = create_project([sprite], &[&included[..], &omitted].concat());
    directory.write_file(".gitignore", "generated\n");
    let include = ["./LICENSE", "generated/", "*.map", "target/atlas", "*.toml", "sounds/**"];
    write_project_file(&directory, json!({"include": include, "exclude": ["drafts", "old.*"], "exlude": []}));
    let warnings = ["\"sounds/**\" selects no file", "drafts/used.png matches `exclude`", "did you mean `exclude`"];
    assert_contains(&assert_ships(&directory, &included), &warnings);

    for (patterns, cause) in
        [(json!("*.map"), "a list"), (json!([1]), "a string"), (json!(["../x"]), "`..`"), (json!(["[a"]), "unclosed")]
    {
        write_project_file(&directory, json!({"include": patterns}));
        directory.run_player(&["ship", "dist"]).assert_exit(2, &["project.faset.json:1:", "`include`", cause]);
    }
}

#[test]
#[cfg(unix)]
fn symbolic_links_are_followed_only_within_the_project() {
    let (directory, outside) = (create_project([], &["raw/hero.png"]), create_project([], &["secret.png"]));
    let create_link = |target: &Path, name| std::os::unix::fs::symlink(target, directory.path().join(name)).unwrap();
    create_link(Path::new("raw"), "art");
    create_link(Path::new(".."), "raw/cycle");
    create_link(Path::new("missing"), "dangling.png");
    create_link(outside.path(), "shared");
    create_link(&outside.path().join("secret.png"), "secret.png");
    let log = assert_ships(&directory, &["art/hero.png", "raw/hero.png"]);
    assert_contains(&log, &["shared is not shipped", "secret.png is not shipped", "leaves the project"]);
    assert!(!directory.path().join("dist/faset-game/art").is_symlink());
}

#[test]
fn an_asset_id_ships_its_source_and_the_files_that_resolve_it() {
    let sprite = make_component("faset.sprite", json!({"texture": "image-id"}));
    let mesh = make_component("faset.mesh", json!({"asset": "bundle-id#node-1"}));
    let directory = create_project([sprite, mesh], &["raw/a.jpg", "raw/b.jpg", "raw/arch/payload/1.glb"]);
    directory.write_file(".gitignore", "raw\n");
    directory.write_file("raw/arch/manifest.json", json!({"files": [{"path": "payload/1.glb"}]}).to_string());
    directory.run_player(&["ship", "dist"]).assert_exit(2, &["bundle-id", "scene.json", ".faset-import.json"]);

    for (source, id) in [("a.jpg", "image-id"), ("b.jpg", "unused-id"), ("arch/manifest.json", "bundle-id")] {
        directory.write_file(&format!("raw/{source}.faset-import.json"), json!({"asset_id": id}).to_string());
    }
    let expected = [
        "raw/a.jpg",
        "raw/a.jpg.faset-import.json",
        "raw/arch/manifest.json",
        "raw/arch/manifest.json.faset-import.json",
        "raw/arch/payload/1.glb",
    ];
    assert!(!assert_ships(&directory, &expected).contains("warning"));
}

#[test]
fn only_the_previous_output_is_replaced() {
    let directory = create_project([], &["old/a.png", "notes/plan.md"]);
    directory.run_player(&["ship", "notes"]).assert_exit(2, &["notes", "not empty"]);
    directory.run_player(&["ship", "."]).assert_exit(2, &["not empty"]);
    assert_ships(&directory, &["old/a.png"]);

    directory.write_file("dist/credits.txt", "added by hand");
    std::fs::rename(directory.path().join("old"), directory.path().join("new")).unwrap();
    assert_ships(&directory, &["new/a.png"]);
    assert_eq!(directory.read_file("dist/credits.txt"), "added by hand");

    // The conflict is found after other files have been moved, which must be undone.
    directory.write_file("dist/faset-game/scores.json", "saved by the game");
    directory.write_file("scores.json", "{}");
    std::fs::rename(directory.path().join("new"), directory.path().join("newer")).unwrap();
    let previous_files = list_files(&directory.path().join("dist"));
    directory.run_player(&["ship", "dist"]).assert_exit(2, &["scores.json already exists"]);
    assert_eq!(list_files(&directory.path().join("dist")), previous_files);
    assert_eq!(directory.read_file("dist/faset-game/scores.json"), "saved by the game");
}

#[test]
fn a_shipped_game_loads_its_library_in_place_and_finds_its_data_from_any_directory() {
    let update_body = "self.text = std::fs::read_to_string(&self.path)?; \
        #[cfg(target_os = \"linux\")] \
        assert!(std::fs::read_to_string(\"/proc/self/maps\")?.contains(\"/gameplay.so\"))";
    let game = CounterCrate::new("shipped_data", "path: String, text: String", update_body);
    let behavior = make_component("game.counter", json!({"path": "levels/1.level"}));
    game.directory.write_file("scene.json", make_scene(2, [make_entity("a", [behavior])]).to_string());
    game.directory.write_file("levels/1.level", "#..#");
    game.directory.write_file("game.library", game.build_library());
    let elsewhere = TestDirectory::new();
    let output_directory = elsewhere.path().join("dist");
    game.directory
        .run_player(&["ship", output_directory.to_str().unwrap(), "--gameplay=game.library"])
        .assert_success();
    drop(game);

    let mut command = Command::new(find_executable(&output_directory));
    command.args(["--headless", "--ticks=1", "--trace=trace.jsonl"]).current_dir(elsewhere.path());
    ProcessOutput::capture(command.env("TMPDIR", elsewhere.path().join("missing"))).assert_success();
    assert!(elsewhere.read_file("trace.jsonl").contains("#..#"));
}
