//! Reads images and glTF files within their limits. It uses no GPU, so validation and `ship` share it with the window.

mod image_file;
mod model_file;
mod subasset;
mod validation;

pub use image_file::decode_image;
pub use model_file::{FileReader, ModelFile, is_model};
pub use subasset::{ModelPart, find_model_part, find_texture};
pub use validation::{inspect_asset, validate_asset_limits};
