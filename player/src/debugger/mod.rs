//! The debugger: shortcuts, panels and overlays.
//!
//! Requirement: the debugger changes the simulation only through edits, which are recorded like input, so a debugged
//! run can be replayed.
//!
//! Data flow: panels read a [`DebugView`] and return [`Command`]s, and shortcuts map keys to the same commands.
//! [`Debugger::apply_command`] is the only place that dispatches them. Each subsystem (breakpoints, camera, input,
//! mouse spring, observer, status, time control) owns its state, and a panel owns only its widget state.

mod breakpoints;
mod camera;
mod command;
mod entity_history;
mod files;
mod input;
mod log_buffer;
mod loop_range;
mod mouse_spring;
mod observer;
mod overlays;
mod panels;
mod picking;
mod rewind;
mod shortcuts;
mod status;
mod task;
mod time_control;
mod view;

use crate::error_report::format_error;
use crate::frame_timings::FrameTimings;
use crate::playback::Playback;
use crate::render::{DebugDraw, Renderer, Viewport};
use crate::terminal::print_message;
use breakpoints::{BreakpointState, Breakpoints};
use camera::DebugCamera;
use command::Command;
use faset_gameplay::Dimension;
use faset_runtime::World;
use faset_runtime::input::InputSource;
use faset_runtime::render_extract::{RenderExtractor, Viewpoint};
use faset_runtime::replay::Edit;
use faset_runtime::world::Report;
use input::{DebugInput, is_fly_key};
use mouse_spring::MouseSpring;
use observer::Observer;
use overlays::Overlays;
use panels::{Panels, Tab};
use status::{MessageTarget, Status};
use std::sync::Arc;
use std::time::Duration;
use task::TaskContext;
use time_control::{TimeCommand, TimeControl};
use view::DebugView;

#[derive(Default)]
pub struct Debugger {
    panels: Panels,
    breakpoints: Breakpoints,
    camera: DebugCamera,
    input: DebugInput,
    mouse_spring: Option<MouseSpring>,
    observer: Observer,
    overlays: Overlays,
    status: Status,
    time_control: TimeControl,
    is_screenshot_requested: bool,
}

// The window's interface, in the order in which a frame calls it.
impl Debugger {
    pub fn new(playback: &mut Playback, shows_outlines: bool) -> Self {
        egui_macroquad::cfg(panels::apply_style);
        // A run with a fixed length is scripted, so nobody would resume it after a pause.
        let pauses_on_diagnostic = playback.run().last_tick().is_none();
        let mut debugger = Self { breakpoints: Breakpoints::new(pauses_on_diagnostic), ..Self::default() };
        debugger.overlays.set_outlines(shows_outlines);
        debugger.begin_timeline(playback);
        debugger
    }

    pub fn are_panels_visible(&self) -> bool {
        self.panels.is_visible()
    }

    /// Whether the game must not receive the mouse, even in the viewport.
    pub fn captures_mouse(&self, playback: &Playback) -> bool {
        let is_requested = playback.is_paused() || self.input.is_control_held() || self.input.is_dragging();
        self.panels.is_open(playback.is_paused()) && (is_requested || self.panels.is_menu_open())
    }

    /// Whether a text field has the focus.
    pub fn captures_keyboard(&self) -> bool {
        self.panels.has_keyboard_focus()
    }

    /// Whether `source` moves the fly camera at present, in which case the game must not receive it.
    pub fn captures_key(&self, source: InputSource, world: &World) -> bool {
        let can_fly = self.panels.is_visible() && world.dimension() == Dimension::Three;
        can_fly && self.input.is_fly_button_held() && is_fly_key(source)
    }

    /// Handles Escape: closes the help or a menu, or else cancels the running task. Returns whether it did either.
    pub fn cancel_operation(&mut self, playback: &mut Playback) -> bool {
        if self.panels.close_popups() {
            return true;
        }
        let had_task = self.time_control.task().is_some();
        self.apply_time_command(TimeCommand::CancelTask, playback);
        had_task
    }

    /// Handles a press that no text field takes. `is_game_input` is set if the game has received it.
    pub fn handle_press(&mut self, source: InputSource, is_repeat: bool, is_game_input: bool, playback: &mut Playback) {
        self.input.record_press(source, is_game_input);
        if !is_game_input && let Some(command) = shortcuts::map_press(source, is_repeat, playback.is_paused()) {
            self.apply_command(command, playback);
        }
    }

    pub fn handle_release(&mut self, source: InputSource, playback: &mut Playback) {
        self.input.record_release(source);
        if let Some(command) = shortcuts::map_release(source) {
            self.apply_command(command, playback);
        }
    }

    pub fn handle_wheel(&mut self, notches: f32) {
        self.input.wheel_notches += notches;
    }

