//! The text of the panels, laid out without a window.

use super::{Panels, Tab};
use crate::cli::Cli;
use crate::debugger::observer::Observer;
use crate::debugger::view::DebugView;
use crate::loader::LoadedGame;
use crate::playback::Playback;
use crate::render::Viewport;
use crate::run::Run;
use clap::Parser;
use egui_macroquad::egui::{Context, Pos2, RawInput, Rect, Shape, vec2};
use faset_gameplay::glam::Vec2;
use serde_json::{Value, json};
use tempfile::TempDir;

/// Pauses at tick 1.
fn start_playback(arguments: &[&str]) -> Playback {
    let args = Cli::parse_from(["faset_player", "--seek=1"].iter().chain(arguments)).play;
    let mut playback = Playback::new(Run::start(LoadedGame::from_args(&args).unwrap(), &args).unwrap());
    playback.set_paused(true);
    playback
}

/// Creates a scene with the instance `yard`, whose `crate` touches its `floor` and gets an impulse in tick 1.
fn start_yard(gravity_y: f64) -> (Playback, TempDir) {
    let directory = TempDir::new().unwrap();
    let write_file = |name: &str, content: Value| {
        let path = directory.path().join(name);
        std::fs::write(&path, content.to_string()).unwrap();
        path.display().to_string()
    };
    let make_body = |id: &str, y: f64, body_type: &str| {
        json!({"id": id, "components": [
            {"type": "faset.transform", "fields": {"position": [0, y]}},
            {"type": "faset.rigid_body_2d", "fields": {"body_type": body_type}},
        ]})
    };
    let entities = [make_body("floor", 0.0, "static"), make_body("crate", 1.0, "dynamic")];
    write_file("lot.json", json!({"format": "faset.scene", "version": 1, "dimension": 2, "entities": entities}));
    let scene = json!({
        "format": "faset.scene", "version": 1, "dimension": 2,
        "simulation": {"gravity": [0, gravity_y]},
        "instances": [{"id": "yard", "source": "lot.json"}],
    });
    let impulse = json!({"tick": 1, "impulse": {"entity": "yard/crate", "value": [0, -0.5]}});
    let (scene_path, replay_path) = (write_file("scene.json", scene), write_file("input.jsonl", impulse));
    (start_playback(&["--scene", &scene_path, "--replay", &replay_path]), directory)
}

/// Returns the text of all panels, one line per label, with `tab` open and the entity at `selected_address` selected.
fn read_panel_text(playback: &Playback, tab: Tab, selected_address: Option<&str>) -> String {
    let mut observer = Observer::default();
    observer.select_entity(selected_address.map(Into::into));
    let view = DebugView {
        playback,
        extractor: &Default::default(),
        frame_timings: &Default::default(),
        selected_entity: observer.find_selected(playback.world()),
        breakpoints: &Default::default(),
        camera: &Default::default(),
        input: &Default::default(),
        observer: &observer,
        overlays: Default::default(),
        status: &Default::default(),
        time_control: &Default::default(),
        has_mouse_spring: false,
    };
    let (context, mut panels) = (Context::default(), Panels::default());
    panels.open_tab(tab);
    let window = Viewport::from_window(Vec2::new(1280.0, 720.0), 1.0);
    let input =
        RawInput { screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 720.0))), ..RawInput::default() };
    // egui only measures some widgets in the first frame.
    let [_, output] = [input.clone(), input]
        .map(|input| context.run(input, |context| _ = panels.show(context, &view, window, &mut Vec::new())));
    let labels = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
        Shape::Text(text) => Some(format!("{}\n", text.galley.text())),
        _ => None,
    });
    labels.collect()
}

#[test]
fn nothing_mentions_being_grounded_without_gravity() {
    for (gravity_y, is_expected) in [(-10.0, true), (0.0, false)] {
        let (playback, _directory) = start_yard(gravity_y);
        for tab in [Tab::Inspect, Tab::Tick, Tab::Break] {
            let text = read_panel_text(&playback, tab, Some("yard/crate"));
            assert_eq!(text.contains("grounded"), is_expected, "{tab:?}:\n{text}");
        }
    }
}

#[test]
fn instanced_entities_are_shown_by_path_and_2d_values_without_z() {
    let (playback, _directory) = start_yard(-10.0);
    let text = [Tab::Inspect, Tab::Tick].map(|tab| read_panel_text(&playback, tab, Some("yard/crate"))).concat();
    for expected in [
        "\nyard/floor\n",
        "yard/floor and yard/crate collide",
        "yard/crate: impulse [0, -0.5], by edit",
        "rotation\n0\n0°\n",
    ] {
        assert!(text.contains(expected), "{expected:?} is not in:\n{text}");
    }
    for (_, record) in playback.world().entities() {
        assert!(!text.contains(&*record.id), "{text}");
    }
}

#[test]
fn the_status_bar_lists_only_the_actions_that_the_game_reads() {
    // The built-in game does not read `vertical`.
    let text = read_panel_text(&start_playback(&[]), Tab::Inspect, None);
    assert!(text.contains("A/D horizontal") && text.contains("Space jump") && !text.contains("vertical"), "{text}");
}
