//! Reads a glTF file with its buffers and images.

use anyhow::{Context, Result, ensure};
use faset_runtime::limits::FILE_BYTES;
use std::borrow::Cow;

/// The maximum size of all the buffers of a model, which may name one file many times.
const MAX_BUFFER_BYTES: u64 = 4 * FILE_BYTES;

/// Returns the contents of the project file at a path.
pub type FileReader<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>>;

/// Whether `bytes` are those of a binary or a JSON glTF file, and not of an image.
pub fn is_model(bytes: &[u8]) -> bool {
    bytes.starts_with(b"glTF") || bytes.trim_ascii_start().starts_with(b"{")
}

pub struct ModelFile {
    pub document: gltf::Document,
    pub buffers: Vec<Vec<u8>>,
    path: String,
}

impl ModelFile {
    /// Parses `bytes`, which are the contents of the file at `path`, and reads its buffers.
    pub fn parse(path: &str, bytes: &[u8], read_file: FileReader) -> Result<Self> {
        let gltf::Gltf { document, mut blob } = gltf::Gltf::from_slice(bytes)?;
        let (mut buffers, mut byte_count) = (Vec::new(), 0);
        for buffer in document.buffers() {
            let bytes = match buffer.source() {
                gltf::buffer::Source::Bin => blob.take().context("the binary chunk is missing")?,
                gltf::buffer::Source::Uri(uri) => read_uri(path, uri, read_file)?,
            };
            byte_count += bytes.len() as u64;
            ensure!(byte_count <= MAX_BUFFER_BYTES, "the buffers exceed the limit of {} MiB", MAX_BUFFER_BYTES >> 20);
            buffers.push(bytes);
        }
        Ok(Self { document, buffers, path: path.to_owned() })
    }

    /// Returns the encoded bytes of `image`.
    pub fn read_image(&self, image: &gltf::Image, read_file: FileReader) -> Result<Cow<'_, [u8]>> {
        Ok(match image.source() {
            gltf::image::Source::Uri { uri, .. } => read_uri(&self.path, uri, read_file)?.into(),
            gltf::image::Source::View { view, .. } => self.buffers[view.buffer().index()]
                .get(view.offset()..view.offset().saturating_add(view.length()))
                .context("its data is truncated")?
                .into(),
        })
    }
}

fn read_uri(model_path: &str, uri: &str, read_file: FileReader) -> Result<Vec<u8>> {
    if uri.starts_with("data:") {
        return Ok(gltf::buffer::Data::from_source(gltf::buffer::Source::Uri(uri), None)?.0);
    }
    let directory = model_path.rfind(['/', '\\']).map_or("", |index| &model_path[..=index]);
    read_file(&format!("{directory}{}", urlencoding::decode(uri)?))
}
