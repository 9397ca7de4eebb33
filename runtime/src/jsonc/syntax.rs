//! JSON syntax errors, with hints for the common ones.

use super::Span;
use crate::limits::VALUE_BYTES;

/// Text that is not valid JSON.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}")]
pub struct SyntaxError {
    pub(crate) span: Span,
    pub(crate) kind: SyntaxErrorKind,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SyntaxErrorKind {
    #[error("unexpected end of text: a bracket or a quote is not closed")]
    UnexpectedEnd,
    #[error("unexpected end of line: a bracket or a quote is not closed")]
    UnexpectedEndOfLine,
    #[error("this `/` does not start a comment; JSON has no arithmetic")]
    StraySlash,
    #[error("this comment is not closed")]
    UnclosedComment,
    #[error("this value is longer than the limit of {} MiB", VALUE_BYTES >> 20)]
    ValueTooLong,
    #[error("{description}{}", hint.map_or_default(|hint| format!("; {hint}")))]
    Parser { description: String, hint: Option<&'static str> },
}

impl SyntaxError {
    pub(super) fn at_offset(offset: usize, kind: SyntaxErrorKind) -> Self {
        Self { span: offset..offset + 1, kind }
    }

    /// Converts an error from parsing `json[start..]`.
    pub(super) fn from_parser(json: &str, start: usize, error: &serde_json::Error) -> Self {
        if error.is_eof() {
            let offset = json.floor_char_boundary(json.trim_end().len().saturating_sub(1));
            return Self::at_offset(offset, SyntaxErrorKind::UnexpectedEnd);
        }
        let earlier_lines = json[start..].split_inclusive('\n').take(error.line().saturating_sub(1));
        let line_start = start + earlier_lines.map(str::len).sum::<usize>();
        let offset = json.floor_char_boundary((line_start + error.column()).saturating_sub(1).max(start));
        // serde_json exposes its error codes only as text, followed by a position that is relative to `start`.
        let description = error.to_string();
        let description = description.rsplit_once(" at line ").map_or(&*description, |(code, _)| code).to_owned();
        let hint = choose_hint(&description, &json[offset..]);
        Self::at_offset(offset, SyntaxErrorKind::Parser { description, hint })
    }
}

/// The probable fix for the parser error `description`, where `rest` is the text from the error on.
fn choose_hint(description: &str, rest: &str) -> Option<&'static str> {
    const NUMBER_HINT: &str = "write a number as 0.5, -2 or 1e-3";
    let starts_with_any = |prefixes: &[&str]| prefixes.iter().any(|prefix| rest.starts_with(prefix));
    Some(match rest.chars().next()? {
        _ if description.contains("recursion") => "values are nested deeper than the limit of 128",
        _ if description.contains("escape") => "write `/` or `\\\\` for a backslash",
        _ if description.contains("control character") => {
            "a quote is not closed, or a tab or a line break needs `\\t` or `\\n`"
        }
        _ if starts_with_any(&["<<<<<<<", "=======", ">>>>>>>"]) => "this is a merge conflict marker",
        _ if starts_with_any(&["True", "False", "None", "TRUE", "FALSE", "NULL"]) => "write true, false or null",
        _ if starts_with_any(&["```"]) => "remove the Markdown code fence around the JSON",
        _ if starts_with_any(&["NaN", "-Infinity", "Infinity"]) => "a number must be finite",
        _ if description.contains("invalid number") => NUMBER_HINT,
        '\'' | '“' | '”' | '„' | '‘' | '’' | '«' => "a string needs straight double quotes",
        '.' | '+' | '−' | '–' => NUMBER_HINT,
        'x' | 'X' if description.contains("`,`") => "write a number in decimal",
        '\u{feff}' | '\u{200b}' | '\u{a0}' | '\u{202f}' | '\u{3000}' | '\0' => "there is an invisible character here",
        '"' | '{' | '[' if description.contains("`,`") => "a comma is missing before this",
        _ if description.contains("key must be") => "a key needs double quotes",
        _ => return None,
    })
}
