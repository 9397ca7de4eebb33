//! The rectangle of the window in which the game is drawn.

use faset_gameplay::glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// The top left corner, in whole pixels from the window's top left.
    pub origin: Vec2,
    /// In whole pixels.
    pub size: Vec2,
    /// The window's width divided by its height. Unlike that of `size`, it does not vary with rounding.
    pub aspect: f32,
    /// 2 on many high-DPI screens.
    pub pixels_per_point: f32,
}

impl Viewport {
    /// The whole of a window of `size` pixels.
    pub fn from_window(size: Vec2, pixels_per_point: f32) -> Self {
        let size = size.max(Vec2::ONE);
        Self { origin: Vec2::ZERO, size, aspect: size.x / size.y, pixels_per_point }
    }

    /// Scales this viewport uniformly to fit the rectangle from `min` to `max`, in pixels, and centers it there.
    pub fn fit_into(self, min: Vec2, max: Vec2) -> Self {
        let size = (self.size * ((max - min) / self.size).min_element()).round().max(Vec2::ONE);
        Self { origin: ((min + max - size) / 2.0).floor(), size, ..self }
    }

    /// Converts a window position in pixels to screen coordinates, which run from 0 to 1 across the viewport.
    pub fn pixel_to_screen(self, pixel: Vec2) -> Vec2 {
        (pixel - self.origin) / self.size
    }

    pub fn contains(self, pixel: Vec2) -> bool {
        pixel.cmpge(self.origin).all() && pixel.cmplt(self.origin + self.size).all()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use faset_gameplay::glam::vec2;

    #[test]
    fn a_fitted_viewport_is_centered_and_keeps_the_window_aspect_ratio() {
        let window = Viewport::from_window(vec2(1280.0, 720.0), 1.0);
        let fitted = window.fit_into(vec2(200.0, 100.0), vec2(840.0, 700.0));
        assert_eq!(fitted, Viewport { origin: vec2(200.0, 220.0), size: vec2(640.0, 360.0), ..window });
        assert_eq!(fitted.pixel_to_screen(vec2(360.0, 400.0)), vec2(0.25, 0.5));
        assert!(fitted.contains(vec2(200.0, 220.0)) && !fitted.contains(vec2(200.0, 219.0)));
    }

    #[test]
    fn panels_that_leave_no_space_give_a_viewport_of_one_pixel() {
        let window = Viewport::from_window(vec2(100.0, 100.0), 1.0);
        assert_eq!(window.fit_into(vec2(80.0, 0.0), vec2(20.0, 100.0)).size, Vec2::ONE);
    }
}
