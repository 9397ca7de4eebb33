//! The rows of the debugger's entity list.
//!
//! The roots of a template instance share a row, and so do many siblings of one template, behavior or numbered name.
//! An update costs time in proportion to the changed chunks and the expanded rows, not to the size of the scene.

mod index;
mod label;

pub use label::EntityLabel;

use crate::world::{Record, World};
use faset_gameplay::Entity;
use index::{EntityIndex, Entry, Group};
use label::Instance;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::sync::Arc;

/// Fewer similar siblings are listed individually.
const MIN_GROUP_SIZE: usize = 5;

/// What a row stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TreeNode {
    /// Similar siblings.
    Group {
        /// Their parent.
        parent: Option<Entity>,
        /// Their template, their behavior, or their name without its number.
        name: Arc<str>,
    },
    /// The instance with this id. An instance with a single root is listed as that entity instead.
    Instance(Arc<str>),
    /// One entity.
    Entity(Entity),
}

/// One visible line of an [`EntityTree`].
#[derive(Clone, Debug)]
pub struct TreeRow {
    /// What it stands for.
    pub node: TreeNode,
    /// The number of rows that contain it.
    pub depth: u32,
    /// The number of instances and entities in a group, and otherwise `None`.
    pub item_count: Option<usize>,
    first_entity: Entity,
    label_source: LabelSource,
}

#[derive(Clone, Copy, Debug)]
enum LabelSource {
    Record,
    Instance,
    Member,
}

impl TreeRow {
    /// Its text, or `None` if its entity does not exist in `world`.
    pub fn label<'a>(&'a self, world: &'a World) -> Option<EntityLabel<'a>> {
        if let TreeNode::Group { name, .. } = &self.node {
            return Some(EntityLabel { title: name, detail: "" });
        }
        let record = world.record(self.first_entity)?;
        Some(match self.label_source {
            LabelSource::Record => EntityLabel::from_record(record),
            LabelSource::Instance => EntityLabel::from_instance(Instance::from_member(record)?),
            LabelSource::Member => EntityLabel::from_member(record),
        })
    }
}

/// The entity hierarchy as a list of rows, or the flat results of a search.
#[derive(Default)]
pub struct EntityTree {
    /// Trimmed and in lower case.
    query: String,
    index: EntityIndex,
    expanded_nodes: FxHashSet<TreeNode>,
    rows: Vec<TreeRow>,
    are_rows_valid: bool,
}

impl EntityTree {
    /// Updates the rows. A `query` is searched for in ids, paths, names, templates and behavior types, ignoring case.
    pub fn update(&mut self, world: &World, query: &str) {
        let query = query.trim().to_lowercase();
        if self.query != query {
            *self = Self { query, expanded_nodes: std::mem::take(&mut self.expanded_nodes), ..Self::default() };
        }
        let (query, empty_name) = (&self.query, Arc::<str>::default());
        let has_changed = self.index.update(world, |entity, record| {
            if query.is_empty() {
                return Some(Entry::new(world, entity, record));
            }
            let (order, group_name) = (record.order, empty_name.clone());
            is_match(record, query).then_some(Entry { entity, order, parent: None, group_name, instance_id: None })
        });
        if has_changed || !self.are_rows_valid {
            self.rows = if self.query.is_empty() { self.flatten_hierarchy() } else { self.list_matches() };
            self.are_rows_valid = true;
        }
    }

    /// The rows at the last update, from top to bottom.
    pub fn rows(&self) -> &[TreeRow] {
        &self.rows
    }

    /// Whether `node` contains other rows.
    pub fn is_expandable(&self, node: &TreeNode) -> bool {
        match *node {
            TreeNode::Entity(entity) => self.index.iter_groups(Some(entity)).next().is_some(),
            TreeNode::Group { .. } | TreeNode::Instance(_) => true,
        }
    }

    /// Whether the rows that `node` contains are listed.
    pub fn is_expanded(&self, node: &TreeNode) -> bool {
        self.expanded_nodes.contains(node)
    }

    /// Expands or collapses `node` at the next update.
    pub fn toggle_node(&mut self, node: TreeNode) {
        if !self.expanded_nodes.remove(&node) {
            self.expanded_nodes.insert(node);
        }
        self.are_rows_valid = false;
    }

    /// Expands every row that contains `entity` at the next update.
    pub fn reveal_entity(&mut self, world: &World, entity: Entity) {
        let mut next_entity = Some(entity);
        while let Some(entity) = next_entity
            && let Some(record) = world.record(entity)
        {
            let Entry { parent, group_name, instance_id, .. } = Entry::new(world, entity, record);
            self.expanded_nodes.insert(TreeNode::Group { parent, name: group_name });
            self.expanded_nodes.extend(instance_id.map(TreeNode::Instance));
            self.expanded_nodes.extend(parent.map(TreeNode::Entity));
            next_entity = parent;
        }
        self.are_rows_valid = false;
    }

