//! Prints the results as Markdown.

use crate::engine::{Engine, Threads};
use crate::measure::{Run, SceneResult};
use crate::sample::Sample;

/// A column of ratios: its heading, and a function that computes its value for a scene if both engines ran.
type RatioColumn = (&'static str, fn(&SceneResult) -> Option<Sample>);

const RATIO_COLUMNS: [RatioColumn; 6] = [
    ("Time ÷ bare Rapier's, 1 thread", |result| compute_time_ratio_to_rapier(result, Some(1))),
    ("Time ÷ bare Rapier's, 2 threads", |result| compute_time_ratio_to_rapier(result, Some(2))),
    ("Speed ÷ Box2D's or Box3D's", |result| compute_speedup(result, Engine::Box)),
    ("Speed ÷ Bevy + Rapier's", |result| compute_speedup(result, Engine::BevyRapier)),
    ("Speed ÷ Bevy + Avian's", |result| compute_speedup(result, Engine::BevyAvian)),
    ("Default threads' time ÷ best fixed", |result| {
        Some(find_time(result, Engine::Faset, None)?.divide_by(find_best_fixed_time(result, Engine::Faset)?))
    }),
];

pub fn print_tables(results: &[SceneResult], engines: &[Engine], repeats: u32) {
    print_times(results, engines, repeats);
    if engines.contains(&Engine::Faset) {
        print_ratios(results);
    }
    print_metrics(results);
}

fn print_times(results: &[SceneResult], engines: &[Engine], repeats: u32) {
    println!("## Milliseconds per tick\n");
    println!("One thread / two threads / Faset's default. Each is the median of {repeats} runs ± half their range.\n");
    print_header(["Scene", "Ticks"].into_iter().chain(engines.iter().map(|engine| engine.title())));
    for result in results {
        let times = engines.iter().map(|&engine| {
            let times: Vec<String> = result.filter_runs(engine).map(|run| run.ms_per_tick.to_string()).collect();
            let warnings = format_per_thread_count(result, engine, |run| run.metrics.list_warnings().join(", "));
            if warnings.is_empty() { times.join(" / ") } else { format!("{} (**{warnings}**)", times.join(" / ")) }
        });
        print_row([result.kind.title().to_owned(), result.kind.ticks().to_string()].into_iter().chain(times));
    }
}

fn print_ratios(results: &[SceneResult]) {
    println!("\n## Faset's ratios\n");
    println!(
        "The median and range over the repeats. Speed compares Faset's default with the peer's faster thread count.\n"
    );
    let columns: Vec<(&str, Vec<Sample>)> = RATIO_COLUMNS
        .into_iter()
        .filter_map(|(heading, ratio)| Some((heading, results.iter().map(ratio).collect::<Option<_>>()?)))
        .collect();
    print_header(["Scene"].into_iter().chain(columns.iter().map(|(heading, _)| *heading)));
    for (row, result) in results.iter().enumerate() {
        let ratios = columns.iter().map(|(_, ratios)| ratios[row].format_ratio());
        print_row([result.kind.title().to_owned()].into_iter().chain(ratios));
    }
    let means = columns.iter().map(|(_, ratios)| Sample::from_geometric_mean(ratios).format_ratio());
    print_row(["**Geometric mean**".to_owned()].into_iter().chain(means));
}

fn print_metrics(results: &[SceneResult]) {
    println!("\n## Validation\n");
    println!(
        "Offsets are relative to the first peer in each scene. Values are listed per thread count if they differ.\n"
    );
    print_header(["Scene", "Engine", "Bodies", "Awake", "Final offset, m", "Distance walked", "Grounded"]);
    let format_percent =
        |fraction: Option<f64>| fraction.map_or("–".to_owned(), |fraction| format!("{:.0}%", 100.0 * fraction));
    for result in results {
        for runs in result.runs.chunk_by(|first, second| first.engine == second.engine) {
            let format_cell =
                |format_value: &dyn Fn(&Run) -> String| format_per_thread_count(result, runs[0].engine, format_value);
            print_row([
                result.kind.name(),
                runs[0].engine.title().to_owned(),
                format_cell(&|run| run.metrics.body_count.to_string()),
                format_cell(&|run| format_percent(run.metrics.awake_fraction)),
                format_cell(&|run| format!("{:.2}", run.metrics.final_offset)),
                format_cell(&|run| {
                    format_percent(run.metrics.walkers.as_ref().map(|walkers| walkers.distance_fraction))
                }),
                format_cell(&|run| {
                    format_percent(run.metrics.walkers.as_ref().map(|walkers| walkers.grounded_fraction))
                }),
            ]);
        }
    }
}

fn find_time(result: &SceneResult, engine: Engine, threads: Threads) -> Option<&Sample> {
    result.filter_runs(engine).find(|run| run.threads == threads).map(|run| &run.ms_per_tick)
}

fn find_best_fixed_time(result: &SceneResult, engine: Engine) -> Option<&Sample> {
    let times = result.filter_runs(engine).filter(|run| run.threads.is_some()).map(|run| &run.ms_per_tick);
    times.min_by(|first, second| first.median().total_cmp(&second.median()))
}

fn compute_time_ratio_to_rapier(result: &SceneResult, threads: Threads) -> Option<Sample> {
    Some(find_time(result, Engine::Faset, threads)?.divide_by(find_time(result, Engine::Rapier, threads)?))
}

fn compute_speedup(result: &SceneResult, peer: Engine) -> Option<Sample> {
    Some(find_best_fixed_time(result, peer)?.divide_by(find_time(result, Engine::Faset, None)?))
}

/// Formats a value for each thread count of `engine`, merging consecutive equal values.
fn format_per_thread_count(result: &SceneResult, engine: Engine, format_value: impl Fn(&Run) -> String) -> String {
    let mut values: Vec<String> = result.filter_runs(engine).map(format_value).collect();
    values.dedup();
    values.join(" / ")
}

fn print_header<'a>(headings: impl IntoIterator<Item = &'a str>) {
    let headings: Vec<&str> = headings.into_iter().collect();
    println!("| {} |\n|{}", headings.join(" | "), "---|".repeat(headings.len()));
}

fn print_row(cells: impl IntoIterator<Item = String>) {
    println!("| {} |", cells.into_iter().collect::<Vec<_>>().join(" | "));
}
