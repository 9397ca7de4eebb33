//! Ctrl-C and termination signals.

use crate::exit_status::ExitStatus;
use crate::terminal::print_message;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How long the run may take to end after a signal before the process exits anyway.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(3);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes Ctrl-C end the run after the current tick. A second Ctrl-C exits immediately.
pub fn install_handler() {
    let result = ctrlc::set_handler(|| {
        if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(ExitStatus::Interrupted as i32);
        }
        // A tick that hangs never checks the flag.
        std::thread::spawn(|| {
            std::thread::sleep(SHUTDOWN_TIMEOUT);
            print_message("error: the tick did not finish; a behavior may hang");
            std::process::exit(ExitStatus::Interrupted as i32);
        });
    });
    if let Err(error) = result {
        tracing::debug!("cannot install the Ctrl-C handler: {error}");
    }
}

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::Relaxed)
}
