//! Scenes that are well-formed JSON and have invalid values.

use super::*;
use crate::scene::{EntityContext, ParsedScene, validate_component};

#[test]
fn an_invalid_body_is_rejected_with_its_entity_and_field() {
    for dimension in [2, 3] {
        let ball_name = if dimension == 2 { "circle" } else { "sphere" };
        let massless = if dimension == 2 { "chain" } else { "triangles" };
        let triangle = json!([[0, 0, 0], [1, 0, 0], [0, 1, 0]]);
        let indices = if dimension == 2 { Json::Null } else { json!([0, 1, 2]) };
        let cases = [
            (json!({"restituion": 1}), "did you mean `restitution`"),
            (json!({"density": 0}), "`density`"),
            (json!({"density": 1e30}), "resulting mass"),
            (json!({"friction": -1}), "`friction`"),
            (json!({"restitution": 1.5}), "`restitution`"),
            (json!({"body_type": "soft"}), "dynamic, static, kinematic"),
            (json!({"gravity_scale": 1e39}), "`gravity_scale`"),
            (json!({"linear_damping": "inf"}), "`linear_damping`"),
            (json!({"mass": 0}), "`mass`"),
            (json!({"half_extents": [1, 0, 1]}), "`half_extents`"),
            (json!({"half_extents": [1, 1e9, 1]}), "after scaling"),
            (json!({"radius": 1}), "has no `radius`"),
            (json!({"shape": ball_name, "radius": -1}), "`radius`"),
            (json!({"shape": if dimension == 2 { "sphere" } else { "circle" }}), ball_name),
            (json!({"shape": "convex"}), "convex shape needs"),
            (json!({"shape": "convex", "points": "none"}), "expected a list"),
            (json!({"shape": "convex", "points": [[0, 0, 0], [1, 1, 0], [2, 2, 0], [3, 3, 0]]}), "collinear"),
            (json!({"shape": massless, "points": triangle, "indices": indices}), "static or kinematic"),
            (json!({"colliders": []}), "`colliders`"),
            (json!({"colliders": [{}, {"friction": -1}]}), "`colliders[1].friction`"),
        ];
        for (fields, cause) in cases {
            assert_rejected(
                load_scene(create_scene(dimension, json!([create_body(dimension, fields)]))),
                &["`crate`", cause],
            );
        }
        let load_scaled = |scale: Json, fields: Json| {
            let components =
                json!({"faset.transform": {"scale": scale}, format!("faset.rigid_body_{dimension}d"): fields});
            load_scene(create_scene(dimension, json!([create_entity("crate", components)])))
        };
        assert_rejected(load_scaled(json!([0, 1, 1]), json!({})), &["`crate`", "`scale`"]);
        assert_rejected(load_scaled(json!([1, 2, 1]), json!({"shape": ball_name})), &["uniform scale"]);
        assert!(load_scaled(json!([-2, 2, 2]), json!({"shape": ball_name, "half_extents": [1, 1, 1]})).is_ok());
        assert_rejected(
            load_scene(create_scene(dimension, json!([create_body(5 - dimension, json!({}))]))),
            &["`dimension`"],
        );
        let child = with_key(create_body(dimension, json!({})), "parent", json!("cart"));
        assert_rejected(load_scene(create_scene(dimension, json!([{"id": "cart"}, child]))), &["`crate`", "root"]);
    }
}

#[test]
fn degenerate_shapes_are_rejected_by_name() {
    let load_static = |dimension, fields| {
        load_scene(create_scene(
            dimension,
            json!([create_body(dimension, with_key(fields, "body_type", json!("static")))]),
        ))
    };
    let square = json!([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]);
    assert_rejected(load_static(3, json!({"shape": "convex", "points": square})), &["convex", "coplanar"]);
    assert_rejected(
        load_static(2, json!({"shape": "chain", "points": [[1, 0], [1, 0], [1, 0]]})),
        &["chain", "coincident"],
    );
    assert_rejected(load_static(3, json!({"shape": "chain", "points": square})), &["for 2D scenes"]);
    assert_rejected(
        load_static(3, json!({"shape": "triangles", "points": square, "indices": [0, 1, 4]})),
        &["from 0 to 3"],
    );
    assert_rejected(
        load_static(3, json!({"shape": "triangles", "points": square, "indices": [0, 1, 1]})),
        &["no area"],
    );
}

#[test]
fn an_error_in_a_collider_is_reported_where_it_is_written() {
    let find_highlight =
        |fields| get_highlighted_text(&load_scene(create_scene(2, json!([create_body(2, fields)]))).unwrap_err());
    assert_eq!(find_highlight(json!({"friction": 1, "colliders": [{"friction": -2}]})), "-2");
    assert_eq!(find_highlight(json!({"friction": -3, "colliders": [{"friction": 1}, {}]})), "-3");
}

