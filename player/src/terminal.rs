//! Messages and the log, on standard error.

use std::fmt;
use std::io::Write;
use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::registry::LookupSpan;

/// Prints `message` to standard error. Control characters, which may come from a file, are replaced.
pub fn print_message(message: impl fmt::Display) {
    // If standard error is closed, there is nowhere to report that.
    let _ = std::io::stderr().write_all(format!("{}\n", sanitize_lines(&message.to_string())).as_bytes());
}

/// Sends the log to standard error. The environment variable `FASET_LOG` sets the minimum level.
pub fn init_logging() {
    let level = std::env::var("FASET_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(Level::INFO);
    tracing_subscriber::fmt()
        .log_internal_errors(false)
        .with_writer(std::io::stderr)
        .with_max_level(level)
        .event_format(CargoStyleFormatter)
        .init();
}

fn sanitize_lines(text: &str) -> String {
    text.lines().map(faset_runtime::sanitize_for_terminal).collect::<Vec<_>>().join("\n")
}

/// Formats a log event as its message, prefixed with `error: ` or `warning: ` at those levels.
struct CargoStyleFormatter;

impl<S, N> FormatEvent<S, N> for CargoStyleFormatter
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(&self, _: &FmtContext<S, N>, mut writer: Writer, event: &Event) -> fmt::Result {
        let mut message = String::new();
        event.record(&mut |_: &Field, value: &dyn fmt::Debug| message += &format!("{value:?}"));
        let prefix = match *event.metadata().level() {
            Level::ERROR => "error: ",
            Level::WARN => "warning: ",
            _ => "",
        };
        writeln!(writer, "{prefix}{}", sanitize_lines(&message))
    }
}
