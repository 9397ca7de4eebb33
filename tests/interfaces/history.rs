//! The cost of recording history, and of seeking in it.

use crate::scenes::{make_sliding_scene, make_tile_scene};
use crate::timing::{measure_median, measure_once, print_duration, print_row};
use faset_runtime::replay::{ActionValue, Edit, Replay};
use faset_runtime::scene::Project;
use faset_runtime::timeline::Options;
use faset_runtime::{Edition, Library, Session};
use faset_tests::{get_workspace_root, load_edition};
use serde_json::Value;
use std::time::Duration;

const TICKS_PER_HOUR: u64 = 216_000;

pub fn measure_history() {
    // This behavior has state to snapshot, and no callbacks.
    let behavior_type = Some("test.health");
    let mut session = measure_recording("1,000 moving bodies", make_sliding_scene(1000, behavior_type), 1800);
    measure_stepping_back(&mut session, "in the last ten seconds");
    session.seek(900);
    measure_stepping_back(&mut session, "further back");
    let edition = session.newest().revise(session.newest().library().clone()).unwrap();
    print_duration("reloading a library, with 1,000 behaviors", measure_median(|| session.reload(edition.clone())));
    drop(session);

    measure_recording("5,000 moving bodies", make_sliding_scene(5000, behavior_type), 600);
    measure_recording("100,000 tiles", make_tile_scene(100_000, behavior_type), 6000);
    // The small scene must not inherit this thread's physics thread pool.
    crate::run_on_dedicated_thread(measure_one_hour_session);
}

/// Runs `scene` for `tick_count` ticks, prints the overhead of history, and returns the session.
fn measure_recording(name: &str, scene: Value, tick_count: u64) -> Session {
    let mut session = Session::new(load_edition(&[("scene.json", scene)]), Replay::default(), Options::default());
    // The world times its own ticks, so the rest of `Session::step` is the overhead, under the same machine load.
    session.time_ticks(1);
    let step_durations: Vec<_> = (0..tick_count).map(|_| measure_once(|| session.step())).collect();
    let tick_seconds = session.world().timings().phases().last().unwrap().1.total_ms / 1e3;
    let overhead_percent = 100.0 * (step_durations.iter().sum::<Duration>().as_secs_f64() / tick_seconds - 1.0);
    let slowest_step = step_durations[1..].iter().max().unwrap();
    let history_mib = session.history_bytes() >> 20;
    print_row(
        &format!("history on {name}"),
        format_args!("{overhead_percent:.1}% of the ticks' time; slowest step {slowest_step:.1?}; {history_mib} MiB"),
    );
    session
}

fn measure_stepping_back(session: &mut Session, range_description: &str) {
    const STEP_COUNT: u32 = 600;
    let durations: Vec<_> = (0..STEP_COUNT).map(|_| measure_once(|| session.seek(session.tick() - 1))).collect();
    let (mean, max) = (durations.iter().sum::<Duration>() / STEP_COUNT, durations.iter().max().unwrap());
    let label = format!("a step back with 1,000 moving bodies, {range_description}");
    print_row(&label, format_args!("mean {mean:.1?}, worst {max:.1?}"));
}

fn measure_one_hour_session() {
    const TICKS_PER_INPUT: u64 = 40;
    let scene_path = Project::start_scene(&get_workspace_root().join("examples/collector")).unwrap().unwrap();
    let edition = Edition::load(&scene_path, Library::linked(collector::behaviors).unwrap()).unwrap();
    let mut session = Session::new(edition, Replay::default(), Options::default());
    for index in 0..TICKS_PER_HOUR / TICKS_PER_INPUT {
        let axis = ActionValue::Axis([1.0, -1.0, 0.5, -0.5][index as usize % 4]);
        session.edit(Edit::Input { action: "horizontal".into(), value: axis }).unwrap();
        session.edit(Edit::Input { action: "jump".into(), value: ActionValue::Button(index % 3 == 0) }).unwrap();
        session.seek(session.tick() + TICKS_PER_INPUT);
    }
    // A prime stride scatters the targets over the hour.
    let slowest_seek =
        (1..=200).map(|index| measure_once(|| session.seek(index * 104_729 % TICKS_PER_HOUR))).max().unwrap();
    print_row(
        "a seek in an hour of the collector",
        format_args!("worst of 200: {slowest_seek:.1?}; {} MiB", session.history_bytes() >> 20),
    );
    session.seek(TICKS_PER_HOUR);
    print_duration("resimulating that hour", measure_once(|| session.resimulate(0)));
}
