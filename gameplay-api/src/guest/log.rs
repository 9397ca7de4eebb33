//! Buffers the `tracing` events of behaviors, because a loaded library cannot reach the player's subscriber.

use crate::abi::LogLevel;
use std::cell::RefCell;
use std::fmt::{self, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use tracing::field::{Field, Visit};
use tracing::{Dispatch, Event, Metadata, Subscriber, span};

/// The number of buffered lines on all threads. It is read after every callback, where a thread-local would be slower.
static BUFFERED_LINE_COUNT: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static LINES: RefCell<Vec<(LogLevel, String)>> = const { RefCell::new(Vec::new()) };
}

/// Runs `body` with this thread's log lines buffered for [`take_lines`].
pub(super) fn capture_lines<T>(body: impl FnOnce() -> T) -> T {
    static DISPATCH: LazyLock<Dispatch> = LazyLock::new(|| Dispatch::new(BufferingSubscriber));
    tracing::dispatcher::with_default(&DISPATCH, body)
}

/// Returns `false` if this thread has no buffered lines. Another thread's lines cause a false positive.
#[inline]
pub(super) fn may_have_lines() -> bool {
    BUFFERED_LINE_COUNT.load(Ordering::Relaxed) != 0
}

pub(super) fn take_lines() -> Vec<(LogLevel, String)> {
    let lines = LINES.take();
    BUFFERED_LINE_COUNT.fetch_sub(lines.len(), Ordering::Relaxed);
    lines
}

struct BufferingSubscriber;

impl Subscriber for BufferingSubscriber {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.is_event() && *metadata.level() <= tracing::Level::DEBUG
    }

    fn event(&self, event: &Event) {
        let level = match *event.metadata().level() {
            tracing::Level::ERROR => LogLevel::Error,
            tracing::Level::WARN => LogLevel::Warn,
            tracing::Level::INFO => LogLevel::Info,
            _ => LogLevel::Debug,
        };
        let mut formatter = LineFormatter(String::new());
        event.record(&mut formatter);
        LINES.with_borrow_mut(|lines| lines.push((level, formatter.0)));
        BUFFERED_LINE_COUNT.fetch_add(1, Ordering::Relaxed);
    }

    fn new_span(&self, _: &span::Attributes) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

/// Formats an event's fields as `message name=value`.
struct LineFormatter(String);

impl Visit for LineFormatter {
    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        let separator = if self.0.is_empty() { "" } else { " " };
        let _ = match field.name() {
            "message" => write!(self.0, "{separator}{value:?}"),
            name => write!(self.0, "{separator}{name}={value:?}"),
        };
    }
}
