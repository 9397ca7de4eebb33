//! Scenes in the encodings and styles that editors and people produce.

use super::*;
use crate::input::{Binding, InputSource};
use crate::scene::{build_schema, normalize_path};

const CLEAN: &str = r#"{
  "format": "faset.scene", "version": 1, "name": "Étage — 1", "dimension": 2,
  "entities": [
    {"id": "größe", "components": [
      {"type": "faset.transform", "fields": {"position": [1, 2, 0], "scale": [2, 2, 1]}},
      {"type": "faset.sprite", "fields": {"texture": "art/crate.png", "color": [1, 0, 0, 1], "layer": 2}},
      {"type": "faset.rigid_body_2d", "fields": {"body_type": "static", "half_extents": [1, 2, 7]}}
    ]}
  ]
}"#;

#[test]
fn every_encoding_and_style_gives_the_same_scene() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let with_bom = format!("\u{feff}{CLEAN}");
    let commented = format!("// one\n/* two\n */ {} // three", CLEAN.replace("\"entities\"", "/* \"é */ \"entities\""));
    let mut encodings = vec![
        with_bom.clone().into_bytes(),
        utf16(&with_bom, u16::to_le_bytes),
        utf16(&with_bom, u16::to_be_bytes),
        utf16(CLEAN, u16::to_le_bytes),
        utf16(CLEAN, u16::to_be_bytes),
        commented.replace('\n', "\r\n").into(),
        commented.replace('\n', "\r").into(),
        commented.into(),
    ];
    let substitutions = [
        ("\n", "\n\n\t"),
        ("]}\n", ",],},\n"),
        ("\"static\"", "\"STATIC\""),
        ("2,", "2.0,"),
        ("\"layer\": 2", "\"layer\": 2e0"),
        ("art/", ".\\\\sounds\\\\..\\\\art\\\\"),
        ("[1, 2, 0]", "[1, 2]"),
        ("[2, 2, 1]", "[2, 2]"),
        ("[1, 2, 7]", "[1, 2]"),
        ("[1, 0, 0, 1]", "[1, 0, 0]"),
        ("ö", "\\u00f6"),
        ("{\"type\"", "{\"id\": \"c\", \"version\": 1, \"source_id\": \"s\", \"type\""),
        ("{\"id\"", "{\"parent\": null, \"origin\": {\"path\": []}, \"id\""),
        ("\"format\"", "\"$schema\": \"scene.schema.json\", \"instances\": null, \"format\""),
    ];
    encodings.extend(substitutions.map(|(old, new)| CLEAN.replace(old, new).into_bytes()));
    let expected = load_text(CLEAN).unwrap();
    for bytes in encodings {
        assert_ne!(bytes, CLEAN.as_bytes());
        let scene = load_text(bytes).unwrap();
        assert_eq!((&scene.name, &scene.entities), (&expected.name, &expected.entities));
    }
}

#[test]
fn ambiguous_or_invalid_json_is_rejected_at_its_location() {
    let cases = [
        ("\"layer\": 2", "\"layer\": 2, \"layer\": 3", "given twice", "\"layer\""),
        ("\"dimension\": 2", "\"dimension\": 2, \"entities\": []", "given twice", "\"entities\""),
        ("\"layer\": 2", "\"layer\": \"2\"", "quotes", "\"2\""),
        ("\"dimension\": 2", "\"dimension\": \"2\"", "no quotes", "\"2\""),
        ("\"static\"", "\"static\", \"mask_bits\": 1.8446744073709552e19", "digits", "1.8446744073709552e19"),
        ("\"static\"", "\"static\", \"mask_bits\": 18446744073709552000", "digits", "18446744073709552000"),
        ("\"version\": 1", "\"version\": 2", "newer", "2"),
        ("faset.scene", "faset.replay", "replay file, not a scene", "\"faset.replay\""),
        ("\"static\"", "'static'", "straight double quotes", "'"),
        ("\"static\"", "“static”", "straight double quotes", "“"),
        ("\"static\",", "\"static\"", "comma is missing", "\""),
        ("\"layer\": 2", "\"layer\": NaN", "finite", "N"),
        ("\"layer\": 2", "\"layer\": 4/2", "no arithmetic", "/"),
        ("\"layer\": 2", "layer: 2", "key needs double quotes", "l"),
        ("\"layer\": 2", "\"layer\": 2 /* 3", "comment is not closed", "/"),
        ("art/crate", "art\\crate", "for a backslash", "c"),
        ("art/crate", "art\\tile", "for a backslash", "\"art\\tile.png\""),
        ("art/crate", "../crate", "leaves the project", "\"../crate.png\""),
        ("art/crate", "C:/crate", "absolute", "\"C:/crate.png\""),
        ("  ]\n}", "  ]", "unexpected end of text", "]"),
        ("  ]\n}", "  ]\n}}", "after the end of the scene", "}"),
    ];
    for (old, new, cause, highlight) in cases {
        let result = load_text(CLEAN.replace(old, new));
        assert_eq!(get_highlighted_text(result.as_ref().unwrap_err()), highlight, "{result:?}");
        assert_rejected(result, &[cause, "scene.json:"]);
    }
}

#[test]
fn a_file_of_another_kind_is_identified() {
    assert_rejected(load_text(" \n"), &["empty"]);
    assert_rejected(load_text("{\"tick\":1,\"input\":{}}\n{\"tick\":2}"), &["this is a replay"]);
    assert_rejected(load_text("[]"), &["expected an object"]);
    assert_rejected(load_text(b"{\n\"name\": \"\xc9tage\"}"), &["scene.json:2:10", "save the file as UTF-8"]);
}

