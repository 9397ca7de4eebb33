//! Decodes PNG and JPEG images.

use anyhow::Result;
use faset_runtime::limits::IMAGE_SIDE;
use image::{ImageReader, RgbaImage};
use std::io::Cursor;

#[derive(Debug, thiserror::Error)]
#[error("the image is {width}×{height} pixels, and the limit for each side is {IMAGE_SIDE}")]
pub struct ImageTooLarge {
    width: u32,
    height: u32,
}

/// Decodes an image. Its size is checked before its pixels are allocated.
pub fn decode_image(bytes: &[u8]) -> Result<RgbaImage> {
    validate_image_size(bytes)?;
    Ok(create_reader(bytes)?.decode()?.into_rgba8())
}

/// Reads only the header of an image. The error is an [`ImageTooLarge`] unless the header is invalid.
pub fn validate_image_size(bytes: &[u8]) -> Result<()> {
    let (width, height) = create_reader(bytes)?.into_dimensions()?;
    if width.max(height) > IMAGE_SIDE { Err(ImageTooLarge { width, height }.into()) } else { Ok(()) }
}

fn create_reader(bytes: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    // The default would reject some images within `IMAGE_SIDE`, which take up to 8 bytes per pixel.
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(u64::from(IMAGE_SIDE).pow(2) * 9);
    reader.limits(limits);
    Ok(reader)
}
