//! Scenes that are large, or too large.

use super::*;
use crate::limits;
use faset_gameplay::Component;
use std::sync::Arc;

/// Loads a scene with `levels` levels of templates, in which each has `width` instances of the next.
fn load_nested_templates(levels: usize, width: usize) -> Result<Scene, FileError> {
    let file = |level: usize| {
        let instance = |index: usize| json!({"id": index.to_string(), "source": format!("{}.json", level + 1)});
        let instances: Vec<_> = (0..if level < levels { width } else { 0 }).map(instance).collect();
        (
            format!("{level}.json"),
            with_key(create_scene(2, json!([{"id": "a"}])), "instances", json!(instances)).to_string().into(),
        )
    };
    Scene::load(&Project::in_memory((0..=levels).map(file)), "0.json", &create_library(), ExternalReferences::Rejected)
}

#[test]
fn templates_nest_32_deep_and_no_deeper() {
    assert_eq!(load_nested_templates(limits::TEMPLATE_DEPTH, 1).unwrap().entities.len(), limits::TEMPLATE_DEPTH + 1);
    assert_rejected(load_nested_templates(limits::TEMPLATE_DEPTH + 1, 1), &["deeper than the limit of 32"]);
}

#[test]
fn an_exponential_expansion_is_rejected_before_it_is_built() {
    assert_rejected(load_nested_templates(30, 10), &["expand past the limit"]);
}

#[test]
fn a_chain_of_100_000_parents_loads() {
    let link = |index: usize| format!(r#"{{"id":"{index}","parent":"{}"}},"#, index + 1);
    let chain: String = (0..100_000).map(link).collect();
    let text = |last: &str| format!(r#"{{"format":"faset.scene","version":1,"entities":[{chain}{last}]}}"#);
    assert_eq!(load_text(text(r#"{"id":"100000"}"#)).unwrap().entities.len(), 100_001);
    assert_rejected(load_text(text(r#"{"id":"100000","parent":"0"}"#)), &["cycle"]);
}

#[test]
fn deep_nesting_is_assert_rejected() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    let text = create_scene(2, json!([{"id": "a", "origin": 0}]))
        .to_string()
        .replace("\"origin\":0", &format!("\"origin\":{deep}"));
    assert_rejected(load_text(text), &["deeper than the limit of 128"]);
}

#[test]
fn a_report_stops_at_its_limit() {
    let entities: Vec<_> = (0..5000).map(|index| json!({"id": index.to_string(), "parent": "nobody"})).collect();
    let report = load_scene(create_scene(2, json!(entities))).unwrap_err().to_string();
    assert_eq!(report.matches("error:").count(), crate::jsonc::MAX_ERRORS);
    assert!(report.ends_with("there may be more."));
}

#[test]
fn equal_components_share_their_memory() {
    let scene = load_scene(create_scene(
        2,
        json!([create_body(2, json!({})), with_key(create_body(2, json!({})), "id", json!("twin"))]),
    ))
    .unwrap();
    let [Component::RigidBody(first), Component::RigidBody(second)] =
        [0, 1].map(|index| &scene.entities[index].components[0])
    else {
        panic!("both have a body")
    };
    assert!(Arc::ptr_eq(first, second));
}

fn load_repeated_template(count: usize, member: Json, scene_entities: Json) -> Result<Scene, FileError> {
    let instances: Vec<_> = (0..count).map(|index| json!({"id": index.to_string(), "source": "one.json"})).collect();
    load_json_files([
        ("crowd.json", with_key(create_scene(2, scene_entities), "instances", json!(instances))),
        ("one.json", create_scene(2, json!([member]))),
    ])
}

#[test]
fn errors_in_a_repeated_template_do_not_hide_other_errors() {
    let member = create_entity("eye", json!({"test.watcher": {"target": "nobody"}, "faset.text": {"size": -1}}));
    let report =
        load_repeated_template(20_000, member, json!([{"id": "loop", "parent": "loop"}])).unwrap_err().to_string();
    assert_eq!(report.matches("error:").count(), 3, "{report}");
}

#[test]
fn the_expansion_limit_counts_the_memory_of_behavior_fields() {
    let member = create_entity("eye", json!({"test.watcher": {"path": vec![0; 50_000]}}));
    assert!(load_repeated_template(1000, member, json!([])).unwrap_err().to_string().contains("expand past the limit"));
}
