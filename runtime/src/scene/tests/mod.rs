//! Fixtures for the tests of scenes and replays.

mod editing;
mod limits;
mod parsing;
mod templates;
mod validation;

use super::{ExternalReferences, Project, Scene, SceneEntity};
use crate::{FileError, Library};
use faset_gameplay::prelude::*;
use faset_gameplay::{Builtin, Registration};
use serde_json::{Value as Json, json};

/// A behavior with an entity reference and a defaulted field.
#[behavior("test.watcher")]
struct Watcher {
    /// The watched entity.
    target: Entity,
    #[default(0.3)]
    timeout: f32,
    motor: faset_gameplay::Motor,
}

impl Behavior for Watcher {}

pub fn create_library() -> Library {
    extern "C" fn behaviors() -> faset_gameplay::abi::OwnedGuest {
        faset_gameplay::create_guest(vec![Registration::of::<Watcher>()])
    }
    Library::linked(behaviors).unwrap()
}

/// Loads the first of `files` as a scene.
pub fn load_files<const N: usize>(files: [(&str, Vec<u8>); N]) -> Result<Scene, FileError> {
    let first = files[0].0;
    let project = Project::in_memory(files.map(|(name, bytes)| (name.to_owned(), bytes)));
    Scene::load(&project, first, &create_library(), ExternalReferences::Rejected)
}

pub fn load_json_files<const N: usize>(files: [(&str, Json); N]) -> Result<Scene, FileError> {
    load_files(files.map(|(name, json)| (name, serde_json::to_vec_pretty(&json).unwrap())))
}

pub fn load_scene(scene: Json) -> Result<Scene, FileError> {
    load_json_files([("scene.json", scene)])
}

pub fn load_text(text: impl Into<Vec<u8>>) -> Result<Scene, FileError> {
    load_files([("scene.json", text.into())])
}

pub fn create_scene(dimension: u8, entities: Json) -> Json {
    json!({"format": "faset.scene", "version": 1, "id": "level", "dimension": dimension, "entities": entities})
}

/// An entity from an object that maps each component's type to its fields.
pub fn create_entity(id: &str, components: Json) -> Json {
    let components = components
        .as_object()
        .unwrap()
        .iter()
        .map(|(scene_type, fields)| json!({"type": scene_type, "fields": fields}));
    json!({"id": id, "components": components.collect::<Vec<_>>()})
}

pub fn with_key(mut object: Json, key: &str, value: Json) -> Json {
    object[key] = value;
    object
}

pub fn create_body(dimension: u8, fields: Json) -> Json {
    create_entity("crate", json!({format!("faset.rigid_body_{dimension}d"): fields}))
}

pub fn get_component<T: Builtin>(entity: &SceneEntity) -> &T {
    entity.components.iter().find_map(T::of).unwrap()
}

/// Asserts that there is exactly one error, and that its report contains each of `words`.
#[track_caller]
pub fn assert_rejected<T>(result: Result<T, FileError>, words: &[&str]) {
    let report = result.err().unwrap_or_else(|| panic!("accepted, but expected {words:?}")).to_string();
    assert!(words.iter().all(|word| report.contains(word)), "expected {words:?} in\n{report}");
    assert_eq!(report.lines().filter(|line| line.starts_with("error:")).count(), 1, "{report}");
}

/// The source text that the report's first annotation underlines.
pub fn get_highlighted_text(error: &FileError) -> String {
    let report = error.to_string();
    let lines: Vec<&str> = report.lines().collect();
    let pair = lines.windows(2).find(|pair| pair[1].ends_with('^')).unwrap();
    pair[0]
        .chars()
        .zip(pair[1].chars())
        .filter(|(_, annotation)| *annotation == '^')
        .map(|(character, _)| character)
        .collect()
}
