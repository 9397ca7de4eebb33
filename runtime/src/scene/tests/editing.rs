//! Setting one field, in a component and in a file.

use super::*;
use crate::jsonc::ValueErrors;
use crate::scene::{SceneWriter, set_component_field};
use faset_gameplay::Component;
use faset_gameplay::serialization::Value;
use std::sync::LazyLock;

fn apply_field(component: impl Into<Component>, field: &str, value: Json) -> Result<Component, ValueErrors> {
    set_component_field(&component.into(), field, &Value::of(&value), Dimension::Two)
}

fn create_writer<'a>(project: &'a Project, scene: &'a Scene) -> SceneWriter<'a> {
    static LIBRARY: LazyLock<Library> = LazyLock::new(create_library);
    SceneWriter { project, scene, library: &LIBRARY }
}

#[test]
fn a_field_is_set_from_its_scene_form() {
    let ball = RigidBody::fixed(Collider { friction: 0.7, ..Collider::ball(2.0) });
    let with_shape = |shape| RigidBody::fixed(Collider { shape, ..ball.colliders[0].clone() }).into();
    assert_eq!(apply_field(ball.clone(), "radius", json!(3)), Ok(with_shape(Shape::Ball { radius: 3.0 })));
    assert_eq!(apply_field(ball.clone(), "shape", json!("Box")), Ok(with_shape(Collider::default().shape)));
    assert!(apply_field(ball, "radus", json!(3)).unwrap_err().to_string().contains("did you mean `radius`"));

    let create_compound = |sensor| {
        let colliders = [Collider::ball(1.0), Collider::default()].map(|collider| Collider { sensor, ..collider });
        RigidBody { colliders: colliders.into(), ..RigidBody::default() }
    };
    assert_eq!(apply_field(create_compound(false), "sensor", json!(true)), Ok(create_compound(true).into()));

    let joint = Joint { first: Entity::new(3, 1), ..Joint::default() };
    assert_eq!(
        apply_field(joint.clone(), "break_force", json!(5)),
        Ok(Joint { break_force: Some(5.0), ..joint.clone() }.into())
    );
    assert!(apply_field(joint, "first", json!("crate")).is_err());
}

#[test]
fn writing_back_changes_one_value_and_keeps_every_other_byte() {
    let before = "\u{feff}// Été\r\n{\"format\": \"faset.scene\", \"version\": 1, \"dimension\": 2, \"entities\": [\r\n\
        {\"id\": \"eye\", \"components\": [{\"type\": \"faset.camera\"}, {\"type\": \"test.watcher\", \"fields\": {\r\n\
        \t\"timeout\": 1.50, // seconds\r\n}},]}]}\r\n";
    let encode = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("scene.json");
    let cases = [
        ("test.watcher", "timeout", json!(2.5), "1.50", "2.5"),
        ("test.watcher", "target", json!("eye"), "\"timeout\"", "\"target\": \"eye\",\r\n\t\"timeout\""),
        (
            "faset.camera",
            "fov",
            json!(70),
            "\"type\": \"faset.camera\"",
            "\"fields\": {\"fov\": 70}, \"type\": \"faset.camera\"",
        ),
        (
            "faset.transform",
            "position",
            json!([1, 2]),
            "{\"type\": \"faset.camera",
            "{\"type\": \"faset.transform\", \"fields\": {\"position\": [1, 2]}}, {\"type\": \"faset.camera",
        ),
        ("", "gravity", json!([0, -2]), "\"entities\"", "\"simulation\": {\"gravity\": [0, -2]}, \"entities\""),
    ];
    for (component, field, value, old, new) in cases {
        std::fs::write(&path, encode(before)).unwrap();
        let (project, file) = Project::locate(&path).unwrap();
        let scene = Scene::load(&project, &file, &create_library(), ExternalReferences::Rejected).unwrap();
        assert_rejected(
            create_writer(&project, &scene).set_field("nobody", component, field, &value),
            &["no entity `nobody`"],
        );
        match component {
            "" => create_writer(&project, &scene).set_simulation_field(field, &value).unwrap(),
            _ => create_writer(&project, &scene).set_field("eye", component, field, &value).unwrap(),
        }
        assert!(std::fs::read(&path).unwrap() == encode(&before.replace(old, new)), "{field}");
        Scene::load(&project, &file, &create_library(), ExternalReferences::Rejected).unwrap();
    }
}

