//! Behavior state is restored exactly, or a diagnostic says that it is not.

mod diagnostics;
mod exactness;

use faset_gameplay::abi::OwnedGuest;
use faset_gameplay::{Behavior, Registration};
use faset_runtime::scene::{ExternalReferences, Project, Scene};
use faset_runtime::{Edition, Library};
use faset_tests::{make_component, make_entity, make_scene};
use serde_json::Value;
use std::sync::Arc;

/// Loads a scene whose entity `a` has the behavior `B` with `fields`.
fn load_edition<B: Behavior>(fields: Value) -> Arc<Edition> {
    extern "C" fn create_guest<B: Behavior>() -> OwnedGuest {
        faset_gameplay::create_guest(vec![Registration::of::<B>()])
    }
    let scene = make_scene(2, [make_entity("a", [make_component(B::NAME, fields)])]);
    let project = Project::in_memory([("scene.json".to_owned(), scene.to_string().into())]);
    let library = Library::linked(create_guest::<B>).unwrap();
    let scene = Scene::load(&project, "scene.json", &library, ExternalReferences::Rejected);
    Edition::new(project, scene.unwrap_or_else(|error| panic!("{error}")), library)
}
