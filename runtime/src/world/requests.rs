//! Handles the gameplay calls that cross the ABI as an encoded [`Request`].

use super::error::{Result, WorldError};
use super::picking::pick_entity;
use super::presentation::Presentation;
use super::report::{Diagnostic, LogLine, SentMessage};
use super::spawner::Instantiation;
use super::state::State;
use super::validation::validate_component;
use crate::limits::MESSAGES_PER_TICK;
use crate::scene::Simulation;
use faset_gameplay::abi::{BehaviorState, Instance, LogLevel, Request};
use faset_gameplay::serialization::{UnknownName, Value, encode};
use faset_gameplay::{Component, Entity};
use std::fmt::Display;
use std::sync::Arc;

/// Whether `request` can change the state, as opposed to reading it or adding to the tick's report.
pub(super) fn changes_state(request: &Request) -> bool {
    match request {
        Request::Id(_)
        | Request::Name(_)
        | Request::IsDoomed(_)
        | Request::Parent(_)
        | Request::Children(_)
        | Request::Get(..)
        | Request::JointState(_)
        | Request::UnderPointer
        | Request::Part(..)
        | Request::Carried
        | Request::StartingState(..)
        | Request::Draw(_)
        | Request::Log(..)
        | Request::Diagnose { .. } => false,
        Request::Set(..)
        | Request::Spawn(_)
        | Request::Add(..)
        | Request::Remove(..)
        | Request::Destroy(_)
        | Request::Instantiate { .. }
        | Request::DestroyInstance(_)
        | Request::Configure(..)
        | Request::LoadScene { .. }
        | Request::SetGravity(_)
        | Request::Freeze(_)
        | Request::Quit
        | Request::Send { .. } => true,
    }
}

pub(super) struct RequestHandler<'a, 'frame> {
    pub state: &'a mut State,
    /// Set in `late_update`.
    pub presentation: Option<&'a mut (dyn Presentation + 'frame)>,
    pub caller: Instance,
    /// While collisions are delivered, the ids of destroyed entities can be read.
    pub is_delivering_collisions: bool,
}

impl RequestHandler<'_, '_> {
    /// Returns the encoded response, which is empty for a request that has none.
    pub fn handle_request(&mut self, request: Request) -> Result<Vec<u8>> {
        let state = &mut *self.state;
        let mut response = Vec::new();
        match request {
            Request::Id(entity) => response = encode(self.get_id(entity)?),
            Request::Name(entity) => {
                let record = state.entities.require(entity)?;
                response = encode(&record.name.as_deref().unwrap_or(record.address()));
            }
            Request::IsDoomed(entity) => response = encode(&state.entities.is_destroy_queued(entity)),
            Request::Parent(entity) => response = encode(&state.entities.require(entity)?.parent),
            Request::Children(entity) => response = encode(&Vec::from_iter(state.entities.require(entity)?.children())),
            Request::Get(entity, type_name) => response = encode(&state.get_component(entity, type_name)?),
            Request::JointState(entity) => {
                let record = state.entities.require(entity)?;
                let joint_state = state.bodies.physics().joint_state(entity);
                response = encode(&joint_state.ok_or_else(|| WorldError::NoJoint { id: record.to_address() })?);
            }
            Request::UnderPointer => {
                response = encode(&pick_entity(&state.entities, &state.bodies, &state.input.pointer))
            }
            Request::Part(member, source_id) => response = encode(&self.find_part(member, source_id)?),
            Request::Carried => response = encode(&state.carried),
            Request::StartingState(entity, name) => {
                response = encode(&Value::Bytes(self.get_initial_state(entity, name)?.into()));
            }
            Request::Spawn(bundle) => response = encode(&state.spawner().spawn_bundle(self.caller, bundle)?),
            Request::Instantiate { id, source: path, pose, velocity } => {
                response =
                    encode(&state.spawner().instantiate(self.caller, Instantiation { id, path, pose, velocity })?);
            }

            Request::Set(entity, component) => self.set_component(entity, component)?,
            Request::Add(entity, bundle) => state.spawner().queue_add(self.caller, entity, bundle)?,
            Request::Remove(entity, type_name) => state.spawner().queue_remove(entity, type_name)?,
            Request::Destroy(entity) => state.spawner().queue_destroy(entity),
            Request::DestroyInstance(member) => state.spawner().queue_destroy_instance(member),
            Request::Configure(entity, behavior) => self.set_initial_state(entity, behavior)?,
            Request::LoadScene { path, carried } => {
                let scene = state.edition.load_scene(path.unwrap_or(&state.scene.file))?;
                state.commands.replace_scene_load(scene.file.clone(), carried);
            }
            Request::SetGravity(gravity) => state.set_simulation(Simulation { gravity, ..state.simulation() })?,
            Request::Freeze(is_frozen) => state.is_frozen = is_frozen,
            Request::Quit => state.has_quit = true,
            Request::Draw(drawing) => state.report.drawings.push(drawing),
            Request::Send { to, name, fields } => self.record_message(to, name, fields)?,
            Request::Log(level, message) => self.add_log_line(level, message),
            Request::Diagnose { message, file, line } => self.add_diagnostic(message, file, line),
        }
        Ok(response)
    }

