//! The window's CPU time per frame, excluding the GL driver's. It needs an X display and `xdotool`.

use crate::scenes::make_tile_scene;
use crate::timing::print_row;
use faset_tests::{
    TestDirectory, Window, make_body, make_component, make_scene, make_transformed_entity, run_xdotool, wait_until,
};
use serde_json::{Value, json};

/// The part of a frame that is measured.
#[derive(Clone, Copy)]
enum FramePhase {
    Scene,
    DebuggerPanels,
}

pub fn measure_frames() {
    if std::env::var_os("DISPLAY").is_none() {
        return print_row("not measured", "DISPLAY is not set");
    }
    let static_fields = json!({"body_type": "static"});
    let moving_fields = json!({"gravity_scale": 0, "linear_velocity": [1, 0, 0], "angular_velocity": [0, 0, 1]});
    for (name, dimension, body_count) in [("10,000 sprites", 2, 10_000), ("5,000 cubes", 3, 5000)] {
        for (motion, body_fields) in [("static", &static_fields), ("each a moving body", &moving_fields)] {
            let scene = make_grid_scene(dimension, body_count, body_fields);
            print_frame_time(&format!("{name} in view, {motion}"), &scene, FramePhase::Scene);
        }
    }
    for (name, tile_count) in [("1,000 tiles", 1000), ("100,000 tiles", 100_000)] {
        let scene = make_tile_scene(tile_count, None);
        print_frame_time(&format!("a level of {name} and 200 moving bodies"), &scene, FramePhase::Scene);
        print_frame_time("the panels on that level", &scene, FramePhase::DebuggerPanels);
    }
}

/// Returns a grid of bodies, all in view. Each has a sprite in 2D, and a cube mesh in 3D.
fn make_grid_scene(dimension: u8, body_count: usize, body_fields: &Value) -> Value {
    let camera =
        make_transformed_entity("camera", json!({"position": [0, 0, 220]}), "faset.camera", json!({"height": 260}));
    let bodies = (0..body_count).map(|index| {
        let position = [index % 100, index / 100].map(|cell| cell as f64 * 2.0 - 100.0);
        let visual = match dimension {
            2 => make_component("faset.sprite", json!({"layer": index % 3})),
            _ => make_component("faset.mesh", json!({})),
        };
        make_body(dimension, &format!("b{index}"), position, body_fields.clone(), [visual])
    });
    make_scene(dimension, bodies.chain([camera]))
}

/// Prints the median duration of `phase` over a run of 300 ticks.
fn print_frame_time(label: &str, scene: &Value, phase: FramePhase) {
    // P resumes the game, and F2 opens the panels.
    let (key_presses, profile_key) = match phase {
        FramePhase::Scene => ("key p", "picture"),
        FramePhase::DebuggerPanels => ("key p F2", "panels"),
    };
    let directory = TestDirectory::with_scene(scene);
    let _window = Window::open(&directory, &["--paused", "--select=b1", "--ticks=300", "--profile=profile.json"]);
    run_xdotool(key_presses);
    wait_until("the profile", || directory.path().join("profile.json").exists());
    let median_ms = directory.read_json("profile.json")["frames"][profile_key]["p50_ms"].as_f64().unwrap();
    print_row(label, format_args!("{median_ms:.2} ms"));
}
