//! Drives a run in real time: converts frame times into ticks, and live input into the edits of each tick.

use crate::run::Run;
use faset_gameplay::glam::Vec2;
use faset_gameplay::{Dimension, Pointer};
use faset_runtime::input::{ActionMapper, InputSource};
use faset_runtime::render_extract::Viewpoint;
use faset_runtime::replay::Edit;
use faset_runtime::timeline::FrameClock;
use faset_runtime::{Session, World};
use std::time::{Duration, Instant};

/// A stall that drops less game time than this is not logged.
const MIN_REPORTED_STALL: Duration = Duration::from_millis(500);

/// The result of [`Playback::begin_frame`].
pub struct FrameTime {
    /// The real time since the previous frame began.
    pub elapsed: Duration,
    pub due_tick_count: u32,
}

pub struct Playback {
    run: Run,
    clock: FrameClock,
    frame_start: Instant,
    /// The game time that the current stall has dropped so far.
    dropped_time: Duration,
    action_mapper: ActionMapper,
    /// The view of the last drawn frame, which is the one that the user points at.
    viewpoint: Viewpoint,
    /// In screen coordinates. It is `None` while the game does not have the mouse.
    mouse_position: Option<Vec2>,
    /// The position of the first click that no tick has consumed.
    click_position: Option<Vec2>,
    /// The debugger's edits for the next tick.
    pending_edits: Vec<Edit>,
}

impl Playback {
    pub fn new(run: Run) -> Self {
        Self {
            run,
            clock: FrameClock::new(false),
            frame_start: Instant::now(),
            dropped_time: Duration::ZERO,
            action_mapper: ActionMapper::default(),
            viewpoint: Viewpoint::new(Dimension::Two, None, 1.0),
            mouse_position: None,
            click_position: None,
            pending_edits: Vec::new(),
        }
    }

