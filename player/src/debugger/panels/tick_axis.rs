//! The horizontal axis that the timeline and the plot share.

use egui_macroquad::egui::Rangef;
use std::ops::Range;

/// The visible part of the timeline, in fractional ticks.
#[derive(Clone, Copy)]
pub struct TickWindow {
    pub start: f64,
    pub length: f64,
}

/// Maps ticks to x coordinates.
#[derive(Clone, Copy)]
pub struct TickAxis {
    pub x_range: Rangef,
    pub window: TickWindow,
}

impl TickAxis {
    pub fn tick_to_x(self, tick: u64) -> f32 {
        self.x_range.min + ((tick as f64 - self.window.start) / self.window.length) as f32 * self.x_range.span()
    }

    pub fn x_to_tick(self, x: f32) -> f64 {
        self.window.start + f64::from((x - self.x_range.min) / self.x_range.span()) * self.window.length
    }

    /// Divides the visible ticks into columns that are at least one point and one tick wide.
    pub fn iter_columns(self) -> impl Iterator<Item = Range<u64>> {
        let TickWindow { start, length } = self.window;
        let step = self.ticks_per_point().ceil() as u64;
        let ticks = start as u64 / step * step..=(start + length).ceil() as u64;
        ticks.step_by(step as usize).map(move |tick| tick..tick + step)
    }

    /// The ticks to label: multiples of 1, 2 or 5 times a power of ten, at least 100 points apart.
    pub fn iter_label_ticks(self) -> impl Iterator<Item = u64> {
        let TickWindow { start, length } = self.window;
        let min_step = self.ticks_per_point() * 100.0;
        let decade = 10f64.powf(min_step.log10().floor()).max(1.0);
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * decade);
        let step = steps.find(|step| *step >= min_step).unwrap_or(10.0 * decade) as u64;
        // A label at the right edge would be clipped.
        (start as u64 / step * step..(start + length * 0.97) as u64).step_by(step as usize)
    }

    fn ticks_per_point(self) -> f64 {
        self.window.length / f64::from(self.x_range.span().max(1.0))
    }
}
