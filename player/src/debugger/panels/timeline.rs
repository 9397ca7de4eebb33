//! The timeline: the transport buttons, the scrub bar with its markers, and the plot.

use super::plot::paint_plot;
use super::style::{ACCENT_COLOR, ERROR_COLOR, INSET_COLOR, MUTED_COLOR, SUCCESS_COLOR, TEXT_COLOR, WARNING_COLOR};
use super::tick_axis::{TickAxis, TickWindow};
use super::transport::show_transport;
use crate::debugger::command::Command;
use crate::debugger::time_control::TimeCommand;
use crate::debugger::view::DebugView;
use egui_macroquad::egui::{Align2, Color32, FontId, Painter, Rangef, Rect, Sense, Ui, pos2, vec2};
use faset_runtime::replay::{Check, Edit, Line};
use faset_runtime::timeline::{Mark, Session};
use std::ops::Range;

/// In points.
const BAR_HEIGHT: f32 = 36.0;
const PLOT_HEIGHT: f32 = 72.0;
const LANE_HEIGHT: f32 = 7.0;
const MIN_VISIBLE_TICKS: f64 = 30.0;
/// The zoom factor per wheel notch.
const ZOOM_STEP: f64 = 1.3;
const RECORDED_COLOR: Color32 = Color32::from_rgb(26, 31, 42);
const ELAPSED_COLOR: Color32 = Color32::from_rgb(38, 47, 66);
const LEGEND: &str = "Drag to scrub, and use the wheel to zoom.\nMarkers, from the top: input and edits (blue), \
    the selection's collisions (yellow), diagnostics (red), reloads (green) and expectations (white).";

// The lanes, counted from the top of the bar, that each kind of marker covers.
const EDIT_LANES: Range<u8> = 0..1;
const COLLISION_LANES: Range<u8> = 1..2;
const CHECK_LANES: Range<u8> = 2..3;
const RELOAD_LANES: Range<u8> = 0..3;

#[derive(Default)]
pub struct TimelinePanel {
    /// `None` while the whole timeline is visible.
    zoomed_window: Option<TickWindow>,
}

impl TimelinePanel {
    pub fn show(&mut self, ui: &mut Ui, view: &DebugView, commands: &mut Vec<Command>) {
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| show_transport(ui, view, commands));

        let plot_height = if view.observer.history.plotted_field().is_some() { PLOT_HEIGHT } else { 0.0 };
        let size = vec2(ui.available_width(), BAR_HEIGHT + plot_height);
        let (response, painter) = ui.allocate_painter(size, Sense::click_and_drag());
        let axis =
            TickAxis { x_range: response.rect.x_range().shrink(6.0), window: self.update_window(view.session()) };
        if let Some(position) = response.interact_pointer_pos() {
            commands.push(TimeCommand::PauseAt(axis.x_to_tick(position.x).round() as u64).into());
        }
        if response.hovered() && view.input.wheel_notches != 0.0 {
            self.zoom_around(view.playback.tick(), axis.window, view.input.wheel_notches);
        }
        paint_timeline(&painter, response.rect, axis, view);
        response.on_hover_text_at_pointer(LEGEND);
        ui.add_space(2.0);
    }

    /// Scrolls the zoomed window so that it contains the current tick, and returns the visible ticks.
    fn update_window(&mut self, session: &Session) -> TickWindow {
        let full_length = (session.end() as f64).max(MIN_VISIBLE_TICKS);
        self.zoomed_window.take_if(|window| window.length >= full_length);
        let Some(window) = &mut self.zoomed_window else { return TickWindow { start: 0.0, length: full_length } };
        let tick = session.tick() as f64;
        window.start = window.start.clamp(tick - window.length, tick).clamp(0.0, full_length - window.length);
        *window
    }

    /// Scales `window` so that `tick` keeps its x coordinate.
    fn zoom_around(&mut self, tick: u64, window: TickWindow, notches: f32) {
        let length = (window.length / ZOOM_STEP.powf(notches.into())).max(MIN_VISIBLE_TICKS);
        let start = tick as f64 - (tick as f64 - window.start) / window.length * length;
        self.zoomed_window = Some(TickWindow { start, length });
    }
}

