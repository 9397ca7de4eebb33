//! Reads a replay file.

use super::entity_validation::EntityValidator;
use super::line::ParsedLine;
use super::set_validation::validate_set;
use super::version::FIRST_SIMULATION_VERSION;
use super::{Line, Replay, SIMULATION_VERSION, VersionMismatch};
use crate::edit::Edit;
use crate::input::validate_action_value;
use crate::jsonc::{
    ErrorList, FileError, Format, Source, Span, SyntaxError, SyntaxErrorKind, ValueErrors, key, read_file,
    sanitize_for_terminal, value_error,
};
use crate::limits::LAST_TICK;
use crate::plugin::Library;
use crate::scene::{Scene, parse_entity};
use crate::state_hash::StateHash;
use faset_gameplay::Dimension;
use faset_gameplay::serialization::{self, ErrorTarget, Value, ValueError};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::path::{Path, PathBuf};

/// A first line with any of these keys is a header.
const HEADER_KEYS: [&str; 4] = ["format", "version", "scene", "simulation_version"];

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct HeaderFields {
    format: IgnoredAny,
    version: IgnoredAny,
    simulation_version: Option<u32>,
    scene: Option<String>,
    /// The actions that only later scenes of the run declare.
    actions: Vec<String>,
    /// Whether a recorder was still appending to the file, so that its last line may be truncated.
    recording: bool,
}

/// A replay file whose header is parsed. Its lines need the scene, and are parsed by [`ReplayFile::read`].
#[derive(Debug)]
pub struct ReplayFile {
    directory: PathBuf,
    source: Source,
    header: HeaderFields,
    /// The offset after the header.
    body_start: usize,
}

