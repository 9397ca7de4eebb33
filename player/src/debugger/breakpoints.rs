//! Conditions that pause the game. Each triggers on a change between two ticks, so the game can resume past it.

use super::entity_history::has_collision_begun;
use super::log_buffer::is_same_diagnostic;
use faset_gameplay::Entity;
use faset_runtime::replay::{Expectation, LineError, parse_expectation};
use faset_runtime::timeline::{PathMonitor, Session, UnmatchedPath};
use faset_runtime::world::{Diagnostic, World};

/// The number of a tick's diagnostics that are compared with those of the next tick.
const MAX_COMPARED_DIAGNOSTICS: usize = 64;

/// Which breakpoints are enabled.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct BreakpointFlags {
    pub on_diagnostic: bool,
    pub on_collision: bool,
    pub on_grounded_change: bool,
    pub on_condition: bool,
}

/// The values of one tick with which the next tick is compared.
#[derive(Default)]
pub struct BreakpointState {
    diagnostics: Vec<Diagnostic>,
    is_grounded: Option<bool>,
    is_condition_true: bool,
}

#[derive(Default)]
pub struct Breakpoints {
    flags: BreakpointFlags,
    condition_text: String,
    /// The result of parsing `condition_text`, or `None` if that is blank.
    condition: Option<Result<Expectation, LineError>>,
    /// Observes the pointer of a valid condition. A misspelled one is valid, but never triggers.
    path_monitor: Option<PathMonitor>,
    was_path_warning_taken: bool,
}

impl Breakpoints {
    pub fn new(on_diagnostic: bool) -> Self {
        Self { flags: BreakpointFlags { on_diagnostic, ..BreakpointFlags::default() }, ..Self::default() }
    }

    pub fn flags(&self) -> BreakpointFlags {
        self.flags
    }

    pub fn set_flags(&mut self, flags: BreakpointFlags) {
        self.flags = flags;
    }

    pub fn condition_text(&self) -> &str {
        &self.condition_text
    }

    pub fn condition_error(&self) -> Option<&LineError> {
        self.condition.as_ref()?.as_ref().err()
    }

    /// The warning, if the condition's pointer has never matched and a similar one has.
    pub fn path_warning(&self) -> Option<UnmatchedPath> {
        self.path_monitor.as_ref()?.warning()
    }

    /// Observes the tick that has just run. Returns [`Self::path_warning`] once per condition, while that is enabled.
    pub fn monitor_condition(&mut self, world: &World) -> Option<UnmatchedPath> {
        self.path_monitor.as_mut()?.observe(world);
        let warning = self.path_warning().filter(|_| self.flags.on_condition && !self.was_path_warning_taken)?;
        self.was_path_warning_taken = true;
        Some(warning)
    }

    /// Parses `text` as an `expect` object, and enables the conditional breakpoint.
    pub fn set_condition(&mut self, text: String, session: &Session) {
        self.condition = (!text.trim().is_empty()).then(|| parse_expectation(&text));
        self.condition_text = text;
        self.flags.on_condition = true;
        self.was_path_warning_taken = false;
        self.path_monitor = self.condition.iter().flatten().next().map(|condition| {
            let mut monitor = PathMonitor::new(&condition.at);
            monitor.observe(session.world());
            // An entity of the scene may have been destroyed since tick 0.
            if monitor.warning().is_some() {
                monitor.observe(&session.world_at(0));
            }
            monitor
        });
    }

    pub fn capture_state(&self, world: &World, selected: Option<Entity>) -> BreakpointState {
        BreakpointState {
            diagnostics: world.report().diagnostics.iter().take(MAX_COMPARED_DIAGNOSTICS).cloned().collect(),
            is_grounded: selected.and_then(|entity| world.grounded(entity)),
            is_condition_true: self.flags.on_condition
                && matches!(&self.condition, Some(Ok(condition)) if condition.holds(world)),
        }
    }

    /// If a breakpoint triggers at the current tick, returns the words that follow "paused" in the status message.
    pub fn find_triggered(
        &self,
        previous: &BreakpointState,
        world: &World,
        selected: Option<Entity>,
    ) -> Option<&'static str> {
        let current = self.capture_state(world, selected);
        let is_new = |diagnostic| !previous.diagnostics.iter().any(|other| is_same_diagnostic(other, diagnostic));
        let has_grounded_changed = previous.is_grounded.zip(current.is_grounded).is_some_and(|(was, is)| was != is);
        if self.flags.on_diagnostic && current.diagnostics.iter().any(is_new) {
            Some("on a diagnostic")
        } else if self.flags.on_collision && selected.is_some_and(|entity| has_collision_begun(world, entity)) {
            Some("on a collision")
        } else if self.flags.on_grounded_change && has_grounded_changed {
            Some("because `grounded` changed")
        } else if current.is_condition_true && !previous.is_condition_true {
            Some("because the condition became true")
        } else {
            None
        }
    }
}
