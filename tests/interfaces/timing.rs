//! Measures durations and prints them.

use faset_runtime::Session;
use std::time::{Duration, Instant};

pub fn print_row(label: &str, result: impl std::fmt::Display) {
    println!("  {label:<72} {result}");
}

pub fn print_duration(label: &str, duration: Duration) {
    print_row(label, format_args!("{duration:.1?}"));
}

pub fn measure_once<T>(operation: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    std::hint::black_box(operation());
    start.elapsed()
}

/// Returns the median of five results of `take_sample`.
pub fn sample_median(mut take_sample: impl FnMut() -> Duration) -> Duration {
    let mut samples: [Duration; 5] = std::array::from_fn(|_| take_sample());
    samples.sort();
    samples[2]
}

/// Returns the median duration of five calls of `operation`.
pub fn measure_median<T>(mut operation: impl FnMut() -> T) -> Duration {
    sample_median(|| measure_once(&mut operation))
}

/// Returns the duration of one tick, from the median of five batches of `batch_size` ticks.
pub fn measure_tick(session: &mut Session, batch_size: u32) -> Duration {
    measure_median(|| session.seek(session.tick() + u64::from(batch_size))) / batch_size
}