impl ReplayFile {
    /// Reads the file at `path` and parses its header, if it has one.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::from_bytes(path, read_file(path, &path.display().to_string())?)
    }

    /// As [`ReplayFile::open`], with `bytes` as the content of `path`.
    pub fn from_bytes(path: &Path, bytes: Vec<u8>) -> Result<Self, FileError> {
        let source = Source::decode(path.display().to_string(), bytes)?;
        let directory = path.parent().unwrap_or(path).to_owned();
        let (mut header, mut body_start) = (HeaderFields::default(), 0);
        if let Ok(span) = source.scan_value(0)
            && let Ok(members) = source.scan_members(span.clone())
            && members.iter().any(|member| HEADER_KEYS.contains(&member.name.as_str()))
        {
            Format::Replay.validate_header(&source, &members, span.start)?;
            let value = source.parse_value(span.clone()).map_err(|error| source.to_file_error(error))?;
            let parsed = serialization::deserialize(&value, Dimension::Three);
            let mut errors = ErrorList::default();
            errors.push_value_errors(&source, &span, &parsed.errors);
            errors.into_result()?;
            (header, body_start) = (parsed.value.unwrap_or(header), span.end);
        }
        Ok(Self { directory, source, header, body_start })
    }

    /// The path of the scene that its header names.
    pub fn scene(&self) -> Option<PathBuf> {
        let scene = self.header.scene.as_ref().filter(|scene| !scene.is_empty())?;
        Some(self.directory.join(scene.replace('\\', "/")))
    }

    /// The simulation version that it was recorded with. `None` for a script with neither a header nor a hash.
    pub fn simulation_version(&self) -> Option<u32> {
        let has_hash = || self.scan_lines().flatten().any(|(_, line)| line.get("hash").is_some());
        self.header
            .simulation_version
            .or_else(|| (self.body_start > 0 || has_hash()).then_some(FIRST_SIMULATION_VERSION))
    }

    /// Whether it is from another simulation version. Show the result with a check that fails.
    pub fn find_version_mismatch(&self) -> Option<VersionMismatch> {
        self.simulation_version()
            .filter(|&version| version != SIMULATION_VERSION)
            .map(|version| VersionMismatch { version })
    }

    /// Parses every line, and validates it against `scene`, the scene of tick 0.
    pub fn read(&self, scene: &Scene, library: &Library) -> Result<Replay, FileError> {
        let source = &self.source;
        let (mut replay, mut errors) = (Replay::default(), ErrorList::default());
        let mut entity_validator = EntityValidator::new(scene, self.header.recording);
        let (mut line_number, mut counted_length) = (1, 0);
        for line in self.scan_lines() {
            if errors.is_full() {
                break;
            }
            let (span, value) = match line {
                Ok(line) => line,
                Err(error) => {
                    errors.push(source, error.span, error.kind);
                    continue;
                }
            };
            line_number += source.text[counted_length..span.start].matches(source.line_terminator).count();
            counted_length = span.start;
            let (tick, parsed) = self.parse_line(&value, scene, library);
            errors.push_value_errors(source, &span, &parsed.errors);
            for content in parsed.edits {
                entity_validator.add_edit(&content, &span);
                replay.edits.push(Line { tick, number: Some(line_number), content });
            }
            for content in parsed.checks {
                entity_validator.add_check(&content, &span);
                replay.checks.push(Line { tick, number: Some(line_number), content });
            }
        }
        if self.body_start == 0 && source.json.trim().is_empty() {
            tracing::warn!("{} is empty, so it has no input and no checks", sanitize_for_terminal(&source.name));
        }
        entity_validator.report_unknown_entities(scene, source, &mut errors);
        replay.edits.sort_by_key(|line| line.tick);
        replay.checks.sort_by_key(|line| line.tick);
        errors.into_result().map(|()| replay)
    }

    /// An error that shows the line `line_number`, counted from 1.
    pub fn error_at(&self, line_number: usize, message: &str) -> FileError {
        let mut lines = self.source.text.split_inclusive(self.source.line_terminator);
        let start: usize = lines.by_ref().take(line_number.saturating_sub(1)).map(str::len).sum();
        self.source.error_at(start..start + lines.next().map_or(0, str::len), message)
    }

    /// The file's bytes, with each hash replaced by `hash_at(tick)` and this runtime's `simulation_version` in the
    /// header. Everything else is unchanged.
    pub fn with_hashes(&self, hash_at: &dyn Fn(u64) -> StateHash) -> Vec<u8> {
        let hashes = self.scan_lines().flatten().filter_map(|(span, line)| {
            let hash_span = self.source.find_member(span, "hash")?.value;
            Some((hash_span, format!("\"{}\"", hash_at(parse_tick(&line).ok()?))))
        });
        self.source.splice(self.create_version_replacement().into_iter().chain(hashes))
    }

    /// The text replacement that sets `simulation_version` in the header, if there is a header.
    fn create_version_replacement(&self) -> Option<(Span, String)> {
        let header = self.source.scan_value(0).ok().filter(|_| self.body_start > 0)?;
        if let Some(member) = self.source.find_member(header.clone(), "simulation_version") {
            return Some((member.value, SIMULATION_VERSION.to_string()));
        }
        let offset = self.source.find_member(header, "version")?.value.end;
        Some((offset..offset, format!(",\"simulation_version\":{SIMULATION_VERSION}")))
    }

    /// Each value after the header. After a syntax error, scanning resumes at the next line that starts with `{`.
    fn scan_lines(&self) -> impl Iterator<Item = Result<(Span, Value), SyntaxError>> {
        let (source, mut offset) = (&self.source, self.body_start);
        std::iter::from_fn(move || {
            let rest = source.json[offset..].trim_start_matches([' ', '\t', '\r', '\n', ',', '\u{feff}']);
            let start = source.json.len() - rest.len();
            if rest.is_empty() {
                return None;
            }
            let error = match source.scan_value(start).and_then(|span| Ok((span.clone(), source.parse_value(span)?))) {
                Ok((span, value)) => {
                    offset = span.end;
                    return Some(Ok((span, value)));
                }
                Err(error) => error,
            };
            if error.kind == SyntaxErrorKind::UnexpectedEnd && self.header.recording && !rest.contains('\n') {
                tracing::warn!("the last line of {} is truncated and is ignored", sanitize_for_terminal(&source.name));
                return None;
            }
            offset = rest.find("\n{").map_or(source.json.len(), |length| start + length);
            // If the parser failed only on a later line, the cause is that this line is not closed.
            let unclosed_line = SyntaxError { span: start..offset, kind: SyntaxErrorKind::UnexpectedEndOfLine };
            Some(Err(if error.span.start > offset { unclosed_line } else { error }))
        })
    }

    /// Returns the line's tick and content.
    fn parse_line(&self, line: &Value, scene: &Scene, library: &Library) -> (u64, ParsedLine) {
        if line.get("format").is_some() {
            let errors = vec![value_error([], "only the first line can be a header")];
            return (0, ParsedLine { errors, ..ParsedLine::default() });
        }
        let mut parsed = ParsedLine::parse(line, scene.dimension);
        let tick = parse_tick(line).unwrap_or_else(|error| {
            // A line that is not an object has been reported already.
            parsed.errors.extend(matches!(line, Value::Map(_)).then_some(error));
            1
        });
        if tick == 0 && !parsed.edits.is_empty() {
            parsed.errors.push(value_error([key("tick")], "tick 0 is the loaded scene; input and edits start at 1"));
        }
        let (mut spawn_errors, mut set_errors) = (Vec::new(), Vec::new());
        for edit in &mut parsed.edits {
            if let Edit::Input { action, value } = edit
                && !self.header.actions.contains(action)
            {
                match validate_action_value(&scene.actions, action, *value) {
                    Ok(converted) => *value = converted,
                    Err(error) => {
                        let error = value_error(["input", action].map(key), error);
                        parsed.errors.push(ValueError { target: ErrorTarget::Key, ..error });
                    }
                }
            } else if let Edit::Spawn(entity) = edit
                && let Err(ValueErrors(errors)) = parse_entity(entity, scene.dimension, library)
            {
                spawn_errors = errors;
            } else if let Edit::Set { component, field, value, .. } = edit {
                set_errors = validate_set(component, field, value, scene.dimension, library);
            }
        }
        parsed.add_errors_under("spawn", spawn_errors);
        parsed.add_errors_under("set", set_errors);
        if parsed.errors.is_empty() && line.fields().count() == 1 {
            parsed.errors.push(value_error([], "the line has only a `tick`; add an input, an edit or an `expect`"));
        }
        (tick, parsed)
    }
}

fn parse_tick(line: &Value) -> Result<u64, ValueError> {
    let value = line.get("tick").ok_or_else(|| value_error([], "`tick` is missing"))?;
    let parsed = serialization::deserialize::<u64>(value, Dimension::Three);
    match (parsed.value, parsed.errors.first()) {
        (Some(tick @ ..=LAST_TICK), _) => Ok(tick),
        // For a quoted number, the deserializer's message says to remove the quotes.
        (_, Some(error)) if value.as_str().is_some() => Err(value_error([key("tick")], &error.message)),
        _ => Err(value_error([key("tick")], format_args!("expected an integer from 0 to the limit of {LAST_TICK}"))),
    }
}
