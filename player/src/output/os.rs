//! The player's only code that differs by operating system. `.ci/cross` compiles this file alone for other targets.

use std::fs::File;
use std::io;

/// Points file descriptor 1 at standard error, and returns the original standard output. It is supported on Unix only.
pub(super) fn redirect_stdout() -> io::Result<File> {
    cfg_select! {
        unix => {
            use std::os::fd::AsFd;
            let original = io::stdout().as_fd().try_clone_to_owned()?;
            rustix::stdio::dup2_stdout(io::stderr())?;
            Ok(original.into())
        }
        _ => {
            Err(io::ErrorKind::Unsupported.into())
        }
    }
}
