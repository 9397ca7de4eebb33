//! Builds and runs the code blocks of the manual, following its instructions.

use faset_tests::{TestDirectory, assert_contains, get_workspace_root, run_player_in_project};

const TUTORIAL_PAGE: &str = "docs/tutorial.md";

/// Returns the fenced code blocks of `language` in the Markdown file `page`.
fn read_code_blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(get_workspace_root().join(page)).unwrap().replace('\r', "");
    text.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).map(str::to_owned).collect()
}

#[track_caller]
fn replace_in_file(directory: &TestDirectory, file_name: &str, old_text: &str, new_text: &str) {
    let text = directory.read_file(file_name);
    assert_contains(&text, &[old_text]);
    directory.write_file(file_name, text.replace(old_text, new_text));
}

#[test]
fn the_code_in_the_tutorial_the_debugging_page_and_the_readme_works() {
    let directory = TestDirectory::new();
    directory.run_player(&["new", "tutorial"]).assert_success();
    let project = directory.path().join("tutorial");

    let [spring_source, exports] = &read_code_blocks(TUTORIAL_PAGE, "rust")[..] else {
        panic!("expected two Rust blocks in {TUTORIAL_PAGE}");
    };
    directory.write_file("tutorial/src/spring.rs", spring_source);
    replace_in_file(&directory, "tutorial/src/lib.rs", "export_behaviors!(Player, Coin);", exports);
    let entities = format!("\"entities\": [{},", read_code_blocks(TUTORIAL_PAGE, "json")[0]);
    replace_in_file(&directory, "tutorial/scene.json", "\"entities\": [", &entities);
    directory.write_file("tutorial/tests/spring.replay.jsonl", &read_code_blocks(TUTORIAL_PAGE, "jsonl")[0]);
    assert_eq!(run_player_in_project(&project, &["test"]).assert_success().parse_summary()["passed"], 2);

    // The tutorial's replay must catch the bug that docs/debugging.md introduces.
    replace_in_file(&directory, "tutorial/src/spring.rs", "if collision.began", "if true");
    let output = run_player_in_project(&project, &["test"]);
    assert_eq!(output.assert_exit(1, &["spring.replay.jsonl", "expected: 4.5"]).parse_summary()["failed"], 1);

    directory.write_file("tutorial/src/lib.rs", &read_code_blocks("README.md", "rust")[0]);
    assert_contains(&run_player_in_project(&project, &["schema"]).assert_success().stdout, &["game.hopper"]);
}
