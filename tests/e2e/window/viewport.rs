//! The game's place in the window, the mouse within it, and the debugger's camera.

use super::crate_scene::{CRATE, create_crate_scene, read_crate_position, read_recorded_lines};
use super::images::{BLUE, GREEN, RED, to_scene_color};
use faset_tests::{TestDirectory, Window, assert_near, make_scene, make_sprite, make_transformed_entity, wait_until};
use serde_json::json;

#[test]
#[ignore = "needs a display"]
fn the_whole_game_and_its_hud_are_visible_with_and_without_the_panels() {
    let anchors = [("top_left", 1, -1), ("top_right", -1, -1), ("bottom_left", 1, 1), ("bottom_right", -1, 1)];
    let hud = anchors.map(|(anchor, x, y)| {
        let position = [x, y].map(|sign| f64::from(sign) * 0.7);
        make_sprite(anchor, position, json!({"color": to_scene_color(GREEN), "anchor": anchor}))
    });
    let world_sprite = make_sprite("edge", [7, 0], json!({"color": to_scene_color(BLUE)}));
    let directory = TestDirectory::with_scene(&make_scene(2, hud.into_iter().chain([world_sprite])));
    let mut window = Window::open(&directory, &["--paused"]);
    let (with_panels, without_panels) = (window.take_screenshot(), window.send_input("key F2"));
    assert!(with_panels.viewport.width < 500 && without_panels.viewport.width > 750);
    for screenshot in [with_panels, without_panels] {
        assert_near(screenshot.viewport.width, f64::from(screenshot.viewport.height) * 800.0 / 600.0, 2.0);
        assert_near(screenshot.measure_area(GREEN), 4.0, 0.2);
        assert_eq!(screenshot.get_color(7.0, 0.0), BLUE);
    }
}

#[test]
#[ignore = "needs a display"]
fn with_the_panels_open_the_playing_game_gets_the_keys_and_the_mouse_in_its_viewport_only() {
    let directory = create_crate_scene();
    let mut window = Window::open(&directory, &[]);
    window.send_input("key F2");
    window.click_at([700, 400]);
    window.click_point([3.0, -4.0]);
    // Tab must not move the keyboard focus to a widget.
    window.send_input("key Tab");
    window.send_input("key space");
    wait_until("the jump", || directory.read_file("run.jsonl").contains(r#""jump":true"#));

    // With Ctrl, the debugger gets the button that the game binds.
    let [crate_pixel, target_pixel] = [CRATE, [-2.0, 3.0]].map(|point| window.locate_point(point));
    window.send_input("keydown ctrl");
    window.drag_mouse(crate_pixel, target_pixel);
    wait_until("the crate to rise", || read_crate_position(&window)[1] > 2.0);
    window.send_input("key p mouseup 1 keyup ctrl");
    window.quit_and_verify_recording(0);

    assert_eq!(directory.read_file("run.jsonl").matches(r#""fire":true"#).count(), 1);
    let pointer = read_recorded_lines(&directory, "pointer").pop().unwrap()["pointer"].take();
    for (path, expected) in [("/world/0", 3.0), ("/world/1", -4.0), ("/screen/0", 11.0 / 16.0), ("/aspect", 4.0 / 3.0)]
    {
        assert_near(pointer.pointer(path).unwrap().as_f64().unwrap(), expected, 0.04);
    }
}

#[test]
#[ignore = "needs a display"]
fn the_fly_camera_takes_its_keys_from_the_game_while_the_right_button_is_held() {
    let camera = make_transformed_entity("camera", json!({"position": [0, 0, 4]}), "faset.camera", json!({}));
    let sprite = make_sprite("target", [0, 0, 0], json!({"color": to_scene_color(RED)}));
    let directory = TestDirectory::with_scene(&make_scene(3, [camera, sprite]));
    let mut window = Window::open(&directory, &["--paused"]);
    let original_pixel_count = window.take_screenshot().count_pixels(RED);
    let center = window.locate_point([0.0, 0.0]);
    window.move_mouse(center);
    window.send_input("mousedown 3 keydown s");
    wait_until("the camera to recede", || window.take_screenshot().count_pixels(RED) < original_pixel_count / 2);
    // The key repeats after the button is released.
    window.send_input("mouseup 3 sleep 1 keyup s key n");
    assert!(window.read_last_trace_line().get("input").is_none());
    assert_eq!(window.send_input("key Home").count_pixels(RED), original_pixel_count);

    // Turning the camera to the right moves what is ahead to the left. An orbit would keep it at the center.
    window.send_input("mousedown 3");
    window.move_mouse([center[0] + 60, center[1]]);
    let screenshot = window.send_input("mouseup 3");
    assert!(screenshot.get_color(-2.5, 0.0) == RED && screenshot.get_color(0.0, 0.0) != RED);
}
