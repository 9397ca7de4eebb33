//! Playing a recording, long operations, the plot and the break condition.

use super::crate_scene::{
    BREAK_CONDITION_FIELD, BREAK_TAB, CRATE, LAST_CHANGE_MENU_ITEM, PLOT_Y_MENU_ITEM, POSITION_LABEL, TIMELINE_END,
    create_crate_scene, read_last_tick,
};
use super::images::{ERROR_TEXT, PLOT_CURVE, is_antialiased};
use faset_tests::{CounterCrate, Screenshot, Window, assert_contains, wait_until};
use serde_json::json;

#[test]
#[ignore = "needs a display"]
fn playback_pauses_at_the_end_of_the_recording_and_can_continue() {
    let directory = create_crate_scene();
    directory.write_json_lines("input.jsonl", &[json!({"tick": 20, "input": {"jump": true}})]);
    let mut window = Window::open(&directory, &["--replay=input.jsonl"]);
    window.wait_for_log("paused at the end of the recording");
    window.wait_for_frames(3);
    assert_eq!(read_last_tick(&window), 20);
    window.send_input("key p");
    wait_until("a live tick", || read_last_tick(&window) > 22);
    drop(window);

    let (_, output) = Window::capture_run(&directory, 25, &["--replay=input.jsonl"]);
    assert!(!output.stderr.contains("paused"), "{}", output.stderr);
}

#[test]
#[ignore = "needs a display"]
fn a_long_seek_and_a_resimulation_leave_the_window_responsive_and_can_be_canceled() {
    // While the file `slow` exists, 10,000 ticks take longer than the test's timeout.
    let update = r#"if std::fs::exists("slow").unwrap() { std::thread::sleep(std::time::Duration::from_millis(30)) }"#;
    let game = CounterCrate::new("slow_ticks", "score: u32", update);
    game.directory.write_json_lines("input.jsonl", &[json!({"tick": 20_000, "input": {"jump": true}})]);
    let mut window = Window::open(&game.directory, &["--paused", "--replay=input.jsonl", "--seek=10000"]);
    let slow_path = game.directory.write_file("slow", "");

    window.send_input("key F5");
    window.send_input("key Escape");
    assert_contains(&window.read_log(), &["canceled resimulating"]);
    assert_eq!(read_last_tick(&window), 10_000);

    window.click_at(TIMELINE_END);
    window.send_input("key Escape");
    assert_contains(&window.read_log(), &["canceled seeking"]);
    assert!((10_001..15_000).contains(&read_last_tick(&window)));

    window.send_input("key F5");
    std::fs::remove_file(slow_path).unwrap();
    window.wait_for_log("resimulated from tick 0: no difference");
    window.quit_and_verify_recording(0);
}

#[test]
#[ignore = "needs a display"]
fn the_diagnostic_that_paused_the_game_stays_after_a_reload_until_a_tick_runs_without_it() {
    let directory = create_crate_scene();
    // The impulse exceeds the speed limit.
    let impulse = json!({"tick": 5, "impulse": {"entity": "crate", "value": [0, 1e9, 0]}});
    let stop = json!({"tick": 6, "velocity": {"entity": "crate", "value": [0, 0, 0]}});
    directory.write_json_lines("impulse.jsonl", &[impulse, stop]);
    let mut window = Window::open(&directory, &["--replay=impulse.jsonl"]);
    window.wait_for_log("paused on a diagnostic");
    // Returns whether the Tick panel and the status bar have text in the color of errors.
    let find_errors = |screenshot: Screenshot| {
        let has_error = |left: u32, top: u32, bottom: u32| {
            let mut pixels = screenshot.image.enumerate_pixels();
            pixels.any(|(x, y, pixel)| x >= left && (top..bottom).contains(&y) && is_antialiased(pixel.0, ERROR_TEXT))
        };
        [has_error(495, 0, 550), has_error(0, 560, 600)]
    };
    assert_eq!(find_errors(window.take_screenshot()), [true, true]);
    directory.write_file("scene.json", directory.read_file("scene.json").replacen('{', r#"{"id": "edited","#, 1));
    window.wait_for_log("reloaded at tick 5");
    assert_eq!(find_errors(window.take_screenshot()), [true, true]);
    assert_eq!(find_errors(window.step_ticks(1)), [false, false]);
}

#[test]
#[ignore = "needs a display"]
fn a_plot_appears_on_request_and_has_no_gap() {
    let directory = create_crate_scene();
    directory
        .write_json_lines("jump.jsonl", &[json!({"tick": 300, "velocity": {"entity": "crate", "value": [0, 5, 0]}})]);
    let mut window = Window::open(&directory, &["--paused", "--replay=jump.jsonl", "--seek=700"]);
    let original_viewport = window.take_screenshot().viewport;
    window.click_point(CRATE);
    assert_eq!(window.take_screenshot().viewport, original_viewport, "a selection must not open the plot");
    window.click_at(POSITION_LABEL);
    window.click_at(PLOT_Y_MENU_ITEM);
    wait_until("a curve in every column", || {
        let screenshot = window.take_screenshot();
        (20..470).all(|x| (102..160).any(|y| is_antialiased(screenshot.image[(x, y)].0, PLOT_CURVE)))
    });
}

#[test]
#[ignore = "needs a display"]
fn a_misspelled_break_condition_gives_one_warning() {
    let directory = create_crate_scene();
    let mut window = Window::open(&directory, &["--paused"]);
    window.click_at(BREAK_TAB);
    window.click_at(BREAK_CONDITION_FIELD);
    window.send_input(r#"type {"at":"/entities/crat/position/1","below":0}"#);
    window.send_input("key Escape");
    window.step_ticks(3);
    assert_eq!(read_last_tick(&window), 3);
    assert_eq!(window.read_log().matches("did you mean /entities/crate/position/1?").count(), 1);
}

#[test]
#[ignore = "needs a display"]
fn going_to_the_last_change_finds_a_distant_tick() {
    let directory = create_crate_scene();
    directory.write_file(
        "scene.json",
        directory.read_file("scene.json").replacen('{', r#"{"simulation": {"gravity": [0, 0]},"#, 1),
    );
    let make_teleport = |tick: u64, y: f64| json!({"tick": tick, "teleport": {"entity": "crate", "position": [-2, y]}});
    directory
        .write_json_lines("moves.jsonl", &[make_teleport(1, 4.0), make_teleport(100, 2.0), make_teleport(137, 4.0)]);
    let mut window = Window::open(&directory, &["--paused", "--replay=moves.jsonl", "--seek=900"]);
    window.click_point([-2.0, 4.0]);
    window.click_at(POSITION_LABEL);
    window.click_at(LAST_CHANGE_MENU_ITEM);
    // N does nothing until the search has finished. Then the input replaces the next tick.
    wait_until("a new tick", || {
        window.send_input("keydown space key n keyup space");
        read_last_tick(&window) != 900
    });
    assert_eq!(read_last_tick(&window), 138);
}

#[test]
#[ignore = "needs a display"]
fn a_capture_is_not_shipped_and_does_not_replace_a_texture() {
    let directory = create_crate_scene();
    Window::capture_run(&directory, 1, &[]).1.assert_success();
    assert!(!directory.run_player(&["ship", "dist"]).assert_exit(0, &["scene.json"]).stderr.contains("frame.png"));

    let sprite = faset_tests::make_sprite("picture", [0, 0], json!({"texture": "frame.png"}));
    directory.write_file("scene.json", faset_tests::make_scene(2, [sprite]).to_string());
    directory.run_player(&["--ticks=1", "--capture=frame.png"]).assert_exit(2, &["--capture", "an input"]);
}
