//! Bevy with Avian.

#![expect(clippy::duplicate_mod, reason = "one plugin set-up serves both dimensions")]

mod dim2;
mod dim3;

use bench_common::PeerArguments;
use peer_bevy::Game;

fn main() -> anyhow::Result<()> {
    let arguments = PeerArguments::from_args()?;
    match arguments.scene.dimension {
        2 => arguments.run_benchmark(Game::new(dim2::Avian, arguments.threads)),
        _ => arguments.run_benchmark(Game::new(dim3::Avian, arguments.threads)),
    }
}
