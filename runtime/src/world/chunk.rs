//! A copy-on-write block of entity slots, with cached hashes.

use super::pick_bounds::PickBounds;
use super::record::Record;
use faset_gameplay::Entity;
use std::sync::{Arc, OnceLock};

/// The number of slots in a chunk. A write to a shared chunk copies its slots, and only the record that it changes.
pub(crate) const CHUNK_SIZE: usize = 128;
/// An estimate of a record's size with its heap allocations.
pub(super) const RECORD_BYTES: usize = size_of::<HashedRecord>() + 160;

#[derive(Clone, Debug)]
struct HashedRecord {
    record: Record,
    hash: OnceLock<u64>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Slot {
    /// The generation of the last entity that occupied it, or 0 if none has.
    generation: u32,
    /// For a free slot, the index of the next one in the free list.
    next_free: Option<u32>,
    record: Option<Arc<HashedRecord>>,
}

impl Slot {
    /// Stores `record` in this free slot. Returns the new generation and the next free index.
    pub fn occupy(&mut self, record: Record) -> (u32, Option<u32>) {
        debug_assert!(self.record.is_none(), "the free list holds only free slots");
        // Generation 0 is reserved for placeholders.
        self.generation = self.generation.wrapping_add(1).max(1);
        self.record = Some(Arc::new(HashedRecord { record, hash: OnceLock::new() }));
        (self.generation, self.next_free.take())
    }

    pub fn free(&mut self, next_free: Option<u32>) {
        *self = Self { generation: self.generation, next_free, record: None };
    }

    /// The record, unshared for a write. If that copies it, its size is added to `copied_bytes`.
    pub fn record_mut(&mut self, copied_bytes: &mut usize) -> Option<&mut Record> {
        let shared = self.record.as_mut()?;
        if Arc::strong_count(shared) > 1 {
            *copied_bytes += RECORD_BYTES;
        }
        let unshared = Arc::make_mut(shared);
        unshared.hash.take();
        Some(&mut unshared.record)
    }
}

/// The slots of [`CHUNK_SIZE`] consecutive entity indices. While a clone of its `Arc` exists, it does not change.
#[derive(Clone, Debug, Default)]
pub(crate) struct Chunk {
    slots: Vec<Slot>,
    hash: OnceLock<u64>,
    pick_bounds: OnceLock<PickBounds>,
}

impl Chunk {
    /// Its entities, including pending ones. `chunk_index` is its index in the storage.
    pub fn entities(&self, chunk_index: usize) -> impl Iterator<Item = (Entity, &Record)> {
        self.hashed_records(chunk_index).map(|(entity, hashed)| (entity, &hashed.record))
    }

    pub(super) fn slot_count(&self) -> usize {
        self.slots.len()
    }

    /// The record of `entity`, whose index is in this chunk, unless the handle is stale.
    #[inline]
    pub(super) fn get(&self, entity: Entity) -> Option<&Record> {
        let slot = self.slots.get(entity.index() % CHUNK_SIZE)?;
        slot.record.as_deref().filter(|_| slot.generation == entity.generation()).map(|hashed| &hashed.record)
    }

    /// The slots, unshared for a write. If that copies them, their size is added to `copied_bytes`.
    pub(super) fn slots_mut<'a>(shared: &'a mut Arc<Self>, copied_bytes: &mut usize) -> &'a mut Vec<Slot> {
        if Arc::strong_count(shared) > 1 {
            *copied_bytes += size_of_val(&shared.slots[..]);
        }
        let unshared = Arc::make_mut(shared);
        unshared.hash.take();
        unshared.pick_bounds.take();
        &mut unshared.slots
    }

    pub(super) fn pick_bounds(&self) -> &PickBounds {
        self.pick_bounds.get_or_init(|| PickBounds::from_records(self.entities(0).map(|(_, record)| record)))
    }

    /// The wrapping sum of its entities' hashes. Only those that changed are recomputed.
    pub(super) fn hash(&self, chunk_index: usize) -> u64 {
        *self.hash.get_or_init(|| {
            let records = self.hashed_records(chunk_index);
            let hashes =
                records.map(|(entity, hashed)| *hashed.hash.get_or_init(|| hashed.record.compute_hash(entity)));
            hashes.fold(0, u64::wrapping_add)
        })
    }

    fn hashed_records(&self, chunk_index: usize) -> impl Iterator<Item = (Entity, &HashedRecord)> {
        let slots = self.slots.iter().zip((chunk_index * CHUNK_SIZE) as u32..);
        slots.filter_map(|(slot, index)| Some((Entity::new(index, slot.generation), slot.record.as_deref()?)))
    }
}
