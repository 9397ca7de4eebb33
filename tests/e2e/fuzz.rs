//! No scene, template, replay or console command makes the runtime panic, and every accepted input can be simulated.
//!
//! Each test runs a fixed number of seeded cases. With `FASET_FUZZ_SECONDS` set, it runs random cases for that long.

mod mutation;

use faset_runtime::replay::{Replay, ReplayFile};
use faset_runtime::scene::{ExternalReferences, Project, Scene};
use faset_runtime::timeline::Options;
use faset_runtime::{Edition, FileError, Library, Session};
use faset_tests::{ProcessOutput, TestDirectory, get_workspace_root, make_player_command};
use mutation::{Mutation, apply_mutations, generate_mutations};
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use serde_json::{Value, json};
use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

const SCENE_2D: &str = "flat.json";
const SCENE_3D: &str = "deep.json";
const OUTER_TEMPLATE: &str = "parts/yard.json";
const INNER_TEMPLATE: &str = "parts/gate.json";
const SCENE_FILES: [&str; 4] = [SCENE_2D, SCENE_3D, OUTER_TEMPLATE, INNER_TEMPLATE];
const REPLAY_2D: &str = "flat.replay.jsonl";
const TICK_COUNT: u64 = 16;

fn read_fixture(file_name: &str) -> Vec<u8> {
    std::fs::read(get_workspace_root().join("tests/fixtures/v1").join(file_name)).unwrap()
}

/// Returns the top-level JSON values of a fixture: one for a scene, and one per line for a replay.
fn parse_fixture(file_name: &str) -> Vec<Value> {
    serde_json::Deserializer::from_slice(&read_fixture(file_name)).into_iter().map(Result::unwrap).collect()
}

/// Calls `run_case` with mutated copies of `corpus`, each value of which `serialize` turns into a file or a line.
///
/// `run_case` returns whether the input was accepted. If it panics, the test fails with a shrunk input.
fn run_fuzzer(
    case_count: u32,
    corpus: &[Value],
    serialize: impl Fn(&Value) -> String,
    run_case: impl Fn(Vec<Vec<u8>>) -> bool,
) {
    let (duration, first_seed) = match std::env::var("FASET_FUZZ_SECONDS") {
        Ok(seconds) => {
            let seconds = seconds.parse().expect("FASET_FUZZ_SECONDS must be an integer");
            (Duration::from_secs(seconds), SystemTime::UNIX_EPOCH.elapsed().unwrap().as_nanos() as u64)
        }
        Err(_) => (Duration::ZERO, 1),
    };
    let (start, total_count, accepted_count) = (Instant::now(), Cell::new(0), Cell::new(0));
    let run_and_count = |mutations: Vec<Mutation>| {
        let is_accepted = run_case(apply_mutations(corpus, &mutations, &serialize));
        accepted_count.update(|count| count + u32::from(is_accepted));
        total_count.update(|count| count + 1);
        Ok(())
    };
    let format_input = |mutations: &[Mutation]| {
        String::from_utf8_lossy(&apply_mutations(corpus, mutations, &serialize).concat()).into_owned()
    };
    for seed in first_seed.. {
        let config = Config {
            cases: case_count,
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            ..Config::default()
        };
        match TestRunner::new(config).run(&generate_mutations(), run_and_count) {
            Ok(()) if start.elapsed() >= duration => break,
            Ok(()) => {}
            Err(TestError::Abort(reason)) => panic!("{reason}\nseed {seed}"),
            Err(TestError::Fail(reason, mutations)) => {
                panic!("{reason}\nseed {seed}\noriginal: {}\nmutated: {}", format_input(&[]), format_input(&mutations));
            }
        }
    }
    let (accepted_count, total_count) = (accepted_count.get(), total_count.get());
    eprintln!("{accepted_count} of {total_count} cases were accepted");
    assert!(accepted_count * 10 >= total_count, "under 10% of the cases passed validation");
    assert!(accepted_count < total_count, "no case was rejected");
}

/// Converts `result` to an `Option`, and asserts that an error's report is safe to print on a terminal.
fn check_error_report<T>(result: Result<T, FileError>) -> Option<T> {
    if let Err(error) = &result {
        let report = error.to_string();
        let has_control_character = report.contains(|character: char| character.is_control() && character != '\n');
        assert!(report.starts_with("error: ") && !has_control_character, "{report}");
    }
    result.ok()
}

