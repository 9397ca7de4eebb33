//! The rendered pixels of sprites, circles, text and collider outlines.

use super::images::{
    BACKGROUND, BLACK, BLUE, GREEN, MAGENTA, PIXELS_PER_SQUARE_METER, RED, WHITE, render_first_frame, render_scene,
    to_scene_color, write_quadrant_texture, write_uniform_texture,
};
use faset_tests::{
    Screenshot, TestDirectory, Window, assert_near, make_body, make_scene, make_sprite, make_transformed_entity,
    wait_until,
};
use serde_json::json;

#[test]
#[ignore = "needs a display"]
fn sprites_are_sorted_by_layer_then_depth_then_entity_order() {
    let (green, red) = (json!({"color": to_scene_color(GREEN)}), json!({"color": to_scene_color(RED)}));
    let sprites = [
        make_sprite("upper-layer", [-2, 0, -5], json!({"color": to_scene_color(GREEN), "layer": 1})),
        make_sprite("lower-layer", [-2, 0, 5], red.clone()),
        make_sprite("near", [0, 0, 1], green.clone()),
        make_sprite("far", [0, 0, -1], red.clone()),
        make_sprite("earlier", [2, 0, 0], red),
        make_sprite("later", [2, 0, 0], green),
        make_sprite("hidden", [2, 0, 0], json!({"visible": false})),
    ];
    let screenshot = render_scene(&make_scene(2, sprites));
    assert_eq!([-2.0, 0.0, 2.0].map(|x| screenshot.get_color(x, 0.0)), [GREEN; 3]);
    assert_eq!([GREEN, RED].map(|color| screenshot.count_pixels(color)), [3 * PIXELS_PER_SQUARE_METER, 0]);
}

#[test]
#[ignore = "needs a display"]
fn a_circle_with_thickness_below_1_is_a_ring() {
    let fields = json!({"color": to_scene_color(RED), "thickness": 0.25});
    let ring = make_transformed_entity("ring", json!({"scale": [8, 8]}), "faset.circle", fields);
    let behind = make_sprite("behind", [0, 0], json!({"color": to_scene_color(BLUE), "layer": -1}));
    let screenshot = render_scene(&make_scene(2, [ring, behind]));
    let colors = [0.0, 2.9, 3.1, 3.9, 4.1].map(|x| screenshot.get_color(x, 0.0));
    assert_eq!(colors, [BLUE, BACKGROUND, RED, RED, BACKGROUND]);
    assert_eq!(screenshot.get_color(3.5, 3.5), BACKGROUND);
}

#[test]
#[ignore = "needs a display"]
fn a_texture_is_upright_and_can_be_flipped_tinted_and_tiled() {
    let sprites = [
        make_sprite("plain", [-6, 0], json!({"texture": "a.png", "size": [2, 2]})),
        make_sprite("flipped", [-2, 0], json!({"texture": "a.png", "size": [2, 2], "flip_x": true})),
        make_sprite("tinted", [2, 0], json!({"texture": "a.png", "size": [2, 2], "color": to_scene_color(GREEN)})),
        make_sprite("tiled", [6, 0], json!({"texture": "a.png", "size": [2, 2], "tiling": [2, 1]})),
    ];
    let directory = TestDirectory::with_scene(&make_scene(2, sprites));
    write_quadrant_texture(&directory, "a.png");
    let screenshot = render_first_frame(&directory, &[]);
    let get_quadrant_colors = |center_x: f32| {
        [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)].map(|(x, y)| screenshot.get_color(center_x + x, y))
    };
    assert_eq!(get_quadrant_colors(-6.0), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(get_quadrant_colors(-2.0), [GREEN, RED, WHITE, BLUE]);
    assert_eq!(get_quadrant_colors(2.0), [BLACK, GREEN, BLACK, GREEN]);
    assert_eq!([5.25, 5.75, 6.25, 6.75].map(|x| screenshot.get_color(x, 0.5)), [RED, GREEN, RED, GREEN]);
}

