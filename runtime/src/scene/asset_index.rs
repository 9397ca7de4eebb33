//! Resolves the asset ids that Faset's editor writes in place of paths.
//!
//! `SOURCE.faset-import.json` holds the id of `SOURCE`. The source of a Blender bundle is its `manifest.json`, which
//! holds the id too, and names the model.

use super::Project;
use crate::jsonc::FileError;
use crate::project_path::normalize_path;
use faset_gameplay::serialization::Value;
use std::cell::OnceCell;
use std::collections::BTreeMap;

/// What the name of a source's sidecar file adds to that of the source.
pub const SIDECAR_SUFFIX: &str = ".faset-import.json";
const BUNDLE_MANIFEST: &str = "manifest.json";
const MAX_ID_BYTES: usize = 128;

/// The file that a sprite's `texture` or a mesh's `asset` refers to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssetSource {
    /// The path of the image or the model.
    pub file: String,
    /// The text after the `#` of an asset id, which selects a part of a model.
    pub subasset: Option<String>,
    /// The paths of the sidecar and the bundle manifest that lead from an asset id to `file`.
    pub metadata_files: Vec<String>,
}

/// A reference that has the form of an asset id, and matches nothing.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "no file is named {id}, and no *{SIDECAR_SUFFIX} file has that `asset_id`{}",
    metadata_error.as_ref().map_or_default(|error| format!("; one could not be used: {}", error.message()))
)]
pub struct UnknownAssetId {
    id: String,
    metadata_error: Option<FileError>,
}

/// The asset ids of a project, as they were when one was first needed.
pub struct AssetIndex {
    project: Project,
    scan: OnceCell<Scan>,
}

#[derive(Default)]
struct Scan {
    sources: BTreeMap<String, AssetSource>,
    first_error: Option<FileError>,
}

impl AssetIndex {
    /// Reads nothing yet.
    pub fn new(project: &Project) -> Self {
        Self { project: project.clone(), scan: OnceCell::new() }
    }

    /// Resolves `reference`, which is a path, or an asset id with an optional `#subasset`. A path need not exist.
    pub fn resolve(&self, reference: &str) -> Result<AssetSource, UnknownAssetId> {
        let (id, subasset) = reference.split_once('#').unwrap_or((reference, ""));
        let path_source = AssetSource { file: reference.to_owned(), subasset: None, metadata_files: Vec::new() };
        if !is_asset_id(id) || self.project.to_absolute_path(reference).is_some_and(|path| path.is_file()) {
            return Ok(path_source);
        }
        let Scan { sources, first_error } = self.get_scan();
        match sources.get(&id.to_ascii_lowercase()) {
            Some(source) => {
                Ok(AssetSource { subasset: (!subasset.is_empty()).then(|| subasset.to_owned()), ..source.clone() })
            }
            None if subasset.contains('.') => Ok(path_source),
            None => Err(UnknownAssetId { id: id.to_owned(), metadata_error: first_error.clone() }),
        }
    }

    /// Iterates over the files that have an id.
    pub fn iter_sources(&self) -> impl Iterator<Item = &AssetSource> {
        self.get_scan().sources.values()
    }

    fn get_scan(&self) -> &Scan {
        self.scan.get_or_init(|| scan_project(&self.project))
    }
}

fn is_asset_id(text: &str) -> bool {
    (1..=MAX_ID_BYTES).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_')
}

fn scan_project(project: &Project) -> Scan {
    let files = project.files();
    let mut scan = Scan::default();
    for file in &files {
        let result = if let Some(source_file) = file.strip_suffix(SIDECAR_SUFFIX) {
            read_source(project, file, source_file)
        } else if is_bundle_manifest(file) && !files.contains(&format!("{file}{SIDECAR_SUFFIX}")) {
            // Until Faset imports a bundle, it has no sidecar. A file of this name may also be unrelated.
            let Ok(source) = read_source(project, file, file) else { continue };
            Ok(source)
        } else {
            continue;
        };
        match result {
            Ok((id, source)) => {
                let first = scan.sources.entry(id.to_ascii_lowercase()).or_insert_with(|| source.clone());
                if first.file != source.file {
                    tracing::warn!(
                        "{} and {} have the same asset id, {id}; the first is used",
                        first.file,
                        source.file
                    );
                }
            }
            Err(error) => scan.first_error = scan.first_error.or(Some(error)),
        }
    }
    scan
}

