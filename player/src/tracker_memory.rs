//! The memory of a [`CallTracker`], which two processes can share.
#![allow(unsafe_code)]

use faset_runtime::CallTracker;
use memmap2::{MmapMut, MmapRaw};
use std::fs::File;
use std::io;

/// Only the pages that the tracker writes are allocated.
pub struct TrackerMemory(MmapRaw);

impl TrackerMemory {
    /// Allocates a tracker for this process alone.
    pub fn allocate() -> io::Result<Self> {
        Ok(Self(MmapMut::map_anon(size_of::<CallTracker>())?.into()))
    }

    /// Maps the tracker in `file`. An empty file is extended to a new one.
    pub fn map_file(file: &File) -> io::Result<Self> {
        let size = size_of::<CallTracker>() as u64;
        if file.metadata()?.len() != size {
            file.set_len(size)?;
        }
        Ok(Self(memmap2::MmapOptions::new().len(size_of::<CallTracker>()).map_raw(file)?))
    }

    pub fn tracker(&self) -> &CallTracker {
        // SAFETY: the mapping is page-aligned, has the tracker's size and lives as long as `self`. Any bytes are a
        // valid tracker, and its fields are atomic, so another process may write them.
        unsafe { &*self.0.as_ptr().cast() }
    }

    /// Installs the tracker on this thread, and keeps it until the process exits.
    pub fn install(self) -> &'static CallTracker {
        let tracker = Box::leak(Box::new(self)).tracker();
        tracker.install();
        tracker
    }
}
