//! The entities of a world: a generational arena with an id index and the parent hierarchy.
//!
//! A clone must be cheap for a level of any size. Records are therefore in copy-on-write chunks and the id index is in
//! copy-on-write shards, so a clone shares everything, and a later write copies only the part that it changes.

use super::chunk::{CHUNK_SIZE, Chunk, RECORD_BYTES, Slot};
use super::error::{Result, WorldError};
use super::random::RandomStream;
use super::record::Record;
use crate::limits::ENTITIES;
use crate::scene::Scene;
use faset_gameplay::Entity;
use faset_gameplay::serialization::UnknownName;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;
use std::sync::Arc;

const ID_SHARD_COUNT: usize = 32;
/// The maximum number of entities that are searched for a spelling suggestion.
const MAX_SUGGESTION_CANDIDATES: usize = 10_000;

type IdShard = FxHashMap<Arc<str>, Entity>;

/// What remains of a destroyed entity until its end events are delivered.
#[derive(Clone, Debug)]
struct DestroyedEntity {
    id: Arc<str>,
    path: Option<Arc<str>>,
    order: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct EntityStorage {
    chunks: Vec<Arc<Chunk>>,
    id_shards: [Option<Arc<IdShard>>; ID_SHARD_COUNT],
    destroyed_entities: FxHashMap<Entity, DestroyedEntity>,
    /// The head of the list of free slots.
    first_free: Option<u32>,
    /// The number of entities ever created, which is the next one's `order`.
    created_count: u64,
    live_count: usize,
    /// An estimate of the bytes allocated since [`EntityStorage::take_unshared_bytes`], which no older clone shares.
    unshared_bytes: usize,
}

/// # Lookup
impl EntityStorage {
    pub fn chunks(&self) -> &[Arc<Chunk>] {
        &self.chunks
    }

    /// All entities, including pending ones, in index order.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Entity, &Record)> {
        self.chunks.iter().enumerate().flat_map(|(chunk_index, chunk)| chunk.entities(chunk_index))
    }

    /// The entities that are not pending, in entity order.
    pub(super) fn collect_active(&self) -> Vec<(Entity, &Record)> {
        let mut entities: Vec<_> = self.iter().filter(|(_, record)| !record.is_pending).collect();
        entities.sort_by_key(|(_, record)| record.order);
        entities
    }

    #[inline]
    pub fn get(&self, entity: Entity) -> Option<&Record> {
        self.chunks.get(entity.index() / CHUNK_SIZE)?.get(entity)
    }

    pub(super) fn get_active(&self, entity: Entity) -> Option<&Record> {
        self.get(entity).filter(|record| !record.is_pending)
    }

    /// As [`EntityStorage::get`], with an error for a stale handle.
    #[inline]
    pub(super) fn require(&self, entity: Entity) -> Result<&Record> {
        self.get(entity).ok_or_else(|| self.explain_stale_handle(entity))
    }

    #[cold]
    fn explain_stale_handle(&self, entity: Entity) -> WorldError {
        if entity == Entity::NONE {
            return WorldError::NullHandle;
        }
        WorldError::StaleHandle { id: self.address_of(entity).cloned() }
    }

    pub(super) fn find_by_id(&self, id: &str) -> Option<Entity> {
        self.id_shards[compute_shard_index(id)].as_ref()?.get(id).copied()
    }

    /// The entity with the id `address`, or else with that path in `scene`.
    #[inline]
    pub fn find_by_address(&self, scene: &Scene, address: &str) -> Option<Entity> {
        self.find_by_id(address).or_else(|| self.find_by_id(scene.ids_by_path.get(address)?))
    }

    /// As [`EntityStorage::find_by_address`], with an error that suggests the nearest address.
    pub fn require_address(&self, scene: &Scene, address: &str) -> Result<Entity> {
        let known = || self.iter().map(|(_, record)| record.address()).take(MAX_SUGGESTION_CANDIDATES);
        self.find_by_address(scene, address).ok_or_else(|| UnknownName::new("entity", address, known()).into())
    }

