//! The 2D scenes that are measured. If `behavior_type` is given, each moving body has that behavior.

use faset_runtime::timeline::Options;
use faset_tests::{Script, TestSession, make_body, make_component, make_scene};
use serde_json::{Value, json};

/// Returns `body_count` boxes, `b0` onwards, that slide along a frictionless floor and so never sleep.
pub fn make_sliding_scene(body_count: usize, behavior_type: Option<&str>) -> Value {
    let floor_fields = json!({"body_type": "static", "half_extents": [9000, 0.5], "friction": 0});
    let floor = make_body(2, "floor", [0.0, -0.5], floor_fields, []);
    let make_box = |index: usize| {
        let position = [(index / 2) as f64 - 2000.0, 0.5 + (index % 2) as f64];
        let fields = json!({"linear_velocity": [1, 0], "friction": 0, "half_extents": [0.4, 0.5]});
        let behavior = behavior_type.map(|type_name| make_component(type_name, json!({})));
        make_body(2, &format!("b{index}"), position, fields, behavior)
    };
    make_scene(2, [floor].into_iter().chain((0..body_count).map(make_box)))
}

/// Returns `tile_count` static tiles with sprites, `t0` onwards in rows of 1,000, and 200 boxes that slide over them.
pub fn make_tile_scene(tile_count: usize, behavior_type: Option<&str>) -> Value {
    let make_tile = |index: usize| {
        let position = [(index % 1000) as f64, (index / 1000 * 4) as f64 - 0.5];
        let sprite = make_component("faset.sprite", json!({}));
        make_body(2, &format!("t{index}"), position, json!({"body_type": "static", "friction": 0}), [sprite])
    };
    let row_count = tile_count / 1000;
    let make_box = |index: usize| {
        let position = [(10 + index / row_count * 3) as f64, (index % row_count * 4) as f64 + 0.5];
        let fields = json!({"linear_velocity": [1, 0], "fixed_rotation": true});
        let behavior = behavior_type.map(|type_name| make_component(type_name, json!({})));
        make_body(2, &format!("b{index}"), position, fields, behavior)
    };
    make_scene(2, (0..tile_count).map(make_tile).chain((0..200).map(make_box)))
}

pub fn append_entities(mut scene: Value, entities: impl IntoIterator<Item = Value>) -> Value {
    scene["entities"].as_array_mut().unwrap().extend(entities);
    scene
}

/// Starts `scene` without history, in a project that also has the one-body template `crate.json`.
pub fn start_without_history(scene: Value, script: Script) -> TestSession {
    let body = make_body(2, "crate", [0.0, 0.0], json!({}), [make_component("test.health", json!({}))]);
    let files = [("scene.json", scene), ("crate.json", make_scene(2, [body]))];
    TestSession::start_project(&files, Options::straight(), script)
}
