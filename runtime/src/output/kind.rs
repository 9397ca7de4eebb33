//! The kinds of file that the runtime and the player write, and which existing file each may replace.

use super::OutputErrorCause;
use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// The number of bytes at each end of a file that identify it. Faset's editor writes `format` near the end.
const SAMPLE_BYTES: u64 = 1 << 16;
/// The extensions that imply no kind. A file with another one, or with none, is source code, an asset or a document.
const GENERIC_EXTENSIONS: [&str; 9] = ["json", "jsonc", "jsonl", "ndjson", "txt", "log", "out", "tmp", "trace"];

/// The value of `Software` in the metadata of a screenshot, which distinguishes it from a texture.
pub const SCREENSHOT_SOFTWARE: &str = "faset_player";

/// Whether the file at `path` is a recording, a trace, a profile, a JUnit report or a screenshot, under any name.
pub fn is_run_artifact(path: &Path) -> bool {
    read_sample(path).is_ok_and(|sample| match OutputKind::identify_generated(&sample) {
        Some(OutputKind::Image) => sample.contains(&format!("textsoftware{SCREENSHOT_SOFTWARE}")),
        kind => kind.is_some_and(|kind| kind == OutputKind::Replay || kind.is_reproducible()),
    })
}

/// The kind of a file's content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the `Display` form documents the variants")]
pub enum OutputKind {
    Scene,
    Project,
    Replay,
    Trace,
    Profile,
    Schema,
    JunitReport,
    Image,
}

impl fmt::Display for OutputKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Scene => "a scene",
            Self::Project => "a project file",
            Self::Replay => "a replay",
            Self::Trace => "a trace",
            Self::Profile => "a profile",
            Self::Schema => "a JSON Schema",
            Self::JunitReport => "a JUnit report",
            Self::Image => "a PNG image",
        })
    }
}

impl OutputKind {
    /// Checks that a file of this kind may replace the regular file at `path`.
    pub(super) fn check_replacement(self, path: &Path) -> Result<(), OutputErrorCause> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let sample = read_sample(path)?;
        let is_generic = GENERIC_EXTENSIONS.contains(&extension);
        let actual = Self::identify_generated(&sample)
            .or_else(|| is_generic.then(|| Self::identify_authored(&name, &sample)).flatten());
        match actual {
            _ if sample.trim().is_empty() => Ok(()),
            Some(actual) if actual == self || actual.is_reproducible() => Ok(()),
            Some(actual) => Err(OutputErrorCause::OtherKind { actual, expected: self }),
            None if is_structured_data(extension, &sample) => Err(OutputErrorCause::UnknownKind(self)),
            None if is_generic || Some(extension) == self.own_extension() => Ok(()),
            None => Err(OutputErrorCause::UnknownKind(self)),
        }
    }

    /// Whether running a command again recreates such a file, so that replacing it loses no work.
    fn is_reproducible(self) -> bool {
        matches!(self, Self::Trace | Self::Profile | Self::JunitReport)
    }

    fn own_extension(self) -> Option<&'static str> {
        match self {
            Self::JunitReport => Some("xml"),
            Self::Image => Some("png"),
            Self::Scene | Self::Project | Self::Replay | Self::Trace | Self::Profile | Self::Schema => None,
        }
    }

    /// Identifies a file that starts as the player writes it. Such a file may quote the name of any format.
    fn identify_generated(sample: &str) -> Option<Self> {
        let start: String = sample.chars().filter(|character| !character.is_whitespace()).take(200).collect();
        [
            (start.starts_with(r#"{"tick":"#) && start.contains(r#""entities":{"#), Self::Trace),
            (start.starts_with(r#"{"format":"faset.replay""#), Self::Replay),
            (start.starts_with(r#"{"ticks":"#) && start.contains(r#""load_ms":"#), Self::Profile),
            (start.starts_with(r#"{"$schema":"http"#) && start.contains("json-schema.org"), Self::Schema),
            (start.starts_with("<?xml") && start.contains("<testsuite"), Self::JunitReport),
            (start.starts_with("\u{fffd}png"), Self::Image),
        ]
        .into_iter()
        .find_map(|(is_match, kind)| is_match.then_some(kind))
    }

    /// Identifies a file in any formatting. It does not parse the file, which must be recognized even with an error.
    fn identify_authored(name: &str, sample: &str) -> Option<Self> {
        [
            (sample.contains("faset.scene"), Self::Scene),
            (sample.contains("faset.project"), Self::Project),
            (sample.contains("faset.replay") || sample.contains(r#""tick""#), Self::Replay),
            (name.ends_with(".replay.jsonl"), Self::Replay),
        ]
        .into_iter()
        .find_map(|(is_match, kind)| is_match.then_some(kind))
    }
}

/// Whether it is a JSON or an XML document with content, such as a game's data or an asset's metadata.
fn is_structured_data(extension: &str, sample: &str) -> bool {
    match extension {
        "json" | "jsonc" => sample.contains(['{', '[']) && sample.contains(char::is_alphanumeric),
        "xml" => sample.contains('<') && !sample.contains("<testsuite"),
        _ => false,
    }
}

/// Both ends of a file as lowercase text. Without its zero bytes, ASCII text in UTF-16 is the same as in UTF-8.
fn read_sample(path: &Path) -> io::Result<String> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    let tail_start = file.metadata()?.len().saturating_sub(SAMPLE_BYTES).max(SAMPLE_BYTES);
    (&file).take(SAMPLE_BYTES).read_to_end(&mut bytes)?;
    file.seek(SeekFrom::Start(tail_start))?;
    file.take(SAMPLE_BYTES).read_to_end(&mut bytes)?;
    bytes.retain(|&byte| byte != 0);
    Ok(String::from_utf8_lossy(&bytes).to_lowercase())
}
