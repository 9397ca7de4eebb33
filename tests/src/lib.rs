//! Support for the end-to-end tests (`e2e/`) and the benchmark (`interfaces/`).
//!
//! - To test the player as a process, write its files to a [`TestDirectory`] and run it there: to completion
//!   ([`ProcessOutput`]), with `--console` ([`Console`]) or on an X display ([`Window`]).
//! - To test the runtime in this process, start a [`TestSession`] with a [`Script`] of callback handlers.
//!
//! Every function panics on failure, as an assertion does.

mod assertions;
mod cargo;
mod console;
mod directory;
mod gameplay_crate;
mod kinematics;
mod process;
mod scene;
mod screenshot;
mod script;
mod session;
mod window;

pub use assertions::{assert_contains, assert_near, assert_vec3_near};
pub use cargo::{get_build_directory, get_example_path, get_player_path, get_workspace_root};
pub use console::Console;
pub use directory::TestDirectory;
pub use gameplay_crate::{CounterCrate, create_gameplay_crate};
pub use kinematics::{DELTA, GRAVITY, compute_apex, compute_displacement, compute_take_off_speed};
pub use process::{ProcessOutput, make_player_command, run_player, run_player_in_project};
pub use scene::{
    make_body, make_child, make_component, make_entity, make_falling_box_scene, make_floor, make_scene,
    make_scripted_component, make_sprite, make_transformed_entity,
};
pub use screenshot::{BACKGROUND, Screenshot};
pub use script::{Health, Script, Scripted};
pub use session::{TestSession, load_edition};
pub use window::{Window, run_xdotool, wait_until};
