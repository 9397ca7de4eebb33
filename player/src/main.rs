//! `faset_player`: plays, debugs and tests Faset scenes. It decides nothing about time or physics.
//!
//! Each module depends only on those in earlier rows:
//!
//! | Modules | Role |
//! |---|---|
//! | `cli`, `exit_status`, `terminal`, `output`, `file_scan`, `panic_capture`, `frame_timings`, `demo` | Utilities |
//! | `assets` | Reads images and glTF files within their limits |
//! | `tracker_memory` | Holds the running tick and behavior, for the report of a crash |
//! | `interrupt`, `abort_report` | Handle Ctrl-C and an abort |
//! | `worker` | Runs jobs in processes that may crash or hang |
//! | `gameplay_build` | Finds, builds and reloads the gameplay library |
//! | `loader` | Loads a scene, its gameplay library and a replay |
//! | `error_report` | Formats errors for the user |
//! | `run` | Owns the session, and writes its recording, trace and profile |
//! | `playback`, `render` | Drive a run in real time, and draw a frame |
//! | `debugger` | Shortcuts, panels and overlays |
//! | `window` | The frame loop |
//! | `commands` | One module per subcommand |

mod abort_report;
mod assets;
mod cli;
mod commands;
mod debugger;
mod demo;
mod error_report;
mod exit_status;
mod file_scan;
mod frame_timings;
mod gameplay_build;
mod interrupt;
mod loader;
mod output;
mod panic_capture;
mod playback;
mod render;
mod run;
mod terminal;
mod tracker_memory;
mod window;
mod worker;

use clap::Parser;
use cli::Cli;
use exit_status::ExitStatus;
use std::process::ExitCode;
use worker::WorkerInvocation;

/// Who started this process, with its arguments.
enum Invocation {
    User(Box<Cli>),
    Worker(WorkerInvocation),
}

fn main() -> ExitCode {
    // Parsing comes first, because it prints `--help` to the original standard output.
    let invocation =
        WorkerInvocation::detect().map_or_else(|| Invocation::User(Cli::parse().into()), Invocation::Worker);
    terminal::init_logging();
    if let Err(error) = output::reserve_stdout() {
        tracing::debug!("cannot redirect gameplay's standard output: {error}");
    }
    let result = match invocation {
        Invocation::User(cli) => commands::execute(*cli),
        Invocation::Worker(worker) => commands::run_worker(&worker),
    };
    let status = result.unwrap_or_else(|error| {
        terminal::print_message(error_report::format_error(&error));
        ExitStatus::Error
    });
    ExitCode::from(if interrupt::is_interrupted() { ExitStatus::Interrupted } else { status } as u8)
}
