//! Applies the differences in one file to its entities.

use super::behavior_changes::apply_behavior_changes;
use super::file_diff::get_joint_body_ids;
use super::joint_changes::MovedJoints;
use super::scope::{Resolved, Scope};
use super::warnings::Warnings;
use crate::scene::{EntityContext, SceneEntity};
use crate::world::error::{Result, WorldError};
use crate::world::lifecycle::Lifecycle;
use crate::world::merge::merge_typed;
use crate::world::state::State;
use crate::world::validation::validate_component;
use faset_gameplay::{BodyType, Builtin, Component, ComponentType, Entity, Joint, RigidBody, Transform};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// An entity that both versions have, and that play has not destroyed.
#[derive(Clone, Copy)]
pub(super) struct Change<'a> {
    pub entity: Entity,
    pub old: &'a SceneEntity,
    pub new: &'a SceneEntity,
}

pub(super) fn apply_file_changes(lifecycle: &mut Lifecycle, scope: Scope, warnings: &mut Warnings) {
    let diff = scope.diff;
    let to_change = |&index: &usize| {
        let new = &diff.new.entities()[index];
        Some(Change { entity: scope.find_member(lifecycle.state, &new.id)?, old: diff.old.get(&new.id)?, new })
    };
    let changes: Vec<_> = diff.changed.iter().filter_map(to_change).collect();

    // Old links go first, so that removing a body or a parent takes nothing with it that the new version keeps.
    let moved_joints = MovedJoints::detach(lifecycle.state, scope);
    for &Change { entity, old, new } in &changes {
        if has_component(old, Joint::TYPE_NAME) && !has_component(new, Joint::TYPE_NAME) {
            lifecycle.state.joints().remove(entity);
        }
        if old.parent != new.parent {
            lifecycle.state.entities.set_parent(entity, None);
        }
    }
    for &index in &diff.removed {
        if let Some(entity) = scope.find_member(lifecycle.state, &diff.old.entities()[index].id) {
            lifecycle.state.spawner().queue_destroy(entity);
        }
    }
    spawn_added_entities(lifecycle.state, scope, warnings);
    for &change in &changes {
        if let Err(error) = apply_change(lifecycle, scope, change, &moved_joints) {
            warnings.add(&scope.to_address(change.new), error);
        }
        apply_behavior_changes(lifecycle.state, scope, change);
    }
    moved_joints.attach(lifecycle.state, scope, warnings);
    if diff.is_reordered {
        restore_order(lifecycle.state, scope);
        refresh_spawned_members(lifecycle.state, scope);
    }
}

/// A spawned instance lists all entities of its file, so that list changes even for the entities that do not.
fn refresh_spawned_members(state: &mut State, scope: Scope) {
    for source in scope.diff.new.entities().iter().filter(|_| scope.origin.spawned().is_some()) {
        if let Some(entity) = scope.find_member(state, &source.id) {
            state.entities.update(entity, |record| record.membership = scope.origin.create_membership(source));
        }
    }
}

fn find_by_type<'a>(components: &'a [Component], type_name: &str) -> Option<&'a Component> {
    components.iter().find(|component| component.type_name() == type_name)
}

fn has_component(source: &SceneEntity, type_name: &str) -> bool {
    find_by_type(&source.components, type_name).is_some()
}

fn spawn_added_entities(state: &mut State, scope: Scope, warnings: &mut Warnings) {
    let added = scope.diff.added.iter().map(|&index| &scope.diff.new.entities()[index]);
    let mut added: Vec<_> =
        added.filter(|source| state.entities.check_id_available(&scope.to_world_id(source)).is_ok()).collect();
    // An entity whose parent or jointed body is destroyed is left out, and so is each that needs it in turn.
    loop {
        let ids: FxHashSet<&str> = added.iter().map(|source| &*source.id).collect();
        added.retain(|source| {
            let mut links = source.parent.iter().chain(get_joint_body_ids(source));
            let missing = links.find(|id| !ids.contains(&***id) && scope.find_reference(state, id).is_none());
            if let Some(id) = missing {
                let address = scope.diff.new.get(id).map_or_else(|| id.to_string(), |other| scope.to_address(other));
                warnings.add(&scope.to_address(source), format_args!("not added: {address:?} does not exist any more"));
            }
            missing.is_none()
        });
        if added.len() == ids.len() {
            break;
        }
    }
    if added.is_empty() {
        return;
    }
    let ids: FxHashSet<&str> = added.iter().map(|source| &*source.id).collect();
    let mut added: Vec<_> = added.into_iter().cloned().collect();
    // A behavior's reference to a destroyed entity becomes `Entity::NONE`.
    for reference in added.iter_mut().flat_map(|source| &mut source.references) {
        if !ids.contains(&**reference) && scope.find_reference(state, reference).is_none() {
            *reference = Arc::default();
        }
    }
    let mut spawner = state.spawner();
    match spawner.spawn_scene_entities(&added, scope.origin) {
        Ok(entities) => entities.into_iter().for_each(|entity| spawner.queue_activation(entity)),
        Err(error) => {
            added.iter().for_each(|source| warnings.add(&scope.to_address(source), format_args!("not added: {error}")));
        }
    }
}

