//! Reports this crate's source directory to the player's build script, which embeds it for `faset_player new`.

fn main() {
    let directory = std::env::var("CARGO_MANIFEST_DIR").expect("Cargo sets CARGO_MANIFEST_DIR");
    println!("cargo::metadata=directory={directory}");
    println!("cargo::rerun-if-changed={directory}/build.rs");
}
