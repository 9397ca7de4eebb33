//! Checks assets against the limits without decoding them.

use super::image_file::{ImageTooLarge, validate_image_size};
use super::model_file::{FileReader, ModelFile, is_model};
use crate::panic_capture::capture_panic;
use anyhow::{Context, Result, anyhow};
use faset_runtime::scene::{AssetIndex, Project, Scene};
use faset_runtime::{FileError, FileErrorKind};
use std::collections::BTreeSet;

/// What [`inspect_asset`] found.
#[derive(Default)]
pub struct AssetReport {
    /// The asset's file, and the buffers and images of a model, as far as they could be read.
    pub files: Vec<String>,
    /// The first file that is missing or unreadable.
    pub read_error: Option<FileError>,
    /// The first file or image that exceeds a limit.
    pub limit_error: Option<anyhow::Error>,
}

/// Reads the image or the model at `file`, and the files that it refers to. Invalid contents are not reported: they are
/// drawn as a placeholder.
pub fn inspect_asset(project: &Project, file: &str) -> AssetReport {
    let mut report = AssetReport::default();
    let mut read_file = |file: &str| match project.read(file) {
        Ok(bytes) => {
            report.files.push(file.to_owned());
            Ok(bytes)
        }
        Err(error) => {
            if error.kind() == Some(&FileErrorKind::TooLarge) {
                report.limit_error.get_or_insert_with(|| anyhow!(error.message()));
            }
            Err(report.read_error.get_or_insert(error).clone().into())
        }
    };
    // The glTF reader panics on some malformed files.
    let size_error = capture_panic(|| find_size_error(file, &mut read_file)).ok().flatten();
    report.limit_error = report.limit_error.or(size_error);
    report
}

fn find_size_error(file: &str, read_file: FileReader) -> Option<anyhow::Error> {
    let bytes = read_file(file).ok()?;
    let results = if is_model(&bytes) {
        let model = ModelFile::parse(file, &bytes, read_file).ok()?;
        let results = model.document.images().map(|image| {
            let result = model.read_image(&image, read_file).and_then(|bytes| validate_image_size(&bytes));
            result.with_context(|| format!("{file}: image {}", image.index()))
        });
        results.collect()
    } else {
        vec![validate_image_size(&bytes).with_context(|| file.to_owned())]
    };
    results.into_iter().filter_map(Result::err).find(anyhow::Error::is::<ImageTooLarge>)
}

/// Rejects `scene` if one of its textures or meshes exceeds a limit. One that is missing is only a warning, when drawn.
pub fn validate_asset_limits(project: &Project, scene: &Scene) -> Result<()> {
    let index = AssetIndex::new(project);
    let files = scene.assets().into_iter().filter_map(|reference| Some(index.resolve(reference).ok()?.file));
    for file in BTreeSet::from_iter(files) {
        if let Some(error) = inspect_asset(project, &file).limit_error {
            return Err(error.context(format!("{} has an asset that exceeds a limit", scene.file)));
        }
    }
    Ok(())
}
