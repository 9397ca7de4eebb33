//! The runtime's only code that differs by operating system. `.ci/cross` compiles this file alone for other targets.
#![allow(unsafe_code)]

use std::fs::File;
use std::path::{Path, PathBuf};

/// Binds every symbol at once, so that a missing one is an error here and not a crash in a tick.
pub(super) fn open_library(path: &Path) -> Result<libloading::Library, libloading::Error> {
    cfg_select! {
        unix => {
            use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
            // SAFETY: loading runs the library's initializers, and running its code is what the user requested.
            unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map(Into::into)
        }
        _ => {
            // SAFETY: loading runs the library's initializers, and running its code is what the user requested.
            unsafe { libloading::Library::new(path) }
        }
    }
}

/// Returns a path by which any process can open `file` while it is open here, even if it has no name. Only Linux has
/// such paths.
pub(super) fn find_open_file_path(file: &File) -> Option<PathBuf> {
    cfg_select! {
        target_os = "linux" => {
            use std::os::fd::AsRawFd;
            // In a debugger, `/proc/self` would be the debugger itself.
            let process_directory = Path::new("/proc/self").canonicalize().ok()?;
            Some(process_directory.join(format!("fd/{}", file.as_raw_fd())))
        }
        _ => {
            let _ = file;
            None
        }
    }
}