    /// Runs one tick and checks the breakpoints. At the end of the loop range, it seeks to the start instead. It does
    /// nothing while a task runs.
    pub fn step(&mut self, playback: &mut Playback) {
        let context = &mut TaskContext { playback, observer: &mut self.observer, status: &mut self.status };
        if self.time_control.task().is_some() || self.time_control.wrap_loop(context) {
            return;
        }
        let world = context.playback.world();
        let previous_state = self.breakpoints.capture_state(world, context.observer.find_selected(world));
        if let Some(impulse) = self.mouse_spring.as_ref().and_then(|spring| spring.compute_impulse(world)) {
            context.playback.queue_edit(impulse);
        }
        self.time_control.run_tick(context);
        self.check_breakpoints(playback, &previous_state);
    }

    /// Does the per-frame work other than ticks: tasks, hot reload, rewinding, and sampling the selection's history.
    pub fn update(&mut self, playback: &mut Playback, elapsed: Duration) {
        let context = &mut TaskContext { playback, observer: &mut self.observer, status: &mut self.status };
        self.time_control.update(context, elapsed);
        if self.panels.is_visible() && self.time_control.task().is_none() {
            self.observer.history.sample_missing_ticks(playback.session(), playback.is_paused());
        }
    }

    /// Lays out the panels in `window`, and applies the commands that they return. Returns the game's viewport.
    pub fn run_panels(
        &mut self,
        playback: &mut Playback,
        extractor: &RenderExtractor,
        frame_timings: &FrameTimings,
        window: Viewport,
    ) -> Viewport {
        self.status.expire_message(playback.is_paused());
        let view = DebugView {
            selected_entity: self.observer.find_selected(playback.world()),
            playback,
            extractor,
            frame_timings,
            breakpoints: &self.breakpoints,
            camera: &self.camera,
            input: &self.input,
            observer: &self.observer,
            overlays: self.overlays,
            status: &self.status,
            time_control: &self.time_control,
            has_mouse_spring: self.mouse_spring.is_some(),
        };
        let (mut commands, mut viewport) = (Vec::new(), window);
        egui_macroquad::ui(|context| viewport = self.panels.show(context, &view, window, &mut commands));
        self.input.wheel_notches = 0.0;
        for command in commands {
            self.apply_command(command, playback);
        }
        if !self.panels.is_visible() {
            self.mouse_spring = None;
        }
        if self.panels.has_keyboard_focus() {
            playback.release_all_sources();
        }
        viewport
    }

    pub fn record_late_update(&mut self, report: &Report) {
        self.observer.log_buffer.record_late_update(report);
    }

    /// Returns the debug camera's view if it is detached, and otherwise `game_view`.
    pub fn override_viewpoint(
        &mut self,
        game_view: Viewpoint,
        extractor: &RenderExtractor,
        world: &World,
    ) -> Viewpoint {
        let selected = self.observer.find_selected(world);
        self.camera.update(game_view, selected.map(|entity| extractor.matrix(world, entity).translation.into()))
    }

    pub fn draw_overlays(
        &self,
        debug_draw: &mut DebugDraw,
        extractor: &mut RenderExtractor,
        viewpoint: &Viewpoint,
        late_update_report: &Report,
    ) {
        self.overlays.draw_bodies(debug_draw, extractor, viewpoint);
        let shows_selection = self.panels.is_visible();
        if shows_selection && let Some(entity) = self.observer.find_selected(debug_draw.world()) {
            overlays::draw_selection(debug_draw, extractor, viewpoint, entity);
        }
        self.overlays.draw_reports(debug_draw, viewpoint, late_update_report);
        if shows_selection && self.overlays.selection_path {
            self.observer.history.draw_path(debug_draw);
        }
        if let Some(spring) = &self.mouse_spring {
            spring.draw(debug_draw);
        }
    }

    /// Draws the panels, and then saves the screenshot if one was requested.
    pub fn end_frame(&mut self, playback: &Playback, renderer: &mut Renderer) {
        egui_macroquad::draw();
        if std::mem::take(&mut self.is_screenshot_requested) {
            self.status.show_result(files::save_screenshot(playback.run(), renderer));
        }
    }
}

