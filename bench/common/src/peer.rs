//! The loading and timing loop of every peer.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use crate::{Body, Report, Scene, Snapshot, list_checkpoints};

/// An engine's 2D or 3D world.
pub trait Peer {
    fn add_body(&mut self, body: &Body);
    /// Steers the walkers, then steps the physics once.
    fn run_tick(&mut self, tick: u32);
    fn take_snapshot(&mut self) -> Snapshot;
}

/// A peer's command-line arguments.
pub struct PeerArguments {
    pub scene: Scene,
    pub ticks: u32,
    pub threads: usize,
}

impl PeerArguments {
    pub fn from_args() -> Result<Self> {
        let args: Vec<String> = std::env::args().skip(1).collect();
        let [scene, ticks, threads] = args.as_slice() else { bail!("expected the arguments SCENE TICKS THREADS") };
        Ok(Self {
            scene: Scene::read_file(scene.as_ref())?,
            ticks: ticks.parse().context("TICKS must be a non-negative integer")?,
            threads: threads.parse().context("THREADS must be a non-negative integer")?,
        })
    }

    /// Loads the scene into an empty world, times its ticks and prints the [`Report`] as one line of JSON.
    pub fn run_benchmark(&self, mut peer: impl Peer) -> Result<()> {
        self.load_scene(&mut peer);
        let mut elapsed = Duration::ZERO;
        let mut snapshots = Vec::new();
        let mut last_tick = 0;
        for checkpoint in list_checkpoints(self.ticks) {
            let start = Instant::now();
            for tick in last_tick + 1..=checkpoint {
                peer.run_tick(tick);
            }
            elapsed += start.elapsed();
            last_tick = checkpoint;
            snapshots.push(peer.take_snapshot());
        }
        println!("{}", serde_json::to_string(&Report { total_ms: elapsed.as_secs_f64() * 1e3, snapshots })?);
        Ok(())
    }

    fn load_scene(&self, peer: &mut impl Peer) {
        for body in self.scene.bodies.iter().filter(|body| !body.dynamic) {
            peer.add_body(body);
        }
        // Engines add new colliders to the broad phase in the next step. For static geometry that is loading time.
        peer.run_tick(0);
        for body in self.scene.dynamic_bodies() {
            peer.add_body(body);
        }
    }
}
