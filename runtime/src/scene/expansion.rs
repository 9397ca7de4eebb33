//! Expands template instances into entities.
//!
//! An instance copies its template's nodes, expands the template's own instances, and then applies its `additions`,
//! `overrides`, `suppressed`, `reparents` and `position`, in that order. Its nodes are contiguous in the result.

use super::instance::{Address, Instance, Reparent};
use super::node::{AppliedOverride, Node, ROOT_SCOPE};
use super::parsed_entity::{EntityError, get_component_type, get_components};
use super::scene_file::SceneFile;
use super::scopes::Scopes;
use super::templates::Templates;
use crate::jsonc::{ErrorList, key, prefix_error, value_error};
use faset_gameplay::glam::{Affine3A, Vec3};
use faset_gameplay::serialization::{PathSegment, UnknownName, Value, ValueError};
use faset_gameplay::{Dimension, Transform};
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The total number of ancestors that `keep_world` may visit in one scene, which bounds the loading time.
const MAX_ANCESTOR_VISITS: usize = 10_000_000;
/// The shear that `keep_world` may discard, relative to the entity's scale.
const SHEAR_TOLERANCE: f32 = 1e-3;

/// Takes `scene`'s nodes, and returns them with those of its instances.
pub(super) fn expand_scene(
    scene: &mut SceneFile,
    templates: &Templates,
    errors: &mut ErrorList,
) -> (Vec<Node>, Scopes) {
    let mut expander = Expander {
        scopes: Scopes::with_capacity(scene.nodes.len()),
        nodes: std::mem::take(&mut scene.nodes),
        errors,
        templates,
        scene_id: &scene.id,
        dimension: scene.settings.dimension,
        ancestor_visits: 0,
    };
    expander.declare_nodes(0, ROOT_SCOPE);
    for instance in &scene.instances {
        expander.expand_instance(instance, ROOT_SCOPE);
    }
    expander.resolve_parents(0, ROOT_SCOPE);
    (expander.nodes, expander.scopes)
}

struct Expander<'a> {
    nodes: Vec<Node>,
    scopes: Scopes,
    errors: &'a mut ErrorList,
    templates: &'a Templates<'a>,
    scene_id: &'a str,
    dimension: Dimension,
    ancestor_visits: usize,
}