// Command execution.
impl Debugger {
    fn apply_command(&mut self, command: Command, playback: &mut Playback) {
        match command {
            Command::Time(command) => self.apply_time_command(command, playback),
            Command::StepForward => self.step_paused(playback),
            Command::GoTo(MessageTarget { tick, entity_address }) => {
                self.apply_time_command(TimeCommand::PauseAt(tick), playback);
                if entity_address.is_some() {
                    self.select_entity(entity_address, playback.world());
                }
            }

            Command::QueueEdit { edit, replaced_edit } => self.queue_edit(edit, replaced_edit, playback),
            Command::CancelEdits => playback.cancel_all_edits(),
            Command::AddExpectation { expectation, value_text } => {
                self.apply_time_command(TimeCommand::CancelTask, playback);
                self.status
                    .show_info(format!("the replay will expect {value_text} at {} at this tick", expectation.at));
                let tick = playback.tick();
                playback.run_mut().add_expectation(tick, *expectation);
            }
            Command::WriteToScene { field, value } => {
                self.status.show_result(files::write_to_scene(&field, &value, playback.world()));
            }
            Command::OpenScene { file } => self.open_scene(&file, playback),
            Command::DismissSceneError => self.status.clear_scene_error(),

            Command::Select(address) => self.select_entity(address, playback.world()),
            Command::PlotField(field) => self.observer.history.set_plotted_field(field),
            Command::ClearGhost => self.observer.history.clear_ghost(),
            Command::SetBreakpointFlags(flags) => self.breakpoints.set_flags(flags),
            Command::SetBreakCondition(text) => {
                self.breakpoints.set_condition(text, playback.session());
                self.panels.open_tab(Tab::Break);
            }
            Command::SetOverlays(overlays) => self.overlays = overlays,
            Command::ToggleOutlines => self.overlays.set_outlines(!self.overlays.outlines),

            Command::SetFollowing(is_following) => self.camera.set_following(is_following),
            Command::DetachCamera { pivot_depth } => self.camera.detach(*playback.viewpoint(), pivot_depth),
            Command::MoveCamera(motion) => self.camera.apply_motion(motion, playback.viewpoint().aspect),
            Command::ResetCamera => self.camera = DebugCamera::default(),
            Command::SetMouseSpring(spring) => self.mouse_spring = spring,
            Command::DragMouseSpring { screen_position } => {
                if let Some(spring) = &mut self.mouse_spring {
                    spring.set_target(screen_position, playback.viewpoint());
                }
            }

            Command::TogglePanels => self.panels.toggle_open(playback.is_paused()),
            Command::KeepPanelsOpen => self.panels.keep_open(),
            Command::ToggleHelp => self.panels.toggle_help(),
            Command::TakeScreenshot => self.is_screenshot_requested = true,
        }
    }

    fn apply_time_command(&mut self, command: TimeCommand, playback: &mut Playback) {
        if let TimeCommand::GoToLastChange { .. } = command {
            self.panels.open_tab(Tab::Tick);
        }
        let context = &mut TaskContext { playback, observer: &mut self.observer, status: &mut self.status };
        self.time_control.apply_command(command, context);
        // The spring's impulses would discard the recorded future.
        if playback.has_recorded_future() {
            self.mouse_spring = None;
        }
    }

    fn select_entity(&mut self, address: Option<Arc<str>>, world: &World) {
        if self.observer.select_entity(address)
            && let Some(entity) = self.observer.find_selected(world)
        {
            self.panels.reveal_entity(entity, world);
        }
    }

    fn begin_timeline(&mut self, playback: &mut Playback) {
        self.observer.record_tick(playback.world());
        self.check_breakpoints(playback, &BreakpointState::default());
    }

    /// Pauses if a breakpoint triggers at the current tick. `previous_state` is that of the tick before it.
    fn check_breakpoints(&mut self, playback: &mut Playback, previous_state: &BreakpointState) {
        let world = playback.world();
        if let Some(warning) = self.breakpoints.monitor_condition(world) {
            self.status.show_warning(format!("in the break condition, {warning}"));
        }
        let selected = self.observer.find_selected(world);
        let Some(reason) = self.breakpoints.find_triggered(previous_state, world, selected) else { return };
        if let Some(diagnostic) = world.report().diagnostics.first() {
            if let Some(address) = MessageTarget::from(diagnostic).entity_address {
                self.select_entity(Some(address), world);
            }
            self.panels.open_tab(Tab::Tick);
        }
        self.status.show_info(format!("paused {reason}"));
        playback.set_paused(true);
        playback.skip_interpolation();
    }

    fn step_paused(&mut self, playback: &mut Playback) {
        playback.set_paused(true);
        if !playback.run().is_finished() {
            self.step(playback);
            playback.skip_interpolation();
        }
    }

    fn queue_edit(&mut self, edit: Edit, replaced_edit: Option<Edit>, playback: &mut Playback) {
        if let Err(error) = playback.world().check_edit(&edit) {
            self.status.show_error(error);
            return;
        }
        if let Some(replaced_edit) = replaced_edit {
            playback.cancel_edit(&replaced_edit);
        }
        playback.queue_edit(edit);
    }

    fn open_scene(&mut self, file: &str, playback: &mut Playback) {
        if let Err(error) = playback.run_mut().open_scene(file) {
            let error_report = format_error(&error);
            print_message(&error_report);
            self.status.show_scene_error(error_report);
            return;
        }
        // The user's settings and a build error outlive the timeline.
        self.camera = DebugCamera::default();
        self.mouse_spring = None;
        self.observer = Observer::default();
        self.time_control = TimeControl::default();
        self.panels.reset_for_new_scene();
        self.status.handle_opened_scene(file);
        playback.reset_after_jump();
        self.begin_timeline(playback);
    }
}
