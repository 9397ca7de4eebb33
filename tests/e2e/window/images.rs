//! Colors, textures and screenshots for the window tests.

pub use faset_tests::BACKGROUND;
use faset_tests::{Screenshot, TestDirectory, Window};
use image::{Rgb, RgbImage};
use serde_json::Value;

pub const BLACK: [u8; 3] = [0; 3];
pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];
pub const WHITE: [u8; 3] = [255; 3];
/// The placeholder for an asset that failed to load.
pub const MAGENTA: [u8; 3] = [255, 0, 255];
// The colors of the panels.
pub const ERROR_TEXT: [u8; 3] = [255, 115, 115];
pub const PLOT_CURVE: [u8; 3] = [255, 215, 80];

/// The area of a sprite of 1 m × 1 m in a capture with the default view and size.
pub const PIXELS_PER_SQUARE_METER: usize = 50 * 50;

/// Whether `pixel` is at least 75% covered by `color`, on a dark background.
pub fn is_antialiased(pixel: [u8; 3], color: [u8; 3]) -> bool {
    pixel.into_iter().zip(color).all(|(actual, full)| actual.abs_diff(full) <= full / 4)
}

/// Converts a pixel's color to the RGBA form that scenes use.
pub fn to_scene_color([red, green, blue]: [u8; 3]) -> [f64; 4] {
    [red, green, blue, 255].map(|channel| f64::from(channel) / 255.0)
}

/// Writes a PNG whose quadrants are red and green in the top row, and blue and white in the bottom row.
pub fn write_quadrant_texture(directory: &TestDirectory, file_name: &str) {
    let image = RgbImage::from_fn(4, 4, |x, y| Rgb([[RED, GREEN], [BLUE, WHITE]][y as usize / 2][x as usize / 2]));
    image.save(directory.path().join(file_name)).unwrap();
}

pub fn write_uniform_texture(directory: &TestDirectory, file_name: &str, color: [u8; 3]) {
    RgbImage::from_pixel(2, 2, Rgb(color)).save(directory.path().join(file_name)).unwrap();
}

/// Renders tick 0 of the scene in `directory`.
pub fn render_first_frame(directory: &TestDirectory, arguments: &[&str]) -> Screenshot {
    Window::capture_run(directory, 0, arguments).0
}

/// Renders tick 0 of `scene`, which uses no asset files.
pub fn render_scene(scene: &Value) -> Screenshot {
    render_first_frame(&TestDirectory::with_scene(scene), &[])
}
