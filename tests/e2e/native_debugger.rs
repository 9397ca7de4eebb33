//! gdb stops in a behavior.

use faset_tests::{Console, CounterCrate, ProcessOutput, assert_contains, get_player_path};
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

/// Returns a gdb that sets a breakpoint on the behavior's `fixed_update`, with `condition`, and then runs `commands`.
fn make_gdb_command(game: &CounterCrate, condition: &str, commands: &[&str]) -> Command {
    // With the directory's name, the location matches no `lib.rs` of another crate.
    let directory_name = game.directory.path().file_name().unwrap().display();
    let breakpoint = format!("break {directory_name}/src/lib.rs:{} {condition}", CounterCrate::UPDATE_LINE);
    let mut gdb = Command::new("gdb");
    gdb.args(["-nx", "-batch", "-iex", "set debuginfod enabled off"]).current_dir(game.directory.path());
    for command in ["set breakpoint pending on", &breakpoint].iter().chain(commands) {
        gdb.args(["-ex", command]);
    }
    gdb
}

#[test]
#[ignore = "needs gdb"]
fn a_breakpoint_is_hit_before_and_after_a_reload_although_the_release_profile_strips() {
    let game = CounterCrate::new("gdb_launched", "score: u32", "self.score += 1");
    game.directory
        .write_file("Cargo.toml", game.directory.read_file("Cargo.toml") + "[profile.release]\nstrip = true\n");
    game.directory.write_file("commands.txt", "step\nreload\nstep\n");
    let commands = ["run --console < commands.txt", "info symbol $pc", "continue", "info symbol $pc"];
    let output = ProcessOutput::capture(make_gdb_command(&game, "", &commands).arg(get_player_path()));
    assert_eq!(output.stdout.matches("gdb_launched::{impl#0}::fixed_update ()").count(), 2, "{output:?}");
    let libraries = Vec::from_iter(output.stdout.lines().filter_map(|line| Some(line.split_once(".text of ")?.1)));
    assert!(matches!(libraries[..], [first, second] if first != second), "{output:?}");
}

#[test]
#[ignore = "needs gdb"]
fn a_debug_build_stops_at_a_chosen_tick_and_shows_variables() {
    let update_body = "let doubled = self.score * 2;\nself.score = doubled / 2 + 1";
    let game = CounterCrate::new("gdb_variables", "score: u32", update_body);
    let commands = ["run --debug-build --headless", "print *self", "next", "info locals"];
    let mut gdb = make_gdb_command(&game, "if game.view.context.tick == 20", &commands);
    let output = ProcessOutput::capture(gdb.arg(get_player_path()));
    assert_contains(&format!("{output:?}"), &["Counter {score: 19}", "doubled = 38"]);
}

#[test]
#[ignore = "needs gdb, and permission to attach it"]
fn an_attached_debugger_stops_in_the_reloaded_code() {
    let game = CounterCrate::new("gdb_attached", "score: u32", "self.score += 1");
    let mut console = Console::start(&game.directory, &[]);
    console.send_command("step");
    game.write_source("score: u32", "self.score += 1000");
    console.send_command("reload");

    let mut command = make_gdb_command(&game, "", &["echo attached\\n", "continue", "detach"]);
    command.arg(format!("--pid={}", console.process_id()));
    let mut gdb = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut reader = BufReader::new(gdb.stdout.take().unwrap());
    assert!(reader.by_ref().lines().any(|line| line.unwrap() == "attached"));
    assert_eq!(console.send_command("step")["entities"]["a"]["behaviors"]["game.counter"]["score"], 1001);
    console.quit_successfully();
    let output = std::io::read_to_string(reader).unwrap();
    gdb.wait().unwrap();
    assert_contains(&output, &["gdb_attached::{impl#0}::fixed_update ()", "self.score += 1000"]);
}
