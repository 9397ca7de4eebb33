//! The player as a process: start-up, output flags, console commands, `test` and hot reload.

use crate::scenes::{make_sliding_scene, make_tile_scene};
use crate::timing::{measure_median, measure_once, print_duration, print_row, sample_median};
use faset_tests::{
    Console, TestDirectory, assert_contains, create_gameplay_crate, get_example_path, get_workspace_root, run_player,
};
use serde_json::json;
use std::path::Path;
use std::time::Duration;

fn read_tutorial_file(relative_path: &str) -> String {
    std::fs::read_to_string(get_example_path(&format!("tutorials/{relative_path}"))).unwrap()
}

fn measure_run(working_directory: &Path, arguments: &[&str]) -> Duration {
    measure_median(|| {
        run_player(working_directory, arguments).assert_success();
    })
}

pub fn measure_player() {
    let arguments = ["--headless", "--ticks=1", "--scene=examples/tutorials/physics/scene.json"];
    // The first run builds the library.
    run_player(get_workspace_root(), &arguments).assert_success();
    print_duration("start-up with an up-to-date library", measure_run(get_workspace_root(), &arguments));

    let tiles = TestDirectory::with_scene(&make_tile_scene(100_000, None));
    print_duration("--validate on 100,000 tiles with sprites", measure_run(tiles.path(), &["--validate"]));
    print_duration("loading them, to the end of tick 1", measure_run(tiles.path(), &["--headless", "--ticks=1"]));

    let bodies = TestDirectory::with_scene(&make_sliding_scene(1000, None));
    for flags in
        ["", "--record=run.jsonl", "--trace=trace.jsonl --select=b1", "--trace=trace.jsonl", "--check-determinism"]
    {
        let arguments: Vec<_> = ["--headless", "--ticks=300"].into_iter().chain(flags.split_whitespace()).collect();
        print_duration(&format!("a tick of 1,000 moving bodies {flags}"), measure_run(bodies.path(), &arguments) / 300);
    }

    measure_console("1,000 moving bodies", &bodies);
    measure_console("100,000 tiles", &tiles);
    measure_test_command();
}

fn measure_console(scene_name: &str, directory: &TestDirectory) {
    let mut console = Console::start(directory, &["--select=b1"]);
    console.send_command("step 600");
    if let Some(peak_mib) = console.read_peak_memory_mib() {
        print_row(&format!("peak memory after 600 ticks with history, {scene_name}"), format_args!("{peak_mib} MiB"));
    }
    let edit = format!("edit {}", json!({"impulse": {"entity": "b1", "value": [1, 0]}}));
    for command in
        ["get", "step", "back", &edit, "why /entities/b1/grounded", "save saved.jsonl", "resim 540", "reload"]
    {
        let command_name = command.split(' ').next().unwrap();
        let duration = measure_median(|| console.send_command(command));
        print_duration(&format!("console `{command_name}`, {scene_name}"), duration);
    }
}

fn measure_test_command() {
    let directory = TestDirectory::new();
    directory.write_file("scene.json", read_tutorial_file("physics/scene.json"));
    for index in 0..200 {
        let input = json!({"tick": 1 + index, "input": {"horizontal": -1}});
        let check = json!({"tick": 600, "expect": {"at": "/entities/actor/position/0", "below": 0}});
        directory.write_json_lines(&format!("{index}.replay.jsonl"), &[input, check]);
    }
    let duration = measure_run(directory.path(), &["test", "--gameplay", &get_example_path("tutorials")]);
    print_duration("`test` on 200 replays of 600 ticks", duration);
}

/// Edits a copy of the tutorial crate, and measures the `reload` command that rebuilds it.
pub fn measure_reload() {
    const EDITED_CODE: &str = "= self.jump_speed;";
    let source = read_tutorial_file("src/lib.rs");
    assert_contains(&source, &[EDITED_CODE]);
    let directory = create_gameplay_crate("tutorial_copy");
    directory.write_file("scene.json", read_tutorial_file("physics/scene.json"));
    directory.write_file("src/lib.rs", &source);
    let mut console = Console::start(&directory, &[]);
    console.send_command("step 60");
    let mut factor = 1;
    let duration = sample_median(|| {
        factor += 1;
        directory.write_file("src/lib.rs", source.replace(EDITED_CODE, &format!("= self.jump_speed * {factor}.0;")));
        measure_once(|| console.send_command("reload"))
    });
    print_duration("from saving a source file to the new code running", duration);
}
