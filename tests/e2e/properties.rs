//! Seeded property tests over random projects. `FASET_FUZZ_SECONDS` makes each run new seeds for that long.

mod random_calls;
mod random_edits;
mod random_project;
mod reload_equivalence;
mod whole_api;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

/// Calls `check` with each seed below `seed_count`, or only with `FASET_SEED`, and names the seed that fails.
fn for_each_seed(seed_count: u64, mut check: impl FnMut(u64)) {
    let read_number = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let deadline = Instant::now() + Duration::from_secs(read_number("FASET_FUZZ_SECONDS").unwrap_or(0));
    let only_seed = read_number("FASET_SEED");
    let seeds = (0..).take_while(|&seed| only_seed.is_none() && (seed < seed_count || Instant::now() < deadline));
    let mut run_count = 0;
    for seed in seeds.chain(only_seed) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| check(seed))) {
            eprintln!("to run only the failing case, set FASET_SEED={seed}");
            resume_unwind(panic);
        }
        run_count += 1;
    }
    println!("checked {run_count} seeds");
}

/// A source of random decisions.
trait Chooser {
    /// A number below `count`.
    fn choose_index(&mut self, count: usize) -> usize;

    fn choose<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.choose_index(options.len())].clone()
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.choose_index(count) == 0
    }

    /// A multiple of 0.25 from `-max` to `max`. A coarse grid makes coincident and flush poses common.
    fn choose_number(&mut self, max: usize) -> f32 {
        self.choose_index(8 * max + 1) as f32 / 4.0 - max as f32
    }
}

/// A linear congruential generator.
#[derive(Clone)]
struct Generator(u64);

impl Generator {
    fn new(seed: u64) -> Self {
        Self((seed ^ (seed >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(31))
    }
}

impl Chooser for Generator {
    fn choose_index(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (((self.0 >> 32) * count as u64) >> 32) as usize
    }
}
