//! Formats test results as JUnit XML, for CI services.

use super::case::TestResult;

pub fn format_report(results: &[TestResult]) -> String {
    let failure_count = results.iter().filter(|result| result.status.failure_message().is_some()).count();
    let seconds: f64 = results.iter().map(|result| result.duration.as_secs_f64()).sum();
    let totals = format!(r#"tests="{}" failures="{failure_count}" errors="0" time="{seconds:.3}""#, results.len());
    let cases: String = results.iter().map(format_case).collect();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites {totals}>
  <testsuite name="replays" {totals}>
{cases}  </testsuite>
</testsuites>
"#
    )
}

fn format_case(result: &TestResult) -> String {
    let failure = result.status.failure_message().map_or_default(|message| {
        let first_line = message.lines().next().unwrap_or(message);
        format!("<failure message=\"{}\">{}</failure>", escape_xml(first_line), escape_xml(message))
    });
    let (name, seconds) = (escape_xml(&result.name), result.duration.as_secs_f64());
    format!("    <testcase classname=\"replays\" name=\"{name}\" time=\"{seconds:.3}\">{failure}</testcase>\n")
}

/// XML cannot represent most control characters, so they become U+FFFD.
fn escape_xml(text: &str) -> String {
    let is_invalid =
        |character: char| (character.is_control() && character != '\n') || matches!(character, '\u{fffe}' | '\u{ffff}');
    let text = text.replace(is_invalid, "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
