//! Times each feature through the interface that users call.
//!
//! Run it with `cargo bench --workspace --bench interfaces -- [GROUP]...`.

mod calls;
mod examples;
mod frames;
mod growth;
mod history;
mod player;
mod scenes;
mod timing;

fn main() {
    let groups: [(&str, fn()); 7] = [
        ("calls", calls::measure_calls),
        ("growth", growth::measure_growth),
        ("history", history::measure_history),
        ("examples", examples::measure_examples),
        ("frames", frames::measure_frames),
        ("player", player::measure_player),
        ("reload", player::measure_reload),
    ];
    let selected_groups: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, measure_group) in groups {
        if selected_groups.is_empty() || selected_groups.iter().any(|selected| selected == name) {
            println!("\n{name}");
            run_on_dedicated_thread(measure_group);
        }
    }
}

/// Runs `measure` on a thread like the player's. It is a new one, because its first physics step fixes its pool's size.
fn run_on_dedicated_thread(measure: fn()) {
    let run = move || {
        faset_runtime::dedicate_current_thread();
        measure();
    };
    std::thread::spawn(run).join().unwrap();
}
