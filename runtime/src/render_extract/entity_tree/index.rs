//! Indexes entities by parent and group name. An update reads only the chunks of the entity storage that changed.

use super::label::{Instance, get_group_name};
use crate::world::{Chunk, Record, World};
use faset_gameplay::Entity;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Where an entity is listed.
#[derive(Clone, PartialEq)]
pub(super) struct Entry {
    pub entity: Entity,
    pub order: u64,
    pub parent: Option<Entity>,
    pub group_name: Arc<str>,
    /// The id of the instance of which it is a root.
    pub instance_id: Option<Arc<str>>,
}

impl Entry {
    pub fn new(world: &World, entity: Entity, record: &Record) -> Self {
        let instance = Instance::from_root(world, record);
        Self {
            entity,
            order: record.order,
            parent: record.parent,
            group_name: instance.map_or_else(|| get_group_name(record), |instance| instance.template_name).into(),
            instance_id: instance.map(|instance| instance.id.into()),
        }
    }
}

/// The entities with one parent and one group name.
#[derive(Default)]
pub(super) struct Group {
    /// By entity order.
    pub entries: BTreeMap<u64, Entry>,
    /// The number of entries of each instance. The key `None` counts the others.
    entry_counts: FxHashMap<Option<Arc<str>>, usize>,
}

impl Group {
    /// The number of instances and other entities.
    pub fn item_count(&self) -> usize {
        self.entry_counts.get(&None).map_or(self.entry_counts.len(), |count| self.entry_counts.len() - 1 + count)
    }

    /// The number of roots that the instance of `entry` has here, or 1 if it has no instance.
    pub fn count_roots(&self, entry: &Entry) -> usize {
        if entry.instance_id.is_some() { self.entry_counts[&entry.instance_id] } else { 1 }
    }
}

#[derive(Default)]
struct ChunkEntries {
    /// The chunk from which `entries` was built.
    source: Option<Arc<Chunk>>,
    entries: Vec<Entry>,
}

#[derive(Default)]
pub(super) struct EntityIndex {
    chunks: Vec<ChunkEntries>,
    groups_by_parent: FxHashMap<Option<Entity>, FxHashMap<Arc<str>, Group>>,
}

impl EntityIndex {
    /// Indexes the active entities for which `create_entry` returns an entry. Returns whether the index changed.
    pub fn update(&mut self, world: &World, create_entry: impl Fn(Entity, &Record) -> Option<Entry>) -> bool {
        let chunks = world.state().entities.chunks();
        let mut removed_entries = Vec::new();
        for cache in self.chunks.drain(chunks.len().min(self.chunks.len())..) {
            removed_entries.extend(cache.entries);
        }
        self.chunks.resize_with(chunks.len(), ChunkEntries::default);
        let mut added_entries = Vec::new();
        for (chunk_index, (cache, chunk)) in self.chunks.iter_mut().zip(chunks).enumerate() {
            if cache.source.as_ref().is_some_and(|source| Arc::ptr_eq(source, chunk)) {
                continue;
            }
            cache.source = Some(chunk.clone());
            let records = chunk.entities(chunk_index).filter(|(_, record)| !record.is_pending);
            let entries: Vec<Entry> = records.filter_map(|(entity, record)| create_entry(entity, record)).collect();
            if entries != cache.entries {
                added_entries.extend_from_slice(&entries);
                removed_entries.extend(std::mem::replace(&mut cache.entries, entries));
            }
        }
        let has_changed = !(removed_entries.is_empty() && added_entries.is_empty());
        // All removals come first: after a seek, an entity in another chunk may have a removed entity's order.
        for entry in &removed_entries {
            self.remove_entry(entry);
        }
        for entry in added_entries {
            self.insert_entry(entry);
        }
        has_changed
    }

    /// The groups of the children of `parent`, in no particular order.
    pub fn iter_groups(&self, parent: Option<Entity>) -> impl Iterator<Item = &Group> {
        self.groups_by_parent.get(&parent).into_iter().flat_map(FxHashMap::values)
    }

    fn insert_entry(&mut self, entry: Entry) {
        let group = self.groups_by_parent.entry(entry.parent).or_default().entry(entry.group_name.clone()).or_default();
        *group.entry_counts.entry(entry.instance_id.clone()).or_default() += 1;
        group.entries.insert(entry.order, entry);
    }

    fn remove_entry(&mut self, entry: &Entry) {
        const INVARIANT: &str = "each cached entry is indexed";
        let groups = self.groups_by_parent.get_mut(&entry.parent).expect(INVARIANT);
        let group = groups.get_mut(&entry.group_name).expect(INVARIANT);
        group.entries.remove(&entry.order);
        let entry_count = group.entry_counts.get_mut(&entry.instance_id).expect(INVARIANT);
        *entry_count -= 1;
        if *entry_count == 0 {
            group.entry_counts.remove(&entry.instance_id);
        }
        if group.entries.is_empty() {
            groups.remove(&entry.group_name);
        }
        if groups.is_empty() {
            self.groups_by_parent.remove(&entry.parent);
        }
    }
}
