//! Names the tick and the behavior in which this process aborts. A stack overflow also ends in an abort.
#![allow(unsafe_code)]

use crate::terminal::print_message;
use crate::tracker_memory::TrackerMemory;
use signal_hook::consts::SIGABRT;
use signal_hook::low_level;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// The abort waits for the report at most this many times [`POLL_INTERVAL`]. It may hold a lock that the report needs.
const MAX_POLL_COUNT: u32 = 1000;
const POLL_INTERVAL: Duration = Duration::from_millis(2);

static IS_REPORTED: AtomicBool = AtomicBool::new(false);

/// Installs the report for the games that this thread runs.
pub fn install_handler() -> io::Result<()> {
    let tracker = TrackerMemory::allocate()?.install();
    // A signal handler must not allocate, and after a stack overflow it has little stack, so a thread prints for it.
    let (mut reader, writer) = io::pipe()?;
    std::thread::Builder::new().name("abort-report".into()).spawn(move || {
        if reader.read_exact(&mut [0]).is_ok() {
            print_message(format_args!("error: {}", tracker.read_call_site().format_event("the process aborted")));
            IS_REPORTED.store(true, Ordering::Release);
        }
    })?;
    let handler = move || {
        if (&writer).write(&[0]).is_ok() {
            for _ in (0..MAX_POLL_COUNT).take_while(|_| !IS_REPORTED.load(Ordering::Acquire)) {
                std::thread::sleep(POLL_INTERVAL);
            }
        }
        // This ends the process also if the signal came from outside.
        let _ = low_level::emulate_default_handler(SIGABRT);
    };
    // SAFETY: the handler only writes to a pipe, sleeps, loads an atomic and raises the signal, which are all
    // async-signal-safe.
    unsafe { low_level::register(SIGABRT, handler) }.map(drop)
}
