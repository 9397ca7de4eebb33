//! End-to-end tests of the player and of the runtime as a library. They form one binary, to link only once.

mod asset_limits;
mod behavior_state;
mod checks;
mod crash_containment;
mod entities;
mod examples;
mod fuzz;
mod gameplay;
mod harness;
mod hot_reload;
mod independence;
mod intents;
mod limits;
mod live_changes;
mod manual;
mod motor;
#[cfg(target_os = "linux")]
mod native_debugger;
mod outputs;
mod player;
mod projects;
mod properties;
mod released_api;
mod render_extract;
mod scene_reload;
mod ship;
mod simulation_version;
#[cfg(target_os = "linux")]
mod soak;
mod test_command;
mod timeline;
mod window;
