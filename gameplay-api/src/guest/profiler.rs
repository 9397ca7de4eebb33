//! Measures the time that each behavior type takes.

use crate::abi::HostHandle;
use std::time::Instant;

/// Reports time per behavior type to the host.
///
/// It reads the clock only when the type changes, because a clock read costs more than a short callback.
pub(super) struct Profiler<'a> {
    host: &'a HostHandle<'a>,
    is_enabled: bool,
    current_span: Option<Span>,
}

/// A run of consecutive callbacks of one behavior type.
#[derive(Clone, Copy)]
struct Span {
    type_index: u32,
    start: Instant,
}

impl<'a> Profiler<'a> {
    pub fn new(host: &'a HostHandle<'a>, is_enabled: bool) -> Self {
        Self { host, is_enabled, current_span: None }
    }

    /// Attributes the time from now on to `type_index`.
    #[inline]
    pub fn enter_type(&mut self, type_index: u32) {
        if self.is_enabled && self.current_span.is_none_or(|span| span.type_index != type_index) {
            self.current_span = Some(Span { type_index, start: self.end_span() });
        }
    }

    /// Reports the current span, if there is one, and returns the current time.
    fn end_span(&mut self) -> Instant {
        let now = Instant::now();
        if let Some(span) = self.current_span.take() {
            self.host.record_time(span.type_index, (now - span.start).as_nanos() as u64);
        }
        now
    }
}

impl Drop for Profiler<'_> {
    fn drop(&mut self) {
        if self.is_enabled {
            self.end_span();
        }
    }
}
