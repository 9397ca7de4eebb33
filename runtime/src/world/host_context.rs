//! The host side of the ABI: answers the calls that callbacks make during one phase.
//!
//! Each frequent call has its own function. The others arrive encoded, and go to a [`RequestHandler`].

use super::error::{Result, WorldError};
use super::presentation::Presentation;
use super::queries::{QueryKind, run_query};
use super::report::{Report, Submission};
use super::requests::{RequestHandler, changes_state};
use super::state::State;
use super::timings::BehaviorTimes;
use super::validation::validate_transform;
use crate::input::{ActionKind, find_action};
use faset_gameplay::abi::{Host, Instance, Phase, Request, Sink, Slice, Str, TransformSpace};
use faset_gameplay::glam::Vec3;
use faset_gameplay::serialization;
use faset_gameplay::{Button, Contact, Entity, Hit, Intent, Motion, Query, Transform};
use std::time::Duration;

/// A call that can change the state.
#[derive(Clone)]
pub(crate) struct LoggedCall {
    pub caller: Instance,
    /// The encoded arguments.
    pub arguments: Vec<u8>,
}

pub(crate) type CallLog = Vec<LoggedCall>;

pub(super) struct HostContext<'a> {
    state: &'a mut State,
    /// Set in `late_update`, whose writes go here and not to the state.
    presentation: Option<&'a mut dyn Presentation>,
    is_delivering_collisions: bool,
    times: Option<&'a mut BehaviorTimes>,
    call_log: Option<&'a mut CallLog>,
    last_error: Option<WorldError>,
    /// Reused between calls.
    contact_buffer: Vec<Contact>,
    hit_buffer: Vec<Hit>,
}

impl<'a> HostContext<'a> {
    pub fn for_tick(
        state: &'a mut State,
        phase: &Phase,
        times: Option<&'a mut BehaviorTimes>,
        call_log: Option<&'a mut CallLog>,
    ) -> Self {
        Self { is_delivering_collisions: matches!(phase, Phase::Collisions(_)), times, call_log, ..Self::new(state) }
    }

    pub fn for_frame(state: &'a mut State, presentation: &'a mut dyn Presentation) -> Self {
        Self { presentation: Some(presentation), ..Self::new(state) }
    }

    fn new(state: &'a mut State) -> Self {
        Self {
            state,
            presentation: None,
            is_delivering_collisions: false,
            times: None,
            call_log: None,
            last_error: None,
            contact_buffer: Vec::new(),
            hit_buffer: Vec::new(),
        }
    }

    /// Converts `result` to the ABI's convention: true with the value in `output`, or false with `last_error` set.
    #[inline]
    fn return_value<T>(&mut self, result: Result<T>, output: &mut T) -> bool {
        match result {
            Ok(value) => {
                *output = value;
                true
            }
            Err(error) => self.fail(error),
        }
    }

    #[inline]
    fn return_status(&mut self, result: Result) -> bool {
        self.return_value(result, &mut ())
    }

    #[cold]
    fn fail(&mut self, error: WorldError) -> bool {
        self.last_error = Some(error);
        false
    }

    #[inline]
    fn log_call(&mut self, caller: &Instance, encode_arguments: impl FnOnce() -> Vec<u8>) {
        if let Some(call_log) = &mut self.call_log {
            call_log.push(LoggedCall { caller: *caller, arguments: encode_arguments() });
        }
    }

    /// Whether the scene has the action `name` of that kind. If not, it adds a diagnostic at `file` and `line`.
    #[inline]
    fn check_action(&mut self, caller: &Instance, name: Str, kind: ActionKind, file: Str, line: u32) -> bool {
        let State { scene, read_actions, .. } = self.state;
        let result = find_action(&scene.actions, name.get()).and_then(|action| {
            if !read_actions.contains(&action.name) {
                read_actions.push(action.name.clone());
            }
            action.require_kind(kind)
        });
        result.map_err(|error| self.request_handler(caller).add_diagnostic(error, file.get(), line)).is_ok()
    }

    fn request_handler(&mut self, caller: &Instance) -> RequestHandler<'_, 'a> {
        RequestHandler {
            state: self.state,
            presentation: self.presentation.as_deref_mut(),
            caller: *caller,
            is_delivering_collisions: self.is_delivering_collisions,
        }
    }
}

