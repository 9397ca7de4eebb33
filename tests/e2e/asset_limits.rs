//! An image or a model that exceeds a limit is rejected before anything runs.

use faset_runtime::limits::{FILE_BYTES, IMAGE_SIDE};
use faset_tests::{TestDirectory, make_component, make_entity, make_scene};
use image::RgbImage;
use serde_json::json;

fn create_project(component_type: &str, field: &str, path: &str) -> TestDirectory {
    TestDirectory::with_scene(&make_scene(
        3,
        [make_entity("a", [make_component(component_type, json!({field: path}))])],
    ))
}

#[test]
fn an_image_may_reach_the_size_limit_but_not_exceed_it() {
    for file_name in ["image.png", "image.jpg"] {
        let directory = create_project("faset.sprite", "texture", file_name);
        let write_image = |width, height| RgbImage::new(width, height).save(directory.path().join(file_name)).unwrap();
        write_image(IMAGE_SIDE, 1);
        directory.run_player(&["--validate"]).assert_success();
        for (width, height) in [(IMAGE_SIDE + 1, 1), (1, IMAGE_SIDE + 1)] {
            write_image(width, height);
            for arguments in [&["--validate"][..], &["--headless"], &["ship", "dist"]] {
                let size = format!("{width}×{height}");
                directory.run_player(arguments).assert_exit(2, &["scene.json", file_name, &size, "8192"]);
            }
        }
    }
}

#[test]
fn the_size_limit_applies_to_the_images_of_a_model() {
    let directory = create_project("faset.mesh", "asset", "model.gltf");
    let image_path = directory.path().join("wide.png");
    RgbImage::new(IMAGE_SIDE + 1, 1).save(&image_path).unwrap();
    let length = image_path.metadata().unwrap().len();
    for image in [json!({"uri": "wide.png"}), json!({"bufferView": 0, "mimeType": "image/png"})] {
        let model = json!({
            "asset": {"version": "2.0"},
            "buffers": [{"uri": "wide.png", "byteLength": length}],
            "bufferViews": [{"buffer": 0, "byteLength": length}],
            "images": [{"uri": "missing.png"}, image],
        });
        directory.write_file("model.gltf", model.to_string());
        directory.run_player(&["--validate"]).assert_exit(2, &["model.gltf: image 1", "8193×1"]);
    }
}

#[test]
fn a_file_above_the_size_limit_is_rejected_and_a_missing_one_is_not() {
    let directory = create_project("faset.mesh", "asset", "model.glb");
    directory.run_player(&["--validate"]).assert_success();
    std::fs::File::create(directory.path().join("model.glb")).unwrap().set_len(FILE_BYTES + 1).unwrap();
    directory.run_player(&["--validate"]).assert_exit(2, &["model.glb", "256 MiB"]);
}
