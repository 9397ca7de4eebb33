//! `faset_player completions`: prints a shell completion script.

use crate::cli::{Cli, PROGRAM_NAME};
use crate::output;
use clap::CommandFactory;

pub fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), PROGRAM_NAME, &mut script);
    output::print_bytes(&script)
}
