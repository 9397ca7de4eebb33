//! The rendered pixels of meshes, lights and shadows.

use super::images::{BACKGROUND, BLUE, GREEN, MAGENTA, RED, WHITE, render_scene, write_quadrant_texture};
use faset_tests::{TestDirectory, Window, make_scene, make_transformed_entity};
use serde_json::{Value, json};
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

fn make_top_down_camera() -> Value {
    let transform = json!({"position": [0, 6, 0], "rotation": [-FRAC_PI_2, 0, 0]});
    make_transformed_entity("camera", transform, "faset.camera", json!({"fov": 90}))
}

/// Returns `entities` on a white floor, seen from straight above. `Screenshot::get_color` then takes x and -z.
fn make_top_down_scene(entities: impl IntoIterator<Item = Value>) -> Value {
    let floor =
        make_transformed_entity("floor", json!({"scale": [40, 1, 40]}), "faset.mesh", json!({"primitive": "plane"}));
    make_scene(3, [make_top_down_camera(), floor].into_iter().chain(entities))
}

/// Rounds each channel to 0 or 255, which removes the effect of lighting.
fn threshold_color(color: [u8; 3]) -> [u8; 3] {
    color.map(|channel| if channel > 100 { 255 } else { 0 })
}

#[test]
#[ignore = "needs a display"]
fn faces_are_shaded_by_their_angle_to_the_light_even_when_mirrored() {
    for scale_x in [4, -4] {
        let camera_transform = json!({"position": [-6, 6, 6], "rotation": [-0.6155, -FRAC_PI_4, 0]});
        let camera = make_transformed_entity("camera", camera_transform, "faset.camera", json!({}));
        let cube = make_transformed_entity("cube", json!({"scale": [scale_x, 4, 4]}), "faset.mesh", json!({}));
        let screenshot = render_scene(&make_scene(3, [camera, cube]));
        let [top, front, left] =
            [(0.0, 1.5), (1.5, -1.0), (-1.5, -1.0)].map(|(x, y)| i32::from(screenshot.get_color(x, y)[0]));
        assert!(top > front + 30 && front > left + 30 && left > 60, "top {top}, front {front}, left {left}");
        assert_eq!(screenshot.get_color(6.0, 0.0), BACKGROUND);
    }
}

#[test]
#[ignore = "needs a display"]
fn shadows_follow_the_light_direction_and_include_casters_out_of_view() {
    let spheres = [("in-view", [0, 4, 0]), ("behind-camera", [14, 20, 4])].map(|(id, position)| {
        make_transformed_entity(id, json!({"position": position}), "faset.mesh", json!({"primitive": "sphere"}))
    });
    let screenshot = render_scene(&make_top_down_scene(spheres.clone()));
    let get_brightness = |x: f32, z: f32| i32::from(screenshot.get_color(x, -z)[0]);
    let lit_brightness = get_brightness(-5.0, 4.0);
    for (x, z) in [(-2.0, -1.2), (4.0, -2.0)] {
        assert!(get_brightness(x, z) < lit_brightness - 80, "no shadow at x = {x}, z = {z}");
        assert_eq!([get_brightness(x, z - 1.0), get_brightness(x - 1.0, z)], [lit_brightness; 2]);
    }

    let light = make_transformed_entity("sun", json!({}), "faset.light", json!({"casts_shadow": false}));
    let screenshot = render_scene(&make_top_down_scene(spheres.into_iter().chain([light])));
    assert_eq!(i32::from(screenshot.get_color(-2.0, 1.2)[0]), lit_brightness);
}

#[test]
#[ignore = "needs a display"]
fn point_and_spot_lights_are_limited_to_their_range_and_cone() {
    let point_fields = json!({"kind": "point", "color": [1, 0, 0, 1], "range": 3});
    let spot_transform = json!({"position": [4, 2, 0], "rotation": [-FRAC_PI_2, 0, 0]});
    let screenshot = render_scene(&make_top_down_scene([
        make_transformed_entity("point", json!({"position": [-4, 1, 0]}), "faset.light", point_fields),
        make_transformed_entity("spot", spot_transform, "faset.light", json!({"kind": "spot", "color": [0, 1, 0, 1]})),
    ]));
    let [ambient, point, spot] =
        [(0.0, 4.0), (-4.0, 0.0), (4.0, 0.0)].map(|(x, y)| screenshot.get_color(x, y).map(i32::from));
    assert!(point[0] > ambient[0] + 50 && point[1] == ambient[1], "point light {point:?}, ambient {ambient:?}");
    assert!(spot[1] > ambient[1] + 50 && spot[0] == ambient[0], "spot light {spot:?}, ambient {ambient:?}");
    for (x, y) in [(-4.0, 3.0), (4.0, 1.8)] {
        assert_eq!(screenshot.get_color(x, y).map(i32::from), ambient);
    }
}

