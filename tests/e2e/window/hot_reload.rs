//! The window watches source files and libraries, and reloads them when they change.

use faset_tests::{CounterCrate, Window, wait_until};
use std::io::Write;
use std::time::Duration;

/// Longer than the player's debounce interval, so that it tries to load each partial file.
const WRITE_INTERVAL: Duration = Duration::from_millis(400);

fn read_score(window: &Window) -> u64 {
    window.read_last_trace_line()["entities"]["a"]["behaviors"]["game.counter"]["score"].as_u64().unwrap()
}

#[test]
#[ignore = "needs a display"]
fn a_reload_in_the_past_replays_the_same_input_and_a_failed_build_changes_nothing() {
    let make_update = |increment: &str| format!("if game.input().pressed(\"jump\") {{ self.score += {increment} }}");
    let game = CounterCrate::new("watched_source", "score: u32", &make_update("1"));
    let mut window = Window::open(&game.directory, &["--paused"]);
    window.send_input("key n space n n");
    assert_eq!(read_score(&window), 1);

    game.write_source("score: u32", &make_update("undefined_name"));
    window.wait_for_log("cannot find value `undefined_name`");
    window.send_input("key space n");
    assert_eq!(read_score(&window), 2);

    window.send_input("key BackSpace BackSpace BackSpace");
    game.write_source("score: u32", &make_update("10"));
    window.wait_for_log("reloaded at tick 1");
    window.step_ticks(3);
    assert_eq!(read_score(&window), 20);
    window.quit_and_verify_recording(0);
}

#[test]
#[ignore = "needs a display"]
fn a_partially_written_library_is_loaded_only_once_it_is_complete() {
    let game = CounterCrate::new("watched_library", "score: u32", "self.score = 1");
    let library_path = game.directory.write_file("game.library", game.build_library());
    game.write_source("score: u32", "self.score = 2");
    let new_library = game.build_library();
    let mut window = Window::open(&game.directory, &["--paused", "--gameplay=game.library"]);

    let mut file = std::fs::File::create(library_path).unwrap();
    for chunk in new_library.chunks(new_library.len().div_ceil(3)) {
        window.step_ticks(1);
        assert_eq!(read_score(&window), 1);
        std::thread::sleep(WRITE_INTERVAL);
        file.write_all(chunk).unwrap();
    }
    wait_until("the new library to run", || {
        window.step_ticks(1);
        read_score(&window) == 2
    });
    assert_eq!(window.read_log().matches("reloaded").count(), 1);
}
