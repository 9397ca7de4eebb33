//! The window: its input events and its frame loop.

mod app;
mod events;
mod input_map;
mod input_router;
mod options;

pub use options::WindowOptions;

use crate::cli::WindowSize;
use crate::panic_capture::{capture_panic, stop_capturing};
use crate::run::Run;
use anyhow::{Context, Result, anyhow};
use faset_gameplay::Dimension;
use faset_runtime::scene::Scene;
use macroquad::miniquad::conf::Conf;
use std::cell::Cell;
use std::rc::Rc;

const DEFAULT_SIZE: WindowSize = WindowSize { width: 1280, height: 720 };

/// Plays `run` until it finishes or the window is closed, and returns it.
pub fn run_window(run: Run, options: WindowOptions) -> Result<Run> {
    let config = create_config(run.world().scene(), options.size.unwrap_or(DEFAULT_SIZE));
    let result = Rc::new(Cell::new(None));
    let result_slot = result.clone();
    let main_loop = async move {
        stop_capturing();
        result_slot.set(Some(app::run_frame_loop(run, options).await));
    };
    // Macroquad panics if it cannot open the window.
    capture_panic(|| macroquad::Window::from_config(config, main_loop)).map_err(|panic| {
        anyhow!("cannot open a window: there is no display, or no OpenGL ({panic}). Use --headless to run without one")
    })?;
    result.take().context("the window was destroyed before the run ended")?
}

fn create_config(scene: &Scene, size: WindowSize) -> Conf {
    Conf {
        window_title: if scene.name.is_empty() { &scene.file } else { &scene.name }.replace('\0', " "),
        window_width: size.width as i32,
        window_height: size.height as i32,
        high_dpi: true,
        // The sprite shader antialiases its own edges, so 2D needs no multisampling.
        sample_count: if scene.dimension == Dimension::Three { 4 } else { 1 },
        icon: None,
        ..Conf::default()
    }
}