#[test]
#[ignore = "needs a display"]
fn atlas_regions_do_not_bleed_and_adjacent_tiles_leave_no_gap() {
    // Tiles of the texture's green quadrant fill the view, with their edges between pixels.
    let make_tile = |index: u32| {
        let position = [f64::from(index % 14) * 1.37 - 9.013, f64::from(index / 14) * 1.37 - 7.007];
        let tiling = [1.0, 3.0, 100.0][index as usize % 3];
        let fields =
            json!({"texture": "a.png", "region": [0.5, 0, 0.5, 0.5], "size": [1.37, 1.37], "tiling": [tiling, tiling]});
        make_sprite(&index.to_string(), position, fields)
    };
    let directory = TestDirectory::with_scene(&make_scene(2, (0..14 * 11).map(make_tile)));
    write_quadrant_texture(&directory, "a.png");
    for (x, y, pixel) in render_first_frame(&directory, &[]).image.enumerate_pixels() {
        assert_eq!(pixel.0, GREEN, "pixel ({x}, {y})");
    }
}

#[test]
#[ignore = "needs a display"]
fn all_of_40_000_sprites_with_20_textures_are_drawn() {
    // Each sprite covers 2×2 pixels, and each texture is used by 2,000 sprites.
    let make_small_sprite = |index: u32| {
        let position = [f64::from(index % 200) * 0.04 - 3.98, f64::from(index / 200) * 0.04 - 3.98];
        let fields = json!({"size": [0.04, 0.04], "texture": format!("{}.png", index / 2000)});
        make_sprite(&index.to_string(), position, fields)
    };
    let directory = TestDirectory::with_scene(&make_scene(2, (0..40_000).map(make_small_sprite)));
    let colors: Vec<_> = (0..20).map(|index| [200, index * 10, 0]).collect();
    for (index, &color) in colors.iter().enumerate() {
        write_uniform_texture(&directory, &format!("{index}.png"), color);
    }
    let screenshot = render_first_frame(&directory, &[]);
    for color in colors {
        assert_eq!(screenshot.count_pixels(color), 2000 * 4, "{color:?}");
    }
}

#[test]
#[ignore = "needs a display"]
fn anchored_entities_keep_their_corner_and_the_world_its_aspect_ratio_at_any_window_size() {
    let text = json!({"text": "HH", "size": 3, "align": "left", "anchor": "top_left", "color": to_scene_color(BLUE)});
    let entities = [
        make_sprite("world", [0, 0], json!({"color": to_scene_color(RED)})),
        make_sprite("corner", [-1, -1], json!({"color": to_scene_color(GREEN), "anchor": "top_right"})),
        make_transformed_entity("score", json!({"position": [1, -2]}), "faset.text", text),
    ];
    let directory = TestDirectory::with_scene(&make_scene(2, entities));
    for (window_size, view_half_width) in [("960x480", 12.0), ("480x480", 6.0)] {
        let screenshot = render_first_frame(&directory, &["--window", window_size]);
        assert_eq!(screenshot.count_pixels(RED), 40 * 40);
        assert_eq!(screenshot.get_color(view_half_width - 1.0, 5.0), GREEN);
        let text_pixels: Vec<_> = screenshot.image.enumerate_pixels().filter(|(.., pixel)| pixel.0 == BLUE).collect();
        assert!(text_pixels.len() > 500, "the text has only {} pixels", text_pixels.len());
        assert!(text_pixels.iter().all(|(x, y, _)| (40..200).contains(x) && (30..130).contains(y)));
    }
}

