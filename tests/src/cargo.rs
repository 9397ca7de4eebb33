//! Paths in the workspace. Cargo reports the path of every build product, so nothing here depends on its layout.

use crate::process::ProcessOutput;
use cargo_metadata::{Message, MetadataCommand};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// Returns the directory of the workspace's `Cargo.toml`.
pub fn get_workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Returns the absolute path of `relative_path` under `examples/`, as text for a command line.
pub fn get_example_path(relative_path: &str) -> String {
    get_workspace_root().join("examples").join(relative_path).display().to_string()
}

/// Returns the player's executable: `FASET_PLAYER` if set, or else a build of the source in the tests' profile.
pub fn get_player_path() -> &'static Path {
    static PLAYER_PATH: LazyLock<PathBuf> =
        LazyLock::new(|| std::env::var_os("FASET_PLAYER").map_or_else(build_player, PathBuf::from));
    &PLAYER_PATH
}

/// Returns a Cargo target directory called `name` that persists between test runs, so dependencies are built once.
pub fn get_build_directory(name: &str) -> PathBuf {
    // Cargo sets `CARGO_TARGET_TMPDIR` for test and benchmark targets only, not for this library.
    static TARGET_DIRECTORY: LazyLock<PathBuf> = LazyLock::new(|| {
        let metadata =
            MetadataCommand::new().cargo_path(env!("CARGO")).current_dir(get_workspace_root()).no_deps().exec();
        metadata.expect("`cargo metadata` failed").target_directory.into()
    });
    TARGET_DIRECTORY.join("tmp").join(name)
}

fn build_player() -> PathBuf {
    // With these targets, features unify as they did for the tests, so no dependency is rebuilt.
    let mut arguments = vec!["--workspace", "--bin", "faset_player", "--test", "e2e"];
    if !cfg!(debug_assertions) {
        arguments.push("--release");
    }
    let artifact = build_artifact(get_workspace_root(), &arguments, "faset_player");
    artifact.executable.expect("Cargo reported no executable for `faset_player`").into()
}

/// Runs `cargo build` with `arguments` in `directory`, and returns Cargo's report on the target `target_name`.
pub(crate) fn build_artifact(directory: &Path, arguments: &[&str], target_name: &str) -> cargo_metadata::Artifact {
    let mut command = Command::new(env!("CARGO"));
    command.args(["build", "--quiet", "--message-format=json-render-diagnostics"]).args(arguments);
    let output = ProcessOutput::capture(command.current_dir(directory));
    output.assert_success();
    for message in Message::parse_stream(output.stdout.as_bytes()) {
        if let Message::CompilerArtifact(artifact) = message.unwrap()
            && artifact.target.name == target_name
        {
            return artifact;
        }
    }
    panic!("Cargo reported no artifact for the target `{target_name}`");
}
