//! Runs `faset_player` and its peers on the same scenes, checks that they did the same work, and compares their speed.

mod cargo;
mod engine;
mod measure;
mod player;
mod process;
mod sample;
mod scenes;
mod tables;
mod validation;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use crate::engine::Engine;
use crate::scenes::SceneKind;

/// Compares faset_player with its peers. Tables go to standard output as Markdown, and progress to standard error.
#[derive(Parser)]
struct Options {
    /// The scenes to run [default: all]
    #[arg(long, value_delimiter = ',')]
    scenes: Vec<SceneKind>,
    /// The engines to build and run [default: all]
    #[arg(long, value_delimiter = ',')]
    engines: Vec<Engine>,
    /// The number of times that each engine runs each scene with each thread count
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let engines = select_values(&options.engines);
    let executables = engines.iter().map(|engine| engine.build_executable()).collect::<Result<Vec<_>>>()?;
    let scene_directory = cargo::find_target_directory()?.join("scenes");
    std::fs::create_dir_all(&scene_directory)?;
    let results = select_values(&options.scenes)
        .into_iter()
        .map(|scene| measure::measure_scene(scene, &scene_directory, &executables, options.repeats))
        .collect::<Result<Vec<_>>>()?;
    tables::print_tables(&results, &engines, options.repeats);

    // A peer's warnings only annotate its time. A warning for Faset invalidates the comparison.
    let mut runs = results.iter().flat_map(|result| &result.runs);
    if runs.any(|run| run.engine == Engine::Faset && !run.metrics.list_warnings().is_empty()) {
        eprintln!("error: faset_player did not simulate the scenes as specified; see the warnings next to its times");
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}

/// Returns the `requested` values, or all values if it is empty, in declaration order and without duplicates.
fn select_values<T: ValueEnum + PartialEq>(requested: &[T]) -> Vec<T> {
    T::value_variants().iter().filter(|value| requested.is_empty() || requested.contains(value)).cloned().collect()
}
