//! Forwards what a worker prints, and keeps its last lines, which explain a stack overflow or a failed allocation.

use std::collections::VecDeque;
use std::io::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const MAX_LINE_COUNT: usize = 5;
const MAX_LINE_BYTES: usize = 200;

/// Clones share the lines.
#[derive(Clone, Default)]
pub struct OutputTail(Arc<Mutex<VecDeque<String>>>);

impl OutputTail {
    /// Writes `line`, which includes its terminator, to standard error.
    pub fn forward_line(&self, line: &[u8]) {
        // If standard error is closed, there is nowhere to report that.
        let _ = std::io::stderr().write_all(line);
        if let text @ [_, ..] = line.trim_ascii_end() {
            let mut lines = self.lock_lines();
            if lines.len() == MAX_LINE_COUNT {
                lines.pop_front();
            }
            lines.push_back(String::from_utf8_lossy(&text[..text.len().min(MAX_LINE_BYTES)]).into_owned());
        }
    }

    pub fn take_lines(&self) -> Vec<String> {
        self.lock_lines().drain(..).collect()
    }

    fn lock_lines(&self) -> MutexGuard<'_, VecDeque<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
