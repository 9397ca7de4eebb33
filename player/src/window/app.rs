//! The frame loop: input, ticks, panels and drawing.

use super::events::EventQueue;
use super::input_router::{InputRouter, InputTargets};
use super::options::WindowOptions;
use crate::debugger::Debugger;
use crate::frame_timings::{FrameDurations, FrameTimings};
use crate::playback::{FrameTime, Playback};
use crate::render::{ColliderFilter, DebugDraw, OutlineCache, Renderer, Viewport};
use crate::run::Run;
use anyhow::Result;
use faset_runtime::output::OutputKind;
use faset_runtime::render_extract::RenderExtractor;
use faset_runtime::timeline::DiagnosticLogger;
use faset_runtime::world::Report;
use macroquad::miniquad::window;
use std::path::Path;
use std::time::{Duration, Instant};

/// These limit the frame rate when the driver has no vertical sync.
const MIN_FRAME_TIME_PLAYING: Duration = Duration::from_millis(4);
const MIN_FRAME_TIME_PAUSED: Duration = Duration::from_millis(16);

/// Runs frames until `run` finishes or the window is closed, and returns `run`.
pub async fn run_frame_loop(run: Run, options: WindowOptions) -> Result<Run> {
    macroquad::input::prevent_quit();
    let mut app = App::new(run, &options)?;
    loop {
        let frame_start = Instant::now();
        app.run_frame();
        // egui only measures the panels in the first frame, so `--capture` needs a second one.
        if app.frame_count > 1 && (app.is_closing || app.playback.run().is_finished()) {
            break;
        }
        let min_frame_time = if app.playback.is_paused() { MIN_FRAME_TIME_PAUSED } else { MIN_FRAME_TIME_PLAYING };
        macroquad::window::next_frame().await;
        std::thread::sleep(min_frame_time.saturating_sub(frame_start.elapsed()));
    }
    if let Some(path) = &options.capture_path {
        app.save_capture(path)?;
    }
    let mut run = app.playback.into_run();
    app.late_update_logger.log_repeat_counts();
    run.set_frame_timings(&app.frame_timings);
    Ok(run)
}

struct App {
    playback: Playback,
    debugger: Option<Debugger>,
    event_queue: EventQueue,
    input_router: InputRouter,
    extractor: RenderExtractor,
    renderer: Renderer,
    outline_cache: OutlineCache,
    /// Where the game is drawn.
    viewport: Viewport,
    late_update_report: Report,
    late_update_logger: DiagnosticLogger,
    frame_timings: FrameTimings,
    /// The number of completed frames.
    frame_count: u64,
    is_closing: bool,
}

impl App {
    fn new(run: Run, options: &WindowOptions) -> Result<Self> {
        let renderer = Renderer::new()?;
        let mut playback = Playback::new(run);
        playback.set_paused(options.starts_paused && options.has_debugger);
        Ok(Self {
            debugger: options.has_debugger.then(|| Debugger::new(&mut playback, options.shows_outlines)),
            playback,
            event_queue: EventQueue::new(),
            input_router: InputRouter::default(),
            extractor: RenderExtractor::default(),
            renderer,
            outline_cache: OutlineCache::default(),
            viewport: get_window_viewport(),
            late_update_report: Report::default(),
            late_update_logger: DiagnosticLogger::default(),
            frame_timings: FrameTimings::default(),
            frame_count: 0,
            is_closing: false,
        })
    }

