//! The arguments of `faset_player test`.

use anyhow::{Context, Result};
use clap::Args;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args)]
pub struct TestArgs {
    /// Replays, or directories to search [default: the current directory]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// A built gameplay library, or a directory in the crate to build [default: the crate that contains each scene]
    #[arg(long, value_name = "PATH")]
    pub gameplay: Option<PathBuf>,
    /// Rewrite mismatched hashes in replays whose expectations pass
    #[arg(long)]
    pub update: bool,
    /// Write a JUnit report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Fail a replay that runs for longer than this
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_timeout)]
    pub timeout: Duration,
    /// Run only shard I of N, counted from 1
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    pub shard: Option<Shard>,
    /// Run every tick twice, and fail at the first whose results differ
    #[arg(long)]
    pub check_determinism: bool,
}

/// One of `count` disjoint subsets of the tests. `index` counts from 0.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

fn parse_timeout(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let seconds = seconds.context("expected a positive number of seconds")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

fn parse_shard(text: &str) -> Result<Shard> {
    if let Some((number, count)) = text.split_once('/')
        && let (Ok(number), Ok(count)) = (number.parse::<usize>(), count.parse())
        && (1..=count).contains(&number)
    {
        return Ok(Shard { index: number - 1, count });
    }
    anyhow::bail!("expected I/N, with I from 1 to N")
}