#[test]
fn a_nested_field_is_written_back_without_its_siblings() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("scene.json");
    let format_scene = |fields: &str| {
        let entity = format!(r#"{{"id": "eye", "components": [{{"type": "test.watcher", "fields": {fields}}}]}}"#);
        format!(r#"{{"format": "faset.scene", "version": 1, "entities": [{entity}]}}"#)
    };
    std::fs::write(&path, format_scene(r#"{"target": "eye"}"#)).unwrap();
    let (project, file) = Project::locate(&path).unwrap();
    let scene = Scene::load(&project, &file, &create_library(), ExternalReferences::Rejected).unwrap();
    std::fs::write(&path, format_scene(r#"{"target": "eye", "motor": {"speed": 7, "jump_height": 2}}"#)).unwrap();
    create_writer(&project, &scene).set_field("eye", "test.watcher", "motor/speed", &json!(9)).unwrap();
    assert_eq!(
        std::fs::read_to_string(&path).unwrap(),
        format_scene(r#"{"target": "eye", "motor": {"speed": 9, "jump_height": 2}}"#)
    );
}

#[test]
fn a_written_back_field_loads_as_the_component_that_the_edit_produced() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("scene.json");
    let bodies = [
        json!({"shape": "circle", "radius": 2}),
        json!({"radius": 2, "half_height": 1, "shape": "capsule", "friction": 0.5}),
        json!({"friction": 0.2, "colliders": [{"shape": "circle", "radius": 2}, {"friction": 0.7}]}),
        json!({"shape": "circle", "radius": 2, "colliders": [{}, {"offset": [1, 0]}]}),
    ];
    let changes =
        [("shape", json!("box")), ("shape", json!("circle")), ("friction", json!(0.9)), ("bullet", json!(true))];
    for fields in &bodies {
        for (field, value) in &changes {
            std::fs::write(&path, format!("{:#}", create_scene(2, json!([create_body(2, fields.clone())])))).unwrap();
            let (project, file) = Project::locate(&path).unwrap();
            let reload = || Scene::load(&project, &file, &create_library(), ExternalReferences::Rejected).unwrap();
            let scene = reload();
            let edited = apply_field(scene.entities[0].components[0].clone(), field, value.clone()).unwrap();
            create_writer(&project, &scene).set_field("crate", "faset.rigid_body", field, value).unwrap();
            assert_eq!(reload().entities[0].components, [edited], "{field} = {value} in {fields}");
        }
    }
}

#[test]
fn a_value_that_would_make_the_file_invalid_is_not_written_back() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("scene.json");
    let watcher = create_entity("eye", json!({"test.watcher": {"target": "crate"}}));
    let text = create_scene(2, json!([create_body(2, json!({"shape": "circle"})), watcher])).to_string();
    std::fs::write(&path, &text).unwrap();
    let (project, file) = Project::locate(&path).unwrap();
    let scene = Scene::load(&project, &file, &create_library(), ExternalReferences::Rejected).unwrap();
    // Each is valid in a game in which an edit has changed the shape, or gameplay has spawned the entity.
    for (entity, component, field, value, cause) in [
        ("crate", "faset.transform", "scale", json!([1, 2]), "uniform scale"),
        ("crate", "faset.rigid_body", "half_height", json!(2), "has no `half_height`"),
        ("eye", "test.watcher", "target", json!("spawn:7"), "spawn:7"),
    ] {
        assert_rejected(create_writer(&project, &scene).set_field(entity, component, field, &value), &[cause]);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}
