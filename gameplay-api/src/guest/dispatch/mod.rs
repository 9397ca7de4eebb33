//! Runs the callbacks of one phase.

use super::log;
use super::panic::{self, CaughtError};
use super::profiler::Profiler;
use super::registration::Callback;
use super::state_check;
use super::store::{Slot, Store, UpdatePhase};
use crate::abi::{CollisionDelivery, GameplayFunction, HostHandle, Instance, Phase, Request, TickContext};
use crate::{Entity, Frame, Game, View};
use std::collections::VecDeque;

#[cfg(test)]
mod tests;

pub(super) fn run_phase(store: &mut Store, host: &HostHandle, context: &TickContext, phase: &Phase) {
    let update_phase = match phase {
        Phase::FixedUpdate => Some(UpdatePhase::FixedUpdate),
        Phase::AfterStep => Some(UpdatePhase::AfterStep),
        Phase::LateUpdate(_) => Some(UpdatePhase::LateUpdate),
        Phase::Start(_) | Phase::Destroy(_) | Phase::Collisions(_) | Phase::Break(..) => None,
    };
    let create_view = || View { host, context, store, caller: Instance::default(), default_callback_type: None };
    if update_phase.is_none_or(|phase| !store.update_slots(phase).is_empty()) {
        panic::capture_panics(|| log::capture_lines(|| dispatch_callbacks(create_view(), phase)));
        store.clear_call_marker();
    }
    // These are the last phases of a tick.
    match phase {
        Phase::AfterStep => state_check::check_due_instances(create_view()),
        Phase::Start(instances) if context.tick == 0 => state_check::check_instances(create_view(), instances.get()),
        _ => {}
    }
    store.prune_update_lists();
}

fn dispatch_callbacks(view: View, phase: &Phase) {
    match *phase {
        Phase::Start(instances) => Dispatcher::new(view).call_instances(instances.get(), Callback::Start),
        Phase::Destroy(instances) => Dispatcher::new(view).call_instances(instances.get(), Callback::Destroy),
        Phase::FixedUpdate => Dispatcher::new(view).call_all(UpdatePhase::FixedUpdate, Callback::FixedUpdate),
        Phase::AfterStep => Dispatcher::new(view).call_all(UpdatePhase::AfterStep, Callback::AfterStep),
        Phase::Break(entity, force) => Dispatcher::new(view).call_entity(entity, Callback::Break(force)),
        Phase::Collisions(deliveries) => {
            let mut dispatcher = Dispatcher::new(view);
            for CollisionDelivery(entity, collision) in deliveries.get() {
                dispatcher.call_entity(*entity, Callback::Collision(collision));
            }
        }
        Phase::LateUpdate(delta) => run_late_update(Frame { view, delta }),
    }
}

fn run_late_update(mut frame: Frame) {
    let mut profiler = Profiler::new(frame.view.host, frame.view.context.is_profiling);
    for slot in frame.view.store.update_slots(UpdatePhase::LateUpdate) {
        let Some(behavior) = &*slot.behavior.borrow() else { continue };
        frame.view.caller = slot.instance;
        frame.view.store.mark_call(slot.instance, GameplayFunction::LateUpdate);
        profiler.enter_type(slot.instance.type_index);
        let result = panic::catch_errors(|| behavior.run_late_update(&mut frame, slot.instance.entity));
        forward_output(&frame.view, result.err());
        unsubscribe_if_default(&mut frame.view, UpdatePhase::LateUpdate, slot);
    }
}

/// Runs the callbacks that take a [`Game`], and delivers the messages that each one sends before the next one runs.
struct Dispatcher<'a> {
    game: Game<'a>,
    profiler: Profiler<'a>,
}

impl<'a> Dispatcher<'a> {
    fn new(view: View<'a>) -> Self {
        let profiler = Profiler::new(view.host, view.context.is_profiling);
        Self { game: Game { view, message_queue: VecDeque::new() }, profiler }
    }

    fn call_all(&mut self, phase: UpdatePhase, callback: Callback) {
        for slot in self.game.view.store.update_slots(phase) {
            self.call_slot(slot, callback);
            unsubscribe_if_default(&mut self.game.view, phase, slot);
            self.deliver_messages();
        }
    }

    fn call_instances(&mut self, instances: &[Instance], callback: Callback) {
        let store = self.game.view.store;
        for slot in instances.iter().filter_map(|&instance| store.find_slot(instance)) {
            self.call_slot(slot, callback);
            self.deliver_messages();
        }
    }

    fn call_entity(&mut self, entity: Entity, callback: Callback) {
        for slot in self.game.view.store.entity_slots(entity) {
            self.call_slot(slot, callback);
            self.deliver_messages();
        }
    }

    #[inline]
    fn deliver_messages(&mut self) {
        while let Some((recipient, message)) = self.game.message_queue.pop_front() {
            for slot in self.game.view.store.entity_slots(recipient) {
                self.call_slot(slot, Callback::Message(&message));
            }
        }
    }

    #[inline]
    fn call_slot(&mut self, slot: &Slot, callback: Callback) {
        let Some(behavior) = &mut *slot.behavior.borrow_mut() else { return };
        self.game.view.caller = slot.instance;
        self.game.view.store.mark_call(slot.instance, callback.to_function());
        self.profiler.enter_type(slot.instance.type_index);
        let result = panic::catch_errors(|| behavior.run_callback(callback, &mut self.game, slot.instance.entity));
        if result.is_err() || log::may_have_lines() {
            forward_output(&self.game.view, result.err());
        }
    }
}

/// Unsubscribes the type of `slot` from `phase` if the callback that just ran was the trait's empty default.
#[inline]
fn unsubscribe_if_default(view: &mut View, phase: UpdatePhase, slot: &Slot) {
    // The types differ if the callback delegated to the default callback of another behavior type.
    if let Some(type_id) = view.default_callback_type.take()
        && type_id == view.store.registration(slot.instance.type_index).behavior_type_id()
    {
        view.store.unsubscribe_type(slot.instance.type_index, phase);
    }
}

/// Sends the log lines and the `error` of the callback that just ran to the host.
pub(super) fn forward_output(view: &View, error: Option<Box<CaughtError>>) {
    for (level, line) in log::take_lines() {
        view.send_command_unchecked(&Request::Log(level, &line));
    }
    if let Some(CaughtError { message, file, line }) = error.as_deref() {
        view.send_command_unchecked(&Request::Diagnose { message, file, line: *line });
    }
}
