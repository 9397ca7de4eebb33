//! Detects misspelled JSON Pointers in conditions that a missing value cannot fail.

use super::past::Past;
use crate::replay::{Check, Line};
use crate::world::World;
use std::collections::BTreeMap;

/// A JSON Pointer that has never matched, although one with a similar name has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{pointer} never matched anything in this run; did you mean {suggestion}?")]
pub struct UnmatchedPath {
    /// The pointer.
    pub pointer: String,
    /// The similar pointer.
    pub suggestion: String,
}

/// Observes whether one JSON Pointer into the trace matches in any tick.
#[derive(Clone, Debug)]
pub struct PathMonitor {
    pointer: String,
    has_matched: bool,
    suggestion: Option<String>,
    /// The entities with a lower `order` have been searched for a similar name.
    searched_count: u64,
}

impl PathMonitor {
    /// A monitor that has observed no tick.
    pub fn new(pointer: impl Into<String>) -> Self {
        Self { pointer: pointer.into(), has_matched: false, suggestion: None, searched_count: 0 }
    }

    /// Takes `world`'s tick into account. Once the pointer has matched, this costs nothing.
    pub fn observe(&mut self, world: &World) {
        self.has_matched = self.has_matched || world.value_at(&self.pointer).is_some();
        if !self.has_matched && self.suggestion.is_none() {
            self.suggestion = world.suggest_pointer(&self.pointer, self.searched_count);
            self.searched_count = world.state().entities.created_count();
        }
    }

    /// The warning, if the pointer matched in no observed tick and a similar one did.
    pub fn warning(&self) -> Option<UnmatchedPath> {
        let suggestion = self.suggestion.clone().filter(|_| !self.has_matched)?;
        Some(UnmatchedPath { pointer: self.pointer.clone(), suggestion })
    }
}

/// A [`PathMonitor`] for each `"exists": false` expectation of a session, by pointer.
#[derive(Clone, Default)]
pub(super) struct AbsenceMonitors(BTreeMap<String, AbsenceMonitor>);

#[derive(Clone)]
struct AbsenceMonitor {
    monitor: PathMonitor,
    /// The ticks before this one ran before the expectation was added.
    first_observed_tick: u64,
}

fn get_absence_pointer(check: &Check) -> Option<&String> {
    match check {
        Check::Expect(expectation) if expectation.exists == Some(false) => Some(&expectation.at),
        Check::Expect(_) | Check::Hash(_) => None,
    }
}

impl AbsenceMonitors {
    /// Monitors `check` from the tick `first_observed_tick`, if it needs that.
    pub fn add(&mut self, check: &Check, first_observed_tick: u64) {
        if let Some(pointer) = get_absence_pointer(check) {
            let create = || AbsenceMonitor { monitor: PathMonitor::new(pointer), first_observed_tick };
            self.0.entry(pointer.clone()).or_insert_with(create);
        }
    }

    pub fn observe(&mut self, world: &World) {
        for absence in self.0.values_mut() {
            absence.monitor.observe(world);
        }
    }

    /// One warning per pointer, at the first of `checks` that has it. `last_tick` is the last one that has run.
    pub fn collect_warnings(&self, checks: &[Line<Check>], past: Past, last_tick: u64) -> Vec<Line<UnmatchedPath>> {
        let mut remaining = self.0.clone();
        let find_warning = |line: &Line<Check>| {
            let AbsenceMonitor { mut monitor, first_observed_tick } =
                remaining.remove(get_absence_pointer(&line.content)?)?;
            if first_observed_tick > 0 && !monitor.has_matched {
                monitor.searched_count = 0;
                past.scan(0..=last_tick.min(first_observed_tick - 1), |world| monitor.observe(world));
            }
            Some(line.with_content(monitor.warning()?))
        };
        checks.iter().filter_map(find_warning).collect()
    }
}
