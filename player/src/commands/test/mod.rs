//! `faset_player test`: runs replays headless in parallel worker processes, and reports in the format of `cargo test`.

mod case;
mod junit;
mod loader;
mod runner;

pub use runner::ReplayRunner;

use crate::cli::{Shard, TestArgs};
use crate::exit_status::ExitStatus;
use crate::file_scan::walk_source_tree;
use crate::output::{self, format_write_error};
use crate::terminal::print_message;
use crate::worker::Worker;
use anyhow::{Context, Result, anyhow, ensure};
use case::{TestCase, TestResult, TestStatus};
use faset_runtime::output::{OutputFile, OutputGuard, OutputKind};
use loader::TestLoader;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

const REPLAY_SUFFIX: &str = ".replay.jsonl";

pub fn run_tests(args: &TestArgs) -> Result<ExitStatus> {
    let replay_paths = find_replays(&args.paths)?;
    let shard = args.shard.unwrap_or(Shard { index: 0, count: 1 });
    let mut loader = TestLoader::new(args.gameplay.as_deref())?;
    let shard_paths = replay_paths.iter().skip(shard.index).step_by(shard.count);
    let cases: Vec<TestCase> = shard_paths.map(|path| loader.load_case(path)).collect::<Result<_>>()?;
    let inputs = loader.into_input_paths().into_iter().chain(replay_paths.iter().cloned()).chain(args.gameplay.clone());
    let junit_file =
        args.junit.as_deref().map(|path| request_junit_file(path, inputs).context("--junit")).transpose()?;

    let start = Instant::now();
    print_message(format_args!("\nrunning {} test{}", cases.len(), if cases.len() == 1 { "" } else { "s" }));
    let results = run_in_parallel(&cases, args)?;
    print_failures(&results);
    if replay_paths.is_empty() {
        print_message(format_args!("\nerror: found no test: no file is named *{REPLAY_SUFFIX}"));
    }

    let failed_count = results.iter().filter(|result| result.status.failure_message().is_some()).count();
    let updated_count = results.iter().filter(|result| result.status == TestStatus::Updated).count();
    let passed_count = results.len() - failed_count;
    let is_success = failed_count == 0 && !replay_paths.is_empty();
    print_message(format_args!(
        "\ntest result: {}. {passed_count} passed; {failed_count} failed; finished in {:.2}s\n\n",
        if is_success { "ok" } else { "FAILED" },
        start.elapsed().as_secs_f64()
    ));
    if let Some(file) = junit_file {
        file.write(junit::format_report(&results).as_bytes())?;
    }
    output::print_json(&json!({"passed": passed_count, "failed": failed_count, "updated": updated_count}))?;
    Ok(if is_success { ExitStatus::Success } else { ExitStatus::Failure })
}

/// Validates `path` against the run's `inputs`, and creates its directory.
fn request_junit_file(path: &Path, inputs: impl Iterator<Item = PathBuf>) -> Result<OutputFile> {
    ensure!(path != Path::new("-"), "the report must go to a file, not to standard output");
    if let Some(directory) = path.parent() {
        std::fs::create_dir_all(directory).with_context(|| format_write_error(path))?;
    }
    let mut guard = OutputGuard::default();
    guard.add_inputs(inputs);
    Ok(guard.request(path, OutputKind::JunitReport)?)
}

/// Lists the replays at or under `roots`, sorted so that every shard computes the same partition.
fn find_replays(roots: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let default_roots = [PathBuf::from(".")];
    let mut paths = Vec::new();
    for root in if roots.is_empty() { &default_roots } else { roots } {
        for entry in walk_source_tree(root) {
            // The error's message already includes its source.
            let entry = entry.map_err(|error| anyhow!("cannot search for tests: {error}"))?;
            // A file that is given explicitly can have any name.
            let is_replay =
                entry.depth() == 0 || entry.file_name().to_string_lossy().to_lowercase().ends_with(REPLAY_SUFFIX);
            if is_replay && entry.path().is_file() {
                paths.push(entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned());
            }
        }
    }
    paths.sort();
    paths.dedup();
    Ok(paths)
}

/// Runs `cases` with one worker per core, and returns the results sorted by name.
fn run_in_parallel(cases: &[TestCase], args: &TestArgs) -> Result<Vec<TestResult>> {
    let worker_count = std::thread::available_parallelism().map_or(1, usize::from).min(cases.len());
    let next_index = AtomicUsize::new(0);
    let run_worker = || -> Result<_> {
        let (mut worker, mut results) = (Worker::default(), Vec::new());
        while let Some(case) = cases.get(next_index.fetch_add(1, Ordering::Relaxed)) {
            let result = case.run(&mut worker, args, worker_count > 1)?;
            let warnings: String = result.warnings.iter().map(|warning| format!("\nwarning: {warning}")).collect();
            print_message(format_args!("test {} ... {}{warnings}", result.name, result.status.label()));
            results.push(result);
        }
        Ok(results)
    };
    let mut results = std::thread::scope(|scope| {
        let threads: Vec<_> = (1..worker_count).map(|_| scope.spawn(run_worker)).collect();
        let mut results = run_worker()?;
        for thread in threads {
            results.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        anyhow::Ok(results)
    })?;
    results.sort_by(|first, second| first.name.cmp(&second.name));
    Ok(results)
}

fn print_failures(results: &[TestResult]) {
    let failures: Vec<_> =
        results.iter().filter_map(|result| Some((&result.name, result.status.failure_message()?))).collect();
    if failures.is_empty() {
        return;
    }
    print_message("\nfailures:");
    for (name, message) in &failures {
        print_message(format_args!("\n---- {name} ----\n{message}"));
    }
    print_message("\nfailures:");
    for (name, _) in &failures {
        print_message(format_args!("    {name}"));
    }
}
