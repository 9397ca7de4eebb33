//! The pixels of a rendered frame.

use image::RgbImage;
use image::math::Rect;
use std::path::Path;

/// The height of the default 2D view, in meters.
const VIEW_HEIGHT: f32 = 12.0;
/// A scene's default `background`.
pub const BACKGROUND: [u8; 3] = [14, 17, 22];
/// Antialiased text can have the background's color by chance, but not for this many pixels in a row.
const MIN_BACKGROUND_RUN_LENGTH: usize = 8;

/// A frame that the player saved as a PNG file.
pub struct Screenshot {
    /// The pixels, with the origin at the top left.
    pub image: RgbImage,
    /// The part of `image` that shows the game.
    pub viewport: Rect,
}

impl Screenshot {
    /// Loads the file of `--capture`, which the game fills.
    pub(crate) fn load_capture(path: &Path) -> Self {
        let image = image::open(path).unwrap().into_rgb8();
        Self { viewport: Rect { x: 0, y: 0, width: image.width(), height: image.height() }, image }
    }

    /// Loads a screenshot of the window. The viewport is the bounding box of the default background.
    pub(crate) fn load_window(path: &Path) -> Self {
        let mut screenshot = Self::load_capture(path);
        let (mut min, mut max) = ([u32::MAX; 2], [0; 2]);
        let row_length = screenshot.image.width() as usize * 3;
        for (row, y) in screenshot.image.chunks(row_length).zip(0..) {
            let mut x = 0;
            for run in row.as_chunks::<3>().0.chunk_by(|first, second| first == second) {
                let end_x = x + run.len() as u32;
                if run[0] == BACKGROUND && run.len() >= MIN_BACKGROUND_RUN_LENGTH {
                    (min, max) = ([min[0].min(x), min[1].min(y)], [max[0].max(end_x), y + 1]);
                }
                x = end_x;
            }
        }
        if max != [0; 2] {
            screenshot.viewport = Rect { x: min[0], y: min[1], width: max[0] - min[0], height: max[1] - min[1] };
        }
        screenshot
    }

    /// The scale of a view that is 12 m high.
    pub fn pixels_per_meter(&self) -> f32 {
        self.viewport.height as f32 / VIEW_HEIGHT
    }

    /// Returns the pixel at (`x`, `y`) meters from the center of a view that is 12 m high, with +y up.
    pub fn get_pixel_position(&self, x: f32, y: f32) -> [u32; 2] {
        let Rect { x: left, y: top, width, height } = self.viewport;
        let column = width as f32 / 2.0 + x * self.pixels_per_meter();
        let row = height as f32 / 2.0 - y * self.pixels_per_meter();
        [left + column as u32, top + row as u32]
    }

    /// Returns the color at [`Self::get_pixel_position`].
    pub fn get_color(&self, x: f32, y: f32) -> [u8; 3] {
        self.image[self.get_pixel_position(x, y).into()].0
    }

    /// Counts the pixels that have exactly `color`.
    pub fn count_pixels(&self, color: [u8; 3]) -> usize {
        self.image.pixels().filter(|pixel| pixel.0 == color).count()
    }

    /// Returns the area that has exactly `color`, in square meters.
    pub fn measure_area(&self, color: [u8; 3]) -> f32 {
        self.count_pixels(color) as f32 / self.pixels_per_meter().powi(2)
    }
}
