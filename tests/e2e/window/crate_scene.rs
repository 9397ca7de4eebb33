//! A small scene for the window tests, and the positions of the debugger's widgets.

use super::images::{RED, to_scene_color};
use faset_tests::{TestDirectory, Window, make_body, make_component, make_floor, make_scene};
use serde_json::{Value, json};

/// In meters.
pub const CRATE: [f32; 2] = [-2.0, 0.5];

// Positions in a window of 800×600, in pixels.
pub const TIMELINE_START: [u32; 2] = [14, 70];
pub const TIMELINE_MIDDLE: [u32; 2] = [245, 70];
pub const TIMELINE_END: [u32; 2] = [476, 70];
pub const RANGE_START_BUTTON: [u32; 2] = [268, 17];
pub const RANGE_END_BUTTON: [u32; 2] = [345, 17];
pub const LOOP_BUTTON: [u32; 2] = [405, 17];
pub const POSITION_LABEL: [u32; 2] = [520, 71];
pub const POSITION_Y_FIELD: [u32; 2] = [697, 71];
pub const BREAK_TAB: [u32; 2] = [725, 15];
pub const BREAK_CONDITION_FIELD: [u32; 2] = [640, 170];
// Items of the menu that `POSITION_LABEL` opens.
pub const LAST_CHANGE_MENU_ITEM: [u32; 2] = [560, 93];
pub const EXPECT_MENU_ITEM: [u32; 2] = [560, 115];
pub const PLOT_Y_MENU_ITEM: [u32; 2] = [560, 181];
pub const WRITE_TO_SCENE_MENU_ITEM: [u32; 2] = [560, 225];

/// Creates a scene with a red crate at rest at (-2, 0.5). It binds `fire` to the left mouse button and to F3.
pub fn create_crate_scene() -> TestDirectory {
    let sprite = make_component("faset.sprite", json!({"color": to_scene_color(RED)}));
    let mut scene = make_scene(2, [make_floor(2), make_body(2, "crate", [-2.0, 0.5], json!({}), [sprite])]);
    scene["input"] = json!({"buttons": {"fire": ["MouseLeft", "F3"]}});
    TestDirectory::with_scene(&scene)
}

pub fn read_crate_position(window: &Window) -> [f64; 3] {
    serde_json::from_value(window.read_last_trace_line()["entities"]["crate"]["position"].take()).unwrap()
}

pub fn read_last_tick(window: &Window) -> u64 {
    window.read_last_trace_line()["tick"].as_u64().unwrap()
}

/// Returns the lines of the window's recording that have `key`.
pub fn read_recorded_lines(directory: &TestDirectory, key: &str) -> Vec<Value> {
    let recording = directory.read_file("run.jsonl");
    let lines = recording.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter(|line| line.get(key).is_some()).collect()
}
