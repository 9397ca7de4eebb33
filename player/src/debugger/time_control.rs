//! Moves along the timeline: ticks, seeks, rewinding, the loop range, hot reloads, and the running [`Task`].

use super::loop_range::LoopRange;
use super::rewind::Rewind;
use super::task::{ChangeSearch, ResimulationTask, SaveReplayTask, SeekTask, Task, TaskContext};
use crate::run::ReloadEvent;
use std::time::{Duration, Instant};

/// The time that one frame spends on the running task.
const TASK_FRAME_BUDGET: Duration = Duration::from_millis(50);

pub enum TimeCommand {
    TogglePause,
    SetSpeed(f64),
    /// Seeks to tick 0 without pausing.
    Restart,
    /// The tick is clamped to the last recorded one.
    PauseAt(u64),
    /// Steps back one tick, and after a delay rewinds until `StopRewind`.
    StartRewind,
    StopRewind,
    ToggleLoopStart,
    ToggleLoopEnd,
    ToggleLooping,
    Resimulate,
    /// Pauses at the tick that last changed the trace value at the JSON Pointer `pointer`.
    GoToLastChange {
        pointer: String,
    },
    SaveReplay,
    CancelTask,
}

#[derive(Default)]
pub struct TimeControl {
    loop_range: LoopRange,
    rewind: Option<Rewind>,
    /// While it exists, the game does not play and reloads wait.
    task: Option<Box<dyn Task>>,
}

impl TimeControl {
    pub fn loop_range(&self) -> &LoopRange {
        &self.loop_range
    }

    pub fn task(&self) -> Option<&dyn Task> {
        self.task.as_deref()
    }

    /// A command that moves to another tick, or that starts a task, replaces the running task.
    pub fn apply_command(&mut self, command: TimeCommand, context: &mut TaskContext) {
        let playback = &mut *context.playback;
        match command {
            TimeCommand::TogglePause => playback.set_paused(!playback.is_paused()),
            TimeCommand::SetSpeed(speed) => playback.set_speed(speed),
            TimeCommand::Restart => self.seek(0, context),
            TimeCommand::PauseAt(tick) => self.pause_at(tick, context),
            TimeCommand::StartRewind => {
                self.pause_at(playback.tick().saturating_sub(1), context);
                self.rewind = Some(Rewind::start());
            }
            TimeCommand::StopRewind => self.rewind = None,
            TimeCommand::ToggleLoopStart => self.loop_range.toggle_start(playback.tick()),
            TimeCommand::ToggleLoopEnd => self.loop_range.toggle_end(playback.tick()),
            TimeCommand::ToggleLooping => {
                self.loop_range.toggle_looping(playback.session().end());
                if self.loop_range.is_looping() {
                    playback.set_paused(false);
                }
            }
            TimeCommand::Resimulate => {
                let start_tick = self.loop_range.start().unwrap_or(0).min(playback.tick());
                self.start_task(ResimulationTask::new(playback, start_tick), context);
            }
            TimeCommand::GoToLastChange { pointer } => {
                playback.set_paused(true);
                self.start_task(ChangeSearch::new(playback.world(), pointer), context);
            }
            TimeCommand::SaveReplay => self.start_task(SaveReplayTask::new(playback.session()), context),
            TimeCommand::CancelTask => self.cancel_task(context),
        }
    }

    /// At the end of the loop range, seeks to its start and returns `true`.
    pub fn wrap_loop(&mut self, context: &mut TaskContext) -> bool {
        let range = self.loop_range.active_range().filter(|range| context.playback.tick() >= range.end);
        range.map(|range| restart_loop(range.start, context)).is_some()
    }

    /// Runs one tick with the live input. An interactive run pauses when it has played the last recorded tick.
    pub fn run_tick(&mut self, TaskContext { playback, observer, status }: &mut TaskContext) {
        debug_assert!(self.task.is_none());
        let is_replaying = playback.has_recorded_future() && !playback.has_pending_input();
        let (previous_end, previous_reached) = (playback.session().end(), playback.session().reached());
        playback.step();

        let session = playback.session();
        let was_future_discarded = session.end() < previous_end || session.reached() < previous_reached;
        if was_future_discarded {
            self.loop_range.stop_looping();
        }
        // New input in the last recorded tick replaces that tick without shortening the timeline.
        if was_future_discarded || (!is_replaying && session.tick() == previous_reached) {
            observer.invalidate_from(session.tick());
        }
        observer.record_tick(playback.world());

        let has_recording_ended = is_replaying && !playback.has_recorded_future();
        let is_interactive = playback.run().last_tick().is_none();
        if has_recording_ended && is_interactive && !playback.is_paused() && self.loop_range.active_range().is_none() {
            playback.set_paused(true);
            playback.skip_interpolation();
            status.show_info("paused at the end of the recording".into());
        }
    }

    /// Does one frame's work other than ticks. `elapsed` is the real time since the previous frame.
    pub fn update(&mut self, context: &mut TaskContext, elapsed: Duration) {
        if self.task.is_some() {
            self.advance_task(context);
            return;
        }
        if let Some(event) = context.playback.run_mut().poll_reload() {
            if let ReloadEvent::Reloaded { .. } = event {
                context.observer.handle_reload(context.playback.world());
                if let Some(range) = self.loop_range.active_range() {
                    restart_loop(range.start, context);
                }
            }
            context.status.handle_reload(event);
        }
        if let Some(rewind) = &mut self.rewind {
            rewind.update(context.playback, elapsed);
        }
    }

    fn pause_at(&mut self, tick: u64, context: &mut TaskContext) {
        context.playback.set_paused(true);
        self.seek(tick, context);
    }

    fn seek(&mut self, tick: u64, context: &mut TaskContext) {
        let session = context.playback.session();
        let (target_tick, reached_tick) = (tick.min(session.end()), session.reached());
        self.task = None;
        context.playback.seek(target_tick.min(reached_tick));
        if target_tick > reached_tick {
            self.start_task(SeekTask::new(reached_tick, target_tick), context);
        }
    }

    /// A short task finishes within this call, and so is never shown.
    fn start_task(&mut self, task: impl Task + 'static, context: &mut TaskContext) {
        self.cancel_task(context);
        self.task = Some(Box::new(task));
        self.advance_task(context);
    }

    fn cancel_task(&mut self, context: &mut TaskContext) {
        if let Some(task) = self.task.take() {
            context.status.show_info(format!("canceled {}", task.describe()));
        }
    }

    fn advance_task(&mut self, context: &mut TaskContext) {
        self.task.take_if(|task| task.advance(context, Instant::now() + TASK_FRAME_BUDGET).is_ready());
        context.playback.reset_frame_timer();
    }
}

/// Seeks to `start_tick`, from which the latest build takes over.
fn restart_loop(start_tick: u64, context: &mut TaskContext) {
    context.playback.seek(start_tick);
    if let Some(notes) = context.playback.run_mut().reload_if_outdated() {
        for note in notes {
            context.status.show_error(note);
        }
        context.observer.handle_reload(context.playback.world());
    }
}