    fn list_matches(&self) -> Vec<TreeRow> {
        let entries = self.index.iter_groups(None).flat_map(|group| group.entries.values());
        entries.map(|entry| create_row(TreeNode::Entity(entry.entity), entry, LabelSource::Record, 0)).collect()
    }

    /// Traverses the expanded nodes depth-first, without recursion, because a hierarchy may be very deep.
    fn flatten_hierarchy(&self) -> Vec<TreeRow> {
        let mut rows = Vec::new();
        let mut stack = self.list_children(None, 0);
        sort_for_stack(&mut stack);
        while let Some(PendingRow { row, group, first_entry }) = stack.pop() {
            if self.is_expanded(&row.node) {
                let depth = row.depth + 1;
                let mut children = match row.node {
                    TreeNode::Group { .. } => iter_items(group, depth).collect(),
                    TreeNode::Instance(_) => iter_instance_roots(group, first_entry, depth).collect(),
                    TreeNode::Entity(entity) => self.list_children(Some(entity), depth),
                };
                sort_for_stack(&mut children);
                stack.append(&mut children);
            }
            rows.push(row);
        }
        rows
    }

    fn list_children(&self, parent: Option<Entity>, depth: u32) -> Vec<PendingRow<'_>> {
        let mut children = Vec::new();
        for group in self.index.iter_groups(parent) {
            let item_count = group.item_count();
            match group.entries.values().next() {
                Some(first_entry) if item_count >= MIN_GROUP_SIZE => {
                    let node = TreeNode::Group { parent, name: first_entry.group_name.clone() };
                    let row = create_row(node, first_entry, LabelSource::Member, depth);
                    children.push(PendingRow {
                        row: TreeRow { item_count: Some(item_count), ..row },
                        group,
                        first_entry,
                    });
                }
                _ => children.extend(iter_items(group, depth)),
            }
        }
        children
    }
}

/// A row whose children have not been listed yet.
struct PendingRow<'a> {
    row: TreeRow,
    group: &'a Group,
    first_entry: &'a Entry,
}

/// Sorts in reverse entity order, except that the rows of a group that is too small to collapse stay together.
fn sort_for_stack(rows: &mut [PendingRow]) {
    rows.sort_by_cached_key(|pending| {
        Reverse((pending.group.entries.keys().next().copied(), pending.first_entry.order))
    });
}

fn create_row(node: TreeNode, first_entry: &Entry, label_source: LabelSource, depth: u32) -> TreeRow {
    TreeRow { node, depth, item_count: None, first_entity: first_entry.entity, label_source }
}

/// Yields one row for each instance in `group`, and one for each other entity.
fn iter_items(group: &Group, depth: u32) -> impl Iterator<Item = PendingRow<'_>> {
    let mut listed_instance_ids = FxHashSet::default();
    group.entries.values().filter_map(move |first_entry| {
        let (node, label_source) = match &first_entry.instance_id {
            None => (TreeNode::Entity(first_entry.entity), LabelSource::Member),
            Some(_) if group.count_roots(first_entry) == 1 => {
                (TreeNode::Entity(first_entry.entity), LabelSource::Instance)
            }
            Some(id) if listed_instance_ids.insert(id) => (TreeNode::Instance(id.clone()), LabelSource::Instance),
            Some(_) => return None,
        };
        Some(PendingRow { row: create_row(node, first_entry, label_source, depth), group, first_entry })
    })
}

fn iter_instance_roots<'a>(group: &'a Group, first_root: &Entry, depth: u32) -> impl Iterator<Item = PendingRow<'a>> {
    let later_entries = group.entries.range(first_root.order..).map(|(_, entry)| entry);
    let roots = later_entries.filter(|entry| entry.instance_id == first_root.instance_id);
    roots.take(group.count_roots(first_root)).map(move |first_entry| {
        let row = create_row(TreeNode::Entity(first_entry.entity), first_entry, LabelSource::Member, depth);
        PendingRow { row, group, first_entry }
    })
}

fn is_match(record: &Record, query: &str) -> bool {
    let template_name = Instance::from_member(record).map(|instance| instance.template_name);
    let names = [Some(record.address()), record.name.as_deref(), template_name].into_iter().flatten();
    // The UUID of an instanced entity is not shown, so a part of it must not match.
    *record.id == *query || names.chain(record.behavior_names()).any(|name| name.to_lowercase().contains(query))
}
