//! Plots one value of the selected entity over time, below the timeline's bar.

use super::format::format_number;
use super::style::{ERROR_COLOR, MUTED_COLOR, WARNING_COLOR};
use super::tick_axis::TickAxis;
use crate::debugger::entity_history::EntityHistory;
use egui_macroquad::egui::{Align2, FontId, Painter, Rect, Shape, pos2, remap, vec2};
use std::ops::Range;

/// The vertical axis spans at least this much, so that numerical noise is drawn as a flat line.
const MIN_VALUE_SPAN: f64 = 0.01;
/// The height of the row of labels above the curve, in points.
const LABEL_HEIGHT: f32 = 16.0;
const CURVE_WIDTH: f32 = 1.5;
/// The opacity of the line across ticks that have not been sampled yet.
const UNSAMPLED_ALPHA: f32 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Point {
    tick: u64,
    value: f64,
}

#[derive(Debug, PartialEq)]
struct Segment {
    endpoints: [Point; 2],
    /// Whether the ticks between the endpoints have samples.
    is_sampled: bool,
}

pub fn paint_plot(painter: &Painter, rect: Rect, axis: TickAxis, history: &EntityHistory, current_tick: u64) {
    let Some(field) = history.plotted_field() else { return };
    let curves = [(history.ghost(), ERROR_COLOR), (history.samples(), WARNING_COLOR)].map(|(samples, color)| {
        let get_value = |tick| Some(samples.get(tick as usize)?.plotted_value);
        (compute_segments(axis.iter_columns(), get_value), color)
    });
    let values = || {
        curves.iter().flat_map(|(segments, _)| segments).flat_map(|segment| segment.endpoints).map(|point| point.value)
    };
    let (min, max) = (values().reduce(f64::min).unwrap_or(0.0), values().reduce(f64::max).unwrap_or(0.0));
    let margin = ((MIN_VALUE_SPAN - (max - min)) / 2.0).max(0.0);
    let y_range = f64::from(rect.bottom() - 4.0)..=f64::from(rect.top() + LABEL_HEIGHT + 2.0);
    let to_position = |Point { tick, value }| {
        pos2(axis.tick_to_x(tick), remap(value, min - margin..=max + margin, y_range.clone()) as f32)
    };
    for (segments, color) in &curves {
        for &Segment { endpoints, is_sampled } in segments {
            let [start, end] = endpoints.map(to_position);
            let color = color.gamma_multiply(if is_sampled { 1.0 } else { UNSAMPLED_ALPHA });
            // egui snaps a `Shape::LineSegment` to pixels and shortens it, which breaks a curve of short ones.
            painter.add(if start == end {
                Shape::circle_filled(start, CURVE_WIDTH / 2.0, color)
            } else {
                Shape::line(vec![start, end], (CURVE_WIDTH, color))
            });
        }
    }

    let current_value = history.samples().get(current_tick as usize).and_then(|sample| sample.plotted_value);
    let title = format!("{field}   {}", current_value.map_or("–".into(), format_number));
    let range_text = format!("min {}   max {}", format_number(min), format_number(max));
    let (label_rect, font) = (rect.shrink2(vec2(10.0, 2.0)), FontId::proportional(11.5));
    painter.text(label_rect.left_top(), Align2::LEFT_TOP, title, font.clone(), WARNING_COLOR);
    painter.text(label_rect.right_top(), Align2::RIGHT_TOP, range_text, font, MUTED_COLOR);
}

/// Reduces the values of each of `columns` to a vertical segment, and joins consecutive columns. `get_value` returns
/// `None` for a tick that has not been sampled, and `Some(None)` for one without a value. Only the latter is a gap.
fn compute_segments(
    columns: impl Iterator<Item = Range<u64>>,
    get_value: impl Fn(u64) -> Option<Option<f64>>,
) -> Vec<Segment> {
    let mut segments = Vec::new();
    // The last value before the column, and whether every column since then has samples.
    let mut previous: Option<(Point, bool)> = None;
    for ticks in columns {
        let to_point = |value| Point { tick: ticks.start, value };
        let mut samples = ticks.clone().filter_map(&get_value).peekable();
        if samples.peek().is_none() {
            previous = previous.map(|(point, _)| (point, false));
            continue;
        }
        let mut values = samples.flatten();
        let Some(first) = values.next() else {
            previous = None;
            continue;
        };
        let (min, max, last) =
            values.fold((first, first, first), |(min, max, _), value| (min.min(value), max.max(value), value));
        if let Some((point, is_sampled)) = previous {
            segments.push(Segment { endpoints: [point, to_point(first)], is_sampled });
        }
        if min < max || previous.is_none() {
            segments.push(Segment { endpoints: [min, max].map(to_point), is_sampled: true });
        }
        previous = Some((to_point(last), true));
    }
    segments
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_tick_without_a_value_interrupts_the_curve() {
        let samples = [Some(Some(1.0)), None, Some(Some(2.0)), Some(Some(3.0)), Some(None), Some(Some(4.0))];
        let segments = compute_segments((0..6).map(|tick| tick..tick + 1), |tick| samples[tick as usize]);
        let summary: Vec<_> =
            segments.iter().map(|segment| (segment.endpoints.map(|point| point.tick), segment.is_sampled)).collect();
        assert_eq!(summary, [([0, 0], true), ([0, 2], false), ([2, 3], true), ([5, 5], true)]);
    }

    #[test]
    fn a_column_of_many_ticks_keeps_its_extremes() {
        let values = [0.0, 9.0, -9.0, 1.0, 2.0, 2.0, 2.0, 2.0];
        let segments = compute_segments([0..4, 4..8].into_iter(), |tick| Some(Some(values[tick as usize])));
        let summary: Vec<_> = segments.iter().map(|segment| segment.endpoints.map(|point| point.value)).collect();
        assert_eq!(summary, [[-9.0, 9.0], [1.0, 2.0]]);
    }
}
