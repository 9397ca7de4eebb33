//! Runs `faset_player` through its public interfaces: flags, the profile and the console.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use bench_common::{Scene, Snapshot, list_checkpoints};
use serde_json::Value;

use crate::engine::{Executable, Threads};
use crate::process;

/// Returns the total time of all ticks in milliseconds, as the player's profile reports it.
pub fn measure_total_ms(player: &Executable, scene_path: &Path, ticks: u32, threads: Threads) -> Result<f64> {
    let profile_path = scene_path.with_extension("profile.json");
    let mut command = create_headless_command(player, scene_path);
    command.args(["--ticks", &ticks.to_string()]).arg("--profile").arg(&profile_path);
    if let Some(threads) = threads {
        command.args(["--threads", &threads.to_string()]);
    }
    // Truncate the file, so that a stale profile cannot be mistaken for this run's.
    fs::write(&profile_path, "")?;
    process::capture_output(&mut command, "", Stdio::piped())?;
    let profile: Value = serde_json::from_slice(&fs::read(&profile_path)?).context("cannot parse the profile")?;
    ensure!(profile["ticks"] == ticks, "the profile covers {} ticks, not {ticks}", profile["ticks"]);
    profile["phases"]["tick"]["total_ms"].as_f64().context("the profile has no phases.tick.total_ms")
}

/// Returns the state at each checkpoint, from an untimed run. It does not depend on the thread count.
pub fn collect_snapshots(player: &Executable, scene_path: &Path, scene: &Scene, ticks: u32) -> Result<Vec<Snapshot>> {
    let start_ticks = [0].into_iter().chain(list_checkpoints(ticks));
    let steps: String =
        start_ticks.zip(list_checkpoints(ticks)).map(|(from, to)| format!("step {}\n", to - from)).collect();
    let mut command = create_headless_command(player, scene_path);
    let output = process::capture_output(command.arg("--console"), &format!("{steps}quit\n"), Stdio::piped())?;
    let mut responses = output.lines();
    list_checkpoints(ticks)
        .map(|tick| {
            let line: Value = serde_json::from_str(responses.next().context("the console's output ended early")?)?;
            ensure!(line["tick"] == tick, "the console did not reach tick {tick}: {}", line["error"]);
            parse_snapshot(&line, scene)
        })
        .collect()
}

fn create_headless_command(player: &Executable, scene_path: &Path) -> Command {
    let mut command = player.create_command();
    command.args(["--headless", "--gameplay", "examples/testbed", "--scene"]).arg(scene_path);
    command
}

fn parse_snapshot(trace_line: &Value, scene: &Scene) -> Result<Snapshot> {
    let entities = trace_line["entities"].as_object().context("the trace line has no entities")?;
    let mut positions = Vec::new();
    let mut grounded_ticks = 0;
    for body in scene.dynamic_bodies() {
        let entity = entities.get(&body.id).with_context(|| format!("the trace line has no entity {}", body.id))?;
        let position = serde_json::from_value(entity["position"].clone());
        positions.push(position.with_context(|| format!("{} has no position", body.id))?);
        if body.walker.is_some() {
            let count = entity["behaviors"]["testbed.walker"]["grounded_ticks"].as_u64();
            grounded_ticks += count.with_context(|| format!("{} has no grounded_ticks", body.id))?;
        }
    }
    // Only bodies have a velocity in the trace, and the trace has no sleep state.
    let body_count = entities.values().filter(|entity| entity.get("velocity").is_some()).count();
    Ok(Snapshot { body_count, positions, awake_count: None, grounded_ticks })
}