#[test]
#[ignore = "needs a display"]
fn collider_outlines_are_drawn_with_debug_physics_or_if_nothing_else_is_visible() {
    let cases = [("static", -3.0, [64, 229, 89]), ("kinematic", 0.0, [255, 153, 38]), ("dynamic", 3.0, [51, 229, 255])];
    let bodies = cases.map(|(body_type, x, _)| make_body(2, body_type, [x, 0.0], json!({"body_type": body_type}), []));
    let get_edge_colors = |screenshot: Screenshot| cases.map(|(_, x, _)| screenshot.get_color(x as f32 + 0.5, 0.0));
    let assert_outlined = |screenshot: Screenshot| {
        for (actual, (.., expected)) in get_edge_colors(screenshot).into_iter().zip(cases) {
            for channel in 0..3 {
                assert_near(actual[channel], expected[channel], 1.0);
            }
        }
    };
    assert_outlined(render_scene(&make_scene(2, bodies.clone())));

    let cover = make_sprite("cover", [0, 0], json!({"size": [10, 10], "layer": 9}));
    let directory = TestDirectory::with_scene(&make_scene(2, bodies.into_iter().chain([cover])));
    assert_eq!(get_edge_colors(render_first_frame(&directory, &[])), [WHITE; 3]);
    assert_outlined(render_first_frame(&directory, &["--debug-physics"]));
}

#[test]
#[ignore = "needs a display"]
fn a_missing_texture_gives_one_warning_and_a_placeholder_until_its_file_is_valid() {
    let sprites = [0, -2].map(|x| make_sprite(&x.to_string(), [x, 0], json!({"texture": "a.png"})));
    let directory = TestDirectory::with_scene(&make_scene(2, sprites));
    let mut window = Window::open(&directory, &["--paused"]);
    assert_near(window.take_screenshot().measure_area(MAGENTA), 2.0, 0.1);
    let log = window.read_log();
    assert_eq!(log.lines().filter(|line| line.contains("texture") && line.contains("a.png")).count(), 1, "{log}");
    for color in [RED, BLUE] {
        write_uniform_texture(&directory, "a.png", color);
        wait_until("the new texture", || window.take_screenshot().get_color(0.0, 0.0) == color);
    }
    directory.write_file("a.png", "not a PNG file");
    wait_until("the placeholder", || window.take_screenshot().get_color(0.0, 0.0) == MAGENTA);
}

#[test]
#[ignore = "needs a display"]
fn a_flipbook_animation_follows_steps_and_rewinds() {
    let frames = [[0.0, 0.0, 0.5, 0.5], [0.5, 0.0, 0.5, 0.5], [0.0, 0.5, 0.5, 0.5]];
    let sprite = make_sprite("a", [0, 0], json!({"texture": "a.png", "frames": frames, "fps": 30}));
    let directory = TestDirectory::with_scene(&make_scene(2, [sprite]));
    write_quadrant_texture(&directory, "a.png");
    let mut window = Window::open(&directory, &["--paused"]);
    let colors = [1, 1, 2, 2].map(|tick_count| window.step_ticks(tick_count).get_color(0.0, 0.0));
    assert_eq!(colors, [RED, GREEN, BLUE, RED]);
    assert_eq!(window.send_input("key BackSpace").get_color(0.0, 0.0), BLUE);
}

#[test]
#[ignore = "needs a display"]
fn color_channels_are_clamped_when_drawn() {
    let sprites = [
        make_sprite("backdrop", [0, 0], json!({"color": [0.4, 0.4, 0.4, 1], "size": [10, 2], "layer": -1})),
        make_sprite("faded-out", [-2, 0], json!({"color": [1, 1, 1, -0.5]})),
        make_sprite("opaque", [0, 0], json!({"color": [0.2, 0, 0, 3]})),
        make_sprite("translucent", [2, 0], json!({"color": [9, -9, 0, 0.5]})),
    ];
    let screenshot = render_scene(&make_scene(2, sprites));
    for (x, expected) in [(-2.0, [102; 3]), (0.0, [51, 0, 0]), (2.0, [179, 51, 51])] {
        for (actual, expected) in screenshot.get_color(x, 0.0).into_iter().zip(expected) {
            assert_near(actual, expected, 1.0);
        }
    }
}
