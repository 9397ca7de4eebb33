//! Converts a session's input log and hashes to a replay file.

use super::input_log::InputLog;
use crate::output::{OutputError, OutputFile};
use crate::replay::{Check, Header, Line, Replay, lines_in, lines_through, write_replay};
use crate::world::Edition;
use std::fs::File;
use std::ops::RangeInclusive;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(super) struct Recording<'a> {
    pub input_log: &'a InputLog,
    /// The periodic hashes, if the session computes them.
    pub hashes: Option<&'a [Line<Check>]>,
    /// The latest edition.
    pub edition: &'a Arc<Edition>,
}

impl Recording<'_> {
    /// The edits through `last_edit_tick`, and the checks through `last_check_tick`.
    pub fn build_replay(self, last_edit_tick: u64, last_check_tick: u64) -> Replay {
        let edits = lines_through(self.input_log.edits(), last_edit_tick).to_vec();
        Replay { edits, checks: self.collect_checks(0..=last_check_tick) }
    }

    /// The expectations and the session's own hashes in `ticks`. The hashes of a loaded replay are not copied.
    pub fn collect_checks(self, ticks: RangeInclusive<u64>) -> Vec<Line<Check>> {
        let expectations =
            lines_in(self.input_log.checks(), ticks.clone()).iter().filter(|line| line.content.is_expectation());
        let mut checks: Vec<_> = expectations.chain(lines_in(self.hashes.unwrap_or(&[]), ticks)).cloned().collect();
        checks.sort_by_key(|line| line.tick);
        checks
    }

    /// `is_recording` is set if lines will be appended to the returned file.
    pub fn write_file(self, replay: &Replay, output: &OutputFile, is_recording: bool) -> Result<File, OutputError> {
        let scene = self.edition.start();
        let scene_path = self.edition.project().to_absolute_path(&scene.file);
        write_replay(replay, output, &Header { scene, scene_path: scene_path.as_deref(), is_recording })
    }
}
