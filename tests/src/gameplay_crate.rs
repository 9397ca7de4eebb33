//! Gameplay crates that a test writes, edits and builds as dynamic libraries.

use crate::cargo::{build_artifact, get_build_directory, get_workspace_root};
use crate::directory::TestDirectory;
use crate::scene::{make_component, make_entity, make_scene};
use serde_json::json;

/// Creates a gameplay crate without its `src/lib.rs`. All such crates share one build directory, so `package_name` must
/// be unique among the tests.
pub fn create_gameplay_crate(package_name: &str) -> TestDirectory {
    let directory = TestDirectory::new();
    let api_path = get_workspace_root().join("gameplay-api");
    let manifest = format!(
        "[package]\nname = '{package_name}'\nedition = '2024'\n[lib]\ncrate-type = ['cdylib']\n\
         [dependencies]\nfaset-gameplay.path = '{}'\n[workspace]\n",
        api_path.display()
    );
    directory.write_file("Cargo.toml", manifest);
    directory.write_file("Cargo.lock", std::fs::read(get_workspace_root().join("Cargo.lock")).unwrap());
    let config = format!("build.target-dir = '{}'\n", get_build_directory("gameplay").display());
    directory.write_file(".cargo/config.toml", config);
    directory
}

/// A gameplay crate with the one behavior `game.counter`, and a scene whose entity `a` has that behavior.
pub struct CounterCrate {
    /// The crate's root, which also holds `scene.json`.
    pub directory: TestDirectory,
    package_name: &'static str,
}

impl CounterCrate {
    /// The line of `src/lib.rs` that holds the body of `fixed_update`.
    pub const UPDATE_LINE: u32 = 6;

    /// Creates the crate. See [`create_gameplay_crate`] and [`Self::write_source`] for the parameters.
    pub fn new(package_name: &'static str, fields: &str, update_body: &str) -> Self {
        let directory = create_gameplay_crate(package_name);
        let scene = make_scene(2, [make_entity("a", [make_component("game.counter", json!({}))])]);
        directory.write_file("scene.json", scene.to_string());
        let counter_crate = Self { directory, package_name };
        counter_crate.write_source(fields, update_body);
        counter_crate
    }

    /// Writes `src/lib.rs`, with `fields` as the behavior's fields and `update_body` as its `fixed_update`.
    pub fn write_source(&self, fields: &str, update_body: &str) {
        let source = format!(
            "#![allow(unused)]
            use faset_gameplay::prelude::*;
            #[behavior(\"game.counter\")]
            struct Counter {{ {fields} }}
            impl Behavior for Counter {{
                fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {{ {update_body}; Ok(()) }}
            }}
            export_behaviors!(Counter);"
        );
        self.directory.write_file("src/lib.rs", source);
    }

    /// Builds the crate in Cargo's `dev` profile, and returns the bytes of the dynamic library.
    pub fn build_library(&self) -> Vec<u8> {
        let artifact = build_artifact(self.directory.path(), &[], self.package_name);
        let library_path =
            artifact.filenames.iter().find(|path| path.extension() == Some(std::env::consts::DLL_EXTENSION));
        std::fs::read(library_path.expect("Cargo reported no dynamic library")).unwrap()
    }
}
