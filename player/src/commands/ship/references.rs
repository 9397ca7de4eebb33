//! Follows the references from scenes to templates, assets and data files, and from models to their buffers and images.

use super::file_kind::is_asset;
use crate::assets::inspect_asset;
use anyhow::{Context, Result, anyhow};
use faset_gameplay::serialization::Value;
use faset_runtime::Library;
use faset_runtime::scene::{AssetIndex, ExternalReferences, Project, Scene, normalize_path};
use std::collections::BTreeSet;

/// Returns `selected_files`, the start scene, and every file that one of them refers to, directly or not.
pub(super) fn add_referenced_files(
    project: &Project,
    start_scene: &Scene,
    library: &Library,
    selected_files: Vec<String>,
) -> Result<BTreeSet<String>> {
    let mut collector = FileCollector {
        project,
        asset_index: AssetIndex::new(project),
        files: BTreeSet::from([start_scene.file.clone()]),
        pending_files: selected_files,
        required_assets: BTreeSet::new(),
    };
    collector.add_scene_references(start_scene)?;
    while let Some(file) = collector.pending_files.pop() {
        if collector.files.insert(file.clone()) && project.is_scene_file(&file) {
            match Scene::load(project, &file, library, ExternalReferences::Allowed) {
                Ok(scene) => collector.add_scene_references(&scene)?,
                Err(_) => tracing::warn!("{file} has errors; list them with --validate --scene"),
            }
        }
    }
    collector.add_unreferenced_assets();

    let FileCollector { asset_index, mut files, .. } = collector;
    // Gameplay code may use an id that no scene does.
    for source in asset_index.iter_sources() {
        if files.contains(&source.file) {
            files.extend(source.metadata_files.iter().cloned());
        }
    }
    Ok(files)
}

struct FileCollector<'a> {
    project: &'a Project,
    asset_index: AssetIndex,
    files: BTreeSet<String>,
    /// The files to add, whose references have not been followed yet.
    pending_files: Vec<String>,
    /// The assets of components, which have been checked.
    required_assets: BTreeSet<String>,
}

impl FileCollector<'_> {
    fn add_scene_references(&mut self, scene: &Scene) -> Result<()> {
        self.pending_files.extend_from_slice(&scene.files);
        for reference in scene.assets() {
            self.add_required_asset(reference)
                .with_context(|| format!("cannot ship `{reference}`, which {} refers to", scene.file))?;
        }
        // A behavior's field has no type for paths, so any text that names a file or an asset counts.
        for text in list_behavior_texts(scene) {
            if let Ok(source) = self.asset_index.resolve(text)
                && self.project.to_absolute_path(&source.file).is_some_and(|path| path.is_file())
            {
                self.project
                    .canonicalize(&source.file)
                    .map_err(|error| anyhow!(error.message()))
                    .with_context(|| format!("cannot ship `{text}`, which a behavior in {} refers to", scene.file))?;
                self.pending_files.push(normalize_path(&source.file)?);
            }
        }
        Ok(())
    }

    fn add_required_asset(&mut self, reference: &str) -> Result<()> {
        let file = self.asset_index.resolve(reference)?.file;
        if self.required_assets.insert(file.clone()) { self.add_asset_files(&file) } else { Ok(()) }
    }

    /// An asset that only gameplay code could load may be unused, so its error is only a warning.
    fn add_unreferenced_assets(&mut self) {
        let assets = self.files.difference(&self.required_assets).filter(|file| is_asset(file));
        for file in Vec::from_iter(assets.cloned()) {
            if let Err(error) = self.add_asset_files(&file) {
                tracing::warn!("{file} is shipped, but cannot be drawn: {error:#}");
            }
        }
    }

    /// Adds the files that make up the asset at `file`. Fails if one is missing or exceeds a limit.
    fn add_asset_files(&mut self, file: &str) -> Result<()> {
        let report = inspect_asset(self.project, file);
        for file in &report.files {
            self.files.insert(normalize_path(file)?);
        }
        report.limit_error.or(report.read_error.map(|error| anyhow!(error.message()))).map_or(Ok(()), Err)
    }
}

/// Lists the strings in the fields of the behaviors of `scene`, at any depth.
fn list_behavior_texts(scene: &Scene) -> BTreeSet<&str> {
    let behaviors = scene.entities.iter().flat_map(|entity| &entity.behaviors);
    let mut values: Vec<&Value> = behaviors.map(|behavior| &behavior.state).collect();
    let mut texts = BTreeSet::new();
    while let Some(value) = values.pop() {
        match value {
            Value::Text(text) => texts.extend([text.as_str()]),
            Value::List(items) => values.extend(items),
            Value::Map(entries) => values.extend(entries.iter().map(|(_, value)| value)),
            _ => {}
        }
    }
    texts
}