impl Expander<'_> {
    fn expand_instance(&mut self, instance: &Instance, outer_scope: usize) {
        let Some(template) = self.templates.get(&instance.fields.source).filter(|_| !self.errors.is_full()) else {
            return;
        };
        let Some(scope) = self.scopes.add_scope(
            outer_scope,
            instance.fields.id.as_str().into(),
            template.settings.file.as_str().into(),
        ) else {
            return instance.report(&value_error([key("id")], "another instance already has this id"), self.errors);
        };
        let first_node = self.nodes.len();
        self.nodes.extend_from_slice(&template.nodes);
        self.declare_nodes(first_node, scope);
        for nested in &template.instances {
            self.expand_instance(nested, scope);
        }
        let first_addition = self.nodes.len();
        self.nodes.extend_from_slice(&instance.additions);
        self.declare_nodes(first_addition, scope);
        self.resolve_parents(first_node, scope);

        self.apply_overrides(instance, scope);
        self.suppress_nodes(instance, scope, first_node);
        self.apply_each(instance, "reparents", &instance.fields.reparents, |expander, _, reparent| {
            expander.reparent_node(reparent, scope)
        });
        if instance.fields.position != Vec3::ZERO {
            for root in self.nodes[first_node..].iter_mut().filter(|node| node.parent.is_none()) {
                root.parsed.entity.transform.position += instance.fields.position;
            }
        }
    }

    /// Declares the nodes from `first_node` on in `scope`, and generates the ids of instanced ones.
    fn declare_nodes(&mut self, first_node: usize, scope: usize) {
        for (index, node) in self.nodes.iter_mut().enumerate().skip(first_node) {
            node.scope = scope;
            let mut is_unique = self.scopes.add_node(scope, node.source_id.clone(), index);
            if scope != ROOT_SCOPE {
                node.parsed.entity.id = generate_id(self.scene_id, &self.scopes.instance_path(scope), &node.source_id);
                is_unique &= self.scopes.add_node(ROOT_SCOPE, node.parsed.entity.id.clone(), index);
            }
            if !is_unique && !node.source_id.is_empty() {
                let error = value_error([key("id")], "another entity already has this id");
                node.report(&EntityError::in_entity(error), self.errors);
            }
        }
    }

    /// Looks up in `scope` the unresolved parents of the nodes from `first_node` on.
    fn resolve_parents(&mut self, first_node: usize, scope: usize) {
        for node in &mut self.nodes[first_node..] {
            if let (None, Some(parent_id)) = (node.parent, &node.parsed.entity.parent) {
                node.parent = self.scopes.find_node(scope, parent_id);
            }
        }
    }

    /// Calls `apply` with each item of the instance's list `name` and its index, and reports errors at that item.
    fn apply_each<T>(
        &mut self,
        instance: &Instance,
        name: &str,
        items: &[T],
        mut apply: impl FnMut(&mut Self, usize, &T) -> Result<(), ValueError>,
    ) {
        for (index, item) in items.iter().enumerate() {
            if self.errors.is_full() {
                break;
            }
            if let Err(error) = apply(self, index, item) {
                instance.report(&prefix_error([key(name), PathSegment::Index(index)], error), self.errors);
            }
        }
    }

    fn apply_overrides(&mut self, instance: &Instance, scope: usize) {
        // Grouped by node, with its source value, so that each node is parsed once.
        let mut by_node: BTreeMap<usize, (Value, Vec<AppliedOverride>)> = BTreeMap::new();
        self.apply_each(instance, "overrides", &instance.fields.overrides, |expander, index, item| {
            let address = &item.address;
            let node = expander.find_unsuppressed_node(scope, "address", &address.path, &address.object)?;
            let (entity, overrides) =
                by_node.entry(node).or_insert_with(|| (expander.nodes[node].location.reparse(), Vec::new()));
            let scene_type = find_component_type(entity, &address.component)
                .map_err(|error| value_error([key("address"), key("component")], error))?;
            overrides.push(AppliedOverride {
                scene_type: scene_type.to_owned(),
                field: address.field.clone(),
                value: item.value.clone(),
                instance: instance.location.clone(),
                index,
            });
            Ok(())
        });
        for (node, (_, overrides)) in by_node {
            self.nodes[node].apply_overrides(overrides, self.dimension, self.errors);
        }
    }

    /// Marks the instance's `suppressed` nodes and their descendants.
    fn suppress_nodes(&mut self, instance: &Instance, scope: usize, first_node: usize) {
        let mut stack = Vec::new();
        self.apply_each(instance, "suppressed", &instance.fields.suppressed, |expander, _, address| {
            expander.find_addressed_node(scope, &address.path, &address.object).map(|node| stack.push(node))
        });
        if stack.is_empty() {
            return;
        }
        let mut children: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for (index, node) in self.nodes.iter().enumerate().skip(first_node) {
            if let Some(parent) = node.parent {
                children.entry(parent).or_default().push(index);
            }
        }
        while let Some(node) = stack.pop() {
            self.nodes[node].is_suppressed = true;
            stack.extend(children.remove(&node).into_iter().flatten());
        }
    }

    fn reparent_node(&mut self, reparent: &Reparent, scope: usize) -> Result<(), ValueError> {
        let find = |name, address: &Address| self.find_unsuppressed_node(scope, name, &address.path, &address.object);
        let child = find("object", &reparent.object)?;
        let parent = reparent.parent.as_ref().map(|address| find("parent", address)).transpose()?;
        if reparent.keep_world {
            let local = self.compute_world_matrix(parent)?.inverse() * self.compute_world_matrix(Some(child))?;
            let is_exact = |transform: &Transform| {
                let tolerance = SHEAR_TOLERANCE * transform.scale.abs().max_element();
                transform.matrix().matrix3.abs_diff_eq(local.matrix3, tolerance)
            };
            let transform = local.is_finite().then(|| Transform::from_matrix(local)).filter(is_exact);
            let message = "no position, rotation and scale under this parent preserve the entity's world transform";
            self.nodes[child].parsed.entity.transform =
                transform.ok_or_else(|| value_error([key("keep_world")], message))?;
        }
        self.nodes[child].parent = parent;
        self.nodes[child].parsed.entity.parent = parent.map(|parent| self.nodes[parent].parsed.entity.id.clone());
        Ok(())
    }

    /// The identity for `None`.
    fn compute_world_matrix(&mut self, mut node: Option<usize>) -> Result<Affine3A, ValueError> {
        let (mut matrix, mut depth) = (Affine3A::IDENTITY, 0);
        while let Some(index) = node {
            self.ancestor_visits += 1;
            if depth > self.nodes.len() || self.ancestor_visits > MAX_ANCESTOR_VISITS {
                return Err(value_error([key("keep_world")], "the parents form a cycle, or the hierarchy is too deep"));
            }
            matrix = self.nodes[index].parsed.entity.transform.matrix() * matrix;
            (node, depth) = (self.nodes[index].parent, depth + 1);
        }
        Ok(matrix)
    }

    /// Resolves an address in `scope`. An error's path is relative to the address.
    fn find_addressed_node(&self, mut scope: usize, path: &[String], object: &str) -> Result<usize, ValueError> {
        for (index, instance_id) in path.iter().enumerate() {
            scope = self.scopes.get_child(scope, instance_id).ok_or_else(|| {
                let error = UnknownName::new("instance", instance_id, self.scopes.child_ids(scope));
                value_error([key("path"), PathSegment::Index(index)], error)
            })?;
        }
        self.scopes.get_node(scope, &object.into()).ok_or_else(|| {
            let known_ids = self.nodes.iter().filter(|node| node.scope == scope).map(|node| &*node.source_id);
            value_error([key("object")], UnknownName::new("entity", object, known_ids))
        })
    }

    /// Resolves the address under the key `name`, whose node must not be suppressed.
    fn find_unsuppressed_node(
        &self,
        scope: usize,
        name: &str,
        path: &[String],
        object: &str,
    ) -> Result<usize, ValueError> {
        let node = self.find_addressed_node(scope, path, object).map_err(|error| prefix_error([key(name)], error))?;
        if self.nodes[node].is_suppressed {
            return Err(value_error([key(name), key("object")], format_args!("the entity `{object}` is suppressed")));
        }
        Ok(node)
    }
}

/// The type of `entity`'s component whose `id`, or else whose `type`, is `name`.
fn find_component_type<'a>(entity: &'a Value, name: &str) -> Result<&'a str, UnknownName> {
    let components = get_components(entity);
    let get_id = |component: &'a Value| component.get("id").and_then(Value::as_str);
    let by_id = components.iter().find(|component| get_id(component) == Some(name));
    let component = by_id.or_else(|| components.iter().find(|component| get_component_type(component) == name));
    let known_names = components.iter().map(|component| get_id(component).unwrap_or(get_component_type(component)));
    component.map(get_component_type).ok_or_else(|| UnknownName::new("component", name, known_names))
}

/// The UUID that Faset derives for an instanced entity.
fn generate_id(scene_id: &str, instance_path: &[&str], source_id: &str) -> Arc<str> {
    let digest = Sha256::digest(serde_json::to_vec(&(scene_id, instance_path, source_id)).expect("strings serialize"));
    let hex = format!("{:032x}", u128::from_be_bytes(std::array::from_fn(|index| digest[index])));
    format!("{}-{}-5{}-a{}-{}", &hex[0..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..32]).into()
}