    pub fn into_run(mut self) -> Run {
        self.report_stall();
        self.run
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn run_mut(&mut self) -> &mut Run {
        &mut self.run
    }

    pub fn session(&self) -> &Session {
        self.run.session()
    }

    pub fn world(&self) -> &World {
        self.run.world()
    }

    pub fn tick(&self) -> u64 {
        self.run.tick()
    }

    pub fn clock(&self) -> &FrameClock {
        &self.clock
    }

    pub fn is_paused(&self) -> bool {
        self.clock.paused
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        self.clock.paused = is_paused;
    }

    /// `speed` is in game seconds per real second.
    pub fn set_speed(&mut self, speed: f64) {
        self.clock.speed = speed;
    }

    pub fn viewpoint(&self) -> &Viewpoint {
        &self.viewpoint
    }

    pub fn set_viewpoint(&mut self, viewpoint: Viewpoint) {
        self.viewpoint = viewpoint;
    }

    /// Whether later ticks have recorded input, which live input or an edit would discard.
    pub fn has_recorded_future(&self) -> bool {
        self.tick() < self.session().end()
    }

    /// Whether live input or an edit is waiting for the next tick.
    pub fn has_pending_input(&self) -> bool {
        self.action_mapper.is_active() || !self.pending_edits.is_empty()
    }

    /// Returns whether the scene binds `source`.
    pub fn press_source(&mut self, source: InputSource) -> bool {
        self.action_mapper.press(source, &self.run.world().scene().actions)
    }

    pub fn release_source(&mut self, source: InputSource) {
        self.action_mapper.release(source);
    }

    pub fn release_all_sources(&mut self) {
        self.action_mapper.release_all();
    }

    pub fn set_mouse_position(&mut self, position: Option<Vec2>) {
        self.mouse_position = position;
    }

    /// Makes the next tick see the pointer at its current position, even if the mouse moves before that tick.
    pub fn latch_click_position(&mut self) {
        self.click_position = self.click_position.or(self.mouse_position);
    }

    pub fn pending_edits(&self) -> &[Edit] {
        &self.pending_edits
    }

    pub fn queue_edit(&mut self, edit: Edit) {
        self.pending_edits.push(edit);
    }

    pub fn cancel_edit(&mut self, edit: &Edit) {
        self.pending_edits.retain(|pending_edit| pending_edit != edit);
    }

    pub fn cancel_all_edits(&mut self) {
        self.pending_edits.clear();
    }

    /// Advances the clock to the current time.
    pub fn begin_frame(&mut self) -> FrameTime {
        let elapsed = std::mem::replace(&mut self.frame_start, Instant::now()).elapsed();
        let frame_ticks = self.clock.advance(elapsed, &self.world().simulation());
        self.dropped_time += frame_ticks.dropped;
        if frame_ticks.dropped.is_zero() {
            self.report_stall();
        }
        FrameTime { elapsed, due_tick_count: frame_ticks.ticks }
    }

    /// Submits the live input and the pending edits, and runs one tick.
    pub fn step(&mut self) {
        for edit in self.take_tick_edits() {
            if let Err(error) = self.run.submit_edit(edit) {
                tracing::warn!("an edit was rejected: {error}");
            }
        }
        self.run.step();
    }

    /// Moves to `tick`, or to the last recorded tick if that is earlier.
    pub fn seek(&mut self, tick: u64) {
        let tick = tick.min(self.session().end());
        if tick != self.tick() {
            self.run.seek(tick);
            self.reset_after_jump();
        }
    }

    /// Call this after a jump in time. It discards the input that was meant for the previous tick's successor.
    pub fn reset_after_jump(&mut self) {
        self.action_mapper.clear_pending_presses();
        self.pending_edits.clear();
        self.click_position = None;
        self.reset_frame_timer();
    }

    /// Call this after a slow operation, so that its duration does not count as game time.
    pub fn reset_frame_timer(&mut self) {
        self.skip_interpolation();
        self.frame_start = Instant::now();
    }

    /// Makes the frame show the current tick exactly.
    pub fn skip_interpolation(&mut self) {
        self.clock.skip_interpolation();
    }

    fn take_tick_edits(&mut self) -> Vec<Edit> {
        let is_replaying = self.has_recorded_future() && self.pending_edits.is_empty();
        // Mouse motion alone does not discard the recorded future.
        let is_mouse_live = !is_replaying || self.action_mapper.is_active();
        let mouse_position = self.click_position.take().or(self.mouse_position).filter(|_| is_mouse_live);

        let world = self.run.world();
        let mut edits = Vec::new();
        for (action, value) in self.action_mapper.take_changes(&world.scene().actions, is_replaying, world.input()) {
            edits.push(Edit::Input { action: action.into(), value });
        }
        if let Some(position) = mouse_position {
            let pointer = quantize_pointer(self.viewpoint.screen_to_pointer(position));
            if pointer != world.input().pointer {
                edits.push(Edit::Pointer(pointer));
            }
        }
        edits.append(&mut self.pending_edits);
        edits
    }

    /// Logs the game time that the stall which has just ended dropped.
    fn report_stall(&mut self) {
        let dropped_time = std::mem::take(&mut self.dropped_time);
        if dropped_time >= MIN_REPORTED_STALL {
            let seconds = dropped_time.as_secs_f32();
            tracing::warn!("frames were too slow, so the game fell {seconds:.1} s behind the clock");
        }
    }
}

/// Rounding keeps replay lines short, and stops an almost stationary camera from producing a line per tick.
fn quantize_pointer(pointer: Pointer) -> Pointer {
    const STEPS_PER_UNIT: f32 = 1e4;
    Pointer {
        screen: (pointer.screen * STEPS_PER_UNIT).round() / STEPS_PER_UNIT,
        world: (pointer.world * STEPS_PER_UNIT).round() / STEPS_PER_UNIT,
        ..pointer
    }
}
