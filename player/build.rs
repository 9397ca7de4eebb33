//! Embeds the source of the crates that a game depends on, which `faset_player new` writes to `vendor/`.
//!
//! Each crate's build script reports its source directory, so this works from a checkout and from a registry.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const CRATE_NAMES: [&str; 4] = ["faset-gameplay", "faset-gameplay-macros", "faset-physics", "faset-runtime"];

fn main() -> Result<()> {
    let output_directory = PathBuf::from(env::var("OUT_DIR")?);
    let mut code = String::from("const EMBEDDED_CRATES: &[EmbeddedCrate] = &[\n");
    for name in CRATE_NAMES {
        let variable = format!("DEP_{}_SOURCE_DIRECTORY", name.to_uppercase().replace('-', "_"));
        let crate_directory = PathBuf::from(env::var(variable)?);
        for input in ["src", "Cargo.toml"] {
            println!("cargo::rerun-if-changed={}", crate_directory.join(input).display());
        }
        // The metadata has the manifest's fields with workspace inheritance resolved.
        let metadata = run_cargo(&crate_directory, &["metadata", "--format-version=1", "--no-deps"])?;
        let metadata_path = output_directory.join(format!("{name}.json"));
        fs::write(&metadata_path, metadata)?;
        writeln!(code, "EmbeddedCrate {{ name: {name:?}, metadata: include_str!({metadata_path:?}), files: &[")?;
        write_file_entries(&crate_directory, "src", &mut code)?;
        writeln!(code, "] }},")?;
    }
    writeln!(code, "];\nconst LOCK_FILE: &str = include_str!({:?});", find_lock_file()?)?;
    Ok(fs::write(output_directory.join("embedded_crates.rs"), code)?)
}

fn find_lock_file() -> Result<PathBuf> {
    let player_directory = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let workspace_manifest =
        run_cargo(&player_directory, &["locate-project", "--workspace", "--message-format=plain"])?;
    Ok(Path::new(workspace_manifest.trim_end()).with_file_name("Cargo.lock"))
}

/// Runs Cargo on the crate in `crate_directory` and returns its standard output.
fn run_cargo(crate_directory: &Path, arguments: &[&str]) -> Result<String> {
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.args(arguments).args(["--offline", "--manifest-path"]).arg(crate_directory.join("Cargo.toml"));
    let output = cargo.output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Appends a `(path, bytes)` entry to `code` for each file at or under `relative_path`, except hidden files.
fn write_file_entries(crate_directory: &Path, relative_path: &str, code: &mut String) -> Result<()> {
    let path = crate_directory.join(relative_path);
    if path.is_file() {
        return Ok(writeln!(code, "({relative_path:?}, include_bytes!({path:?})),")?);
    }
    let mut names = fs::read_dir(path)?.map(|entry| Ok(entry?.file_name())).collect::<Result<Vec<_>>>()?;
    names.sort();
    for name in names.iter().filter_map(|name| name.to_str()).filter(|name| !name.starts_with('.')) {
        write_file_entries(crate_directory, &format!("{relative_path}/{name}"), code)?;
    }
    Ok(())
}
