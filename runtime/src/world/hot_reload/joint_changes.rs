//! Recreates the joints whose geometry the author changed.
//!
//! A joint's local frames come from the poses that its bodies have when it is attached. To get those of a fresh load,
//! the bodies return to their poses in the file. So do the bodies that are jointed to them in turn, because otherwise
//! the solver would pull the assembly together by force.

use super::entity_changes::copy_velocities;
use super::file_diff::get_joint_body_ids;
use super::scope::Scope;
use super::warnings::Warnings;
use crate::scene::SceneEntity;
use crate::world::command_queue::Command;
use crate::world::error::Result;
use crate::world::joints::connected_bodies;
use crate::world::state::State;
use faset_gameplay::{BodyType, Builtin, Component, ComponentType, Entity, Joint, RigidBody, Transform};
use rustc_hash::{FxHashMap, FxHashSet};

/// The entities whose joints are out of physics while a file's changes are applied.
pub(super) struct MovedJoints(FxHashSet<Entity>);

impl MovedJoints {
    pub fn detach(state: &mut State, scope: Scope) -> Self {
        let entities: Vec<_> =
            get_moved_sources(scope).filter_map(|source| scope.find_member(state, &source.id)).collect();
        for &entity in &entities {
            state.joints().detach(entity);
        }
        Self(entities.into_iter().collect())
    }

    pub fn contains(&self, entity: Entity) -> bool {
        self.0.contains(&entity)
    }

    /// Resets the assemblies of the moved and the new joints, and attaches those joints.
    pub fn attach(self, state: &mut State, scope: Scope, warnings: &mut Warnings) {
        let joints: Vec<_> = get_moved_sources(scope)
            .filter_map(|source| Some((find_live_joint(state, scope, source)?, source)))
            .collect();
        for source in collect_assemblies(state, scope, joints.iter().map(|&(_, source)| source)) {
            if let Err(error) = reset_body(state, scope, source) {
                warnings.add(&scope.to_address(source), error);
            }
        }
        for (entity, source) in joints {
            // A pending entity's joint is attached when it becomes active.
            let Some(joint) = state.entities.get_active(entity).and_then(|record| record.get::<Joint>()) else {
                continue;
            };
            if connected_bodies(joint).any(|body| state.entities.get(body).is_some_and(|record| record.is_pending)) {
                state.commands.push(Command::AttachJoint(entity));
            } else if let Err(error) = state.joints().attach(entity) {
                warnings.add(&scope.to_address(source), error);
            }
        }
    }
}

fn get_moved_sources<'a>(scope: Scope<'a>) -> impl Iterator<Item = &'a SceneEntity> {
    scope.diff.moved_joints.iter().map(move |&index| &scope.diff.new.entities()[index])
}

/// The entity of `source`, unless play has broken or removed its joint.
fn find_live_joint(state: &State, scope: Scope, source: &SceneEntity) -> Option<Entity> {
    scope
        .find_member(state, &source.id)
        .filter(|&entity| state.entities.get(entity).is_some_and(|record| record.get::<Joint>().is_some()))
}

/// The bodies that `joints` connect, and those that are connected to them by other joints. A static body joins nothing.
fn collect_assemblies<'a>(
    state: &State,
    scope: Scope<'a>,
    joints: impl Iterator<Item = &'a SceneEntity>,
) -> Vec<&'a SceneEntity> {
    let mut stack: Vec<_> = joints.flat_map(get_joint_body_ids).collect();
    if stack.is_empty() {
        return Vec::new();
    }
    let mut joints_by_body: FxHashMap<&str, Vec<&SceneEntity>> = FxHashMap::default();
    for joint in scope.diff.new.entities() {
        for id in get_joint_body_ids(joint).filter(|_| find_live_joint(state, scope, joint).is_some()) {
            joints_by_body.entry(id).or_default().push(joint);
        }
    }
    let mut bodies = Vec::new();
    while let Some(id) = stack.pop() {
        let (Some(joints), Some(source)) = (joints_by_body.remove(&**id), scope.diff.new.get(id)) else { continue };
        if source.components.iter().find_map(RigidBody::of).is_some_and(|body| body.body_type != BodyType::Static) {
            stack.extend(joints.into_iter().flat_map(get_joint_body_ids));
        }
        bodies.push(source);
    }
    bodies
}

/// Returns a body to its pose and its velocities in the file.
fn reset_body(state: &mut State, scope: Scope, source: &SceneEntity) -> Result {
    let Some(entity) = scope.find_member(state, &source.id) else { return Ok(()) };
    let initial = scope.resolve(state, source);
    if let Some(record) = state.entities.get_active(entity).filter(|record| record.body().is_some())
        && let Some(initial_body) = initial.components.iter().find_map(RigidBody::of)
        && let Some(Component::RigidBody(mut body)) = state.get_component(entity, RigidBody::TYPE_NAME)?
    {
        let transform = Transform { scale: record.transform.scale, ..initial.transform };
        copy_velocities(initial_body, &mut body);
        state.component_editor().replace_body(entity, transform, &body)?;
    }
    Ok(())
}