#[test]
fn a_joint_needs_two_bodies_and_fields_of_its_kind() {
    let load_joint = |fields| {
        load_scene(create_scene(
            2,
            json!([create_body(2, json!({})), {"id": "ghost"}, create_entity("pin", json!({"faset.joint": fields}))]),
        ))
    };
    assert_rejected(load_joint(json!({})), &["`pin`", "`first`"]);
    assert_rejected(load_joint(json!({"first": "crat"})), &["did you mean `crate`"]);
    assert_rejected(load_joint(json!({"first": "ghost"})), &["has no body"]);
    assert_rejected(load_joint(json!({"first": "crate", "second": "crate"})), &["to itself"]);
    assert_rejected(load_joint(json!({"first": "crate", "kind": "ball"})), &["hinge"]);
    assert_rejected(
        load_joint(json!({"first": "crate", "kind": "rope", "motor_speed": 1})),
        &["a rope joint does not use"],
    );
    assert_rejected(
        load_joint(json!({"first": "crate", "kind": "hinge", "limits": [1, 0]})),
        &["`limits[0]` (1) must not exceed `limits[1]` (0)"],
    );
    assert_rejected(load_joint(json!({"first": "crate", "kind": "hinge", "limits": [-45, 45]})), &["found -45"]);
}

#[test]
fn entities_are_unique_and_their_parents_exist() {
    let load_entities = |entities| load_scene(create_scene(3, entities));
    assert_rejected(load_entities(json!([{"id": "twin"}, {"id": "twin"}])), &["`twin`", "already has this id"]);
    assert_rejected(load_entities(json!([{"name": "Nobody"}])), &["needs an `id`"]);
    assert_rejected(
        load_entities(json!([{"id": "hen", "parent": "egg"}, {"id": "egg", "parent": "hen"}])),
        &["hen -> egg -> hen"],
    );
    assert_rejected(load_entities(json!([{"id": "hen"}, {"id": "egg", "parent": "hem"}])), &["did you mean `hen`"]);
    assert_rejected(
        load_entities(json!([{"id": "a", "components": [{"type": "faset.text"}, {"type": "faset.text"}]}])),
        &["already has"],
    );
    assert_rejected(
        load_entities(json!([{"id": "a", "components": [{"type": "faset.text", "version": 2}]}])),
        &["newer"],
    );
    assert_rejected(
        load_entities(json!([create_entity("a", json!({"test.wacher": {}}))])),
        &["did you mean `test.watcher`"],
    );
}

#[test]
fn all_errors_are_in_one_report() {
    let entities = json!([
        create_body(2, json!({"density": "heavy", "frction": 1, "restitution": 2})),
        create_entity(
            "eye",
            json!({"test.watcher": {"target": "nothing", "timeout": true}, "faset.camera": {"fov": 0}})
        ),
    ]);
    let report = load_scene(with_key(create_scene(2, entities), "simulation", json!({"fixed_delta": 0})))
        .unwrap_err()
        .to_string();
    assert_eq!(report.matches("error:").count(), 7, "{report}");
}

#[test]
fn references_are_numbered_across_an_entitys_components() {
    let both = create_entity("both", json!({"test.watcher": {"target": "both"}, "faset.joint": {"first": "crate"}}));
    let scene = load_scene(create_scene(2, json!([create_body(2, json!({})), both]))).unwrap();
    let both = &scene.entities[1];
    assert_eq!(both.references, ["crate".into(), "both".into()]);
    assert_eq!(get_component::<Joint>(both).first, Entity::placeholder(0));
    assert_eq!(
        both.behaviors[0].state.get("target"),
        Some(&faset_gameplay::serialization::Value::Entity(Entity::placeholder(1)))
    );
    assert_eq!(both.behaviors[0].explicit_fields, ["target"]);
}

#[test]
fn a_spawned_template_may_have_external_references() {
    let text =
        create_scene(2, json!([create_entity("eye", json!({"test.watcher": {"target": "player"}}))])).to_string();
    let project = Project::in_memory([("eye.json".to_owned(), text.into_bytes())]);
    let parsed = ParsedScene::read(&project, "eye.json").unwrap();
    assert_eq!(parsed.behavior_types(), [("test.watcher".to_owned(), vec!["eye".to_owned()])]);
    assert_eq!(
        parsed.validate(&create_library(), ExternalReferences::Allowed).unwrap().entities[0].references,
        ["player".into()]
    );
    assert_rejected(
        Scene::load(&project, "eye.json", &create_library(), ExternalReferences::Rejected),
        &["unknown entity `player`"],
    );
}

#[test]
fn components_from_gameplay_are_validated_like_those_from_scenes() {
    let find_invalid_fields = |component: faset_gameplay::Component, transform| {
        let errors = validate_component(
            &component,
            EntityContext { transform: &transform, has_parent: false, dimension: Dimension::Two },
        );
        errors.iter().map(|error| error.path_string()).collect::<Vec<_>>()
    };
    let (upright, tilted) = (Transform::default(), Transform { rotation: Vec3::X, ..Transform::default() });
    assert!(find_invalid_fields(RigidBody::dynamic(Collider::cuboid(vec3(1.0, 1.0, 0.0))).into(), upright).is_empty());
    assert_eq!(find_invalid_fields(RigidBody::default().into(), tilted), ["rotation"]);
    assert_eq!(find_invalid_fields(RigidBody::dynamic(Collider::ball(f32::NAN)).into(), upright), ["radius"]);
    assert_eq!(find_invalid_fields(Transform::at(Vec3::NAN).into(), upright), ["position"]);
    assert_eq!(
        find_invalid_fields(Sprite { texture: "../x.png".into(), ..Sprite::default() }.into(), upright),
        ["texture"]
    );
}
