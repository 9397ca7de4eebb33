//! Gameplay crates that are built as dynamic libraries, edited, rebuilt and reloaded.

use faset_gameplay::abi::ABI_VERSION;
use faset_tests::{Console, CounterCrate, assert_contains, make_player_command};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

/// Sends `command`, and returns the state of the `game.counter` behavior from the response.
#[track_caller]
fn get_counter_after(console: &mut Console, command: &str) -> Value {
    console.send_command(command)["entities"]["a"]["behaviors"]["game.counter"].take()
}

/// Reloads, and returns the only note about state that could not be migrated.
#[track_caller]
fn reload_with_one_note(console: &mut Console) -> String {
    let notes: Vec<String> =
        serde_json::from_value(console.send_command("reload")["reloaded"]["notes"].take()).unwrap();
    assert_eq!(notes.len(), 1, "{notes:?}");
    notes.concat()
}

#[test]
fn state_migrates_by_field_name_and_history_keeps_the_old_code() {
    let game = CounterCrate::new(
        "migration",
        "score: u32, label: String, obsolete: bool, #[default(u128::MAX)] wide: u128",
        // The `println!` must not reach the console's standard output, which carries only JSON.
        "self.score += 1; #[cfg(unix)] println!(\"not JSON\"); info!(\"old {}\", self.score)",
    );
    let wide = u128::MAX.to_string();
    let mut console = Console::start(&game.directory, &[]);
    console.send_command("step 7");
    game.write_source(
        "#[default(2.5)] added: f32, label: Vec3, score: u64, wide: u128",
        "self.score += 100; info!(\"new {}\", self.score)",
    );
    let note = reload_with_one_note(&mut console);
    assert!(note.contains("label") && !note.contains("obsolete") && !note.contains("wide"), "{note}");
    let migrated = json!({"added": 2.5, "label": [0.0, 0.0, 0.0], "score": 7, "wide": wide});
    assert_eq!(get_counter_after(&mut console, "get"), migrated);
    assert_eq!(get_counter_after(&mut console, "step 2")["score"], 207);
    let before_reload = json!({"score": 3, "label": "", "obsolete": false, "wide": wide});
    assert_eq!(get_counter_after(&mut console, "seek 3"), before_reload);
    assert_eq!(get_counter_after(&mut console, "seek 9")["score"], 207);

    assert_eq!(console.send_command("save run.jsonl")["saved"]["differs_from_shown"], true);
    game.directory.run_player(&["--headless", "--replay", "run.jsonl"]).assert_success();
    let log = game.directory.read_file("stderr.txt");
    assert_eq!([log.matches("old 5").count(), log.matches("new 107").count()], [1, 1], "{log}");

    let expected = json!({"tick": 1, "entity": "a", "field": "behaviors/game.counter/score", "old": 1, "new": 100});
    assert_eq!(console.send_command("resim")["resim"]["difference"], expected);
    console.quit_successfully();
}

#[test]
fn changing_the_type_of_a_nested_field_resets_only_that_field() {
    // This closes `Counter` and opens a second struct, which the source template then closes.
    let make_fields = |field_type| format!("inner: Inner }} #[data] struct Inner {{ kept: u32, retyped: {field_type}");
    let game = CounterCrate::new("nested_field", &make_fields("u32"), "self.inner = Inner { kept: 7, retyped: 9 }");
    let mut console = Console::start(&game.directory, &[]);
    console.send_command("step");
    game.write_source(&make_fields("String"), "");
    assert_contains(&reload_with_one_note(&mut console), &["inner", "retyped"]);
    assert_eq!(get_counter_after(&mut console, "get")["inner"], json!({"kept": 7, "retyped": ""}));
}

#[test]
fn a_failed_build_or_an_invalid_scene_leaves_the_old_game_running() {
    let game = CounterCrate::new("failed_build", "score: u32", "self.score += 1");
    let mut console = Console::start(&game.directory, &[]);
    // The response shows that the first build has finished.
    console.send_command("get");
    game.write_source("score: u32", "self.scor += 2");
    assert_contains(&console.send_failing_command("reload"), &["no field `scor`"]);
    game.directory.run_player(&["--headless"]).assert_exit(2, &["no field `scor`", "failed_build"]);

    game.write_source("score: u32", "self.score += 2");
    let scene = game.directory.read_file("scene.json");
    game.directory.write_file("scene.json", &scene[..40]);
    assert_contains(&console.send_failing_command("reload"), &["scene.json"]);
    assert_eq!(get_counter_after(&mut console, "step")["score"], 1);

    game.directory.write_file("scene.json", scene);
    console.send_command("reload");
    assert_eq!(get_counter_after(&mut console, "step")["score"], 3);
}

