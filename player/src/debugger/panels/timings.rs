//! The Timings tab.

use super::style::{show_heading, show_hint};
use crate::debugger::view::DebugView;
use egui_macroquad::egui::{Grid, Label, Ui};
use faset_runtime::world::Summary;

pub fn show_timings(ui: &mut Ui, view: &DebugView) {
    let tick_timings = view.world().timings();
    show_table(ui, "Tick", tick_timings.phases());
    show_table(ui, "Behaviors", tick_timings.behaviors());
    show_table(ui, "Frame", view.frame_timings.summaries());
    show_hint(ui, format!("History uses {:.1} MiB.", view.session().history_bytes() as f64 / f64::from(1 << 20)));
}

/// Shows nothing if `rows` is empty.
fn show_table<'a>(ui: &mut Ui, title: &str, rows: impl Iterator<Item = (&'a str, Summary)>) {
    let mut rows = rows.peekable();
    if rows.peek().is_none() {
        return;
    }
    show_heading(ui, title);
    let name_width = (ui.available_width() - 165.0).max(40.0);
    Grid::new(title).striped(true).min_col_width(46.0).show(ui, |ui| {
        for column_title in ["ms", "median", "95%", "max"] {
            show_hint(ui, column_title);
        }
        ui.end_row();
        for (name, summary) in rows {
            ui.scope(|ui| {
                ui.set_width(name_width);
                ui.add(Label::new(name).truncate());
            });
            for milliseconds in [summary.p50_ms, summary.p95_ms, summary.max_ms] {
                let decimal_count = if milliseconds < 10.0 { 3 } else { 1 };
                ui.monospace(format!("{milliseconds:.decimal_count$}"));
            }
            ui.end_row();
        }
    });
}