/// Gives the entities the order that they have in the file. The scene's come before all that gameplay has spawned.
fn restore_order(state: &mut State, scope: Scope) {
    let sources = scope.diff.new.entities().iter();
    let mut sequence: Vec<_> = sources.filter_map(|source| scope.find_member(state, &source.id)).collect();
    let members: FxHashSet<_> = sequence.iter().copied().collect();
    if scope.origin.spawned().is_none() {
        let mut others: Vec<_> = state.entities.iter().filter(|(entity, _)| !members.contains(entity)).collect();
        others.sort_by_key(|(_, record)| record.order);
        sequence.extend(others.into_iter().map(|(entity, _)| entity));
    }
    state.entities.reorder(&sequence);
}

/// Applies the changes to an entity's name, parent and built-in components.
fn apply_change(lifecycle: &mut Lifecycle, scope: Scope, change: Change, moved_joints: &MovedJoints) -> Result {
    let Change { entity, old: old_source, new: new_source } = change;
    let [old, new] = [old_source, new_source].map(|source| scope.resolve(lifecycle.state, source));
    lifecycle.state.entities.update(entity, |record| {
        record.name = scope.origin.create_name(new_source);
        record.membership = scope.origin.create_membership(new_source);
    });
    for type_name in old.components.iter().map(Component::type_name).filter(|name| !has_component(new_source, name)) {
        if type_name == RigidBody::TYPE_NAME && lifecycle.state.entities.require(entity)?.is_pending {
            lifecycle.state.bodies.remove_pending(entity);
        }
        lifecycle.remove_component(entity, type_name);
    }

    let state = &mut *lifecycle.state;
    let mut transform = state.transforms().local(entity, state.entities.require(entity)?);
    if old_source.parent == new_source.parent {
        transform = merge_typed(&old.transform, &new.transform, &transform);
    } else {
        set_parent(state, scope, entity, new_source)?;
        transform = new.transform;
    }
    for component in new.components.iter().filter(|component| RigidBody::of(component).is_none()) {
        let Some(merged) = merge_component(state, entity, &old, component)? else { continue };
        let record = state.entities.require(entity)?;
        let is_joint_detached = Joint::of(&merged).is_some() && moved_joints.contains(entity);
        if is_joint_detached || record.find_component(merged.type_name()).is_none() {
            let tick = state.clock.tick();
            state.entities.update(entity, |record| record.insert_component(merged, tick));
        } else {
            state.component_editor().set_component(entity, merged)?;
        }
    }
    apply_body_change(state, entity, transform, &old, &new)
}

fn set_parent(state: &mut State, scope: Scope, entity: Entity, source: &SceneEntity) -> Result {
    let Some(parent_id) = &source.parent else { return Ok(()) };
    let parent = scope.find_reference(state, parent_id).map_or_else(|| state.require_address(parent_id), Ok)?;
    if let Ok(body) = state.bodies.require(&state.entities, entity) {
        // Gameplay has added a body, which must be a root. Validation has the message for that.
        let context = EntityContext { transform: &source.transform, has_parent: true, dimension: state.dimension() };
        return validate_component(&Component::RigidBody(body.clone()), context);
    }
    if state.entities.ancestors(parent).any(|(ancestor, _)| ancestor == entity) {
        return Err(WorldError::OwnParent { id: state.entities.require(entity)?.to_address() });
    }
    state.entities.set_parent(entity, Some(parent));
    Ok(())
}

/// The live component with the author's changes. `None` if the author did not change it, or play has removed it.
fn merge_component(state: &State, entity: Entity, old: &Resolved, new: &Component) -> Result<Option<Component>> {
    Ok(match find_by_type(&old.components, new.type_name()) {
        None => Some(new.clone()),
        Some(old) if old == new => None,
        Some(old) => state.get_live_component(entity, new.type_name())?.map(|live| merge_typed(old, new, &live)),
    })
}

/// Sets the transform and the body together, since a new shape may be valid only at the new scale.
fn apply_body_change(
    state: &mut State,
    entity: Entity,
    transform: Transform,
    old: &Resolved,
    new: &Resolved,
) -> Result {
    let new_body = find_by_type(&new.components, RigidBody::TYPE_NAME);
    let merged = new_body.map(|new_body| merge_component(state, entity, old, new_body)).transpose()?.flatten();
    let record = state.entities.require(entity)?;
    let live = state.get_live_component(entity, RigidBody::TYPE_NAME)?.filter(|_| record.body().is_some());
    let is_body_changed = merged.is_some();
    let Some(Component::RigidBody(mut body)) = merged.or(live) else {
        return state.component_editor().set_transform(entity, transform);
    };
    let initial = new_body.and_then(RigidBody::of).filter(|_| is_body_changed);
    // A static body has no velocity to keep.
    if let Some(initial) = initial.filter(|_| record.body().is_none_or(|body| body.body_type == BodyType::Static)) {
        copy_velocities(initial, &mut body);
    }
    if record.is_pending {
        state.entities.update(entity, |record| {
            record.transform = transform;
            record.insert_body(body.clone());
        });
        state.bodies.replace_pending(entity, body);
        return Ok(());
    }
    state.component_editor().replace_body(entity, transform, &body)?;
    if let Some(initial) = initial {
        copy_velocities(initial, &mut body);
        state.entities.update(entity, |record| record.insert_body(body));
    }
    if old.transform.pose() != new.transform.pose() {
        // The file's own joints are detached. Those that gameplay made would pull the body back to their old frames.
        for joint in state.entities.require(entity)?.joints.clone() {
            state.joints().attach(joint)?;
        }
    }
    Ok(())
}

pub(super) fn copy_velocities(source: &RigidBody, target: &mut Arc<RigidBody>) {
    let target = Arc::make_mut(target);
    (target.linear_velocity, target.angular_velocity) = (source.linear_velocity, source.angular_velocity);
}
