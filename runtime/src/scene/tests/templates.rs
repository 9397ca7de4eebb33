//! Instances of other scene files.

use super::*;

fn create_door() -> Json {
    let frame = create_entity("frame", json!({"faset.transform": {"position": [1, 0], "scale": [2, 2]}}));
    let leaf =
        create_entity("leaf", json!({"faset.transform": {"position": [0, 1]}, "test.watcher": {"target": "frame"}}));
    create_scene(2, json!([frame, with_key(leaf, "parent", json!("frame")), {"id": "knob", "parent": "leaf"}]))
}

fn create_scene_with_instances(instances: Json) -> Json {
    with_key(create_scene(2, json!([])), "instances", instances)
}

/// A level with one door, whose instance also has `keys`.
fn load_door_instance(keys: Json) -> Result<Scene, FileError> {
    let instance = with_key(with_key(keys, "id", json!("door1")), "source", json!("parts\\door.json"));
    load_json_files([
        ("level.json", create_scene_with_instances(json!([instance]))),
        ("parts/door.json", create_door()),
    ])
}

fn find_part<'a>(scene: &'a Scene, name: &str) -> &'a SceneEntity {
    let members = &scene.entities.iter().find_map(|entity| entity.instance.as_ref()).unwrap().members;
    let (_, id) = members.iter().find(|(source, _)| **source == *name).unwrap();
    scene.entities.iter().find(|entity| entity.id == *id).unwrap()
}

fn create_override(object: &str, component: &str, field: &str, value: Json) -> Json {
    json!({"address": {"object": object, "component": component, "field": field}, "value": value})
}

#[test]
fn ids_match_faset_and_parents_and_references_use_them() {
    let scene = load_door_instance(json!({"position": [10, 0]})).unwrap();
    let (frame, leaf) = (find_part(&scene, "frame"), find_part(&scene, "leaf"));
    // From the SHA-256 of ["level",["door1"],"frame"], as sha256sum gives it.
    assert_eq!(&*frame.id, "4dd0cf13-fd76-5c36-a853-d6995e666a26");
    assert_eq!((leaf.parent.as_ref(), &leaf.references[0]), (Some(&frame.id), &frame.id));
    assert_eq!((frame.transform.position.x, leaf.transform.position.x), (11.0, 0.0));
    assert_eq!(scene.files, ["level.json", "parts/door.json"]);
}

#[test]
fn an_instance_adds_overrides_suppresses_and_reparents() {
    let scene = load_door_instance(json!({
        "additions": [with_key(create_entity("sign", json!({"faset.text": {}})), "parent", json!("frame"))],
        "overrides": [create_override("sign", "faset.text", "text", json!("Exit")), create_override("leaf", "test.watcher", "target", json!("sign"))],
        "suppressed": [{"object": "knob"}],
        "reparents": [{"object": {"object": "leaf"}, "parent": null, "keep_world": true}],
    }));
    let scene = scene.unwrap();
    let (leaf, sign) = (find_part(&scene, "leaf"), find_part(&scene, "sign"));
    assert_eq!((scene.entities.len(), &*get_component::<Text>(sign).text), (3, "Exit"));
    assert_eq!((&leaf.parent, &leaf.references[0]), (&None, &sign.id));
    assert_eq!((leaf.transform.position, leaf.transform.scale), (vec3(1.0, 2.0, 0.0), vec3(2.0, 2.0, 1.0)));
    assert_eq!(load_door_instance(json!({"suppressed": [{"object": "leaf"}]})).unwrap().entities.len(), 1);
}

#[test]
fn an_override_of_a_nested_entity_keeps_the_inner_instance_offset() {
    let inner = json!({"id": "front", "source": "door.json", "position": [5, 0]});
    let house = with_key(create_scene_with_instances(json!([inner])), "entities", json!([{"id": "roof"}]));
    let mut rotation = create_override("frame", "faset.transform", "rotation", json!([0, 0, 1]));
    rotation["address"]["path"] = json!(["front"]);
    let level = create_scene_with_instances(
        json!([{"id": "house", "source": "house.json", "position": [0, 7], "overrides": [rotation]}]),
    );
    let scene = load_json_files([("level.json", level), ("house.json", house), ("door.json", create_door())]).unwrap();
    let frame = find_part(&scene, "front/frame").transform;
    assert_eq!((frame.position, frame.rotation), (vec3(6.0, 7.0, 0.0), Vec3::Z));
}

#[test]
fn a_reference_resolves_in_the_innermost_scope() {
    let create_watcher = |id: &str, target: &str| create_entity(id, json!({"test.watcher": {"target": target}}));
    let inner =
        create_scene(2, json!([create_watcher("a", "a"), create_watcher("to b", "b"), create_watcher("to c", "c")]));
    let middle = with_key(
        create_scene_with_instances(json!([{"id": "in", "source": "inner.json"}])),
        "entities",
        json!([{"id": "a"}, {"id": "b"}]),
    );
    let scene_entities = json!([{"id": "a"}, {"id": "b"}, create_watcher("c", "mid/in/a")]);
    let level = with_key(
        create_scene_with_instances(json!([{"id": "mid", "source": "middle.json"}])),
        "entities",
        scene_entities,
    );
    let scene = load_json_files([("level.json", level), ("middle.json", middle), ("inner.json", inner)]).unwrap();
    assert_eq!(find_part(&scene, "in/a").references[0], find_part(&scene, "in/a").id);
    assert_eq!(find_part(&scene, "in/to b").references[0], find_part(&scene, "b").id);
    assert_eq!(&*find_part(&scene, "in/to c").references[0], "c");
    assert_eq!(scene.entities[2].references[0], find_part(&scene, "in/a").id);
}

