//! `faset_player new`: creates a project from the template in `starter/`.

// The starter's behaviors are linked into the player, so that a new project has its schema without a build.
#[path = "../../../starter/src/lib.rs"]
mod starter;
mod vendor;

use super::package_name::{derive_package_name, derive_title};
use super::schema::{SCHEMA_FILE, format_schema};
use crate::cli::NewArgs;
use crate::output::DirectoryWriter;
use crate::terminal::print_message;
use anyhow::Result;
use faset_runtime::Library;
use faset_runtime::scene::PROJECT_FILE;
use serde_json::json;

/// A new Git repository may already have these files. They are kept, and are not a conflict.
const OPTIONAL_FILES: [&str; 2] = [".gitignore", "README.md"];

macro_rules! include_starter_file {
    ($path:literal) => {
        include_str!(concat!("../../../starter/", $path))
    };
}

struct NewFile {
    relative_path: String,
    contents: Vec<u8>,
}

impl NewFile {
    fn new(relative_path: impl Into<String>, contents: impl Into<Vec<u8>>) -> Self {
        Self { relative_path: relative_path.into(), contents: contents.into() }
    }
}

pub fn create_project(args: &NewArgs) -> Result<()> {
    let directory = &args.directory;
    let mut files = if args.vendor_only { Vec::new() } else { generate_project_files(args)? };
    files.extend(vendor::generate_vendor_files()?);

    let mut writer = DirectoryWriter::create(directory)?;
    for NewFile { relative_path, contents } in &files {
        let is_kept = OPTIONAL_FILES.contains(&relative_path.as_str())
            && directory.join(relative_path).symlink_metadata().is_ok();
        if !is_kept {
            writer.write_file(relative_path, contents)?;
        }
    }
    writer.commit(&[])?;
    if !args.vendor_only {
        let next_steps = "In it, `faset_player` plays the game and `faset_player test` tests it.";
        print_message(format!("Created {}. {next_steps}", directory.display()));
    }
    Ok(())
}

fn generate_project_files(args: &NewArgs) -> Result<Vec<NewFile>> {
    let title = derive_title(&args.directory);
    let package_name = derive_package_name(&title);
    let manifest = include_starter_file!("Cargo.toml.in")
        .replace("@PACKAGE@", &package_name)
        .replace("@RUST_VERSION@", vendor::RUST_VERSION);
    let project = json!({
        "format": "faset.project",
        "version": 1,
        "id": package_name,
        "name": title,
        "dimension": if args.is_3d { 3 } else { 2 },
        "start_scene": "scene.json",
    });
    let scene =
        if args.is_3d { include_starter_file!("scene-3d.json") } else { include_starter_file!("scene-2d.json") };
    let crate_name = package_name.replace('-', "_");
    Ok(vec![
        NewFile::new("Cargo.toml", manifest),
        NewFile::new(PROJECT_FILE, format!("{project:#}\n")),
        NewFile::new("scene.json", scene.replace("\"New game\"", &json!(title).to_string())),
        NewFile::new(SCHEMA_FILE, format_schema(&Library::linked(starter::behaviors)?)),
        NewFile::new("src/lib.rs", include_starter_file!("src/lib.rs")),
        NewFile::new("tests/coin.replay.jsonl", include_starter_file!("tests/coin.replay.jsonl")),
        NewFile::new("tests/play.rs", include_starter_file!("tests/play.rs").replace("my_game", &crate_name)),
        NewFile::new("README.md", include_starter_file!("README.md")),
        NewFile::new(".gitignore", include_starter_file!("gitignore")),
        vendor::generate_lock_file(),
    ])
}
