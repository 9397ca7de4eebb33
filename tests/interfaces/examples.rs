//! The examples' scenes and behaviors, run by the player from a dynamic library.

use crate::scenes::make_tile_scene;
use crate::timing::{print_duration, sample_median};
use faset_tests::{TestDirectory, get_example_path, get_workspace_root};
use std::path::Path;
use std::time::Duration;

pub fn measure_examples() {
    for behavior_type in ["testbed.walker", "testbed.motor_walker"] {
        let directory = TestDirectory::with_scene(&make_tile_scene(100_000, Some(behavior_type)));
        let duration = profile_mean_tick(&directory, &["--gameplay", &get_example_path("testbed")]);
        print_duration(&format!("a tick of 200 {behavior_type} on 100,000 tiles"), duration);
    }
    for example in ["testbed", "platformer", "sling"].map(get_example_path) {
        let entries = Path::new(&example).join("tests").read_dir().unwrap();
        let mut replays: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        replays.sort();
        for replay in replays {
            let arguments = ["--gameplay", &example, "--replay", replay.to_str().unwrap()];
            let label = format!("a tick of {}", replay.strip_prefix(get_workspace_root()).unwrap().display());
            print_duration(&label, profile_mean_tick(&TestDirectory::new(), &arguments));
        }
    }
}

/// Returns the mean duration of a tick, as the player's `--profile` reports it.
fn profile_mean_tick(directory: &TestDirectory, extra_arguments: &[&str]) -> Duration {
    let arguments = [&["--headless", "--profile=profile.json"], extra_arguments].concat();
    sample_median(|| {
        directory.run_player(&arguments).assert_success();
        let profile = directory.read_json("profile.json");
        let total_ms = profile["phases"]["tick"]["total_ms"].as_f64().unwrap();
        Duration::from_secs_f64(total_ms / 1e3 / profile["ticks"].as_f64().unwrap())
    })
}
