//! Runs one scene on every engine.

use std::path::Path;

use anyhow::{Context, Result};
use bench_common::{Scene, Snapshot};

use crate::engine::{Engine, Executable, Threads};
use crate::player;
use crate::sample::Sample;
use crate::scenes::SceneKind;
use crate::validation::Metrics;

pub struct SceneResult {
    pub kind: SceneKind,
    pub runs: Vec<Run>,
}

/// The repeats of one engine with one thread count.
pub struct Run {
    pub engine: Engine,
    pub threads: Threads,
    pub ms_per_tick: Sample,
    pub metrics: Metrics,
}

impl SceneResult {
    pub fn filter_runs(&self, engine: Engine) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(move |run| run.engine == engine)
    }
}

/// A [`Run`] whose repeats are still being measured.
struct PendingRun<'a> {
    executable: &'a Executable,
    threads: Threads,
    ms_per_tick: Vec<f64>,
    snapshots: Vec<Snapshot>,
}

pub fn measure_scene(
    kind: SceneKind,
    scene_directory: &Path,
    executables: &[Executable],
    repeats: u32,
) -> Result<SceneResult> {
    let scene = kind.generate_scene();
    let scene_path = scene_directory.join(format!("{}.json", kind.name()));
    scene.write_file(&scene_path)?;

    let mut pending_runs = prepare_runs(executables, &scene_path, &scene, kind.ticks())?;
    // Interleave the engines, so that a temporary slowdown of the machine affects all of them equally.
    for repeat in 1..=repeats {
        eprintln!("{}: repeat {repeat} of {repeats}", kind.name());
        for run in &mut pending_runs {
            run.measure_repeat(&scene_path, kind.ticks())?;
        }
    }

    // The reference is the first peer, which is bare Rapier if it ran. Faset is the reference only if no peer ran.
    let reference = pending_runs.iter().find(|run| run.executable.engine != Engine::Faset).unwrap_or(&pending_runs[0]);
    let mut runs = Vec::new();
    for PendingRun { executable, threads, ms_per_tick, snapshots } in &pending_runs {
        let engine = executable.engine;
        let metrics = Metrics::from_snapshots(&scene, kind.ticks(), snapshots, &reference.snapshots)
            .with_context(|| format!("{} did not simulate {}", engine.title(), kind.name()))?;
        runs.push(Run { engine, threads: *threads, ms_per_tick: ms_per_tick.iter().copied().collect(), metrics });
    }
    Ok(SceneResult { kind, runs })
}

fn prepare_runs<'a>(
    executables: &'a [Executable],
    scene_path: &Path,
    scene: &Scene,
    ticks: u32,
) -> Result<Vec<PendingRun<'a>>> {
    let mut runs = Vec::new();
    for executable in executables {
        // A peer returns its snapshots from each timed run instead.
        let snapshots = if executable.engine == Engine::Faset {
            player::collect_snapshots(executable, scene_path, scene, ticks)?
        } else {
            Vec::new()
        };
        for &threads in executable.engine.thread_counts() {
            runs.push(PendingRun { executable, threads, ms_per_tick: Vec::new(), snapshots: snapshots.clone() });
        }
    }
    Ok(runs)
}

impl PendingRun<'_> {
    fn measure_repeat(&mut self, scene_path: &Path, ticks: u32) -> Result<()> {
        let total_ms = match (self.executable.engine, self.threads) {
            (Engine::Faset, _) | (_, None) => {
                player::measure_total_ms(self.executable, scene_path, ticks, self.threads)?
            }
            (_, Some(threads)) => {
                let report = self.executable.run_peer(scene_path, ticks, threads)?;
                self.snapshots = report.snapshots;
                report.total_ms
            }
        };
        self.ms_per_tick.push(total_ms / f64::from(ticks));
        Ok(())
    }
}
