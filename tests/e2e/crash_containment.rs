//! Gameplay code that crashes or hangs, in `faset_player test` and in a run.

use faset_tests::{TestDirectory, assert_contains, create_gameplay_crate, make_component, make_entity, make_scene};
use serde_json::json;

const FAULT_TICK: u64 = 30;

const SOURCE: &str = r#"
use faset_gameplay::prelude::*;
use std::hint::black_box;

#[behavior("game.idle")]
struct Idle;

impl Behavior for Idle {
    fn fixed_update(&mut self, _: &mut Game, _: Entity) -> Result {
        Ok(())
    }
}

#[behavior("game.faulty")]
struct Faulty {
    fault: String,
    tick: u64,
    #[serde(skip)]
    skipped: u8,
}

impl Behavior for Faulty {
    fn on_start(&mut self, _: &mut Game, _: Entity) -> Result {
        if self.fault == "abort_on_start" {
            std::process::abort();
        }
        Ok(())
    }

    fn fixed_update(&mut self, game: &mut Game, _: Entity) -> Result {
        if game.time().tick != self.tick {
            return Ok(());
        }
        match self.fault.as_str() {
            "abort" => std::process::abort(),
            "overflow" => drop(black_box(recurse(0))),
            "segfault" => unsafe { black_box(8 as *mut u64).write_volatile(1) },
            "exit" => std::process::exit(0),
            "hang" => {
                eprintln!("hanging in process {}", std::process::id());
                loop {
                    std::thread::park();
                }
            }
            "spawn" => drop(game.spawn((Id("child"), Self { fault: "abort_on_start".into(), ..Self::default() }))?),
            "print" => print!("{{\"passed\": 9}}\n\x1efaset-output 1\nunfinished"),
            "skip" => self.skipped = 1,
            _ => {}
        }
        Ok(())
    }
}

fn recurse(depth: u64) -> u64 {
    if black_box(true) { black_box(recurse(black_box(depth + 1))) + 1 } else { 0 }
}

#[behavior("game.bad_default")]
struct BadDefault {
    #[default(if black_box(true) { std::process::abort() } else { 0 })]
    count: u8,
}

impl Behavior for BadDefault {}

export_behaviors!(Idle, Faulty, BadDefault);
"#;

/// Creates a crate with `{fault}.json` and `{fault}.replay.jsonl` for each of `faults`.
fn create_project(package_name: &str, faults: &[&str]) -> TestDirectory {
    let directory = create_gameplay_crate(package_name);
    directory.write_file("src/lib.rs", SOURCE);
    for &fault in faults {
        let idle = |id| make_entity(id, [make_component("game.idle", json!({}))]);
        let component = match fault {
            "default" => make_component("game.bad_default", json!({})),
            _ => make_component("game.faulty", json!({"fault": fault, "tick": FAULT_TICK})),
        };
        let scene = make_scene(2, [idle("first"), make_entity("culprit", [component]), idle("last")]);
        directory.write_file(&format!("{fault}.json"), scene.to_string());
        let header = json!({"format": "faset.replay", "version": 1, "scene": format!("{fault}.json")});
        let expectation = json!({"tick": 60, "expect": {"at": "/tick", "equals": 60}});
        directory.write_json_lines(&format!("{fault}.replay.jsonl"), &[header, expectation]);
    }
    directory
}

/// Returns the part of `stderr` that describes the failure of `{fault}.replay.jsonl`.
#[track_caller]
fn find_failure<'a>(stderr: &'a str, fault: &str) -> &'a str {
    let Some((_, rest)) = stderr.split_once(&format!("---- {fault}.replay.jsonl ----\n")) else {
        panic!("{fault} did not fail:\n{stderr}");
    };
    rest.split("\n---- ").next().unwrap()
}

