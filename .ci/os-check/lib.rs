//! The files that differ by operating system, as a crate that a toolchain older than the workspace's can compile.
#![expect(dead_code, reason = "the files are only compiled")]

#[path = "../../player/src/output/os.rs"]
mod player_os;
#[path = "../../runtime/src/plugin/os.rs"]
mod runtime_os;
