//! The debugger's output files. Each function returns the text for the status bar.

use super::command::SceneField;
use crate::output::find_unused_path;
use crate::render::Renderer;
use crate::run::{DIVERGENCE_MESSAGE, Run};
use anyhow::Result;
use faset_runtime::World;
use faset_runtime::output::OutputKind;
use faset_runtime::scene::SceneWriter;
use faset_runtime::timeline::{ReplayExport, Saved};
use serde_json::Value;
use std::path::Path;

pub fn write_to_scene(field: &SceneField, value: &Value, world: &World) -> Result<String> {
    let scene = world.scene();
    let writer = SceneWriter { project: world.project(), scene, library: world.library() };
    let (result, name) = match field {
        SceneField::Component { entity_id, component, name } => {
            (writer.set_field(entity_id, component, name, value), name)
        }
        SceneField::Simulation { name } => (writer.set_simulation_field(name, value), name),
    };
    result?;
    Ok(format!("wrote {name} to {}", scene.file))
}

pub fn save_replay(run: &Run, export: ReplayExport) -> Result<String> {
    let (path, saved) = run.save_numbered_replay(export)?;
    let warning = if saved == Saved::Differs { format!("; {DIVERGENCE_MESSAGE}") } else { String::new() };
    Ok(format!("saved {}{warning}", path.display()))
}

pub fn save_screenshot(run: &Run, renderer: &mut Renderer) -> Result<String> {
    let path = find_unused_path(Path::new(""), "screenshot", "png");
    renderer.save_screenshot(&run.request_output(&path, OutputKind::Image)?)?;
    Ok(format!("saved {}", path.display()))
}