#[test]
fn a_report_has_the_correct_column_and_no_control_characters() {
    let padding = " ".repeat(5000);
    let text = format!(
        "{{\"format\":\"faset.scene\",\"version\":1,{padding}\"\\u001b[2J\":1, /* \x1b]0;x\x07\u{9b} */ \"entities\":[{{\"id\":\"\\u001b\\n\",\"x\":1}}]}}"
    );
    let report = load_text(text).unwrap_err().to_string();
    assert!(report.contains("scene.json:1:5037") && report.len() < 1500, "{report}");
    assert!(!report.contains(|character: char| character.is_control() && character != '\n'), "{report:?}");
}

#[test]
fn input_adds_and_rebinds_actions() {
    let input = json!({"buttons": {"fire": ["f", "MOUSELEFT"], "jump": ["W"]}, "axes": {"aim": {"positive": ["E"]}}});
    let actions = load_scene(with_key(create_scene(2, json!([])), "input", input)).unwrap().actions;
    let binding = |name: &str| actions.iter().find(|action| *action.name == *name).unwrap().binding.clone();
    assert_eq!(binding("fire"), Binding::Button(vec![InputSource::F, InputSource::MouseLeft]));
    assert_eq!(binding("jump"), Binding::Button(vec![InputSource::W]));
    assert_eq!(binding("interact"), Binding::Button(vec![]));
    assert_eq!(
        binding("vertical"),
        Binding::Axis { negative: vec![InputSource::S, InputSource::Down], positive: vec![InputSource::Up] }
    );
    assert_rejected(
        load_scene(with_key(create_scene(2, json!([])), "input", json!({"buttons": {"fire": ["Spce"]}}))),
        &["`Space`"],
    );
    assert_rejected(
        load_scene(with_key(create_scene(2, json!([])), "input", json!({"axes": {"jump": {}}}))),
        &["already a button"],
    );
}

#[test]
fn keys_beside_a_list_of_colliders_are_its_defaults() {
    let fields = json!({"friction": 0.9, "colliders": [{"shape": "circle"}, {"friction": 0, "offset": [1, 2, 3]}]});
    let scene = load_scene(create_scene(2, json!([create_body(2, fields)]))).unwrap();
    let expected = [
        Collider { friction: 0.9, ..Collider::ball(0.5) },
        Collider { friction: 0.0, offset: vec3(1.0, 2.0, 0.0), ..Collider::default() },
    ];
    assert_eq!(get_component::<RigidBody>(&scene.entities[0]).colliders, expected);
}

#[test]
fn indices_may_be_triples_or_a_flat_list() {
    let mesh = |indices: Json| {
        let points = json!([[0, 0, 0], [1, 0, 0], [0, 0, 1]]);
        let fields = json!({"body_type": "static", "shape": "triangles", "points": points, "indices": indices});
        load_scene(create_scene(3, json!([create_body(3, fields)]))).unwrap().entities
    };
    assert_eq!(mesh(json!([0, 1, 2])), mesh(json!([[0, 1, 2]])));
}

#[test]
fn the_project_is_the_nearest_directory_with_a_project_file_and_reads_stay_inside_it() {
    let outer = tempfile::tempdir().unwrap();
    let root = outer.path().join("my game");
    std::fs::create_dir_all(root.join("levels")).unwrap();
    std::fs::write(outer.path().join("private.json"), CLEAN).unwrap();
    std::fs::write(root.join("levels/one.json"), CLEAN).unwrap();
    assert_eq!(Project::locate(&root.join("levels/one.json")).unwrap().1, "one.json");
    assert_eq!(Project::start_scene(&root), Ok(None));

    let manifest = |scene: &str| {
        let text = json!({"format": "faset.project", "version": 1, "editor": {}, "start_scene": scene}).to_string();
        std::fs::write(root.join("project.faset.json"), text).unwrap();
        Project::start_scene(&root)
    };
    assert_rejected(manifest("../private.json"), &["leaves the project"]);
    assert_rejected(manifest("levels/One.json"), &["did you mean `one.json`"]);
    assert_eq!(manifest("levels\\one.json"), Ok(Some(root.join("levels/one.json"))));

    let (project, file) = Project::locate(&root.join("levels/one.json")).unwrap();
    assert_eq!((file.as_str(), project.scene_files()), ("levels/one.json", vec![file.clone()]));
    assert_rejected(project.read("levels/../../private.json"), &["leaves the project"]);
    assert_rejected(project.read("levels"), &["is a directory"]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outer.path(), root.join("link")).unwrap();
        assert_rejected(project.read("link/private.json"), &["link that leaves the project"]);
    }
    assert!(["/etc/hosts", "\\\\server\\share", "c:x", "a/../.."].iter().all(|path| normalize_path(path).is_err()));
}

#[test]
fn the_schema_has_a_behaviors_fields_with_their_docs_and_defaults() {
    let schema = build_schema(&create_library());
    let cases = schema["definitions"]["component"]["allOf"].as_array().unwrap();
    let fields = |name: &str| {
        let case = cases.iter().find(|case| case["if"]["properties"]["type"]["const"] == name).unwrap();
        &case["then"]["properties"]["fields"]["properties"]
    };
    assert_eq!(fields("test.watcher")["timeout"], json!({"type": "number", "default": 0.3}));
    assert_eq!(fields("test.watcher")["target"]["description"], "The watched entity.");
    assert_eq!(fields("faset.rigid_body_3d")["body_type"]["enum"][1], "static");
}