    /// As [`EntityStorage::find_by_address`], without pending entities.
    pub(super) fn find_active(&self, scene: &Scene, address: &str) -> Option<Entity> {
        let entity = self.find_by_address(scene, address)?;
        if self.get_active(entity).is_some() {
            return Some(entity);
        }
        // A pending entity may have taken over the id of one that is queued for destruction and still active.
        let is_previous_owner =
            |record: &Record| record.is_destroy_queued && !record.is_pending && &*record.id == address;
        self.iter().find(|(_, record)| is_previous_owner(record)).map(|(entity, _)| entity)
    }

    /// The id of a live entity, or of a destroyed one whose end events are due.
    pub(super) fn id_of(&self, entity: Entity) -> Option<&Arc<str>> {
        self.get(entity).map(|record| &record.id).or_else(|| Some(&self.destroyed_entities.get(&entity)?.id))
    }

    /// The path or else the id, for the same entities as [`EntityStorage::id_of`].
    pub(super) fn address_of(&self, entity: Entity) -> Option<&Arc<str>> {
        let (path, id) = match self.get(entity) {
            Some(record) => (&record.path, &record.id),
            None => self.destroyed_entities.get(&entity).map(|destroyed| (&destroyed.path, &destroyed.id))?,
        };
        Some(path.as_ref().unwrap_or(id))
    }

    /// The sort key for the entity order, for the same entities as [`EntityStorage::id_of`]. Any other sorts last.
    pub(super) fn order_of(&self, entity: Entity) -> u64 {
        match self.get(entity) {
            Some(record) => record.order,
            None => self.destroyed_entities.get(&entity).map_or(u64::MAX, |destroyed| destroyed.order),
        }
    }

    /// The wrapping sum of all entities' hashes.
    pub fn hash(&self) -> u64 {
        self.chunks.iter().enumerate().map(|(chunk_index, chunk)| chunk.hash(chunk_index)).fold(0, u64::wrapping_add)
    }

    pub fn created_count(&self) -> u64 {
        self.created_count
    }
}

/// # Hierarchy
impl EntityStorage {
    /// `entity` and then its ancestors.
    pub(super) fn ancestors(&self, entity: Entity) -> impl Iterator<Item = (Entity, &Record)> {
        let with_record = |entity| Some((entity, self.get(entity)?));
        std::iter::successors(with_record(entity), move |(_, record)| with_record(record.parent?))
    }

    /// `root` and its descendants, depth first, with parents before their children.
    pub(super) fn subtree(&self, root: Entity) -> impl Iterator<Item = (Entity, &Record)> {
        let mut stack = vec![root];
        std::iter::from_fn(move || {
            let entity = stack.pop()?;
            let record = self.get(entity)?;
            stack.extend(record.children().rev());
            Some((entity, record))
        })
    }

    /// Whether `entity` or one of its ancestors is queued for destruction.
    pub(super) fn is_destroy_queued(&self, entity: Entity) -> bool {
        self.ancestors(entity).any(|(_, record)| record.is_destroy_queued)
    }

    pub(super) fn set_parent(&mut self, entity: Entity, parent: Option<Entity>) {
        let Some(&Record { order, parent: old_parent, .. }) = self.get(entity) else { return };
        if old_parent == parent {
            return;
        }
        self.update(entity, |record| record.parent = parent);
        if let Some(old_parent) = old_parent {
            self.update(old_parent, |record| _ = record.children.remove(&order));
        }
        if let Some(parent) = parent {
            self.update(parent, |record| _ = record.children.insert(order, entity));
        }
    }

