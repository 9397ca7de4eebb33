//! The command-line arguments. Their doc comments are the `--help` text.

mod test;

pub use test::{Shard, TestArgs};

use anyhow::{Context, Result};
use clap::{Args, Parser, Subcommand, ValueHint};
use faset_runtime::Threads;
use faset_runtime::limits::IMAGE_SIDE;
use faset_runtime::timeline::DEFAULT_HISTORY_BYTES;
use std::num::NonZeroUsize;
use std::path::PathBuf;

pub const PROGRAM_NAME: &str = "faset_player";
/// A larger `--threads` is assumed to be a typo.
const MAX_THREAD_COUNT: usize = 256;

/// Plays, debugs and tests Faset scenes.
#[derive(Parser)]
#[command(name = PROGRAM_NAME, version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub play: PlayArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run replays (*.replay.jsonl) as tests
    Test(TestArgs),
    /// Create a project: a gameplay crate, a scene and tests
    New(NewArgs),
    /// Package the game in a directory that runs without Rust
    Ship(ShipArgs),
    /// Print a JSON Schema for scenes that includes the project's behaviors
    Schema(SchemaArgs),
    /// Print a shell completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct PlayArgs {
    /// The scene [default: the replay's, then the project's start scene, then ./scene.json, then a demo]
    #[arg(long, value_name = "FILE")]
    pub scene: Option<PathBuf>,
    /// A built gameplay library, or a directory in the crate to build [default: the crate that contains the scene]
    #[arg(long, value_name = "PATH")]
    pub gameplay: Option<PathBuf>,
    /// Build the gameplay crate unoptimized, so that a native debugger shows its variables
    #[arg(long)]
    pub debug_build: bool,
    /// Run without a window, as fast as possible
    #[arg(long)]
    pub headless: bool,
    /// Stop after tick N [default when headless: the replay's last tick, else 600]
    #[arg(long, visible_alias = "frames", value_name = "N")]
    pub ticks: Option<u64>,
    /// Read input, edits and checks from a replay
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
    /// Record the run as a replay
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Write one line of JSON per tick; - is standard output
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Include only this entity in traces and console responses; repeatable
    #[arg(long, value_name = "ID")]
    pub select: Vec<String>,
    /// Read commands from standard input, without a window, starting paused
    #[arg(long)]
    pub console: bool,
    /// The number of physics threads, which never affects results [default: automatic]
    #[arg(long, value_name = "N", value_parser = parse_thread_count)]
    pub threads: Option<Threads>,
    /// Validate the scene and the replay against the gameplay library, and run no tick
    #[arg(long)]
    pub validate: bool,
    /// Open the window paused
    #[arg(long)]
    pub paused: bool,
    /// Run to this tick before the window or the console opens
    #[arg(long, value_name = "TICK")]
    pub seek: Option<u64>,
    /// Open the window with collider outlines on
    #[arg(long)]
    pub debug_physics: bool,
    /// The window size
    #[arg(long, value_name = "WxH", value_parser = parse_window_size)]
    pub window: Option<WindowSize>,
    /// Save the window's last frame
    #[arg(long, value_name = "FILE.png", conflicts_with_all = ["headless", "console"])]
    pub capture: Option<PathBuf>,
    /// Write timings as JSON, by phase and by behavior type
    #[arg(long, value_name = "FILE")]
    pub profile: Option<PathBuf>,
    /// Run every tick twice, and stop at the first whose results differ
    #[arg(long)]
    pub check_determinism: bool,
    /// The memory budget for history snapshots, in MiB
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_HISTORY_BYTES >> 20)]
    pub history: usize,
}

/// What drives a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayMode {
    Window,
    Console,
    Headless,
}

impl PlayArgs {
    pub fn mode(&self) -> PlayMode {
        if self.console {
            PlayMode::Console
        } else if self.headless {
            PlayMode::Headless
        } else {
            PlayMode::Window
        }
    }
}

#[derive(Args)]
pub struct NewArgs {
    /// The project directory. No file in it is overwritten
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub directory: PathBuf,
    /// Start from a 3D scene
    #[arg(long = "3d")]
    pub is_3d: bool,
    /// Write only vendor/, to update a project to this player's version
    #[arg(long, conflicts_with = "is_3d")]
    pub vendor_only: bool,
}

#[derive(Args)]
pub struct ShipArgs {
    /// The output directory, which must be empty or hold an earlier output of this command
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub output_directory: PathBuf,
    /// The game's start scene [default: the project's start scene, then ./scene.json]
    #[arg(long, value_name = "FILE")]
    pub scene: Option<PathBuf>,
    /// A built gameplay library, or a directory in the crate to build [default: the crate that contains the scene]
    #[arg(long, value_name = "PATH")]
    pub gameplay: Option<PathBuf>,
}

#[derive(Args)]
pub struct SchemaArgs {
    /// A built gameplay library, or a directory in the crate to build [default: the crate of the current directory]
    #[arg(long, value_name = "PATH")]
    pub gameplay: Option<PathBuf>,
    /// Write the schema to ./scene.schema.json
    #[arg(long)]
    pub write: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct WindowSize {
    pub width: u32,
    pub height: u32,
}

fn parse_thread_count(text: &str) -> Result<Threads> {
    let count = text.parse::<NonZeroUsize>().ok().filter(|count| count.get() <= MAX_THREAD_COUNT);
    count.map(Threads::Fixed).with_context(|| format!("expected a number from 1 to {MAX_THREAD_COUNT}"))
}

fn parse_window_size(text: &str) -> Result<WindowSize> {
    let parse_side = |text: &str| text.trim().parse().ok().filter(|side| (1..=IMAGE_SIDE).contains(side));
    if let Some((width, height)) = text.split_once(['x', 'X', '×'])
        && let (Some(width), Some(height)) = (parse_side(width), parse_side(height))
    {
        return Ok(WindowSize { width, height });
    }
    anyhow::bail!("expected a size like 1280x720, with a width and height from 1 to {IMAGE_SIDE}")
}
