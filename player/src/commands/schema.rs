//! `faset_player schema`: exports the JSON Schema with which editors complete and validate scenes.

use crate::cli::SchemaArgs;
use crate::gameplay_build::find_directory_source;
use crate::output;
use anyhow::Result;
use faset_runtime::Library;
use faset_runtime::output::{OutputGuard, OutputKind};
use std::path::Path;

/// The schema's path in a project.
pub const SCHEMA_FILE: &str = "scene.schema.json";

pub fn export_schema(args: &SchemaArgs) -> Result<()> {
    let source = find_directory_source(Path::new("."), args.gameplay.as_deref())?;
    let schema = format_schema(&source.load_library()?.unwrap_or_default());
    if args.write {
        OutputGuard::default().request(Path::new(SCHEMA_FILE), OutputKind::Schema)?.write(schema.as_bytes())?;
        Ok(())
    } else {
        output::print_bytes(schema.as_bytes())
    }
}

pub fn format_schema(library: &Library) -> String {
    format!("{:#}\n", faset_runtime::scene::build_schema(library))
}
