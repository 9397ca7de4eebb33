//! Resolves the ids in `parent` keys, joints and behaviors to the final ids of their entities.

use super::node::Node;
use super::parsed_entity::EntityError;
use super::scopes::Scopes;
use crate::jsonc::{ErrorList, key, value_error};
use faset_gameplay::serialization::UnknownName;
use faset_gameplay::{Builtin, ComponentType, Joint, RigidBody};
use std::sync::Arc;

/// The maximum number of entities that the message for a parent cycle lists.
const MAX_LISTED_CYCLE_LENGTH: usize = 8;

/// Whether a scene may refer to entities that it does not contain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExternalReferences {
    /// For a scene that is played.
    Rejected,
    /// For a template that gameplay instantiates. They are resolved in the running world.
    Allowed,
}

#[derive(Debug, thiserror::Error)]
enum ReferenceError {
    #[error(transparent)]
    Unknown(UnknownName),
    #[error("the entity `{0}` is suppressed")]
    Suppressed(Arc<str>),
    #[error("the entity `{0}` has no body")]
    NoBody(Arc<str>),
    #[error("a joint cannot connect a body to itself")]
    SelfJoint,
}

/// Replaces the parent and the references of `nodes[index]` with final ids, and returns the errors.
pub(super) fn resolve_references(
    nodes: &mut [Node],
    scopes: &Scopes,
    index: usize,
    external: ExternalReferences,
) -> Vec<EntityError> {
    let mut errors = Vec::new();
    let node = &nodes[index];
    let get_target = |target: Option<usize>, id: &Arc<str>| match target {
        Some(target) if nodes[target].is_suppressed => Err(ReferenceError::Suppressed(id.clone())),
        Some(target) => Ok(&nodes[target].parsed),
        None => {
            let visible_scopes: Vec<usize> = scopes.ancestors(node.scope).collect();
            let visible = nodes.iter().filter(|other| visible_scopes.contains(&other.scope) && !other.is_suppressed);
            Err(ReferenceError::Unknown(UnknownName::new("entity", id, visible.map(|other| &*other.source_id))))
        }
    };

    let mut parent = None;
    match node.parsed.entity.parent.as_ref().map(|id| get_target(node.parent, id)) {
        Some(Ok(target)) => parent = Some(target.entity.id.clone()),
        Some(Err(error)) => errors.push(EntityError::in_entity(value_error([key("parent")], error))),
        None => {}
    }

    let mut references = node.parsed.entity.references.clone();
    let mut previous_joint_body = None;
    for (id, site) in references.iter_mut().zip(&node.parsed.reference_sites) {
        let target_index = scopes.resolve(node.scope, id);
        if target_index.is_none() && external == ExternalReferences::Allowed {
            continue;
        }
        let target = get_target(target_index, id).and_then(|target| {
            if site.scene_type != Joint::TYPE_NAME {
                return Ok(target);
            }
            let has_body = target.entity.components.iter().any(|component| RigidBody::of(component).is_some());
            // A body that failed to parse has been reported already.
            if !has_body && target.incomplete_components.is_empty() {
                Err(ReferenceError::NoBody(id.clone()))
            } else if std::mem::replace(&mut previous_joint_body, target_index) == target_index {
                Err(ReferenceError::SelfJoint)
            } else {
                Ok(target)
            }
        });
        match target {
            Ok(target) => *id = target.entity.id.clone(),
            Err(error) => {
                errors.push(EntityError::in_component(&site.scene_type, value_error(site.path.clone(), error)))
            }
        }
    }

    let entity = &mut nodes[index].parsed.entity;
    (entity.parent, entity.references) = (parent, references);
    errors
}

/// Reports each cycle of parents once, in linear time.
pub(super) fn report_parent_cycles(nodes: &[Node], errors: &mut ErrorList) {
    // For each node, the start of the traversal that first visited it. A traversal that meets its own mark is a cycle.
    let mut visited_from = vec![None; nodes.len()];
    for start in 0..nodes.len() {
        let mut current = Some(start);
        while let Some(index) = current.filter(|&index| visited_from[index].is_none()) {
            visited_from[index] = Some(start);
            current = nodes[index].parent;
        }
        if let Some(first) = current
            && visited_from[first] == Some(start)
            && !nodes[first].is_suppressed
        {
            let cycle = std::iter::successors(Some(first), |&index| nodes[index].parent.filter(|&next| next != first));
            let cycle = cycle.take(MAX_LISTED_CYCLE_LENGTH).chain([first]);
            let ids: Vec<&str> = cycle.map(|index| &*nodes[index].source_id).collect();
            let error = value_error([key("parent")], format_args!("the parents form a cycle: {}", ids.join(" -> ")));
            nodes[first].report(&EntityError::in_entity(error), errors);
        }
    }
}
