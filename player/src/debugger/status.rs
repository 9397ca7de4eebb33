//! The message and the build state that the status bar displays.

use crate::run::ReloadEvent;
use faset_runtime::world::Diagnostic;
use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

const MESSAGE_DURATION: Duration = Duration::from_secs(8);

#[derive(Clone, Copy)]
pub enum Severity {
    Info,
    Warning,
    Error,
}

/// The tick and the entity to which a click on a message goes.
#[derive(Clone)]
pub struct MessageTarget {
    pub tick: u64,
    /// A path or an id.
    pub entity_address: Option<Arc<str>>,
}

impl From<&Diagnostic> for MessageTarget {
    fn from(diagnostic: &Diagnostic) -> Self {
        Self { tick: diagnostic.tick, entity_address: diagnostic.path.clone().or_else(|| diagnostic.entity.clone()) }
    }
}

pub struct Message {
    pub text: String,
    pub severity: Severity,
    pub target: Option<MessageTarget>,
}

#[derive(Default)]
pub struct Status {
    /// The latest message, and when it was set.
    message: Option<(Message, Instant)>,
    is_building: bool,
    /// The error report of a rejected build or scene. The next successful reload clears it.
    reload_error: Option<String>,
    /// The error report of a scene that could not be opened from its panel.
    scene_error: Option<String>,
}

impl Status {
    pub fn message(&self) -> Option<&Message> {
        self.message.as_ref().map(|(message, _)| message)
    }

    pub fn is_building(&self) -> bool {
        self.is_building
    }

    pub fn reload_error(&self) -> Option<&str> {
        self.reload_error.as_deref()
    }

    pub fn scene_error(&self) -> Option<&str> {
        self.scene_error.as_deref()
    }

    pub fn show_scene_error(&mut self, error_report: String) {
        self.scene_error = Some(error_report);
    }

    pub fn clear_scene_error(&mut self) {
        self.scene_error = None;
    }

    /// The reload error remains, because opening a scene does not build the code.
    pub fn handle_opened_scene(&mut self, file: &str) {
        self.is_building = false;
        self.clear_scene_error();
        self.show_info(format!("opened {file}"));
    }

    /// Shows and logs `text`.
    pub fn show_info(&mut self, text: String) {
        tracing::info!("{text}");
        self.set_message(text, Severity::Info, None);
    }

    /// Shows and logs `text`, as a link to `target`.
    pub fn show_link(&mut self, text: String, target: MessageTarget) {
        tracing::info!("{text}");
        self.set_message(text, Severity::Warning, Some(target));
    }

    /// Shows and logs `text`.
    pub fn show_warning(&mut self, text: String) {
        tracing::warn!("{text}");
        self.set_message(text, Severity::Warning, None);
    }

    pub fn show_error(&mut self, error: impl Display) {
        self.set_message(format!("{error:#}"), Severity::Error, None);
    }

    pub fn show_result(&mut self, result: Result<String, impl Display>) {
        match result {
            Ok(text) => self.show_info(text),
            Err(error) => self.show_error(error),
        }
    }

    pub fn handle_reload(&mut self, event: ReloadEvent) {
        self.is_building = matches!(event, ReloadEvent::BuildStarted);
        match event {
            ReloadEvent::BuildStarted => {}
            ReloadEvent::Failed { error_report } => self.reload_error = Some(error_report),
            ReloadEvent::Reloaded { notes } => {
                self.reload_error = None;
                if notes.is_empty() {
                    self.set_message("reloaded".into(), Severity::Info, None);
                } else {
                    self.set_message(format!("reloaded; {}", notes.join("; ")), Severity::Warning, None);
                }
            }
        }
    }

    /// Removes the message after [`MESSAGE_DURATION`]. A link does not expire while the game is paused.
    pub fn expire_message(&mut self, is_paused: bool) {
        self.message.take_if(|(message, set_time)| {
            set_time.elapsed() > MESSAGE_DURATION && !(message.target.is_some() && is_paused)
        });
    }

    fn set_message(&mut self, text: String, severity: Severity, target: Option<MessageTarget>) {
        self.message = Some((Message { text, severity, target }, Instant::now()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_successful_reload_clears_a_build_error() {
        let mut status = Status::default();
        status.handle_reload(ReloadEvent::Failed { error_report: "build error".into() });
        status.handle_reload(ReloadEvent::BuildStarted);
        status.show_scene_error("scene error".into());
        status.handle_opened_scene("other.json");
        assert_eq!((status.reload_error(), status.scene_error()), (Some("build error"), None));
        status.handle_reload(ReloadEvent::Reloaded { notes: Vec::new() });
        assert_eq!(status.reload_error(), None);
    }
}
