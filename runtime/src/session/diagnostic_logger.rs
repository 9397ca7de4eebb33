//! Sends a tick's log lines and diagnostics to `tracing`.

use crate::world::{Diagnostic, Report};
use faset_gameplay::abi::LogLevel;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A diagnostic is logged for at most this many entities at one site.
const MAX_ENTITIES_PER_SITE: usize = 5;

/// What repeats of a diagnostic have in common.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Site {
    behavior: Option<Arc<str>>,
    /// `file:line`, or the message if the diagnostic has no source location.
    description: String,
}

#[derive(Clone)]
struct Occurrences {
    first_tick: u64,
    logged_entities: Vec<Option<Arc<str>>>,
    count: usize,
}

/// Logs each diagnostic once, and counts its repeats.
#[derive(Clone, Default)]
pub struct DiagnosticLogger {
    sites: BTreeMap<Site, Occurrences>,
}

impl DiagnosticLogger {
    /// Logs the lines and the new diagnostics of `report`, which is that of `tick`.
    pub fn log_report(&mut self, tick: u64, report: &Report) {
        for line in &report.logs {
            let (entity, message) = (line.path.as_deref().or(line.entity.as_deref()).unwrap_or(""), &line.message);
            match line.level {
                LogLevel::Debug => tracing::debug!("tick {tick}, {entity}: {message}"),
                LogLevel::Info => tracing::info!("tick {tick}, {entity}: {message}"),
                LogLevel::Warn => tracing::warn!("tick {tick}, {entity}: {message}"),
                LogLevel::Error => tracing::error!("tick {tick}, {entity}: {message}"),
            }
        }
        for diagnostic in &report.diagnostics {
            self.log_diagnostic(diagnostic);
        }
    }

    /// Logs the count of each diagnostic that was repeated, and resets the counts.
    pub fn log_repeat_counts(&mut self) {
        for (site, Occurrences { first_tick, logged_entities, count }) in std::mem::take(&mut self.sites) {
            if count > logged_entities.len() {
                tracing::error!(
                    "the diagnostic first seen at tick {first_tick} occurred {count} times: {}",
                    site.description
                );
            }
        }
    }

    fn log_diagnostic(&mut self, diagnostic: &Diagnostic) {
        let description = match (&diagnostic.file, diagnostic.line) {
            (Some(file), Some(line)) => format!("{file}:{line}"),
            _ => diagnostic.message.clone(),
        };
        let occurrences = (self.sites.entry(Site { behavior: diagnostic.behavior.clone(), description }))
            .or_insert(Occurrences { first_tick: diagnostic.tick, logged_entities: Vec::new(), count: 0 });
        occurrences.count += 1;
        let logged_entities = &mut occurrences.logged_entities;
        if logged_entities.len() < MAX_ENTITIES_PER_SITE && !logged_entities.contains(&diagnostic.entity) {
            logged_entities.push(diagnostic.entity.clone());
            tracing::error!("{diagnostic}");
        }
    }
}
