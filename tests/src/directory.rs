//! The working directory of one test.

use crate::process::{ProcessOutput, run_player};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// A temporary directory that is deleted on drop. File names are relative to it.
pub struct TestDirectory(tempfile::TempDir);

impl Default for TestDirectory {
    fn default() -> Self {
        Self::new()
    }
}

impl TestDirectory {
    /// Creates an empty directory.
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Creates a directory that holds `scene` as `scene.json`.
    pub fn with_scene(scene: &Value) -> Self {
        let directory = Self::new();
        directory.write_file("scene.json", scene.to_string());
        directory
    }

    /// The directory's absolute path.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes a file, creating its parent directories, and returns its absolute path.
    pub fn write_file(&self, file_name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(file_name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// Writes a JSON Lines file, such as a replay.
    pub fn write_json_lines(&self, file_name: &str, lines: &[Value]) {
        self.write_file(file_name, lines.iter().map(|line| format!("{line}\n")).collect::<String>());
    }

    /// Reads a text file.
    #[track_caller]
    pub fn read_file(&self, file_name: &str) -> String {
        match std::fs::read_to_string(self.path().join(file_name)) {
            Ok(text) => text,
            Err(error) => panic!("cannot read {file_name}: {error}"),
        }
    }

    /// Reads a JSON file.
    #[track_caller]
    pub fn read_json(&self, file_name: &str) -> Value {
        serde_json::from_str(&self.read_file(file_name)).unwrap()
    }

    /// Runs the player in this directory until it exits.
    pub fn run_player(&self, arguments: &[&str]) -> ProcessOutput {
        run_player(self.path(), arguments)
    }
}
