//! Validates and applies edits: the changes that come from a replay, the console or the debugger.

use super::behaviors::Behaviors;
use super::error::{Result, WorldError};
use super::lifecycle::Lifecycle;
use super::placeholders::resolve_value;
use super::state::State;
use super::validation::validate_component;
use crate::edit::Edit;
use crate::input::validate_action_value;
use crate::jsonc::ValueErrors;
use crate::scene::{BuiltinType, SceneEntity, parse_entity, set_behavior_field, set_component_field};
use faset_gameplay::abi::{ExecutionOrder, Instance};
use faset_gameplay::serialization::{self, UnknownName, Value};
use faset_gameplay::{Component, Entity, Intent, Transform};

/// Checks `edit` as far as is possible before its tick.
pub(super) fn validate_edit(state: &State, behaviors: &Behaviors, edit: &Edit) -> Result {
    let validate_intent =
        |address, intent| state.bodies.validate(&state.entities, state.require_address(address)?, intent).map(drop);
    match edit {
        Edit::Input { action, value } => Ok(validate_action_value(&state.scene.actions, action, *value).map(drop)?),
        Edit::Pointer(_) => Ok(()),
        Edit::Teleport { entity, .. } | Edit::Destroy { entity } => state.require_address(entity).map(drop),
        Edit::Impulse { entity, value, .. } => validate_intent(entity, Intent::Impulse(*value)),
        Edit::Velocity { entity, value } => validate_intent(entity, Intent::Velocity(*value)),
        Edit::Spawn(entity) => parse_spawn(state, entity).map(drop),
        Edit::Set { entity, component, field, value } => {
            compute_field_change(state, behaviors, state.require_address(entity)?, component, field, value).map(drop)
        }
        Edit::Simulation { gravity, physics_substeps } => {
            Ok(ValueErrors::check(state.simulation().with_overrides(*gravity, *physics_substeps).validate())?)
        }
    }
}

pub(super) fn apply_edit(lifecycle: &mut Lifecycle, edit: &Edit) -> Result {
    // Consecutive spawns and destroys form one batch, so that a joint can be spawned before its bodies are committed.
    if !matches!(edit, Edit::Spawn(_) | Edit::Destroy { .. }) {
        lifecycle.commit_physics();
    }
    let Lifecycle { state, behaviors, .. } = lifecycle;
    match edit {
        Edit::Input { action, value } => state.input.set_action(action, *value),
        Edit::Pointer(pointer) => state.input.pointer = *pointer,
        Edit::Teleport { entity, position, rotation } => {
            let entity = state.require_address(entity)?;
            let old = state.transforms().local(entity, state.entities.require(entity)?);
            let new = Transform { position: *position, rotation: rotation.unwrap_or(old.rotation), ..old };
            state.component_editor().force_component(entity, new.into())?;
        }
        &Edit::Impulse { ref entity, value: impulse, point } => {
            let entity = state.require_address(entity)?;
            let intent = point.map_or(Intent::Impulse(impulse), |point| Intent::ImpulseAt { impulse, point });
            state.component_editor().submit_edit(entity, intent)?;
        }
        Edit::Velocity { entity, value } => {
            let entity = state.require_address(entity)?;
            state.component_editor().submit_edit(entity, Intent::Velocity(*value))?;
        }
        Edit::Spawn(entity) => {
            let source = parse_spawn(state, entity)?;
            lifecycle.spawn_from_edit(source)?;
        }
        Edit::Destroy { entity } => {
            // Destroying an entity twice is not an error.
            if let Some(entity) = state.entities.find_by_address(&state.scene, entity) {
                lifecycle.destroy_subtree(entity);
            }
        }
        Edit::Set { entity, component, field, value } => {
            let entity = state.require_address(entity)?;
            match compute_field_change(state, behaviors, entity, component, field, value)? {
                FieldChange::Component(component) => state.component_editor().force_component(entity, component)?,
                FieldChange::Behavior { instance, fields } => set_behavior_state(state, behaviors, instance, &fields)?,
            }
        }
        Edit::Simulation { gravity, physics_substeps } => {
            state.set_simulation(state.simulation().with_overrides(*gravity, *physics_substeps))?;
        }
    }
    Ok(())
}

fn parse_spawn(state: &State, entity: &Value) -> Result<SceneEntity> {
    let source = parse_entity(entity, state.dimension(), state.edition.library())?;
    state.commands.check_capacity(1)?;
    state.entities.check_capacity(1)?;
    if !source.id.is_empty() {
        state.entities.check_id_available(&source.id)?;
    }
    Ok(source)
}

/// The validated result of an [`Edit::Set`].
enum FieldChange {
    Component(Component),
    Behavior { instance: Instance, fields: Value },
}

fn compute_field_change(
    state: &State,
    behaviors: &Behaviors,
    entity: Entity,
    type_name: &str,
    field: &str,
    value: &Value,
) -> Result<FieldChange> {
    let (record, dimension) = (state.entities.require(entity)?, state.dimension());
    if let Some(builtin) = BuiltinType::find(type_name)
        && let Some(component) = state.get_live_component(entity, builtin.type_name)?
    {
        let component = set_component_field(&component, field, value, dimension)?;
        validate_component(&component, record.to_context(dimension))?;
        if let Component::RigidBody(body) = &component {
            // A static body rejects a velocity.
            for intent in [Intent::Velocity(body.linear_velocity), Intent::AngularVelocity(body.angular_velocity)] {
                state.bodies.validate(&state.entities, entity, intent)?;
            }
        }
        return Ok(FieldChange::Component(component));
    }
    let (Some(type_index), Some(mut fields)) =
        (state.edition.library().type_index(type_name), get_behavior_state(state, behaviors, entity, type_name))
    else {
        let known_names =
            record.components.iter().map(|component| component.type_name()).chain(record.behavior_names());
        let cause = UnknownName::new("component", type_name, known_names).into();
        return Err(WorldError::UnknownComponent { id: record.to_address(), cause });
    };
    set_behavior_field(&mut fields, field, value);
    let parsed = behaviors.instances().deserialize_fields(type_index, dimension, &fields);
    let fields = parsed.value.filter(|_| parsed.errors.is_empty()).ok_or(ValueErrors(parsed.errors))?;
    let references = parsed.references.iter().map(|reference| state.require_address(&reference.id));
    let fields = resolve_value(&fields, &references.collect::<Result<Vec<_>>>()?);
    Ok(FieldChange::Behavior { instance: Instance { entity, type_index }, fields })
}

/// The state of the behavior `name`, whether or not it has started.
fn get_behavior_state(state: &State, behaviors: &Behaviors, entity: Entity, name: &str) -> Option<Value> {
    match &state.entities.get(entity)?.find_behavior(name)?.initial_state {
        Some(encoded) => serialization::decode(encoded).ok(),
        None => {
            let mut states = behaviors.decode_states(state, entity).into_iter();
            states.find_map(|(type_name, fields)| (type_name == name).then_some(fields))
        }
    }
}

fn set_behavior_state(state: &mut State, behaviors: &Behaviors, instance: Instance, fields: &Value) -> Result {
    let record = state.entities.require(instance.entity)?;
    let name = state.edition.library().type_name(instance.type_index);
    let slot = record.find_behavior(name).expect("the change was computed from this behavior");
    let encoded = serialization::encode(fields);
    if slot.initial_state.is_some() {
        state.entities.update(instance.entity, |record| record.set_initial_state(name, &encoded));
    } else {
        behaviors.instances().insert(instance, ExecutionOrder(record.order, slot.order), &encoded)?;
    }
    Ok(())
}
