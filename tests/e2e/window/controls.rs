//! Keyboard and mouse input to the game and to the debugger.

use super::crate_scene::{
    CRATE, EXPECT_MENU_ITEM, LOOP_BUTTON, POSITION_LABEL, POSITION_Y_FIELD, RANGE_END_BUTTON, RANGE_START_BUTTON,
    TIMELINE_END, TIMELINE_MIDDLE, TIMELINE_START, WRITE_TO_SCENE_MENU_ITEM, create_crate_scene, read_crate_position,
    read_last_tick, read_recorded_lines,
};
use super::images::{BACKGROUND, RED};
use faset_tests::{GRAVITY, Window, assert_contains, assert_near, compute_displacement, wait_until};
use serde_json::{Value, json};

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_the_error_suggests_headless() {
    let directory = create_crate_scene();
    let mut command = faset_tests::make_player_command(directory.path());
    let output = faset_tests::ProcessOutput::capture(command.env_remove("DISPLAY"));
    assert!(!output.assert_exit(2, &["display", "--headless"]).stderr.contains("panicked"));
}

#[test]
#[ignore = "needs a display"]
fn each_press_of_n_runs_one_tick_with_the_held_and_tapped_keys() {
    let directory = create_crate_scene();
    let mut window = Window::open(&directory, &["--paused"]);
    window.send_input("keydown space key a n n n keyup space");
    let inputs: Vec<_> = window.read_trace().iter().map(|line| line["input"].clone()).collect();
    let jump_held = json!({"jump": true});
    assert_eq!(inputs, [Value::Null, json!({"horizontal": -1.0, "jump": true}), jump_held.clone(), jump_held]);
    window.quit_and_verify_recording(0);
}

