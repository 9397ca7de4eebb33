//! No output replaces a file that it must not, and a recording keeps everything that was played.

use faset_runtime::output::{OutputErrorCause, OutputGuard, OutputKind};
use faset_tests::{Console, TestDirectory, assert_contains, make_falling_box_scene};
use serde_json::json;

const HANDWRITTEN_REPLAY: &str = "// The box lands.\n{\"tick\": 60, \"expect\": {\"at\": \"/tick\", \"equals\": 60}}\n";

fn encode_utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

#[test]
fn an_output_replaces_only_its_own_kind_an_empty_file_or_scratch_text() {
    use OutputKind::{Image, JunitReport, Profile, Replay, Schema, Trace};
    let scene = make_falling_box_scene(2).to_string();
    let scene_with_late_format = format!("{{\"entities\": [{}], \"format\": \"faset.scene\"}}", " ".repeat(200_000));
    let all_kinds = [Replay, Trace, Profile, Schema, JunitReport, Image];
    let cases: [(&str, Vec<u8>, &[OutputKind]); 18] = [
        ("part.json", scene.clone().into(), &[]),
        ("truncated.json", scene[..30].into(), &[]),
        ("utf16.json", encode_utf16(&scene), &[]),
        ("late.json", scene_with_late_format.into(), &[]),
        ("scene.bak", scene.into(), &[]),
        ("project.faset.json", r#"{"format": "faset.project", "version": 1}"#.into(), &[]),
        ("lib.rs", r#"const HEADER: &str = "faset.replay"; // "tick""#.into(), &[]),
        ("Cargo.toml", "[package]".into(), &[]),
        ("Makefile", "all:".into(), &[]),
        ("level.tmx", "<?xml version=\"1.0\"?><map/>".into(), &[]),
        ("waves.json", "[{\"count\": 3}]".into(), &[]),
        ("ui.xml", "<menu/>".into(), &[]),
        ("hero.png", b"\x89PNG\r\n".into(), &[Image]),
        ("script.jsonl", HANDWRITTEN_REPLAY.into(), &[Replay]),
        ("bug.rec", r#"{"format":"faset.replay","version":1}"#.into(), &[Replay]),
        ("trace.dat", r#"{"tick":0,"hash":"0","entities":{"faset.scene":{}}}"#.into(), &all_kinds),
        ("notes.txt", "scratch".into(), &all_kinds),
        ("empty.rs", Vec::new(), &all_kinds),
    ];
    let directory = TestDirectory::new();
    for (name, content, allowed_kinds) in cases {
        let path = directory.write_file(name, content);
        for kind in all_kinds {
            let result = OutputGuard::default().request(&path, kind);
            assert_eq!(result.is_ok(), allowed_kinds.contains(&kind), "{kind} over {name}: {result:?}");
        }
    }
}

#[test]
fn a_file_that_appears_during_the_run_is_not_replaced() {
    let directory = TestDirectory::new();
    let output = OutputGuard::default().reserve(&directory.path().join("out.json"), OutputKind::Profile).unwrap();
    let scene = make_falling_box_scene(2).to_string();
    directory.write_file("out.json", &scene);
    assert!(matches!(output.write(b"{}").unwrap_err().cause, OutputErrorCause::OtherKind { .. }));
    assert_eq!(directory.read_file("out.json"), scene);
    assert_eq!(directory.path().read_dir().unwrap().count(), 1, "the temporary file remains");
}

#[test]
fn no_flag_replaces_a_scene_that_the_run_has_not_loaded() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    let template = make_falling_box_scene(3).to_string();
    directory.write_file("part.json", &template);
    for flag in ["--trace", "--record", "--profile"] {
        directory.run_player(&["--headless", flag, "part.json"]).assert_exit(2, &[flag, "part.json", "a scene"]);
    }
    assert_eq!(directory.read_file("part.json"), template);
    // Each output replaces its own kind.
    for _ in 0..2 {
        directory.run_player(&["--headless", "--trace=a.x", "--record=b.x", "--profile=c.x"]).assert_success();
    }
}

#[test]
fn saving_replaces_neither_an_input_nor_another_output() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    directory.write_file("input.jsonl", HANDWRITTEN_REPLAY);
    let mut console = Console::start(&directory, &["--replay=input.jsonl", "--record=recording.jsonl"]);
    console.send_command("step 60");
    assert_contains(&console.send_failing_command("save ./input.jsonl"), &["input.jsonl", "an input"]);
    assert_contains(&console.send_failing_command("save scene.json"), &["scene.json", "an input"]);
    assert_contains(&console.send_failing_command("save recording.jsonl"), &["another output"]);
    console.send_command("save new.jsonl");
    console.send_command("save new.jsonl");
    console.quit_successfully();
    assert_eq!(directory.read_file("input.jsonl"), HANDWRITTEN_REPLAY);
}

#[test]
fn a_recording_keeps_the_later_input_after_a_reload_or_a_resimulation_in_the_past() {
    for commands in [["seek 50", "reload"], ["seek 0", "reload"], ["seek 50", "resim"]] {
        let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
        let mut console = Console::start(&directory, &["--record=run.jsonl"]);
        let expect = r#"edit {"expect":{"at":"/input/jump","equals":true}}"#;
        for command in ["step 100", "input jump true", expect, "step 100"].into_iter().chain(commands).chain(["step"]) {
            console.send_command(command);
        }
        let assert_complete = || {
            assert_contains(
                &directory.read_file("run.jsonl"),
                &[r#"{"tick":101,"input":{"jump":true}}"#, "/input/jump"],
            );
            let output = directory.run_player(&["--headless", "--replay=run.jsonl"]);
            assert_eq!(output.assert_success().parse_summary()["ticks"], 200, "{commands:?}");
        };
        // The file is complete during the run too, in case the player is killed.
        assert_complete();
        console.quit_successfully();
        assert_complete();
    }
}

#[test]
fn new_input_in_the_past_ends_the_recording_there() {
    let directory = TestDirectory::with_scene(&make_falling_box_scene(2));
    let mut console = Console::start(&directory, &["--record=run.jsonl"]);
    for command in ["step 100", "seek 50", "reload", "input jump true", "step"] {
        console.send_command(command);
    }
    console.quit_successfully();
    let output = directory.run_player(&["--headless", "--replay=run.jsonl"]);
    assert_eq!(output.assert_success().parse_summary()["ticks"], json!(51));
}