    /// Exchanges the positions of the live entities of `sequence` in the entity order, so that they are in that
    /// sequence.
    pub(super) fn reorder(&mut self, sequence: &[Entity]) {
        let mut orders: Vec<_> = sequence.iter().map(|&entity| self.order_of(entity)).collect();
        orders.sort_unstable();
        let find_move = |(&entity, order)| {
            self.get(entity).filter(|record| record.order != order).map(|record| (entity, order, record.parent))
        };
        let moves: Vec<_> = sequence.iter().zip(orders).filter_map(find_move).collect();
        // Children are keyed by their order, so all leave their parents before any returns.
        for &(entity, ..) in &moves {
            self.set_parent(entity, None);
        }
        for (entity, order, parent) in moves {
            self.update(entity, |record| record.order = order);
            self.set_parent(entity, parent);
        }
    }
}

/// # Mutation
impl EntityStorage {
    /// Calls `change` with the entity's record, unless the handle is stale.
    pub(super) fn update(&mut self, entity: Entity, change: impl FnOnce(&mut Record)) {
        if self.get(entity).is_some() {
            let slots = Chunk::slots_mut(&mut self.chunks[entity.index() / CHUNK_SIZE], &mut self.unshared_bytes);
            let record = slots[entity.index() % CHUNK_SIZE].record_mut(&mut self.unshared_bytes);
            change(record.expect("a live handle has a record"));
        }
    }

    /// Calls `change` with the random stream of the entity's behavior `name`, which is running.
    pub(super) fn update_random_stream<T: Default>(
        &mut self,
        entity: Entity,
        name: &str,
        change: impl FnOnce(&mut RandomStream) -> T,
    ) -> T {
        let mut result = None;
        self.update(entity, |record| result = record.find_behavior_mut(name).map(|slot| change(&mut slot.random)));
        debug_assert!(result.is_some(), "a running behavior has a slot");
        result.unwrap_or_default()
    }

    /// Checks that `additional_count` more entities stay within the limit.
    pub(super) fn check_capacity(&self, additional_count: usize) -> Result {
        if self.live_count + additional_count > ENTITIES { Err(WorldError::TooManyEntities) } else { Ok(()) }
    }

    /// Checks that no entity has `id`, except one that is queued for destruction.
    pub(super) fn check_id_available(&self, id: &str) -> Result {
        match self.find_by_id(id) {
            None if id.is_empty() => Err(WorldError::EmptyId),
            Some(owner) if !self.is_destroy_queued(owner) => Err(WorldError::DuplicateId { id: id.into() }),
            _ => Ok(()),
        }
    }

    /// An unused id of the form `spawn:N`.
    pub(super) fn generate_id(&self) -> Arc<str> {
        let mut id = format!("spawn:{}", self.created_count);
        while self.find_by_id(&id).is_some() {
            id.push('\'');
        }
        id.into()
    }

    /// Adds an entity at the end of the entity order. Its id now refers to it, even if another entity had that id.
    pub(super) fn insert(&mut self, mut record: Record) -> Entity {
        let index = self.first_free.map_or_else(|| self.push_slot(), |index| index as usize);
        record.order = self.created_count;
        let id = record.id.clone();
        let (generation, next_free) = self.slot_mut(index).occupy(record);
        let entity = Entity::new(index as u32, generation);
        self.first_free = next_free;
        self.id_shard_mut(&id).insert(id, entity);
        self.created_count += 1;
        self.live_count += 1;
        self.unshared_bytes += RECORD_BYTES;
        entity
    }

    /// Removes an entity, and keeps its id and order until [`EntityStorage::clear_destroyed`].
    pub(super) fn destroy(&mut self, entity: Entity) {
        if let Some(Record { id, path, order, .. }) = self.get(entity) {
            self.destroyed_entities
                .insert(entity, DestroyedEntity { id: id.clone(), path: path.clone(), order: *order });
            self.remove(entity);
        }
    }

    pub(super) fn remove(&mut self, entity: Entity) {
        let Some(id) = self.get(entity).map(|record| record.id.clone()) else { return };
        self.set_parent(entity, None);
        if self.find_by_id(&id) == Some(entity) {
            self.id_shard_mut(&id).remove(&id);
        }
        self.free_slot(entity.index());
        self.live_count -= 1;
    }