    fn run_frame(&mut self) {
        let is_first_frame = self.frame_count == 0;

        let ticks_start = Instant::now();
        let targets =
            InputTargets { playback: &mut self.playback, debugger: self.debugger.as_mut(), viewport: self.viewport };
        self.input_router.route_events(self.event_queue.take_events(), targets);
        self.is_closing |= macroquad::input::is_quit_requested() || self.input_router.is_quit_requested();
        let FrameTime { elapsed, due_tick_count } = self.playback.begin_frame();
        let capture_time = self.run_ticks(if is_first_frame { 0 } else { due_tick_count });
        if let Some(debugger) = &mut self.debugger {
            debugger.update(&mut self.playback, elapsed);
        }

        let panels_start = Instant::now();
        self.viewport = get_window_viewport();
        if let Some(debugger) = &mut self.debugger {
            self.viewport =
                debugger.run_panels(&mut self.playback, &self.extractor, &self.frame_timings, self.viewport);
        }

        let rendering_start = Instant::now();
        self.run_late_update(elapsed);
        self.draw_world();
        let gl_driver = self.renderer.take_driver_time();
        self.frame_timings.record_frame(FrameDurations {
            ticks: panels_start - ticks_start - capture_time,
            rendering: (rendering_start.elapsed() + capture_time).saturating_sub(gl_driver),
            panels: rendering_start - panels_start,
            gl_driver,
            frame: elapsed,
        });

        if let Some(debugger) = &mut self.debugger {
            debugger.end_frame(&self.playback, &mut self.renderer);
        }
        if is_first_frame {
            // The first frame loads textures and compiles shaders.
            self.playback.reset_frame_timer();
        }
        self.frame_count += 1;
    }

    /// Returns the time spent on capturing transforms for interpolation, which counts as rendering time.
    fn run_ticks(&mut self, tick_count: u32) -> Duration {
        let mut capture_time = Duration::ZERO;
        for index in 0..tick_count {
            if self.playback.is_paused() || self.playback.run().is_finished() || self.is_closing {
                break;
            }
            if index + 1 == tick_count {
                let capture_start = Instant::now();
                self.extractor.capture_previous(self.playback.world());
                capture_time = capture_start.elapsed();
            }
            match &mut self.debugger {
                Some(debugger) => debugger.step(&mut self.playback),
                None => self.playback.step(),
            }
        }
        if self.playback.run().is_finished() {
            self.playback.skip_interpolation();
        }
        capture_time
    }

    fn run_late_update(&mut self, elapsed: Duration) {
        let blend = self.playback.clock().blend();
        let report = self.playback.run_mut().prepare_frame(&mut self.extractor, blend, elapsed.as_secs_f32());
        self.late_update_logger.log_report(self.playback.tick(), &report);
        if let Some(debugger) = &mut self.debugger {
            debugger.record_late_update(&report);
        }
        self.late_update_report = report;
    }

    fn draw_world(&mut self) {
        let Self { playback, debugger, extractor, viewport, .. } = self;
        let world = playback.world();
        let mut viewpoint = extractor.viewpoint(world, viewport.aspect);
        if let Some(debugger) = debugger {
            viewpoint = debugger.override_viewpoint(viewpoint, extractor, world);
        }
        let mut debug_draw = DebugDraw::new(world, viewpoint, *viewport, &mut self.outline_cache);
        if let Some(debugger) = debugger {
            debugger.draw_overlays(&mut debug_draw, extractor, &viewpoint, &self.late_update_report);
        } else if !extractor.has_visuals() {
            debug_draw.draw_outlines(&extractor.find_visible_bodies(world, &viewpoint), ColliderFilter::NonSensors);
        }
        let draw_list = debug_draw.into_draw_list();
        self.renderer.draw_frame(*viewport, world.project(), &extractor.extract(world, viewpoint), &draw_list);
        playback.set_viewpoint(viewpoint);
    }

    /// Saves the last frame. Unless the panels are open, the game fills it, without the status bar.
    fn save_capture(&mut self, path: &Path) -> Result<()> {
        if self.debugger.as_ref().is_some_and(|debugger| !debugger.are_panels_visible()) {
            self.viewport = get_window_viewport();
            self.draw_world();
        }
        self.renderer.save_screenshot(&self.playback.run().request_output(path, OutputKind::Image)?)
    }
}

fn get_window_viewport() -> Viewport {
    Viewport::from_window(window::screen_size().into(), window::dpi_scale())
}
