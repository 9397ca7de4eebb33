//! Bare Rapier: the lower bound on the cost of a game that uses the runtime's physics library.

#![expect(clippy::duplicate_mod, reason = "one world serves both dimensions")]

mod dim2;
mod dim3;

use bench_common::PeerArguments;

fn main() -> anyhow::Result<()> {
    let arguments = PeerArguments::from_args()?;
    // The whole run stays inside the pool, so that no step pays for dispatching to another thread.
    rayon::ThreadPoolBuilder::new().num_threads(arguments.threads).build()?.install(|| {
        match arguments.scene.dimension {
            2 => arguments.run_benchmark(dim2::World::new()),
            _ => arguments.run_benchmark(dim3::World::new()),
        }
    })
}
