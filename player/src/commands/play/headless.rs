//! `--headless`: runs without a window, as fast as possible.

use crate::exit_status::ExitStatus;
use crate::output;
use crate::run::Run;
use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

/// A shorter run shows no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(500);

pub fn run_headless(mut run: Run) -> Result<ExitStatus> {
    let start = Instant::now();
    let is_terminal = std::io::stderr().is_terminal();
    let mut progress_bar = None;
    while !run.is_finished() {
        run.step();
        if is_terminal
            && start.elapsed() > PROGRESS_DELAY
            && let Some(last_tick) = run.last_tick()
        {
            progress_bar.get_or_insert_with(|| create_progress_bar(last_tick)).set_position(run.tick());
        }
    }
    if let Some(progress_bar) = progress_bar {
        progress_bar.finish_and_clear();
    }

    let status = run.finish()?;
    let diagnostic_count = run.session().diagnostic_count();
    output::print_json(&json!({"ticks": run.tick(), "hash": run.world().hash(), "diagnostics": diagnostic_count}))?;
    Ok(status)
}

fn create_progress_bar(last_tick: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} tick {pos} of {len}, {eta} left");
    ProgressBar::new(last_tick).with_style(style.expect("the template is valid"))
}
