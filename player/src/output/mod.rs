//! Machine-readable output: standard output and files.

mod directory;
mod files;
mod json_lines;
mod os;
mod stdout;

pub use directory::DirectoryWriter;
pub use files::{find_unused_path, format_write_error};
pub use json_lines::{JsonLinesWriter, Overwrite, is_stdout_path};
pub use stdout::{is_broken_pipe, print_bytes, print_json, reserve_stdout};