#[test]
fn an_override_can_change_a_shape() {
    let ball = create_scene(2, json!([create_body(2, json!({"shape": "circle", "radius": 2}))]));
    let overrides = [create_override("crate", "faset.rigid_body_2d", "shape", json!("box"))];
    let level = create_scene_with_instances(json!([{"id": "one", "source": "ball.json", "overrides": overrides}]));
    let scene = load_json_files([("level.json", level), ("ball.json", ball)]).unwrap();
    assert_eq!(*get_component::<RigidBody>(&scene.entities[0]), RigidBody::default());
}

#[test]
fn an_override_of_a_collider_key_sets_the_default_for_the_list() {
    let compound = create_scene(2, json!([create_body(2, json!({"colliders": [{}, {"friction": 0.1}]}))]));
    let overrides = [create_override("crate", "faset.rigid_body_2d", "friction", json!(0.9))];
    let level = create_scene_with_instances(json!([{"id": "one", "source": "compound.json", "overrides": overrides}]));
    let scene = load_json_files([("level.json", level), ("compound.json", compound)]).unwrap();
    let colliders = &get_component::<RigidBody>(&scene.entities[0]).colliders;
    assert_eq!([colliders[0].friction, colliders[1].friction], [0.9, 0.1]);
}

#[test]
fn an_overridden_size_that_the_overridden_shape_does_not_use_is_rejected() {
    let ball = create_scene(2, json!([create_body(2, json!({"shape": "circle"}))]));
    let overrides = [("radius", json!(2)), ("shape", json!("box"))]
        .map(|(field, value)| create_override("crate", "faset.rigid_body_2d", field, value));
    let level = create_scene_with_instances(json!([{"id": "one", "source": "ball.json", "overrides": overrides}]));
    assert_rejected(load_json_files([("level.json", level), ("ball.json", ball)]), &["has no `radius`"]);
}

#[test]
fn an_invalid_address_is_reported_in_the_instance() {
    let load_override = |change| load_door_instance(json!({"overrides": [change]}));
    let cases = [
        (load_override(create_override("laef", "faset.transform", "scale", json!([1, 1]))), "\"laef\"", "`leaf`"),
        (
            load_override(create_override("leaf", "faset.transfrom", "scale", json!([1, 1]))),
            "\"faset.transfrom\"",
            "`faset.transform`",
        ),
        (load_override(create_override("leaf", "test.watcher", "timeuot", json!(1))), "\"timeuot\"", "`timeout`"),
        (load_override(create_override("leaf", "test.watcher", "timeout", json!(true))), "true", "expected a number"),
        (
            load_door_instance(json!({"suppressed": [{"path": ["none"], "object": "leaf"}]})),
            "\"none\"",
            "unknown instance",
        ),
    ];
    for (result, highlight, cause) in cases {
        assert_eq!(get_highlighted_text(result.as_ref().unwrap_err()), highlight);
        assert_rejected(result, &["level.json:", cause]);
    }
    assert_rejected(
        load_door_instance(json!({"reparents": [{"object": {"object": "frame"}, "parent": {"object": "knob"}}]})),
        &["cycle"],
    );
    let watch_knob = [create_override("leaf", "test.watcher", "target", json!("knob"))];
    assert_rejected(
        load_door_instance(json!({"overrides": watch_knob, "suppressed": [{"object": "knob"}]})),
        &["suppressed"],
    );
}

#[test]
fn a_template_error_is_reported_once_in_its_own_file() {
    let twice = create_scene_with_instances(
        json!([{"id": "a", "source": "invalid.json"}, {"id": "b", "source": "./invalid.json"}]),
    );
    let invalid = create_scene(2, json!([create_body(2, json!({"density": -1}))]));
    assert_rejected(
        load_json_files([("level.json", twice), ("invalid.json", invalid)]),
        &["invalid.json:", "`density`"],
    );
}

#[test]
fn sources_exist_and_form_no_cycle() {
    let create_user_of = |source: &str| create_scene_with_instances(json!([{"id": "one", "source": source}]));
    assert_rejected(load_scene(create_user_of("gone.json")), &["gone.json does not exist"]);
    assert_rejected(load_scene(create_user_of("../up.json")), &["leaves the project"]);
    assert_rejected(
        load_json_files([("a.json", create_user_of("b.json")), ("b.json", create_user_of("a.json"))]),
        &["a.json -> b.json -> a.json"],
    );
    let twins =
        create_scene_with_instances(json!([{"id": "a", "source": "door.json"}, {"id": "a", "source": "door.json"}]));
    assert_rejected(load_json_files([("level.json", twins), ("door.json", create_door())]), &["another instance"]);
}