/// Loads `SCENE_2D` from the fixtures, with the files in `replacements` substituted. Returns `None` if it is rejected.
fn load_fixture_edition(replacements: impl IntoIterator<Item = (&'static str, Vec<u8>)>) -> Option<Arc<Edition>> {
    let files = SCENE_FILES.map(|file_name| (file_name, read_fixture(file_name))).into_iter().chain(replacements);
    let project = Project::in_memory(files.map(|(file_name, bytes)| (file_name.to_owned(), bytes)));
    let scene = check_error_report(Scene::load(&project, SCENE_2D, &Library::default(), ExternalReferences::Rejected))?;
    Some(Edition::new(project, scene, Library::default()))
}

/// Runs `TICK_COUNT` ticks, and asserts that seeking back and forward again gives the same trace line.
fn simulate_and_rewind(edition: Arc<Edition>, replay: Replay) {
    let mut session = Session::new(edition, replay, Options { log: false, ..Options::default() });
    let format_trace_line = |session: &Session| serde_json::to_string(&session.world().trace(&[])).unwrap();
    session.seek(TICK_COUNT);
    let expected_line = format_trace_line(&session);
    session.seek(TICK_COUNT - 2);
    session.seek(TICK_COUNT);
    assert_eq!(format_trace_line(&session), expected_line);
}

/// Loads and simulates the fixtures with `replacements`. Returns whether they were accepted.
fn try_simulate(replacements: impl IntoIterator<Item = (&'static str, Vec<u8>)>) -> bool {
    let Some(edition) = load_fixture_edition(replacements) else { return false };
    simulate_and_rewind(edition, Replay::default());
    true
}

#[test]
fn mutated_scenes_do_not_panic() {
    let corpus = [parse_fixture(SCENE_2D), parse_fixture(SCENE_3D)].concat();
    run_fuzzer(150, &corpus, Value::to_string, |files| {
        let mut is_accepted = false;
        for file in files {
            let is_mutated = corpus.iter().all(|original| file != original.to_string().as_bytes());
            is_accepted |= is_mutated && try_simulate([(SCENE_2D, file)]);
        }
        is_accepted
    });
}

#[test]
fn mutated_templates_do_not_panic() {
    // Without its entities and settings, the scene leaves most mutations to its instances and the templates.
    let mut scene = parse_fixture(SCENE_2D).remove(0);
    scene["entities"] = json!([{"id": "root"}]);
    scene.as_object_mut().unwrap().retain(|key, _| !["input", "simulation", "background"].contains(&key.as_str()));
    let corpus = [vec![scene], parse_fixture(OUTER_TEMPLATE), parse_fixture(INNER_TEMPLATE)].concat();
    run_fuzzer(300, &corpus, Value::to_string, |files| {
        try_simulate([SCENE_2D, OUTER_TEMPLATE, INNER_TEMPLATE].into_iter().zip(files))
    });
}

#[test]
fn mutated_replays_do_not_panic() {
    let edition = load_fixture_edition([]).unwrap();
    let format_line = |line: &Value| format!("{line}\n");
    run_fuzzer(150, &parse_fixture(REPLAY_2D), format_line, |lines| {
        let result = ReplayFile::from_bytes(Path::new("run.jsonl"), lines.concat())
            .and_then(|file| file.read(edition.start(), edition.library()));
        let Some(replay) = check_error_report(result) else { return false };
        simulate_and_rewind(edition.clone(), replay);
        true
    });
}

/// Returns valid console commands, each as an array of words: those that play `REPLAY_2D`, and one of each other kind.
fn make_console_corpus() -> Vec<Value> {
    let mut commands = Vec::new();
    for mut line in parse_fixture(REPLAY_2D).into_iter().skip(1) {
        line.as_object_mut().unwrap().remove("tick");
        match line.get("expect") {
            Some(expectation) => commands.push(json!(["until", expectation, 2])),
            None => commands.extend([json!(["edit", line]), json!(["step"])]),
        }
    }
    commands.extend([
        json!(["input", "jump", true]),
        json!(["input", "aim", 0.5]),
        json!(["step", 2]),
        json!(["back", 3]),
        json!(["why", "/entities/crate/position/1"]),
        json!(["seek", 2]),
        json!(["reload"]),
        json!(["resim", 1]),
        json!(["get"]),
        json!(["help"]),
    ]);
    commands
}

fn format_console_command(command: &Value) -> String {
    let format_word = |word: &Value| match word {
        // A large tick count is valid, but would only use up time.
        Value::Number(number) => number.as_f64().unwrap().min(40.0).to_string(),
        Value::String(text) => text.clone(),
        _ => word.to_string(),
    };
    let words = command.as_array().map_or(std::slice::from_ref(command), Vec::as_slice);
    words.iter().map(format_word).collect::<Vec<_>>().join(" ") + "\n"
}

#[test]
fn mutated_console_commands_do_not_panic() {
    let directory = TestDirectory::new();
    for file_name in SCENE_FILES {
        directory.write_file(file_name, read_fixture(file_name));
    }
    run_fuzzer(30, &make_console_corpus(), format_console_command, |commands| {
        let stdin = std::fs::File::open(directory.write_file("commands.txt", commands.concat())).unwrap();
        let arguments = ["--console", "--scene", SCENE_2D, "--select", "crate", "--ticks", "100"];
        let output = ProcessOutput::capture(make_player_command(directory.path()).args(arguments).stdin(stdin));
        assert!(
            matches!(output.exit_code, Some(0 | 1)) && !output.stderr.contains(['\x1b', '\0']),
            "{}",
            output.stderr
        );
        let responses = output.parse_lines();
        assert!(!responses.is_empty(), "{}", output.stderr);
        responses.iter().all(|response| response.get("error").is_none())
    });
}
