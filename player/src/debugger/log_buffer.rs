//! The timeline's most recent log lines and diagnostics.

use faset_runtime::timeline::{Mark, Session};
use faset_runtime::world::{Diagnostic, LogLine, Report, World};
use std::collections::VecDeque;

/// The maximum number of log lines, and of diagnostics.
const CAPACITY: usize = 200;

pub struct LogEntry {
    pub tick: u64,
    pub line: LogLine,
}

/// A diagnostic that repeated on consecutive ticks, from `first.tick` to `last_tick`.
pub struct RepeatedDiagnostic {
    pub first: Diagnostic,
    pub last_tick: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Tick,
    LateUpdate,
}

struct LatestDiagnostic {
    diagnostic: Diagnostic,
    phase: Phase,
    predates_reload: bool,
}

#[derive(Default)]
pub struct LogBuffer {
    logs: VecDeque<LogEntry>,
    diagnostics: VecDeque<RepeatedDiagnostic>,
    /// The diagnostic that the status bar shows, until its phase has run again after a reload.
    latest_diagnostic: Option<LatestDiagnostic>,
    /// Earlier ticks are already recorded, and are ignored when they are replayed.
    next_tick: u64,
}

impl LogBuffer {
    /// Oldest first.
    pub fn logs(&self) -> &VecDeque<LogEntry> {
        &self.logs
    }

    /// Oldest first.
    pub fn diagnostics(&self) -> &VecDeque<RepeatedDiagnostic> {
        &self.diagnostics
    }

    pub fn latest_diagnostic(&self) -> Option<&Diagnostic> {
        self.latest_diagnostic.as_ref().map(|latest| &latest.diagnostic)
    }

    pub fn handle_reload(&mut self) {
        if let Some(latest) = &mut self.latest_diagnostic {
            latest.predates_reload = true;
        }
    }

    pub fn record_tick(&mut self, world: &World) {
        let (tick, report) = (world.tick(), world.report());
        if tick < self.next_tick {
            return;
        }
        self.logs.extend(report.logs.iter().take(CAPACITY).map(|line| LogEntry { tick, line: line.clone() }));
        self.logs.drain(..self.logs.len().saturating_sub(CAPACITY));
        self.record_diagnostics(report, Phase::Tick);
        self.next_tick = tick + 1;
    }

    pub fn record_late_update(&mut self, report: &Report) {
        self.record_diagnostics(report, Phase::LateUpdate);
    }

    fn record_diagnostics(&mut self, report: &Report, phase: Phase) {
        self.latest_diagnostic.take_if(|latest| latest.predates_reload && latest.phase == phase);
        for diagnostic in report.diagnostics.iter().take(CAPACITY) {
            let repeated = self.diagnostics.iter_mut().rev().find(|repeated| {
                repeated.last_tick.abs_diff(diagnostic.tick) <= 1 && is_same_diagnostic(&repeated.first, diagnostic)
            });
            match repeated {
                Some(repeated) => repeated.last_tick = diagnostic.tick,
                None => self
                    .diagnostics
                    .push_back(RepeatedDiagnostic { first: diagnostic.clone(), last_tick: diagnostic.tick }),
            }
            self.latest_diagnostic =
                Some(LatestDiagnostic { diagnostic: diagnostic.clone(), phase, predates_reload: false });
        }
        self.diagnostics.drain(..self.diagnostics.len().saturating_sub(CAPACITY));
    }

    /// Records the first tick from `start_tick` on that has diagnostics. Resimulated ticks bypass
    /// [`Self::record_tick`].
    pub fn record_resimulation(&mut self, session: &Session, start_tick: u64) {
        self.latest_diagnostic.take_if(|latest| latest.diagnostic.tick < session.tick());
        if let Some(mark) = session.marks().iter().find(|mark| mark.tick >= start_tick && mark.content != Mark::Reload)
        {
            session.scan(mark.tick..=mark.tick, |world| self.record_diagnostics(world.report(), Phase::Tick));
        }
    }

    /// Removes the entries of `tick` and later ticks.
    pub fn invalidate_from(&mut self, tick: u64) {
        self.logs.retain(|entry| entry.tick < tick);
        self.diagnostics.retain(|repeated| repeated.first.tick < tick);
        for repeated in &mut self.diagnostics {
            repeated.last_tick = repeated.last_tick.min(tick.saturating_sub(1));
        }
        if self.latest_diagnostic.take_if(|latest| latest.diagnostic.tick >= tick).is_some() {
            // A diagnostic that repeats may still be one of the last remaining tick.
            let repeated = self.diagnostics.iter().rfind(|repeated| repeated.last_tick + 1 == tick);
            self.latest_diagnostic = repeated.map(|repeated| LatestDiagnostic {
                diagnostic: Diagnostic { tick: repeated.last_tick, ..repeated.first.clone() },
                phase: Phase::Tick,
                predates_reload: true,
            });
        }
        self.next_tick = tick;
    }
}

/// Whether two diagnostics have the same source location or, if they have none, the same entity. Their messages are
/// not compared, because those contain values that change on each tick.
pub fn is_same_diagnostic(first: &Diagnostic, second: &Diagnostic) -> bool {
    (&first.behavior, &first.file, first.line) == (&second.behavior, &second.file, second.line)
        && (first.file.is_some() || first.entity == second.entity)
}
