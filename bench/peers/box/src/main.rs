//! Box2D 3 and Box3D, called through their raw bindings so that no wrapper's checks are timed.

#![expect(clippy::duplicate_mod, reason = "one world serves both dimensions")]

mod dim2;
mod dim3;

use bench_common::PeerArguments;

fn main() -> anyhow::Result<()> {
    let arguments = PeerArguments::from_args()?;
    match arguments.scene.dimension {
        2 => arguments.run_benchmark(dim2::World::new(arguments.threads)),
        _ => arguments.run_benchmark(dim3::World::new(arguments.threads)),
    }
}
