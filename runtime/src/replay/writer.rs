//! Writes a replay file, whole or incrementally.

use super::{Check, Line, Replay, SIMULATION_VERSION};
use crate::edit::Edit;
use crate::output::{OutputError, OutputFile};
use crate::scene::Scene;
use serde::Serialize;
use serde_json::json;
use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;

/// The information in a replay's first line.
pub(crate) struct Header<'a> {
    /// The scene of tick 0.
    pub scene: &'a Scene,
    /// That scene's file; `None` if it is built in.
    pub scene_path: Option<&'a Path>,
    /// Whether lines will be appended, so that a crash may truncate the last one.
    pub is_recording: bool,
}

/// Replaces the file, and returns it, positioned at its end.
pub(crate) fn write_replay(replay: &Replay, output: &OutputFile, header: &Header) -> Result<File, OutputError> {
    let mut first_line = json!({"format": "faset.replay", "version": 1, "simulation_version": SIMULATION_VERSION});
    if let Some(scene_path) = header.scene_path {
        let directory = output.target().parent().unwrap_or(Path::new(""));
        let scene_path = scene_path.canonicalize().unwrap_or_else(|_| scene_path.into());
        let relative = pathdiff::diff_paths(&scene_path, directory).unwrap_or(scene_path);
        first_line["scene"] = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/").into();
    }
    let undeclared_actions: BTreeSet<_> =
        replay.edits.iter().filter_map(|line| find_undeclared_action(&line.content, header.scene)).collect();
    if !undeclared_actions.is_empty() {
        first_line["actions"] = json!(undeclared_actions);
    }
    if header.is_recording {
        first_line["recording"] = true.into();
    }
    let mut text = format!("{first_line}\n").into_bytes();
    append_lines(&mut text, &replay.edits, &replay.checks);
    output.write(&text)
}

/// The action that `edit` sets, if `scene` does not declare it. The header must list such actions of later scenes.
pub(crate) fn find_undeclared_action<'a>(edit: &'a Edit, scene: &Scene) -> Option<&'a str> {
    let Edit::Input { action, .. } = edit else { return None };
    scene.actions.iter().all(|declared| *declared.name != **action).then_some(action)
}

/// Appends the lines in tick order, with each tick's edits before its checks.
pub(crate) fn append_lines(text: &mut Vec<u8>, edits: &[Line<Edit>], checks: &[Line<Check>]) {
    let mut checks = checks.iter().peekable();
    for edit in edits {
        while let Some(check) = checks.next_if(|check| check.tick < edit.tick) {
            append_line(text, check);
        }
        append_line(text, edit);
    }
    for check in checks {
        append_line(text, check);
    }
}

fn append_line(text: &mut Vec<u8>, line: &Line<impl Serialize>) {
    #[derive(Serialize)]
    struct LineFields<T> {
        tick: u64,
        #[serde(flatten)]
        content: T,
    }
    let result = serde_json::to_writer(&mut *text, &LineFields { tick: line.tick, content: &line.content });
    debug_assert!(result.is_ok(), "a line has only string keys: {result:?}");
    text.push(b'\n');
}
