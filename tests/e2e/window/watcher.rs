//! Which files cause a reload, and how long an error stays.

use faset_tests::{CounterCrate, TestDirectory, Window, make_component, make_entity, make_scene, wait_until};
use serde_json::{Value, json};

/// Steps the paused game until the field `score` of its behavior is `expected`.
#[track_caller]
fn wait_for_score(window: &mut Window, expected: u64) {
    wait_until(&format!("a score of {expected}"), || {
        window.step_ticks(1);
        window.read_last_trace_line()["entities"]["a"]["behaviors"]["game.counter"]["score"] == expected
    });
}

#[track_caller]
fn wait_for_entity(window: &mut Window, id: &str) {
    wait_until(&format!("the entity {id}"), || {
        window.step_ticks(1);
        window.read_last_trace_line()["entities"].to_string().contains(id)
    });
}

fn write_scene(directory: &TestDirectory, other_entities: &[Value]) {
    let counter = make_entity("a", [make_component("game.counter", json!({}))]);
    directory.write_file("scene.json", make_scene(2, [&[counter], other_entities].concat()).to_string());
}

fn replace_in_file(directory: &TestDirectory, file_name: &str, old_text: &str, new_text: &str) {
    let text = directory.read_file(file_name);
    assert!(text.contains(old_text), "{file_name} lacks {old_text:?}");
    directory.write_file(file_name, text.replace(old_text, new_text));
}

fn write_package(directory: &TestDirectory, name: &str, manifest_end: &str, source: &str) {
    let manifest = format!("[package]\nname = '{name}'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n{manifest_end}");
    directory.write_file(&format!("{name}/Cargo.toml"), manifest);
    directory.write_file(&format!("{name}/lib.rs"), source);
}

#[test]
#[ignore = "needs a display"]
fn every_input_of_the_build_is_watched() {
    let update_body = "self.score = direct::VALUE + include!(concat!(env!(\"OUT_DIR\"), \"/sum.rs\")) \
        + include_str!(\"../my data.txt\").parse::<u32>()?";
    let game = CounterCrate::new("watched_inputs", "score: u32", update_body);
    let (directory, outside) = (&game.directory, TestDirectory::new());
    let dependencies = format!("[dependencies]\ndirect.path = '{}'\n", outside.path().join("direct").display());
    replace_in_file(directory, "Cargo.toml", "[dependencies]\n", &dependencies);
    outside.write_file("Cargo.toml", "[workspace.dependencies]\nindirect = { path = 'indirect', features = [] }");
    write_package(&outside, "direct", "[dependencies]\nindirect.workspace = true", "pub use indirect::VALUE;");
    let source = "pub const VALUE: u32 = 1 + if cfg!(feature = \"a\") { 10 } else { 0 };";
    write_package(&outside, "indirect", "[features]\na = []\ndefault = []", source);
    directory.write_file("my data.txt", "0");
    directory.write_file("tables/first", "");
    let build_script = r#"fn main() {
        println!("cargo::rerun-if-changed=tables");
        let sum = std::fs::read_dir("tables").unwrap().count() * 100;
        std::fs::write(std::env::var("OUT_DIR").unwrap() + "/sum.rs", sum.to_string()).unwrap();
    }"#;
    directory.write_file("build.rs", build_script);
    let mut window = Window::open(directory, &["--paused"]);
    wait_for_score(&mut window, 101);

    directory.write_file("my data.txt", "1000");
    wait_for_score(&mut window, 1101);
    directory.write_file("tables/second", "");
    wait_for_score(&mut window, 1201);
    replace_in_file(directory, "build.rs", "* 100", "* 200");
    wait_for_score(&mut window, 1401);
    replace_in_file(&outside, "indirect/lib.rs", "= 1 +", "= 2 +");
    wait_for_score(&mut window, 1402);
    replace_in_file(&outside, "Cargo.toml", "features = []", "features = ['a']");
    wait_for_score(&mut window, 1412);

    directory.write_file("code/root.rs", directory.read_file("src/lib.rs").replace("= direct", "= 20 + direct"));
    replace_in_file(directory, "Cargo.toml", "[lib]\n", "[lib]\npath = 'code/root.rs'\n");
    wait_for_score(&mut window, 1432);
    replace_in_file(directory, "code/root.rs", "= 20", "= 30");
    wait_for_score(&mut window, 1442);
}

#[test]
#[ignore = "needs a display"]
fn a_fix_is_noticed_in_a_file_that_no_build_has_read() {
    let game = CounterCrate::new("watched_fixes", "score: u32", "self.score = module::VALUE");
    let directory = &game.directory;
    directory.write_file("src/lib.rs", directory.read_file("src/lib.rs") + "mod module;");
    directory.write_file("scene.json", make_scene(2, []).to_string());
    let mut window = Window::open(directory, &["--paused"]);
    // The scene's first behavior starts the first build.
    write_scene(directory, &[]);
    window.wait_for_log("file not found for module");
    directory.write_file("src/module.rs", "");
    window.wait_for_log("cannot find value `VALUE`");
    directory.write_file("src/module.rs", "pub const VALUE: u32 = include!(\"../data/value.txt\");");
    window.wait_for_log("data/value.txt");
    directory.write_file("data/value.txt", "1");
    wait_for_score(&mut window, 1);

    let outside = TestDirectory::new();
    let dependencies = format!("[dependencies]\nlater.path = '{}'\n", outside.path().join("later").display());
    replace_in_file(directory, "Cargo.toml", "[dependencies]\n", &dependencies);
    directory.write_file("data/value.txt", "later::VALUE");
    window.wait_for_log("dependency `later`");
    write_package(&outside, "later", "", "pub const VALUE: u32 = 2;");
    wait_for_score(&mut window, 2);
}

#[test]
#[ignore = "needs a display"]
fn a_saved_scene_is_reloaded_and_the_build_error_stays() {
    let game = CounterCrate::new("standing_error", "score: u32", "self.score = 1");
    let mut window = Window::open(&game.directory, &["--paused"]);
    game.write_source("score: u32", "self.score = undefined_name");
    window.wait_for_log("did not build");

    write_scene(&game.directory, &[make_entity("added", [])]);
    wait_for_entity(&mut window, "added");
    wait_for_score(&mut window, 1);
    wait_until("the error to follow the reload", || {
        window.read_log().rsplit_once("reloaded").is_some_and(|(_, rest)| rest.contains("undefined_name"))
    });
    game.write_source("score: u32", "self.score = 2");
    wait_for_score(&mut window, 2);
}

#[test]
#[ignore = "needs a display"]
fn a_fix_is_noticed_in_a_template_that_never_loaded() {
    let mut scene = make_scene(2, []);
    let directory = TestDirectory::with_scene(&scene);
    let mut window = Window::open(&directory, &["--paused"]);
    scene["instances"] = json!([{"id": "door", "source": "parts/door.json"}]);
    directory.write_file("scene.json", scene.to_string());
    window.wait_for_log("does not exist");
    let write_template = |component_type| {
        let template = make_scene(2, [make_entity("leaf", [make_component(component_type, json!({}))])]);
        directory.write_file("parts/door.json", template.to_string());
    };
    write_template("faset.sprit");
    window.wait_for_log("did you mean");
    write_template("faset.sprite");
    wait_for_entity(&mut window, "door/leaf");
}
