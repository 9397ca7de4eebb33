//! A sparse array with copy-on-write chunks.

use std::sync::Arc;

const CHUNK_LEN: usize = 512;

/// Clones share each chunk until one of them writes to it.
#[derive(Clone)]
pub(crate) struct SparseArray<T> {
    chunks: Vec<Option<Arc<[Option<T>; CHUNK_LEN]>>>,
}

impl<T> Default for SparseArray<T> {
    fn default() -> Self {
        Self { chunks: Vec::new() }
    }
}

impl<T: Clone> SparseArray<T> {
    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        self.chunks.get(index / CHUNK_LEN)?.as_ref()?[index % CHUNK_LEN].as_ref()
    }

    /// The slot at `index`. Its chunk is copied first if it is shared.
    pub fn slot_mut(&mut self, index: usize) -> &mut Option<T> {
        let chunk = ensure_slot(&mut self.chunks, index / CHUNK_LEN);
        let chunk = chunk.get_or_insert_with(|| Arc::new([const { None }; CHUNK_LEN]));
        &mut Arc::make_mut(chunk)[index % CHUNK_LEN]
    }

    pub fn unshared_bytes(&self) -> usize {
        size_of_val(self.chunks.as_slice())
    }
}

/// Returns the slot at `index`, growing `slots` if necessary.
pub(crate) fn ensure_slot<T>(slots: &mut Vec<Option<T>>, index: usize) -> &mut Option<T> {
    if slots.len() <= index {
        slots.resize_with(index + 1, || None);
    }
    &mut slots[index]
}