#[test]
fn each_of_100_reloads_of_an_overwritten_library_runs_the_new_code() {
    // A thread-local destructor keeps a library loaded, so the loader could return the old one for the same path.
    let make_update = |increment: u32| {
        format!(
            "thread_local!(static INCREMENT: String = \"{increment}\".into()); \
             self.score += INCREMENT.with(|text| text.parse::<u32>())?"
        )
    };
    let game = CounterCrate::new("repeated_reload", "score: u32", &make_update(1));
    let small_increment = game.build_library();
    game.write_source("score: u32", &make_update(1000));
    let large_increment = game.build_library();

    game.directory.write_file("game.library", &small_increment);
    let mut console = Console::start(&game.directory, &["--gameplay", "game.library"]);
    let mut expected_score = 1;
    assert_eq!(get_counter_after(&mut console, "step")["score"], expected_score);
    for (library, increment) in [(&large_increment, 1000), (&small_increment, 1)].repeat(50) {
        game.directory.write_file("game.library", library);
        console.send_command("reload");
        expected_score += increment;
        assert_eq!(get_counter_after(&mut console, "step")["score"], expected_score);
    }
    console.quit_successfully();
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_player_leaves_no_copy_of_a_library() {
    use std::io::Write;

    let game = CounterCrate::new("killed", "", "");
    let (library_directory, temporary_directory) =
        (faset_tests::TestDirectory::new(), faset_tests::TestDirectory::new());
    let mut command = make_player_command(game.directory.path());
    command.args(["--console", "--gameplay"]).arg(library_directory.write_file("game.library", game.build_library()));
    command.env("TMPDIR", temporary_directory.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut process = command.spawn().unwrap();
    writeln!(process.stdin.as_ref().unwrap(), "reload").unwrap();
    assert_contains(&BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap(), &["reloaded"]);
    process.kill().unwrap();
    process.wait().unwrap();
    let count_files = |directory: faset_tests::TestDirectory| directory.path().read_dir().unwrap().count();
    assert_eq!([library_directory, temporary_directory].map(count_files), [1, 0]);
}

#[test]
fn a_missing_truncated_unrelated_or_incompatible_library_is_rejected() {
    let game = CounterCrate::new("invalid_library", "", "");
    let run_library = |bytes: &[u8]| {
        game.directory.write_file("game.library", bytes);
        game.directory.run_player(&["--headless", "--gameplay", "game.library"])
    };
    game.directory.run_player(&["--headless", "--gameplay", "missing.so"]).assert_exit(2, &["read", "missing.so"]);

    let library = game.build_library();
    run_library(&library).assert_success();
    for length in [0, 100, 5000, library.len() / 2, library.len() - 1] {
        run_library(&library[..length]).assert_exit(2, &["game.library", "not a library"]);
    }

    game.directory.write_file("src/lib.rs", "#[unsafe(no_mangle)] extern \"C\" fn unrelated() {}");
    run_library(&game.build_library()).assert_exit(2, &["game.library", "export_behaviors!"]);
    game.directory.write_file("src/lib.rs", "#[unsafe(no_mangle)] extern \"C\" fn faset_abi_version() -> u32 { 999 }");
    run_library(&game.build_library()).assert_exit(2, &["version 999", &format!("version {ABI_VERSION}")]);
}

#[test]
fn a_panic_in_a_library_is_a_diagnostic_and_reading_the_clock_fails_the_determinism_check() {
    let update_body = "match game.time().tick { \
        3 => panic!(\"test panic\"), 5 => self.score = std::time::UNIX_EPOCH.elapsed()?.subsec_nanos(), _ => {} }";
    let game = CounterCrate::new("nondeterministic", "score: u32", update_body);
    let output = game.directory.run_player(&["--headless", "--check-determinism"]);
    output.assert_exit(1, &["tick 3", "tick 5"]);
    let find_line = |fragment: &str| output.stderr.lines().find(|line| line.contains(fragment)).unwrap();
    let location = format!("lib.rs:{}", CounterCrate::UPDATE_LINE);
    assert_contains(find_line("tick 3"), &["entity \"a\", game.counter", "panicked", "test panic", &location]);
    assert_contains(find_line("tick 5"), &["game.counter", "\"a\"", "score"]);
    assert_eq!(output.parse_summary()["ticks"], 5);
}

#[test]
fn a_recording_reproduces_the_tick_that_aborted_or_hung() {
    let update_body = "if game.time().tick == 77 { \
        if std::env::var_os(\"HANG\").is_some() { eprintln!(\"hanging\"); loop { std::thread::park() } } \
        eprintln!(\"aborting\"); std::process::abort() }";
    let game = CounterCrate::new("aborting", "", update_body);
    let assert_aborts = |arguments: &[&str]| {
        let output = game.directory.run_player(arguments);
        assert!(!matches!(output.exit_code, Some(0..=2)) && output.stderr.contains("aborting\n"), "{output:?}");
    };
    let assert_leads_to_tick_77 = |file_name: &str| {
        assert_aborts(&["--headless", "--replay", file_name]);
        let output = game.directory.run_player(&["--headless", "--replay", file_name, "--ticks", "76"]);
        output.assert_exit(1, &["tick 77", "tick 76"]);
    };
    assert_aborts(&["--headless", "--record", "abort.jsonl", "--trace", "trace.jsonl"]);
    assert_eq!(game.directory.read_file("trace.jsonl").lines().count(), 77);
    assert_leads_to_tick_77("abort.jsonl");

    let mut command = make_player_command(game.directory.path());
    command.args(["--headless", "--record", "hang.jsonl"]).env("HANG", "1").stderr(Stdio::piped());
    let mut process = command.spawn().unwrap();
    let mut stderr_lines = BufReader::new(process.stderr.take().unwrap()).lines();
    assert!(stderr_lines.any(|line| line.unwrap() == "hanging"));
    process.kill().unwrap();
    process.wait().unwrap();
    assert_leads_to_tick_77("hang.jsonl");
}
