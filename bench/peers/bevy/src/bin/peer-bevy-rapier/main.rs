//! Bevy with `bevy_rapier`.

#![expect(clippy::duplicate_mod, reason = "one plugin set-up serves both dimensions")]

mod dim2;
mod dim3;

use bench_common::PeerArguments;
use peer_bevy::Game;

fn main() -> anyhow::Result<()> {
    let arguments = PeerArguments::from_args()?;
    // The whole app runs inside Rapier's pool, so that no step pays for dispatching to another thread.
    rayon::ThreadPoolBuilder::new().num_threads(arguments.threads).build()?.install(|| {
        match arguments.scene.dimension {
            2 => arguments.run_benchmark(Game::new(dim2::Rapier, arguments.threads)),
            _ => arguments.run_benchmark(Game::new(dim3::Rapier, arguments.threads)),
        }
    })
}
