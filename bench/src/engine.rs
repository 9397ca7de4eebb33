//! The engines, and how each is built and run.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use bench_common::Report;
use clap::ValueEnum;

use crate::cargo::{self, bench_directory, repository_directory};
use crate::process;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Engine {
    Faset,
    Rapier,
    Box,
    BevyRapier,
    BevyAvian,
}

/// A thread count, or `None` for the player's default.
pub type Threads = Option<u32>;

impl Engine {
    pub fn title(self) -> &'static str {
        match self {
            Self::Faset => "Faset",
            Self::Rapier => "Bare Rapier",
            Self::Box => "Box2D or Box3D",
            Self::BevyRapier => "Bevy + Rapier",
            Self::BevyAvian => "Bevy + Avian",
        }
    }

    pub fn thread_counts(self) -> &'static [Threads] {
        match self {
            Self::Faset => &[Some(1), Some(2), None],
            _ => &[Some(1), Some(2)],
        }
    }

    pub fn build_executable(self) -> Result<Executable> {
        let (workspace, binary_name) = match self {
            Self::Faset => (repository_directory().into(), "faset_player"),
            Self::Rapier => (bench_directory().into(), "peer-rapier"),
            Self::Box => (bench_directory().into(), "peer-box"),
            Self::BevyRapier => (bench_directory().join("peers/bevy"), "peer-bevy-rapier"),
            Self::BevyAvian => (bench_directory().join("peers/bevy"), "peer-bevy-avian"),
        };
        let mut command = cargo::create_build_command(&workspace);
        match self {
            Self::Faset => &mut command,
            Self::Rapier => command.args(["--locked", "--package", binary_name]),
            // The bindings keep the C assertions even in release builds. These flags match upstream's release build.
            Self::Box => command.args(["--locked", "--package", binary_name]).env("CFLAGS", "-O3 -DNDEBUG"),
            Self::BevyRapier | Self::BevyAvian => command.args(["--locked", "--bin", binary_name]),
        };
        let path = cargo::build_executable(&mut command, binary_name)
            .with_context(|| format!("cannot build {}", self.title()))?;
        Ok(Executable { engine: self, path })
    }
}

/// The built executable of an engine.
pub struct Executable {
    pub engine: Engine,
    path: PathBuf,
}

impl Executable {
    /// Creates a command that runs the executable in the repository's root.
    pub fn create_command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.current_dir(repository_directory());
        command
    }

    /// Times one run of a peer. [`crate::player`] runs Faset.
    pub fn run_peer(&self, scene_path: &Path, ticks: u32, threads: u32) -> Result<Report> {
        let mut command = self.create_command();
        command.arg(scene_path).args([ticks.to_string(), threads.to_string()]);
        let output = process::capture_output(&mut command, "", Stdio::piped())?;
        serde_json::from_str(&output).with_context(|| format!("cannot parse the report of {}", self.engine.title()))
    }
}
