//! Rebuilds a game's [`Edition`].

use super::resolver::GameplayResolver;
use super::source::GameplaySource;
use anyhow::Result;
use faset_runtime::Edition;
use faset_runtime::scene::ParsedScene;
use std::sync::Arc;

/// Rebuilds the code and rereads the scenes of `edition`. Sets `source` if the scene has gained its first behavior.
pub fn rebuild_edition(source: &mut GameplaySource, edition: &Edition) -> Result<Arc<Edition>> {
    resolve_missing_source(source, edition)?;
    let library = source.load_library()?.unwrap_or_else(|| edition.library().clone());
    Ok(edition.revise(library)?)
}

/// If `source` is `None`, resolves it again for the scene file's current contents. Returns whether `source` changed.
pub(super) fn resolve_missing_source(source: &mut GameplaySource, edition: &Edition) -> Result<bool> {
    if *source != GameplaySource::None {
        return Ok(false);
    }
    let (project, scene_file) = (edition.project(), &edition.start().file);
    let Some(scene_path) = project.to_absolute_path(scene_file) else { return Ok(false) };
    *source = GameplayResolver::default().find_scene_source(&scene_path, &ParsedScene::read(project, scene_file)?)?;
    Ok(*source != GameplaySource::None)
}
