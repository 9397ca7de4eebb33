//! Collects errors with their source locations, and renders them as annotated excerpts.

use super::{FileError, Source, Span};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use faset_gameplay::serialization::ValueError;
use std::fmt::Display;

/// The maximum number of errors in one report. Readers stop searching when they reach it.
pub(crate) const MAX_ERRORS: usize = crate::limits::MISTAKES;
/// Readers also stop after this many duplicates, which a template with many instances produces.
const MAX_DUPLICATES: usize = 10 * MAX_ERRORS;
/// The number of bytes of a long line that are shown on each side of an error.
const CONTEXT_BYTES: usize = 60;
/// Longer messages are truncated.
const MAX_MESSAGE_BYTES: usize = 600;

/// Replaces control characters and bidirectional overrides, which a terminal would interpret.
pub fn sanitize_for_terminal(text: &str) -> String {
    let sanitize = |character: char| match character {
        '\t' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(sanitize).collect()
}

/// The errors found so far in a file and in the templates that it uses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ErrorList {
    errors: Vec<SourceError>,
    /// The errors of templates that could not be parsed.
    nested: Vec<FileError>,
    duplicate_count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct SourceError {
    file: String,
    position: Position,
    /// The source line, or the part of it around the error.
    excerpt: String,
    /// The underlined bytes of `excerpt`.
    highlight: Span,
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Position {
    offset: usize,
    /// From 1.
    line: usize,
    /// In characters, from 1.
    column: usize,
}

impl ErrorList {
    pub fn is_empty(&self) -> bool {
        self.errors.is_empty() && self.nested.is_empty()
    }

    /// Whether further errors would be dropped.
    pub fn is_full(&self) -> bool {
        self.errors.len() >= MAX_ERRORS || self.duplicate_count >= MAX_DUPLICATES
    }

    /// Adds an error at `span`, unless another instance of the same template has already added it.
    pub fn push(&mut self, source: &Source, span: Span, message: impl Display) {
        let offset = source.text.floor_char_boundary(span.start);
        let (file, message) = (sanitize_for_terminal(&source.name), message.to_string());
        let message = sanitize_for_terminal(&message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)]);
        let is_duplicate =
            |other: &SourceError| other.position.offset == offset && other.file == file && other.message == message;
        if self.is_full() || self.errors.iter().any(is_duplicate) {
            self.duplicate_count += 1;
            return;
        }
        let position = self.compute_position(&file, source, offset);
        let (excerpt, highlight) = extract_excerpt(&source.text, position, span.len());
        self.errors.push(SourceError { file, position, excerpt, highlight, message });
    }

    /// Adds errors whose paths are relative to the value at `span`.
    pub fn push_value_errors(&mut self, source: &Source, span: &Span, errors: &[ValueError]) {
        for error in errors.iter().take(MAX_ERRORS) {
            self.push(source, source.locate(span.clone(), &error.path, error.target), error);
        }
    }

    /// Adds the report for a template that could not be parsed.
    pub fn push_nested(&mut self, error: FileError) {
        self.nested.push(error);
    }

    /// Succeeds if there are no errors.
    pub fn into_result(self) -> Result<(), FileError> {
        if self.is_empty() { Ok(()) } else { Err(self.into()) }
    }

    /// The report, in file order. Every error except the first starts with `error: `.
    pub(super) fn render_without_first_label(&self) -> String {
        let mut errors: Vec<_> = self.errors.iter().collect();
        errors.sort_by_key(|error| (&error.file, error.position.offset));
        let nested = self.nested.iter().map(FileError::message);
        let reports: Vec<_> = nested.chain(errors.into_iter().map(SourceError::render)).collect();
        let mut report = reports.join("\n\nerror: ");
        if self.is_full() {
            report += &format!("\n\nThese are the first {} errors; there may be more.", self.errors.len());
        }
        report
    }

    /// Counts lines from the nearest earlier error, so that a long file is scanned once.
    fn compute_position(&self, file: &str, source: &Source, offset: usize) -> Position {
        let earlier = self.errors.iter().filter(|error| error.file == file && error.position.offset <= offset);
        let start = earlier.map(|error| error.position).max_by_key(|position| position.offset);
        let start = start.unwrap_or(Position { offset: 0, line: 1, column: 1 });
        let skipped = &source.text[start.offset..offset];
        let line = start.line + skipped.matches(source.line_terminator).count();
        let column = match skipped.rsplit_once(source.line_terminator) {
            Some((_, line_prefix)) => line_prefix.chars().count() + 1,
            None => start.column + skipped.chars().count(),
        };
        Position { offset, line, column }
    }
}

/// The sanitized text around `position`, and the range in it that covers `length` source bytes.
fn extract_excerpt(text: &str, Position { offset, column, .. }: Position, length: usize) -> (String, Span) {
    let before = &text[text.floor_char_boundary(offset.saturating_sub(CONTEXT_BYTES))..offset];
    let before = before.rsplit_once(['\n', '\r']).map_or(before, |(_, line_prefix)| line_prefix);
    let after = &text[offset..text.ceil_char_boundary(offset + CONTEXT_BYTES)];
    let after = after.split_once(['\n', '\r']).map_or(after, |(line_suffix, _)| line_suffix);
    let (highlighted, after) = after.split_at(after.ceil_char_boundary(length.clamp(1, CONTEXT_BYTES)));
    let ellipsis = if column > before.chars().count() + 1 { "..." } else { "" };
    let [before, highlighted, after] = [&format!("{ellipsis}{before}"), highlighted, after].map(sanitize_for_terminal);
    let highlight = before.len()..before.len() + highlighted.len();
    (before + &highlighted + &after, highlight)
}

impl SourceError {
    /// The message and the annotated excerpt, without a label.
    fn render(&self) -> String {
        let Position { line, column, .. } = self.position;
        let annotation = AnnotationKind::Primary.span(self.highlight.clone());
        let snippet = Snippet::source(&self.excerpt).path(&self.file).line_start(line).annotation(annotation);
        let group = Level::ERROR.no_name().primary_title(&self.message).element(snippet);
        let rendered = Renderer::plain().term_width(4 * CONTEXT_BYTES).render(&[group]);
        // The renderer counts columns from the start of the excerpt, which may be in the middle of the line.
        let format_origin = |column| format!("--> {}:{line}:{column}\n", self.file);
        let excerpt_column = self.excerpt[..self.highlight.start].chars().count() + 1;
        rendered.replacen(&format_origin(excerpt_column), &format_origin(column), 1)
    }
}
