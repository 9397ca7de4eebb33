//! Loads a `cdylib`. This file and `os` hold all of the runtime's unsafe code.
#![allow(unsafe_code)]

use super::os::open_library;
use super::private_copy::{create_anonymous_copy, create_temporary_copy};
use faset_gameplay::abi::{ABI_VERSION, Entry};
use object::read::{Object, ObjectSegment, ReadCache, ReadRef};
use std::error::Error;
use std::fs::File;
use std::path::{Path, PathBuf};

/// Why a gameplay library could not be loaded.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages document the variants")]
pub enum LibraryError {
    #[error("cannot read the gameplay library {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, std::io::Error),
    #[error("cannot copy the gameplay library to the temporary directory {}: {cause}", directory.display())]
    TemporaryDirectory { directory: PathBuf, cause: std::io::Error },
    #[error("{} is truncated or is not a library: {}", .0.display(), .1)]
    Incomplete(PathBuf, String),
    #[error("cannot load the gameplay library {}: {}", .0.display(), .1)]
    Unloadable(PathBuf, String),
    #[error("{} is not a gameplay library: its crate lacks `export_behaviors!`", .0.display())]
    Foreign(PathBuf),
    #[error(
        "{} was built for gameplay ABI version {}, and this player has version {ABI_VERSION}; \
         rebuild it with this player's faset-gameplay: in a project, delete vendor/ and \
         run `faset_player new --vendor-only .`",
        .0.display(), .1
    )]
    OtherVersion(PathBuf, u32),
    #[error("two behaviors in `export_behaviors!` are named {0:?}")]
    SameName(String),
}

/// An entry point, and the path of the file that it was loaded from.
pub(super) type LoadedEntry = (Entry, PathBuf);

/// Loads a private copy of the library at `path`.
pub(super) fn load_copy(path: &Path) -> Result<LoadedEntry, LibraryError> {
    let bytes = read_library(path)?;
    // The original's directory comes first: the temporary one may be in memory, or may not allow code to run.
    if let Some(copy_path) = create_anonymous_copy(&bytes, &path.with_file_name("."))
        && let Ok(entry) = load_entry_point(&copy_path, path)
    {
        return Ok((entry, copy_path));
    }
    let copy_path = create_temporary_copy(&bytes)
        .map_err(|cause| LibraryError::TemporaryDirectory { directory: std::env::temp_dir(), cause })?;
    Ok((load_entry_point(&copy_path, path)?, copy_path))
}

pub(super) fn load_in_place(path: &Path) -> Result<LoadedEntry, LibraryError> {
    // Only the headers are read: most of the file may be debug information.
    let file = File::open(path).map_err(|error| LibraryError::Unreadable(path.into(), error))?;
    validate_segments(&ReadCache::new(file), path)?;
    // The dynamic loader would search for a bare file name.
    let absolute_path = std::path::absolute(path).map_err(|error| LibraryError::Unreadable(path.into(), error))?;
    Ok((load_entry_point(&absolute_path, path)?, absolute_path))
}

fn read_library(path: &Path) -> Result<Vec<u8>, LibraryError> {
    let bytes = std::fs::read(path).map_err(|error| LibraryError::Unreadable(path.into(), error))?;
    validate_segments(&bytes[..], path)?;
    Ok(bytes)
}

/// Loads the file at `loaded_path`, checks its version, and returns its entry point. Errors name it `path`.
fn load_entry_point(loaded_path: &Path, path: &Path) -> Result<Entry, LibraryError> {
    let library = open_library(loaded_path).map_err(|error| {
        let reason = error.source().map_or_else(|| error.to_string(), ToString::to_string);
        LibraryError::Unloadable(path.into(), reason.replace(&format!("{}: ", loaded_path.display()), ""))
    })?;
    // Never unloaded: its thread-local destructors may still run, and history needs old code.
    let library = &*Box::leak(Box::new(library));

    // SAFETY: `export_behaviors!` gives this symbol this signature in every version.
    let version = unsafe { library.get::<extern "C" fn() -> u32>("faset_abi_version") };
    match version.map(|version| version()) {
        Ok(ABI_VERSION) => {}
        Ok(other) => return Err(LibraryError::OtherVersion(path.into(), other)),
        Err(_) => return Err(LibraryError::Foreign(path.into())),
    }
    // SAFETY: in this version of the ABI, `export_behaviors!` gives this symbol this signature.
    let entry = unsafe { library.get::<Entry>("faset_behaviors") };
    entry.map(|entry| *entry).map_err(|_| LibraryError::Foreign(path.into()))
}

/// The dynamic loader maps a file without checking its length, so a truncated segment would cause a bus error.
fn validate_segments<'a>(data: impl ReadRef<'a>, path: &Path) -> Result<(), LibraryError> {
    let to_error = |cause: String| LibraryError::Incomplete(path.into(), cause);
    let file = object::File::parse(data).map_err(|error| to_error(error.to_string()))?;
    let end = file.segments().map(|segment| segment.file_range()).map(|(start, size)| start.saturating_add(size)).max();
    if end <= data.len().ok() { Ok(()) } else { Err(to_error("a segment extends past the end of the file".into())) }
}
