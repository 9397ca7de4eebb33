//! The process's exit statuses.

/// The discriminant is the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitStatus {
    Success = 0,
    /// The run finished with a diagnostic, a failed expectation or a hash mismatch.
    Failure = 1,
    /// The player could not start, or could not write an output.
    Error = 2,
    /// The code that shells report for a process that Ctrl-C ended.
    Interrupted = 130,
}