impl Host for HostContext<'_> {
    fn last_error(&mut self, mut message: Sink<u8>) {
        debug_assert!(self.last_error.is_some(), "a library asks only after a call has failed");
        message.extend(self.last_error.as_ref().map_or_default(WorldError::to_string).as_bytes());
    }

    fn is_alive(&mut self, entity: Entity) -> bool {
        self.state.entities.get(entity).is_some()
    }

    fn find(&mut self, address: Str) -> Entity {
        self.state.entities.find_by_address(&self.state.scene, address.get()).unwrap_or(Entity::NONE)
    }

    fn velocity(&mut self, entity: Entity, velocity: &mut Vec3) -> bool {
        self.return_value(self.state.bodies.velocity(&self.state.entities, entity), velocity)
    }

    fn grounded(&mut self, entity: Entity, is_grounded: &mut bool) -> bool {
        self.return_value(self.state.bodies.is_grounded(&self.state.entities, entity), is_grounded)
    }

    fn motion(&mut self, entity: Entity, motion: &mut Motion) -> bool {
        self.return_value(self.state.bodies.motion(&self.state.entities, entity), motion)
    }

    fn contacts(&mut self, entity: Entity, mut contacts: Sink<Contact>) -> bool {
        self.contact_buffer.clear();
        let result = self.state.bodies.collect_contacts(&self.state.entities, entity, &mut self.contact_buffer);
        contacts.extend(&self.contact_buffer);
        self.return_status(result)
    }

    fn transform(&mut self, entity: Entity, space: TransformSpace, transform: &mut Transform) -> bool {
        let state = &*self.state;
        let result = state.entities.require(entity).map(|record| match (space, &self.presentation) {
            (TransformSpace::Local, _) => state.transforms().local(entity, record),
            (TransformSpace::Presented, Some(presentation)) => presentation.presented_transform(state, entity),
            (TransformSpace::Presented | TransformSpace::World, _) => state.transforms().world(entity, record),
        });
        self.return_value(result, transform)
    }

    fn set_transform(&mut self, caller: &Instance, entity: Entity, _: TransformSpace, transform: &Transform) -> bool {
        self.log_call(caller, || serialization::encode(&(entity, transform)));
        let result = match &mut self.presentation {
            Some(presentation) => self.state.entities.require(entity).and_then(|record| {
                validate_transform(transform, record)?;
                presentation.override_transform(entity, *transform);
                Ok(())
            }),
            None => self.state.component_editor().set_transform(entity, *transform),
        };
        self.return_status(result)
    }

    fn submit(&mut self, caller: &Instance, entity: Entity, intent: &Intent) -> bool {
        self.log_call(caller, || serialization::encode(&(entity, intent)));
        let State { bodies, entities, report, .. } = self.state;
        let result = bodies.submit(entities, &mut report.intents, Submission { entity, by: *caller, intent: *intent });
        self.return_status(result)
    }

    fn query(&mut self, query: &Query, is_cast: bool, mut hits: Sink<Hit>) -> bool {
        let State { bodies, entities, report, .. } = self.state;
        let kind = if is_cast { QueryKind::Cast } else { QueryKind::Overlap };
        self.hit_buffer.clear();
        let result = run_query(entities, bodies, query, kind, &mut self.hit_buffer);
        if result.is_ok() && report.queries.len() < Report::MAX_QUERIES {
            report.queries.push((*query, self.hit_buffer.first().copied()));
        }
        hits.extend(&self.hit_buffer);
        self.return_status(result)
    }

    fn axis(&mut self, caller: &Instance, name: Str, file: Str, line: u32) -> f32 {
        let is_valid = self.check_action(caller, name, ActionKind::Axis, file, line);
        if is_valid { self.state.input.axis(name.get()) } else { 0.0 }
    }

    fn button(&mut self, caller: &Instance, name: Str, file: Str, line: u32) -> Button {
        let is_valid = self.check_action(caller, name, ActionKind::Button, file, line);
        if is_valid { self.state.input.button(name.get()) } else { Button::default() }
    }

    fn random(&mut self, caller: &Instance) -> u64 {
        self.log_call(caller, Vec::new);
        let State { entities, edition, scene, .. } = self.state;
        let name = edition.library().type_name(caller.type_index);
        entities.update_random_stream(caller.entity, name, |stream| stream.next_u64(scene.seed))
    }

    fn request(&mut self, caller: &Instance, encoded: Slice<u8>, mut response: Sink<u8>) -> bool {
        let request: Request = match serialization::decode(encoded.get()) {
            Ok(request) => request,
            Err(error) => return self.fail(WorldError::MalformedRequest(error.to_string().into())),
        };
        if changes_state(&request) {
            self.log_call(caller, || encoded.get().to_vec());
        }
        let result = self.request_handler(caller).handle_request(request);
        self.return_status(result.map(|bytes| response.extend(&bytes)))
    }

    fn record_time(&mut self, type_index: u32, nanoseconds: u64) {
        if let Some(times) = &mut self.times {
            times.add(type_index, Duration::from_nanos(nanoseconds));
        }
    }
}
