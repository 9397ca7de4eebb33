//! Generates a project's `vendor` directory from the Faset crates that are embedded in the player.

use super::NewFile;
use anyhow::{Context, Result};
use cargo_metadata::{Dependency, DependencyKind, MetadataCommand};
use serde_json::json;

/// The minimum Rust version of the player's workspace, and so of the embedded crates.
pub const RUST_VERSION: &str = env!("CARGO_PKG_RUST_VERSION");

struct EmbeddedCrate {
    name: &'static str,
    /// The output of `cargo metadata` for its workspace.
    metadata: &'static str,
    /// Each file's path in the crate, and its contents.
    files: &'static [(&'static str, &'static [u8])],
}

// The build script defines `EMBEDDED_CRATES` and `LOCK_FILE`.
include!(concat!(env!("OUT_DIR"), "/embedded_crates.rs"));

/// Pins the dependency versions that the player was tested with. Cargo removes the entries that a game does not use.
pub(super) fn generate_lock_file() -> NewFile {
    NewFile::new("Cargo.lock", LOCK_FILE)
}

pub(super) fn generate_vendor_files() -> Result<Vec<NewFile>> {
    let mut files = Vec::new();
    for embedded in EMBEDDED_CRATES {
        let directory = format!("vendor/{}", embedded.name);
        files.push(NewFile::new(format!("{directory}/Cargo.toml"), generate_manifest(embedded)?));
        for &(path, contents) in embedded.files {
            files.push(NewFile::new(format!("{directory}/{path}"), contents));
        }
    }
    Ok(files)
}

/// Generates a manifest without workspace inheritance, a build script or dev-dependencies.
fn generate_manifest(embedded: &EmbeddedCrate) -> Result<String> {
    let name = embedded.name;
    let metadata = MetadataCommand::parse(embedded.metadata)?;
    let package = metadata.packages.iter().find(|package| package.name == name);
    let package = package.with_context(|| format!("the embedded metadata has no package {name}"))?;
    let (version, edition) = (&package.version, package.edition);
    let is_proc_macro = package.targets.iter().any(|target| target.is_proc_macro());
    let dependencies: String = package
        .dependencies
        .iter()
        .filter(|dependency| dependency.kind == DependencyKind::Normal)
        .map(format_dependency)
        .collect();
    Ok(format!(
        r#"[package]
name = "{name}"
version = "{version}"
edition = "{edition}"
rust-version = "{RUST_VERSION}"

[lib]
proc-macro = {is_proc_macro}

[dependencies]
{dependencies}"#
    ))
}

fn format_dependency(dependency: &Dependency) -> String {
    let Dependency { name, req, uses_default_features, features, .. } = dependency;
    if EMBEDDED_CRATES.iter().any(|embedded| embedded.name == name) {
        return format!("{name} = {{ path = \"../{name}\" }}\n");
    }
    let features = json!(features);
    format!("{name} = {{ version = \"{req}\", default-features = {uses_default_features}, features = {features} }}\n")
}