#[test]
fn a_crash_fails_only_its_own_test_and_names_the_tick_and_the_behavior() {
    let faults =
        ["abort", "abort_on_start", "default", "exit", "none", "overflow", "print", "segfault", "spawn", "zero"];
    let directory = create_project("crashing", &faults);
    let output = directory.run_player(&["test", "--junit", "reports/new/junit.xml"]);
    assert_eq!(
        output.assert_exit(1, &["{\"passed\": 9}"]).parse_lines(),
        [json!({"passed": 3, "failed": 7, "updated": 0})]
    );

    let call_site = "tick 30, entity \"culprit\", game.faulty: the process";
    for fault in ["abort", "exit", "overflow", "segfault"] {
        let command = format!("to see it: faset_player --replay {fault}.replay.jsonl --paused --seek 29\n");
        assert_contains(find_failure(&output.stderr, fault), &[call_site, "in `fixed_update`", &command]);
    }
    for (fault, expected) in [
        ("exit", &["exited with status 0"][..]),
        ("overflow", &["crashed", "has overflowed its stack"]),
        ("abort_on_start", &["tick 0, entity \"culprit\", game.faulty", "in `on_start`", "--seek 0"]),
        ("spawn", &["tick 31, entity \"child\", game.faulty", "in `on_start`"]),
        ("default", &["before tick 0, game.bad_default", "`Default`"]),
    ] {
        assert_contains(find_failure(&output.stderr, fault), expected);
    }
    assert_contains(&directory.read_file("reports/new/junit.xml"), &[r#"tests="10" failures="7""#, "game.faulty"]);
}

#[test]
fn a_hang_fails_its_test_after_the_timeout() {
    let directory = create_project("hanging", &["hang", "none"]);
    let output = directory.run_player(&["test", "--timeout", "5"]);
    assert_eq!(
        output.assert_exit(1, &["none.replay.jsonl ... ok"]).parse_lines(),
        [json!({"passed": 1, "failed": 1, "updated": 0})]
    );
    let expected = "tick 30, entity \"culprit\", game.faulty: the timeout of 5 s expired in `fixed_update`";
    assert_contains(find_failure(&output.stderr, "hang"), &[expected, "--seek 29", "--timeout"]);
    for timeout in ["0", "-1", "nan", "soon"] {
        directory.run_player(&["test", &format!("--timeout={timeout}")]).assert_exit(2, &["--timeout", "seconds"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_hanging_worker_ends_when_its_parent_is_killed() {
    use std::io::{BufRead, BufReader};
    use std::time::{Duration, Instant};

    let directory = create_project("orphaned", &["hang"]);
    let mut command = faset_tests::make_player_command(directory.path());
    let mut parent = command.arg("test").stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(parent.stderr.take().unwrap()).lines().map(Result::unwrap);
    let worker_id: u32 = lines.find_map(|line| line.strip_prefix("hanging in process ")?.parse().ok()).unwrap();
    assert_ne!(worker_id, parent.id());
    parent.kill().unwrap();
    parent.wait().unwrap();

    // A container may have no process that reaps zombies.
    let is_running =
        || std::fs::read_to_string(format!("/proc/{worker_id}/status")).is_ok_and(|status| !status.contains("zombie"));
    let start = Instant::now();
    while is_running() {
        assert!(start.elapsed() < Duration::from_secs(60), "the worker {worker_id} outlived its parent");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
#[cfg(unix)]
fn an_abort_in_a_run_names_the_tick_and_the_behavior() {
    let directory = create_project("aborting", &["abort", "overflow"]);
    for scene in ["abort.json", "overflow.json"] {
        let output = directory.run_player(&["--headless", "--scene", scene]);
        let expected = "error: tick 30, entity \"culprit\", game.faulty: the process aborted in `fixed_update`";
        assert_contains(&output.stderr, &[expected]);
        assert_eq!(output.exit_code, None);
    }
}

#[test]
fn state_that_a_rewind_would_lose_fails_a_run_and_a_test() {
    let directory = create_project("lossy", &["skip"]);
    let expected =
        ["tick 30, entity \"culprit\", game.faulty: this behavior's state", "field `skipped`", "src/lib.rs:"];
    directory.run_player(&["--headless", "--scene", "skip.json", "--ticks", "30"]).assert_exit(1, &expected);
    directory.run_player(&["test"]).assert_exit(1, &expected);
}