fn is_bundle_manifest(file: &str) -> bool {
    file.rsplit('/').next() == Some(BUNDLE_MANIFEST)
}

/// Returns the id in `id_file`, and the asset that `source_file` is or names.
fn read_source(project: &Project, id_file: &str, source_file: &str) -> Result<(String, AssetSource), FileError> {
    let id = read_member(project, id_file, "asset_id", "an id", |value| Some(value.as_str()?.to_owned()))?;
    let mut source = AssetSource { file: source_file.into(), subasset: None, metadata_files: vec![id_file.into()] };
    if source_file.ends_with(".json") {
        source.metadata_files.push(source_file.into());
        source.file = read_member(project, source_file, "files", "a list with the `path` of a model", |value| {
            let Value::List(entries) = value else { return None };
            let path = entries.first()?.get("path")?.as_str()?;
            normalize_path(&format!("{source_file}/../{path}")).ok()
        })?;
    }
    // A sidecar that remains after its source was moved must not hide the new one.
    project.canonicalize(&source.file)?;
    Ok((id, source))
}

/// Converts the value at `key` in the JSON object in `file`. `expected` describes what `convert` accepts.
fn read_member(
    project: &Project,
    file: &str,
    key: &str,
    expected: &str,
    convert: impl FnOnce(&Value) -> Option<String>,
) -> Result<String, FileError> {
    let source = project.read_source(file)?;
    let members = source.scan_members(0..source.json.len()).map_err(|error| source.to_file_error(error))?;
    let span = members.into_iter().find(|member| member.name == key).map_or(0..0, |member| member.value);
    let value = source.parse_value(span.clone()).ok();
    value.as_ref().and_then(convert).ok_or_else(|| source.error_at(span, format_args!("`{key}`: expected {expected}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_resolve_through_sidecars_and_bundle_manifests() {
        let directory = tempfile::tempdir().unwrap();
        std::fs::create_dir(directory.path().join("arch")).unwrap();
        std::fs::create_dir(directory.path().join("gate")).unwrap();
        for (file, text) in [
            ("a moved.png.faset-import.json", r#"{"asset_id": "image"}"#),
            ("b.png.faset-import.json", r#"{"asset_id": "image"}"#),
            ("b.png", ""),
            ("arch/manifest.json.faset-import.json", r#"{"asset_id": "arch"}"#),
            ("arch/manifest.json", r#"{"files": [{"path": "model.glb"}]}"#),
            ("arch/model.glb", ""),
            ("gate/manifest.json", r#"{"asset_id": "not-imported", "files": [{"path": "../arch/model.glb"}]}"#),
            ("manifest.json", r#"{"asset_id": "escape", "files": [{"path": "../model.glb"}]}"#),
            ("extensionless", ""),
        ] {
            std::fs::write(directory.path().join(file), text).unwrap();
        }
        let index = AssetIndex::new(&Project::locate(&directory.path().join("b.png")).unwrap().0);
        let resolve_file = |reference| index.resolve(reference).unwrap().file;
        assert_eq!(["image", "not-imported"].map(resolve_file), ["b.png", "arch/model.glb"]);
        assert_eq!(["extensionless", "a#b.png"].map(resolve_file), ["extensionless", "a#b.png"]);

        let expected = AssetSource {
            file: "arch/model.glb".into(),
            subasset: Some("node-1".into()),
            metadata_files: vec!["arch/manifest.json.faset-import.json".into(), "arch/manifest.json".into()],
        };
        assert_eq!(index.resolve("arch#node-1").unwrap(), expected);
        let message = index.resolve("escape").unwrap_err().to_string();
        assert!(message.contains("named escape") && message.contains("a moved.png does not exist"), "{message}");
    }
}