/// Returns a glTF model and its buffer: a textured square of 4 m in the xz plane, which its node moves 3 m along x.
fn make_square_model() -> (Value, Vec<u8>) {
    let positions: [f32; 12] = [-2., 0., -2., -2., 0., 2., 2., 0., -2., 2., 0., 2.];
    let uvs: [f32; 8] = [0., 0., 0., 1., 1., 0., 1., 1.];
    let model = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"translation": [3, 0.01, 0], "children": [1]}, {"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "four%20colors.png"}],
        "buffers": [{"uri": "square.bin", "byteLength": 80}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 32}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-2, 0, -2], "max": [2, 0, 2]},
            {"bufferView": 1, "componentType": 5126, "count": 4, "type": "VEC2"},
        ],
    });
    (model, positions.iter().chain(&uvs).flat_map(|number| number.to_le_bytes()).collect())
}

#[test]
#[ignore = "needs a display"]
fn a_gltf_model_is_drawn_with_its_texture_and_an_invalid_one_as_a_placeholder() {
    let (model, buffer) = make_square_model();
    let corruptions = [
        ("missing-accessor", "/meshes/0/primitives/0/attributes/POSITION", json!(9)),
        ("short-buffer", "/accessors/0/count", json!(400)),
        ("node-cycle", "/nodes/1", json!({"children": [0]})),
        ("outside-project", "/buffers/0/uri", json!("../../square.bin")),
    ];
    let make_mesh = |name: &str, x: i32, z: i32| {
        let fields = json!({"asset": format!("art/{name}.gltf")});
        make_transformed_entity(name, json!({"position": [x, 0, z]}), "faset.mesh", fields)
    };
    let invalid_meshes = corruptions.iter().zip([-3, -1, 1, 3]).map(|((name, ..), z)| make_mesh(name, -3, z));
    let directory = TestDirectory::with_scene(&make_top_down_scene(invalid_meshes.chain([make_mesh("square", 0, 0)])));
    directory.write_file("art/square.gltf", model.to_string());
    directory.write_file("art/square.bin", buffer);
    write_quadrant_texture(&directory, "art/four colors.png");
    for (name, pointer, value) in &corruptions {
        let mut model = model.clone();
        *model.pointer_mut(pointer).unwrap() = value.clone();
        directory.write_file(&format!("art/{name}.gltf"), model.to_string());
    }

    let (screenshot, output) = Window::capture_run(&directory, 3, &[]);
    let get_color = |(x, y)| threshold_color(screenshot.get_color(x, y));
    assert_eq!([(2.0, 1.0), (4.0, 1.0), (2.0, -1.0), (4.0, -1.0)].map(get_color), [RED, GREEN, BLUE, WHITE]);
    assert_eq!([3.2, 1.1, -1.1, -3.2].map(|y| get_color((-3.2, y))), [MAGENTA; 4]);
    let count_warnings =
        |name: &str| output.stderr.lines().filter(|line| line.contains(&format!("art/{name}.gltf"))).count();
    assert_eq!(corruptions.map(|(name, ..)| count_warnings(name)), [1; 4], "{}", output.stderr);
    assert!(count_warnings("square") == 0 && !output.stderr.contains("panicked"), "{}", output.stderr);
}

#[test]
#[ignore = "needs a display"]
fn the_colors_of_meshes_and_lights_are_clamped_when_drawn() {
    let render_colors = |mesh_color: Value, light_color: Value| {
        let cube = make_transformed_entity("cube", json!({}), "faset.mesh", json!({"color": mesh_color}));
        let light = make_transformed_entity("sun", json!({}), "faset.light", json!({"color": light_color}));
        render_scene(&make_top_down_scene([cube, light])).image
    };
    let expected = render_colors(json!([0.5, 0, 1, 1]), json!([1, 0, 0.5, 1]));
    assert!(render_colors(json!([0.5, -2, 7, 2]), json!([3, -1, 0.5, 1])) == expected);
}

#[test]
#[ignore = "needs a display"]
fn the_outline_of_a_dense_mesh_shows_its_border_and_does_not_fill_its_interior() {
    // A square of 8 m, in cells of 2 pixels.
    const CELL_COUNT: u32 = 200;
    let to_meters = |index: u32| f64::from(index) * 8.0 / f64::from(CELL_COUNT) - 4.0;
    let row_length = CELL_COUNT + 1;
    let points: Vec<_> = (0..row_length.pow(2))
        .map(|index| [to_meters(index % row_length), 0.0, to_meters(index / row_length)])
        .collect();
    let corners = (0..CELL_COUNT.pow(2)).map(|cell| cell / CELL_COUNT * row_length + cell % CELL_COUNT);
    let indices: Vec<_> = corners
        .flat_map(|corner| {
            [[corner, corner + 1, corner + row_length], [corner + 1, corner + row_length + 1, corner + row_length]]
        })
        .collect();
    let fields = json!({"body_type": "static", "shape": "triangles", "points": points, "indices": indices});
    let terrain = make_transformed_entity("terrain", json!({}), "faset.rigid_body_3d", fields);
    let screenshot = render_scene(&make_scene(3, [make_top_down_camera(), terrain]));
    let [border, interior, outside] = [4.0, 1.0, 5.0].map(|x| screenshot.get_color(x, 0.5)[1]);
    assert!(border > 200 && (outside + 5..80).contains(&interior), "{border}, {interior}, {outside}");
}
