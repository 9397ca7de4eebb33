//! The subcommands. Without one, the player plays a scene.

mod completions;
mod new;
mod package_name;
mod play;
mod schema;
mod ship;
mod shipped_game;
mod test;

use crate::abort_report;
use crate::cli::{Cli, Command};
use crate::exit_status::ExitStatus;
use crate::worker::{JobRunner, WorkerInvocation};
use anyhow::{Result, bail};
use test::ReplayRunner;

pub fn execute(cli: Cli) -> Result<ExitStatus> {
    match cli.command {
        None => {
            if let Err(error) = abort_report::install_handler() {
                tracing::debug!("cannot install the abort handler: {error}");
            }
            return play::play_game(cli.play);
        }
        Some(Command::Test(args)) => return test::run_tests(&args),
        Some(Command::New(args)) => new::create_project(&args)?,
        Some(Command::Ship(args)) => ship::ship_game(&args)?,
        Some(Command::Schema(args)) => schema::export_schema(&args)?,
        Some(Command::Completions { shell }) => completions::print_completions(shell)?,
    }
    Ok(ExitStatus::Success)
}

/// Runs the jobs of the subcommand that started this process as a worker.
pub fn run_worker(invocation: &WorkerInvocation) -> Result<ExitStatus> {
    match invocation.runner_name() {
        ReplayRunner::NAME => invocation.serve_jobs::<ReplayRunner>()?,
        name => bail!("there is no worker called {name:?}"),
    }
    Ok(ExitStatus::Success)
}
