//! Textures and meshes that are named by Faset's asset ids, and the limits that apply when they are decoded.

use super::images::{BACKGROUND, BLUE, GREEN, MAGENTA, RED, render_first_frame, write_uniform_texture};
use faset_runtime::limits::IMAGE_SIDE;
use faset_tests::{
    Screenshot, TestDirectory, Window, assert_contains, make_scene, make_transformed_entity, wait_until,
};
use image::RgbImage;
use serde_json::{Value, json};

const MODEL_ID: &str = "5832763b-3ed0-44d6-9088-0b524f196a91";

/// Returns a scene in which `Screenshot::get_color` takes the x and y of a point at z = 0.
fn make_front_view_scene(entities: impl IntoIterator<Item = Value>) -> Value {
    let camera = make_transformed_entity("camera", json!({"position": [0, 0, 6]}), "faset.camera", json!({"fov": 90}));
    make_scene(3, entities.into_iter().chain([camera]))
}

fn make_mesh(asset: &str, y: i32) -> Value {
    make_transformed_entity(&format!("mesh {y}"), json!({"position": [0, y, 0]}), "faset.mesh", json!({"asset": asset}))
}

fn make_sprite(texture: &str, x: i32) -> Value {
    let transform = json!({"position": [x, -4, 0]});
    make_transformed_entity(&format!("sprite {x}"), transform, "faset.sprite", json!({"texture": texture}))
}

/// Returns the color with each channel at 0 or 255, which removes the effect of lighting, or `None` for the background.
fn get_hue(screenshot: &Screenshot, x: f32, y: f32) -> Option<[u8; 3]> {
    let color = screenshot.get_color(x, y);
    (color != BACKGROUND).then(|| color.map(|channel| if channel > 40 { 255 } else { 0 }))
}

/// Writes a model with a red square at x = -2 and a green one at x = 2, and returns its JSON.
fn write_model(directory: &TestDirectory) -> Value {
    let positions: [f32; 12] = [-0.5, -0.5, 0.0, 0.5, -0.5, 0.0, -0.5, 0.5, 0.0, 0.5, 0.5, 0.0];
    directory.write_file("bundle/square.bin", positions.map(f32::to_le_bytes).concat());
    write_uniform_texture(directory, "bundle/red.png", RED);
    write_uniform_texture(directory, "bundle/green.png", GREEN);
    let make_primitives = |material| json!([{"attributes": {"POSITION": 0}, "mode": 5, "material": material}]);
    let model = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [
            {"name": "Left", "translation": [-2, 0, 0], "mesh": 0},
            {"extras": {"faset_id": "right"}, "translation": [2, 0, 0], "children": [2]},
            {"mesh": 1},
        ],
        "meshes": [{"name": "Quad", "primitives": make_primitives(0)}, {"primitives": make_primitives(1)}],
        "materials": ([0, 1].map(|index| json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": index}}}))),
        "textures": [{"source": 0}, {"source": 1}],
        "images": [{"uri": "red.png"}, {"uri": "green.png"}],
        "buffers": [{"uri": "square.bin", "byteLength": 48}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]},
        ],
    });
    directory.write_file("bundle/model.gltf", model.to_string());
    model
}

#[test]
#[ignore = "needs a display"]
fn ids_and_subassets_are_drawn_in_the_project_and_in_its_shipped_files() {
    // Each subasset is the start of the SHA-256 of, in order, `node:source:right`, `mesh:fallback:0:Quad` and
    // `texture:fallback:1:`.
    let directory = TestDirectory::with_scene(&make_front_view_scene([
        make_mesh(MODEL_ID, 4),
        make_mesh(&format!("{MODEL_ID}#node-d3ca7814126db99df54ac46f1a614f26"), 2),
        make_mesh(&format!("{MODEL_ID}#mesh-e4c73f5fa79b78f738e9e66410b5c8f8"), 0),
        make_mesh(&format!("{MODEL_ID}#Left"), -2),
        make_sprite(&format!("{MODEL_ID}#texture-ed7cff3d3f27e2649ef47f994786b50e"), -2),
        make_sprite(MODEL_ID, 0),
        make_sprite("photo-id", 2),
    ]));
    write_model(&directory);
    directory.write_file("bundle/manifest.json", json!({"files": [{"path": "model.gltf"}]}).to_string());
    directory.write_file("bundle/manifest.json.faset-import.json", json!({"asset_id": MODEL_ID}).to_string());
    write_uniform_texture(&directory, "photo.jpg", BLUE);
    directory.write_file("photo.jpg.faset-import.json", json!({"asset_id": "photo-id"}).to_string());
    directory.run_player(&["ship", "dist"]).assert_success();

    for scene_file in ["scene.json", "dist/faset-game/scene.json"] {
        let screenshot = render_first_frame(&directory, &["--scene", scene_file]);
        let hues = [4.0, 2.0, 0.0, -2.0, -4.0].map(|y| [-2.0, 0.0, 2.0].map(|x| get_hue(&screenshot, x, y)));
        let (red, green, blue) = (Some(RED), Some(GREEN), Some(BLUE));
        let expected =
            [[red, None, green], [None, None, green], [None, red, None], [red, None, None], [green, red, blue]];
        assert_eq!(hues, expected, "{scene_file}");
    }
}

#[test]
#[ignore = "needs a display"]
fn an_id_follows_its_sidecar_and_an_asset_that_outgrows_a_limit_becomes_a_placeholder() {
    let scene = make_front_view_scene([make_sprite("image-id", 0), make_mesh("bundle/model.gltf", 0)]);
    let directory = TestDirectory::with_scene(&scene);
    let mut model = write_model(&directory);
    let mut window = Window::open(&directory, &[]);
    let wait_for_hue = |window: &mut Window, x, y, expected| {
        wait_until(&format!("{expected:?} at ({x}, {y})"), || {
            get_hue(&window.take_screenshot(), x, y) == Some(expected)
        });
    };
    wait_for_hue(&mut window, 0.0, -4.0, MAGENTA);
    assert_contains(&window.read_log(), &["`image-id`", ".faset-import.json"]);
    directory.write_file("bundle/red.png.faset-import.json", json!({"asset_id": "image-id"}).to_string());
    wait_for_hue(&mut window, 0.0, -4.0, RED);

    RgbImage::new(IMAGE_SIDE + 1, 1).save(directory.path().join("bundle/red.png")).unwrap();
    window.wait_for_log("`image-id`: the image is 8193×1");
    window.wait_for_log("`bundle/model.gltf`: image 0: the image is 8193×1");
    wait_for_hue(&mut window, 0.0, -4.0, MAGENTA);
    wait_for_hue(&mut window, 0.0, 0.0, MAGENTA);

    model["accessors"][0]["count"] = 4_000_000_000_u32.into();
    directory.write_file("bundle/model.gltf", model.to_string());
    window.wait_for_log("vertices or triangles");
}
