//! The namespaces of entity ids: one for the scene, and one for each template instance.

use super::node::ROOT_SCOPE;
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Debug)]
struct Scope {
    parent: Option<usize>,
    instance_id: Arc<str>,
    template_file: Arc<str>,
}

/// A tree of scopes. Scopes and nodes are identified by index.
#[derive(Debug)]
pub(super) struct Scopes {
    scopes: Vec<Scope>,
    /// Nodes by scope and by their id in it. An instanced node is also in the root scope, under its generated id.
    nodes: FxHashMap<(usize, Arc<str>), usize>,
    /// Scopes by parent scope and instance id.
    children: FxHashMap<(usize, Arc<str>), usize>,
}

impl Scopes {
    /// The root scope alone, with room for `node_count` nodes.
    pub fn with_capacity(node_count: usize) -> Self {
        Self {
            scopes: vec![Scope { parent: None, instance_id: Arc::default(), template_file: Arc::default() }],
            nodes: FxHashMap::with_capacity_and_hasher(node_count, Default::default()),
            children: FxHashMap::default(),
        }
    }

    pub fn count(&self) -> usize {
        self.scopes.len()
    }

    /// Adds the scope of an instance. Returns `None` if `parent` already has one with that id.
    pub fn add_scope(&mut self, parent: usize, instance_id: Arc<str>, template_file: Arc<str>) -> Option<usize> {
        let scope = self.scopes.len();
        if *self.children.entry((parent, instance_id.clone())).or_insert(scope) != scope {
            return None;
        }
        self.scopes.push(Scope { parent: Some(parent), instance_id, template_file });
        Some(scope)
    }

    /// Declares `id` in `scope`. Returns false if it is already declared there.
    pub fn add_node(&mut self, scope: usize, id: Arc<str>, node: usize) -> bool {
        *self.nodes.entry((scope, id)).or_insert(node) == node
    }

    pub fn get_node(&self, scope: usize, id: &Arc<str>) -> Option<usize> {
        self.nodes.get(&(scope, id.clone())).copied()
    }

    pub fn get_child(&self, scope: usize, instance_id: &str) -> Option<usize> {
        self.children.get(&(scope, instance_id.into())).copied()
    }

    /// The ids of the instances directly in `scope`.
    pub fn child_ids(&self, scope: usize) -> impl Iterator<Item = &str> {
        self.scopes.iter().filter(move |child| child.parent == Some(scope)).map(|child| &*child.instance_id)
    }

    /// The node `address` in `scope`, or for `instance/id`, in a scope below it.
    pub fn find_node(&self, scope: usize, address: &Arc<str>) -> Option<usize> {
        self.get_node(scope, address).or_else(|| {
            let (instance_id, rest) = address.split_once('/')?;
            self.find_node(self.get_child(scope, instance_id)?, &rest.into())
        })
    }

    /// As [`Scopes::find_node`], searching `scope` and then each enclosing scope.
    pub fn resolve(&self, scope: usize, address: &Arc<str>) -> Option<usize> {
        self.ancestors(scope).find_map(|scope| self.find_node(scope, address))
    }

    /// `scope` and the scopes that enclose it, ending with the root scope.
    pub fn ancestors(&self, scope: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    pub fn instance_id(&self, scope: usize) -> &str {
        &self.scopes[scope].instance_id
    }

    pub fn template_file(&self, scope: usize) -> &Arc<str> {
        &self.scopes[scope].template_file
    }

    /// The instance ids from the root scope down to `scope`.
    pub fn instance_path(&self, scope: usize) -> Vec<&str> {
        let instances = self.ancestors(scope).take_while(|&scope| scope != ROOT_SCOPE);
        let mut path: Vec<_> = instances.map(|scope| self.instance_id(scope)).collect();
        path.reverse();
        path
    }
}