    /// Reports an error that the caller caused at `file` and `line`.
    #[cold]
    pub fn add_diagnostic(&mut self, message: impl Display, file: &str, line: u32) {
        let diagnostic = Diagnostic {
            behavior: self.caller_type_name(),
            file: Some(file.into()),
            line: Some(line),
            ..self.state.create_diagnostic(self.caller.entity, message)
        };
        self.state.report.diagnostics.push(diagnostic);
    }

    fn add_log_line(&mut self, level: LogLevel, message: &str) {
        let (entity, behavior) = (self.state.entities.id_of(self.caller.entity).cloned(), self.caller_type_name());
        let path = self.state.entities.get(self.caller.entity).and_then(|record| record.path.clone());
        self.state.report.logs.push(LogLine { level, entity, path, behavior, message: message.into() });
    }

    fn caller_type_name(&self) -> Option<Arc<str>> {
        self.state.edition.library().names().get(self.caller.type_index as usize).cloned()
    }

    fn get_id(&self, entity: Entity) -> Result<&Arc<str>> {
        match self.state.entities.id_of(entity) {
            Some(id) if self.is_delivering_collisions => Ok(id),
            _ => Ok(&self.state.entities.require(entity)?.id),
        }
    }

    fn set_component(&mut self, entity: Entity, component: Component) -> Result {
        let Some(presentation) = &mut self.presentation else {
            return self.state.component_editor().set_component(entity, component);
        };
        if matches!(component, Component::Transform(_) | Component::RigidBody(_) | Component::Joint(_)) {
            return Err(WorldError::ShowNonVisual);
        }
        validate_component(&component, self.state.entities.require(entity)?.to_context(self.state.dimension()))?;
        presentation.override_component(entity, component);
        Ok(())
    }

    /// Validates a message and adds it to the report. The library delivers it.
    fn record_message(&mut self, recipient: Entity, name: &str, fields: &[u8]) -> Result {
        let record = self.state.entities.require(recipient)?;
        if record.is_pending {
            return Err(WorldError::NotStarted { id: record.to_address() });
        }
        let messages = &mut self.state.report.messages;
        if messages.len() >= MESSAGES_PER_TICK {
            return Err(WorldError::TooManyMessages);
        }
        messages.push(SentMessage {
            from: self.caller.entity,
            to: recipient,
            name: name.into(),
            fields: fields.into(),
        });
        Ok(())
    }

    /// The entity with the id `source_id` in the template that `member` was instantiated from.
    fn find_part(&self, member: Entity, source_id: &str) -> Result<Entity> {
        // In a template that is played as a scene, the parts have their source ids.
        let Some(membership) = &self.state.entities.require(member)?.membership else {
            return self.state.require_address(source_id);
        };
        let members = &membership.instance.members;
        let Some((_, scene_id)) = members.iter().find(|(id, _)| &**id == source_id) else {
            return Err(UnknownName::new("part", source_id, members.iter().map(|(id, _)| &**id)).into());
        };
        let part = membership.find_member(&self.state.entities, scene_id);
        part.ok_or_else(|| WorldError::DestroyedPart { source_id: source_id.into() })
    }

    fn get_initial_state(&self, entity: Entity, name: &str) -> Result<&[u8]> {
        let record = self.state.entities.require(entity)?;
        let Some(slot) = record.find_behavior(name) else {
            return Err(WorldError::MissingBehavior { id: record.to_address(), name: name.into() });
        };
        slot.initial_state.as_deref().ok_or_else(|| WorldError::AlreadyStarted { id: record.to_address() })
    }

    fn set_initial_state(&mut self, entity: Entity, behavior: BehaviorState) -> Result {
        self.get_initial_state(entity, &behavior.name)?;
        self.state.entities.update(entity, |record| record.set_initial_state(&behavior.name, &behavior.state));
        Ok(())
    }
}
