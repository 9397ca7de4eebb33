//! Converts panics in gameplay code to errors, so that they never unwind across the ABI.
//!
//! Only the panic hook knows a panic's source location. [`capture_panics`] makes the hook store the panic in a
//! thread-local, and [`catch_errors`] reads it after unwinding. They are separate so that a phase pays for the first
//! once, not once per callback.

use crate::Result;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Once;

/// An error or a panic from gameplay code, with its source location.
#[derive(Debug)]
pub(super) struct CaughtError {
    pub message: String,
    /// Empty if the location is unknown.
    pub file: String,
    pub line: u32,
}

thread_local! {
    static IS_CAPTURING: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC: RefCell<Option<CaughtError>> = const { RefCell::new(None) };
}

/// Runs `body` with panics on this thread stored for [`catch_errors`] instead of printed.
pub(super) fn capture_panics<T>(body: impl FnOnce() -> T) -> T {
    static INSTALL_HOOK: Once = Once::new();
    INSTALL_HOOK.call_once(install_panic_hook);
    let was_capturing = IS_CAPTURING.replace(true);
    let result = body();
    IS_CAPTURING.set(was_capturing);
    result
}

fn install_panic_hook() {
    // With static linking the hook is shared with the host, whose panics must still be printed.
    let previous_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        if !IS_CAPTURING.get() {
            return previous_hook(info);
        }
        let message = format!("panicked: {}", info.payload_as_str().unwrap_or("no message"));
        let (file, line) = info.location().map_or(("", 0), |location| (location.file(), location.line()));
        LAST_PANIC.set(Some(CaughtError { message, file: file.to_owned(), line }));
    }));
}

/// Runs `body` and returns its error or its panic as a [`CaughtError`]. Call it inside [`capture_panics`].
#[inline]
pub(super) fn catch_errors<T>(body: impl FnOnce() -> Result<T>) -> Result<T, Box<CaughtError>> {
    debug_assert!(IS_CAPTURING.get());
    let error = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => {
            let location = error.location();
            CaughtError { message: error.to_string(), file: location.file().to_owned(), line: location.line() }
        }
        // Nothing is stored if the hook was replaced, or was bypassed by `resume_unwind`.
        Err(_) => LAST_PANIC.take().unwrap_or(CaughtError { message: "panicked".into(), file: String::new(), line: 0 }),
    };
    Err(Box::new(error))
}

/// Combines [`capture_panics`] and [`catch_errors`], for a single call into gameplay code.
pub(super) fn run_guarded<T>(body: impl FnOnce() -> Result<T>) -> Result<T, Box<CaughtError>> {
    capture_panics(|| catch_errors(body))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn an_error_keeps_its_message_and_location() {
        let (result, line) = (run_guarded::<()>(|| Err(Error::new("invalid"))), line!());
        let error = result.unwrap_err();
        assert_eq!((&*error.message, &*error.file, error.line), ("invalid", file!(), line));
    }

    #[test]
    fn a_panic_keeps_its_message_and_location() {
        let (result, line) = (run_guarded::<()>(|| panic!("index {}", 3)), line!());
        let error = result.unwrap_err();
        assert_eq!((&*error.message, &*error.file, error.line), ("panicked: index 3", file!(), line));
    }

    #[test]
    fn a_panic_without_a_string_payload_is_caught() {
        assert_eq!(run_guarded::<()>(|| std::panic::panic_any(3)).unwrap_err().message, "panicked: no message");
    }

    #[test]
    fn a_panic_that_bypasses_the_hook_does_not_report_the_previous_panic() {
        run_guarded::<()>(|| panic!("first")).unwrap_err();
        let error = run_guarded::<()>(|| std::panic::resume_unwind(Box::new(()))).unwrap_err();
        assert_eq!((&*error.message, &*error.file), ("panicked", ""));
    }

    #[test]
    fn capturing_nests_and_ends_with_the_outermost_call() {
        let is_capturing_after_inner_call = capture_panics(|| {
            capture_panics(|| ());
            IS_CAPTURING.get()
        });
        assert!(is_capturing_after_inner_call);
        assert!(catch_unwind(|| panic!("a host panic")).is_err());
        assert!(LAST_PANIC.take().is_none(), "a panic outside gameplay code must reach the previous hook");
    }
}
