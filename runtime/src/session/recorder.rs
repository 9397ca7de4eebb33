//! Writes a replay during the run, so that a crash or a hang leaves a file that reproduces it.
//!
//! Before each new tick, that tick's edits and an end marker are appended. The next append overwrites the marker. If
//! earlier lines have changed, the file is rewritten.

use super::Session;
use super::tick_results::create_hash_line;
use crate::output::{OutputError, OutputFile};
use crate::replay::{Check, Expectation, Line, append_lines, find_undeclared_action, lines_in};
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;

/// Records a [`Session`] to a file as it runs.
pub struct Recorder {
    output: OutputFile,
    file: Option<OpenFile>,
}

struct OpenFile {
    file: File,
    /// The length without the end marker.
    length: u64,
    /// The revision of the input log that the file matches.
    revision: u64,
    last_edit_tick: u64,
    last_check_tick: u64,
}

impl Recorder {
    /// A recorder for `output`. An existing file is not replaced until the first tick.
    pub fn new(output: OutputFile) -> Self {
        Self { output, file: None }
    }

    /// The path of its file.
    pub fn path(&self) -> &Path {
        self.output.path()
    }

    /// Updates the file through the tick that `session` is about to run.
    pub fn before_step(&mut self, session: &Session) -> Result<(), OutputError> {
        let recording = session.recording();
        let revision = recording.input_log.revision();
        let (last_check_tick, last_edit_tick) =
            (session.last_played_tick, session.last_played_tick.max(session.tick() + 1));
        let get_new_edits = |open: &OpenFile| lines_in(session.edits(), open.last_edit_tick + 1..=last_edit_tick);
        // An action of a later scene must be listed in the header, which needs a rewrite.
        let can_append = |open: &OpenFile| {
            let is_declared =
                |line: &Line<_>| find_undeclared_action(&line.content, recording.edition.start()).is_none();
            open.revision == revision
                && open.last_edit_tick < last_edit_tick
                && get_new_edits(open).iter().all(is_declared)
        };

        let mut text = Vec::new();
        let open = match &mut self.file {
            Some(open) if open.revision == revision && open.last_edit_tick == last_edit_tick => return Ok(()),
            Some(open) if can_append(open) => {
                let checks = recording.collect_checks(open.last_check_tick + 1..=last_check_tick);
                append_lines(&mut text, get_new_edits(open), &checks);
                open
            }
            outdated => {
                let replay = recording.build_replay(last_edit_tick, last_check_tick);
                let mut file = recording.write_file(&replay, &self.output, true)?;
                let length = file.stream_position().map_err(|error| self.output.to_error(error))?;
                outdated.insert(OpenFile { file, length, revision, last_edit_tick, last_check_tick })
            }
        };
        open.file.seek(SeekFrom::Start(open.length)).map_err(|error| self.output.to_error(error))?;
        (open.last_edit_tick, open.last_check_tick) = (last_edit_tick, last_check_tick);
        open.length += text.len() as u64;
        // The tick only increases, so the new marker is at least as long as the one that it overwrites.
        append_lines(&mut text, &[], &[create_end_marker(last_edit_tick)]);
        open.file.write_all(&text).map_err(|error| self.output.to_error(error))
    }

    /// Rewrites the file as a complete replay, with all input that has been played and not discarded.
    pub fn finish(self, session: &Session) -> Result<(), OutputError> {
        let (recording, last_tick, reached) = (session.recording(), session.last_played_tick, session.reached());
        let mut replay = recording.build_replay(last_tick, last_tick);
        let has_final_hash = recording.hashes.and_then(<[_]>::last).is_some_and(|line| line.tick == reached);
        if recording.input_log.reloads().is_empty() && !has_final_hash {
            replay.checks.push(match session.tick() == reached {
                true => create_hash_line(session.world()),
                false => create_hash_line(&session.world_at(reached)),
            });
            replay.checks.sort_by_key(|line| line.tick);
        }
        if replay.last_tick() < Some(last_tick) {
            replay.checks.push(create_end_marker(last_tick));
        }
        // Windows cannot replace a file that is open.
        drop(self.file);
        recording.write_file(&replay, &self.output, false).map(drop)
    }
}

/// An expectation that always holds, and so only makes the replay run through `tick`.
fn create_end_marker(tick: u64) -> Line<Check> {
    let expectation = Expectation { at: "/tick".into(), equals: Some(tick.into()), ..Expectation::default() };
    Line::new(tick, Check::Expect(expectation.into()))
}
