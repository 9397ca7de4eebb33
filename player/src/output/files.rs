//! Names for output files. `faset_runtime::output` writes them.

use std::path::{Path, PathBuf};

/// The context for an I/O error on an output.
pub fn format_write_error(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Returns `directory/{stem}-{number}.{extension}` with the lowest number, from 1, for which no file exists.
pub fn find_unused_path(directory: &Path, stem: &str, extension: &str) -> PathBuf {
    let mut paths = (1u64..).map(|number| directory.join(format!("{stem}-{number}.{extension}")));
    paths.find(|path| !path.exists()).expect("the range is unbounded")
}