fn paint_timeline(painter: &Painter, rect: Rect, axis: TickAxis, view: &DebugView) {
    let (bar_rect, plot_rect) = rect.split_top_bottom_at_y(rect.top() + BAR_HEIGHT);
    let tick = view.playback.tick();
    let paint_band = |first_tick: u64, last_tick: u64, y_range: Rangef, color: Color32| {
        let x_range = axis.tick_to_x(first_tick) - 1.0..=axis.tick_to_x(last_tick) + 1.0;
        painter.rect_filled(Rect::from_x_y_ranges(x_range, y_range), 0.0, color);
    };
    painter.rect_filled(rect, 3.0, INSET_COLOR);
    paint_band(0, view.session().end(), bar_rect.y_range(), RECORDED_COLOR);
    paint_band(0, tick, bar_rect.y_range(), ELAPSED_COLOR);
    match (view.time_control.loop_range().start(), view.time_control.loop_range().end()) {
        (start, Some(end)) => paint_band(start.unwrap_or(0), end, rect.y_range(), ACCENT_COLOR.gamma_multiply(0.18)),
        (Some(start), None) => paint_band(start, start, rect.y_range(), ACCENT_COLOR.gamma_multiply(0.8)),
        (None, None) => {}
    }
    paint_markers(painter, bar_rect, axis, view);
    paint_tick_labels(painter, bar_rect, axis);
    paint_plot(painter, plot_rect, axis, &view.observer.history, tick);
    paint_band(tick, tick, rect.y_range(), TEXT_COLOR);
}

fn paint_markers(painter: &Painter, bar_rect: Rect, axis: TickAxis, view: &DebugView) {
    let session = view.session();
    let paint_marker = |tick: u64, lanes: Range<u8>, color: Color32| {
        let [top, bottom] = [lanes.start, lanes.end].map(|lane| bar_rect.top() + 2.0 + LANE_HEIGHT * f32::from(lane));
        painter.vline(axis.tick_to_x(tick), top..=bottom - 1.0, (2.0, color));
    };
    // These can occur on every tick, so each column gets at most one marker per lane.
    for ticks in axis.iter_columns() {
        if iter_lines_in(session.edits(), &ticks).any(|edit| !matches!(edit, Edit::Pointer(_))) {
            paint_marker(ticks.start, EDIT_LANES, ACCENT_COLOR);
        }
        if view.observer.history.samples().iter_range(&ticks).any(|sample| sample.has_collision_begun) {
            paint_marker(ticks.start, COLLISION_LANES, WARNING_COLOR);
        }
        if iter_lines_in(session.marks(), &ticks).any(|mark| *mark != Mark::Reload) {
            paint_marker(ticks.start, CHECK_LANES, ERROR_COLOR);
        }
    }
    for line in session.marks().iter().filter(|line| line.content == Mark::Reload) {
        paint_marker(line.tick, RELOAD_LANES, SUCCESS_COLOR);
    }
    for line in session.checks().iter().filter(|line| matches!(line.content, Check::Expect(_))) {
        paint_marker(line.tick, CHECK_LANES, TEXT_COLOR);
    }
}

fn paint_tick_labels(painter: &Painter, bar_rect: Rect, axis: TickAxis) {
    let bottom = bar_rect.bottom();
    for tick in axis.iter_label_ticks() {
        let x = axis.tick_to_x(tick);
        painter.vline(x, bottom - 5.0..=bottom, (1.0, MUTED_COLOR));
        painter.text(pos2(x + 3.0, bottom), Align2::LEFT_BOTTOM, tick, FontId::proportional(10.5), MUTED_COLOR);
    }
}

/// `lines` must be sorted by tick.
fn iter_lines_in<'a, T>(lines: &'a [Line<T>], ticks: &Range<u64>) -> impl Iterator<Item = &'a T> {
    let first_index = lines.partition_point(|line| line.tick < ticks.start);
    lines[first_index..].iter().take_while(|line| line.tick < ticks.end).map(|line| &line.content)
}
