//! Converts panics into errors, for libraries that report failures by panicking.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local!(static IS_CAPTURING: Cell<bool> = const { Cell::new(false) });

/// The message of a panic that [`capture_panic`] caught.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct CapturedPanic {
    message: String,
}

/// Calls `function`, and returns a panic in it as an error without printing it. A panic after a call to
/// [`stop_capturing`] propagates as usual.
pub fn capture_panic<T>(function: impl FnOnce() -> T) -> Result<T, CapturedPanic> {
    static INSTALL_HOOK: Once = Once::new();
    INSTALL_HOOK.call_once(|| {
        let default_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_CAPTURING.get() {
                default_hook(info);
            }
        }));
    });
    let was_caller_capturing = IS_CAPTURING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(function));
    let is_captured = IS_CAPTURING.replace(was_caller_capturing);
    result.map_err(|payload| {
        if !is_captured {
            panic::resume_unwind(payload);
        }
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        CapturedPanic { message: message.unwrap_or("a panic without a message").to_owned() }
    })
}

/// Ends the innermost [`capture_panic`] early.
pub fn stop_capturing() {
    IS_CAPTURING.set(false);
}