    pub(super) fn clear_destroyed(&mut self) {
        // Replacing the map frees its memory, which every later snapshot would otherwise copy.
        if !self.destroyed_entities.is_empty() {
            self.destroyed_entities = FxHashMap::default();
        }
    }

    /// Removes all entities. Indices are then reused from the lowest, with new generations.
    pub(super) fn clear(&mut self) {
        self.first_free = None;
        for index in (0..self.chunks.iter().map(|chunk| chunk.slot_count()).sum()).rev() {
            self.free_slot(index);
        }
        self.id_shards = Default::default();
        self.live_count = 0;
        self.clear_destroyed();
    }

    /// An estimate of the bytes that a clone would not share with the clone made at the previous call.
    pub(super) fn take_unshared_bytes(&mut self) -> usize {
        std::mem::take(&mut self.unshared_bytes) + size_of_val(&self.chunks[..])
    }

    /// Appends a free slot that is not in the free list, and returns its index.
    fn push_slot(&mut self) -> usize {
        if self.chunks.last().is_none_or(|chunk| chunk.slot_count() == CHUNK_SIZE) {
            self.chunks.push(Arc::default());
        }
        let chunk_index = self.chunks.len() - 1;
        let slots = Chunk::slots_mut(&mut self.chunks[chunk_index], &mut self.unshared_bytes);
        slots.push(Slot::default());
        chunk_index * CHUNK_SIZE + slots.len() - 1
    }

    fn free_slot(&mut self, index: usize) {
        let next_free = self.first_free.replace(index as u32);
        self.slot_mut(index).free(next_free);
    }

    fn slot_mut(&mut self, index: usize) -> &mut Slot {
        &mut Chunk::slots_mut(&mut self.chunks[index / CHUNK_SIZE], &mut self.unshared_bytes)[index % CHUNK_SIZE]
    }

    fn id_shard_mut(&mut self, id: &str) -> &mut IdShard {
        let shard = self.id_shards[compute_shard_index(id)].get_or_insert_default();
        if Arc::strong_count(shard) > 1 {
            self.unshared_bytes += shard.capacity() * size_of::<(Arc<str>, Entity)>();
        }
        Arc::make_mut(shard)
    }
}

fn compute_shard_index(id: &str) -> usize {
    // The hash maps use the lowest and the highest bits, so the shard comes from the middle ones.
    (FxBuildHasher.hash_one(id) >> 20) as usize % ID_SHARD_COUNT
}

#[cfg(test)]
mod tests {
    use super::*;

    fn insert_entity(storage: &mut EntityStorage, id: &str) -> Entity {
        storage.insert(Record::new(id.into()))
    }

    #[test]
    fn a_reused_index_does_not_revive_a_stale_handle() {
        let mut storage = EntityStorage::default();
        let first = insert_entity(&mut storage, "first");
        storage.destroy(first);
        let second = insert_entity(&mut storage, "second");
        assert_eq!(first.index(), second.index());
        assert_eq!(storage.require(first).unwrap_err(), WorldError::StaleHandle { id: Some("first".into()) });
        storage.clear_destroyed();
        assert_eq!(storage.require(first).unwrap_err(), WorldError::StaleHandle { id: None });
    }

    #[test]
    fn a_write_copies_one_chunk_and_leaves_a_clone_unchanged() {
        let mut storage = EntityStorage::default();
        let entities: Vec<_> =
            (0..2 * CHUNK_SIZE).map(|index| insert_entity(&mut storage, &index.to_string())).collect();
        let (clone, original_hash) = (storage.clone(), storage.hash());
        storage.update(entities[0], |record| record.transform.position.x = 1.0);
        assert!(!Arc::ptr_eq(&storage.chunks[0], &clone.chunks[0]));
        assert!(Arc::ptr_eq(&storage.chunks[1], &clone.chunks[1]));
        assert_eq!(clone.hash(), original_hash);
        assert_ne!(storage.hash(), original_hash);
    }
}