#[test]
#[ignore = "needs a display"]
fn the_game_runs_until_paused_and_receives_the_keys_and_buttons_that_its_scene_binds() {
    let directory = create_crate_scene();
    let mut window = Window::open(&directory, &[]);
    window.click_point([2.0, 2.0]);
    let red_pixel_count = window.take_screenshot().count_pixels(RED);
    assert_eq!(window.send_input("key F3").count_pixels(RED), red_pixel_count, "a bound F3 must not draw outlines");
    let tick = read_last_tick(&window);
    wait_until("the next tick", || read_last_tick(&window) > tick);

    window.send_input("key p");
    let line_at_pause = window.read_last_trace_line();
    window.click_at([100, 400]);
    assert_eq!(window.read_last_trace_line(), line_at_pause);
    window.step_ticks(1);
    window.quit_and_verify_recording(0);
    assert_eq!(directory.read_file("run.jsonl").matches(r#""fire":true"#).count(), 2);
    let pointer_line = read_recorded_lines(&directory, "pointer").pop().unwrap();
    for axis in 0..2 {
        assert_near(pointer_line["pointer"]["world"][axis].as_f64().unwrap(), 2.0, 0.03);
    }
}

#[test]
#[ignore = "needs a display"]
fn losing_focus_releases_a_key_and_its_next_press_is_received() {
    let directory = create_crate_scene();
    let mut window = Window::open(&directory, &["--paused"]);
    window.send_input("keydown d key n");
    window.release_key_unfocused("d");
    window.take_focus();
    window.send_input("key n keydown d key n keyup d");
    let axis_values: Vec<_> = window.read_trace().iter().map(|line| line["input"]["horizontal"].as_f64()).collect();
    assert_eq!(axis_values, [None, Some(1.0), None, Some(1.0)]);
    window.quit_and_verify_recording(0);
}

#[test]
#[ignore = "needs a display"]
fn backspace_steps_back_or_rewinds_and_new_input_replaces_the_future() {
    let directory = create_crate_scene();
    let mut window = Window::open(&directory, &["--paused", "--seek=10"]);
    window.send_input("key BackSpace BackSpace BackSpace n");
    assert_eq!(read_last_tick(&window), 10, "a replayed tick must add no trace line");
    window.send_input("key d n");
    assert_eq!(read_last_tick(&window), 9);
    window.send_input("keydown BackSpace sleep 2");
    window.wait_for_frames(5);
    window.send_input("keyup BackSpace key a n");
    assert_eq!(read_last_tick(&window), 1);
    window.quit_and_verify_recording(0);
    assert_eq!(read_recorded_lines(&directory, "input"), [json!({"tick": 1, "input": {"horizontal": -1.0}})]);
}

#[test]
#[ignore = "needs a display"]
fn the_mouse_drags_a_body_and_scrubs_the_timeline_without_discarding_the_future() {
    let directory = create_crate_scene();
    let mut window = Window::open(&directory, &["--paused"]);
    let [crate_pixel, target_pixel, lower_pixel] =
        [CRATE, [-5.0, 1.5], [-2.0, -1.5]].map(|point| window.locate_point(point));
    window.drag_mouse(crate_pixel, target_pixel);
    window.step_ticks(60);
    window.send_input("mouseup 1");
    let [x, y, _] = read_crate_position(&window);
    assert_near(x, -5.0, 0.1);
    assert_near(y, 1.5, 0.1);

    window.drag_mouse(TIMELINE_END, TIMELINE_START);
    assert_eq!(window.send_input("mouseup 1").get_color(-1.7, 0.2), RED, "the crate must be at its initial position");
    // In the past, a drag pans the view.
    window.drag_mouse(crate_pixel, lower_pixel);
    window.step_ticks(2);
    assert_eq!(window.send_input("mouseup 1").get_color(-2.0, 0.2), BACKGROUND);
    window.send_input("key Home");
    assert_eq!(window.read_trace().len(), 61, "scrubbing must run no new tick");

    window.click_at(TIMELINE_MIDDLE);
    window.send_input("key e n");
    assert_eq!(read_last_tick(&window), 31);
    window.quit_and_verify_recording(0);
    assert_eq!(["impulse", "pointer"].map(|key| read_recorded_lines(&directory, key).len()), [30, 0]);
}

#[test]
#[ignore = "needs a display"]
fn the_inspector_edits_a_value_and_adds_an_expectation_and_typing_is_not_game_input() {
    let directory = create_crate_scene();
    let mut window = Window::open(&directory, &["--paused"]);
    window.click_point(CRATE);
    window.click_at(POSITION_Y_FIELD);
    window.send_input("key a d n BackSpace BackSpace BackSpace 2");
    window.send_input("key Return");
    window.step_ticks(1);
    assert_near(read_crate_position(&window)[1], 2.0 + compute_displacement(0.0, -GRAVITY, 1), 1e-5);
    window.click_at(POSITION_LABEL);
    window.click_at(EXPECT_MENU_ITEM);
    window.send_input("key F6");
    window.quit_and_verify_recording(0);
    assert_eq!(["set", "input"].map(|key| read_recorded_lines(&directory, key).len()), [1, 0]);
    assert_contains(&directory.read_file("replays/scene-1.replay.jsonl"), &[r#""at":"/entities/crate/position""#]);
    assert_eq!(directory.run_player(&["test"]).assert_success().parse_summary()["passed"], 1);
}

#[test]
#[ignore = "needs a display"]
fn escape_cancels_typing_and_closes_a_menu_without_editing_or_quitting() {
    let directory = create_crate_scene();
    let mut window = Window::open(&directory, &["--paused", "--seek=10"]);
    window.click_point(CRATE);
    window.click_at(POSITION_Y_FIELD);
    window.send_input("key 9");
    window.send_input("key Escape");
    window.click_at(POSITION_LABEL);
    window.send_input("key Escape");
    window.step_ticks(1);
    assert_eq!(read_last_tick(&window), 11);
    window.quit_and_verify_recording(0);
    assert_eq!(read_recorded_lines(&directory, "set").len(), 0);
}

#[test]
#[ignore = "needs a display"]
fn writing_a_value_to_the_scene_file_changes_no_other_text() {
    let directory = create_crate_scene();
    let original_scene = directory.read_file("scene.json");
    assert_contains(&original_scene, &["[-2.0,0.5,0]"]);
    let mut window = Window::open(&directory, &["--paused"]);
    window.click_point(CRATE);
    window.click_at(POSITION_Y_FIELD);
    window.send_input("key 3 Return");
    window.click_at(POSITION_LABEL);
    window.click_at(WRITE_TO_SCENE_MENU_ITEM);
    window.wait_for_log("reloaded");
    assert_eq!(directory.read_file("scene.json"), original_scene.replace("[-2.0,0.5,0]", "[-2.0,3.0,0.0]"));
}

#[test]
#[ignore = "needs a display"]
fn a_diagnostic_pauses_the_game() {
    let directory = create_crate_scene();
    // The impulse exceeds the speed limit.
    let impulse = json!({"tick": 20, "impulse": {"entity": "crate", "value": [0, 1e9, 0]}});
    directory.write_json_lines("impulse.jsonl", &[impulse]);
    let mut window = Window::open(&directory, &["--replay=impulse.jsonl"]);
    window.wait_for_log("paused");
    window.wait_for_frames(3);
    assert_eq!(read_last_tick(&window), 20);
    window.quit_and_verify_recording(1);
}

#[test]
#[ignore = "needs a display"]
fn a_looped_range_is_resimulated_with_the_same_input_when_the_scene_changes() {
    let directory = create_crate_scene();
    directory
        .write_json_lines("jump.jsonl", &[json!({"tick": 8, "velocity": {"entity": "crate", "value": [0, 5, 0]}})]);
    let mut window = Window::open(&directory, &["--paused", "--replay=jump.jsonl", "--seek=5"]);
    window.click_at(RANGE_START_BUTTON);
    window.step_ticks(15);
    window.click_at(RANGE_END_BUTTON);
    let original_y = read_crate_position(&window)[1];
    window.click_at(LOOP_BUTTON);
    window.wait_for_frames(10);
    assert_eq!(window.read_trace().len(), 21, "looping must run no new tick");

    let low_gravity_scene =
        directory.read_file("scene.json").replacen('{', r#"{"simulation": {"gravity": [0, -1]},"#, 1);
    directory.write_file("scene.json", low_gravity_scene);
    wait_until("the resimulation", || window.read_trace().len() >= 21 + 15 && read_last_tick(&window) == 20);
    // The crate is airborne in ticks 8 to 20.
    let expected_gain = compute_displacement(0.0, GRAVITY - 1.0, 13);
    assert_near(read_crate_position(&window)[1] - original_y, expected_gain, 0.001);
}
