//! Runs in-memory scenes with a [`Script`], and reads the results.

use crate::script::{Script, Scripted, create_test_guest};
use faset_gameplay::glam::Vec3;
use faset_runtime::replay::Replay;
use faset_runtime::scene::{ExternalReferences, Project, Scene};
use faset_runtime::timeline::Options;
use faset_runtime::world::Diagnostic;
use faset_runtime::{Edition, Library, Session};
use serde_json::Value;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;
use std::sync::Arc;

/// Loads `files`, which are pairs of a name and a scene, with the `test.*` behaviors. The first is the start scene.
pub fn load_edition(files: &[(&str, Value)]) -> Arc<Edition> {
    let project = Project::in_memory(files.iter().map(|(name, scene)| (name.to_string(), scene.to_string().into())));
    let library = Library::linked(create_test_guest).unwrap();
    let scene = Scene::load(&project, files[0].0, &library, ExternalReferences::Rejected)
        .unwrap_or_else(|error| panic!("{error}"));
    Edition::new(project, scene, library)
}

/// A [`Session`] that runs a [`Script`]. Dropping it fails the test unless every handler ran as expected.
///
/// A thread has one current script, so do not step a session after starting another on the same thread.
pub struct TestSession {
    session: Session,
    script: Rc<Script>,
}

impl TestSession {
    /// Starts `scene` with default options.
    pub fn start(scene: Value, script: Script) -> Self {
        Self::start_project(&[("scene.json", scene)], Options::default(), script)
    }

    /// Starts the first of `files`; see [`load_edition`].
    pub fn start_project(files: &[(&str, Value)], options: Options, script: Script) -> Self {
        let script = script.make_current();
        Self { session: Session::new(load_edition(files), Replay::default(), options), script }
    }

    /// Steps forward to `tick`, and asserts that no tick up to it, the current one included, has a diagnostic.
    #[track_caller]
    pub fn run_to(&mut self, tick: u64) -> &mut Self {
        assert!(tick >= self.tick(), "`tick` ({tick}) is before the current tick ({})", self.tick());
        loop {
            assert_eq!(self.world().report().diagnostics, []);
            if self.tick() == tick {
                return self;
            }
            self.step();
        }
    }

    /// Returns the current tick's trace line.
    pub fn get_trace_line(&self) -> Value {
        self.get_value("")
    }

    /// Returns the value at the JSON Pointer `pointer` in the trace line, which must exist.
    #[track_caller]
    pub fn get_value(&self, pointer: &str) -> Value {
        let Some(value) = self.world().value_at(pointer) else {
            panic!("tick {} has no value at {pointer}: {}", self.tick(), self.world().why_missing(pointer));
        };
        value
    }

    /// Returns the number at `pointer` in the trace line.
    #[track_caller]
    pub fn get_number(&self, pointer: &str) -> f64 {
        serde_json::from_value(self.get_value(pointer)).unwrap()
    }

    /// Returns the vector at `pointer` in the trace line.
    #[track_caller]
    pub fn get_vec3(&self, pointer: &str) -> Vec3 {
        serde_json::from_value(self.get_value(pointer)).unwrap()
    }

    /// Returns a copy of the [`Scripted`] behavior of the entity `entity_id`.
    #[track_caller]
    pub fn get_state(&self, entity_id: &str) -> Scripted {
        let state = self.world().find(entity_id).and_then(|entity| self.world().behavior(entity));
        let Some(state) = state else { panic!("no entity {entity_id:?} has a test.scripted behavior") };
        state
    }

    /// Returns the ids of all entities, in entity order.
    pub fn get_entity_ids(&self) -> Vec<&str> {
        self.world().entities().into_iter().map(|(_, record)| &*record.id).collect()
    }

    /// Returns the current tick's diagnostic, and asserts that there is exactly one.
    #[track_caller]
    pub fn get_only_diagnostic(&self) -> &Diagnostic {
        let diagnostics = &self.world().report().diagnostics;
        assert_eq!(diagnostics.len(), 1, "expected one diagnostic, found {diagnostics:?}");
        &diagnostics[0]
    }
}

impl Deref for TestSession {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl DerefMut for TestSession {
    fn deref_mut(&mut self) -> &mut Session {
        &mut self.session
    }
}

impl Drop for TestSession {
    fn drop(&mut self) {
        // A second panic would abort the process and hide the first.
        if !std::thread::panicking() {
            self.script.verify_handlers();
        }
    }
}
