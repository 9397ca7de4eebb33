//! The phases of a tick, in order.

use super::behaviors::Behaviors;
use super::edits::{apply_edit, validate_edit};
use super::error::Result;
use super::lifecycle::Lifecycle;
use super::report::Event;
use super::state::State;
use super::timings::{TickPhase, Timings};
use crate::edit::Edit;
use faset_gameplay::abi::{CollisionDelivery, Phase};
use faset_gameplay::serialization::Value;
use faset_gameplay::{Collision, Entity};
use faset_physics::{BodyDiagnostic, StepReport, Threads};

/// Tick 0: spawns the start scene's entities and runs `on_start`.
pub(super) fn run_first_tick(state: &mut State, behaviors: &mut Behaviors) {
    let scene = state.scene.clone();
    Lifecycle::new(state, behaviors).start_scene(scene, Value::Null);
}

pub(super) fn run_tick<'a>(
    state: &mut State,
    behaviors: &mut Behaviors,
    timings: &mut Timings,
    threads: Threads,
    edits: impl IntoIterator<Item = &'a Edit>,
) {
    if timings.begin_tick() {
        behaviors.start_timing();
    }
    state.begin_tick();

    apply_changes(Lifecycle::new(state, behaviors), edits);
    timings.end_phase(TickPhase::Changes);

    behaviors.run_phase(state, &Phase::FixedUpdate);
    timings.end_phase(TickPhase::FixedUpdate);

    let step = step_physics(state, threads);
    timings.end_phase(TickPhase::Physics);

    deliver_events(state, behaviors, step);
    timings.end_phase(TickPhase::Events);

    behaviors.run_phase(state, &Phase::AfterStep);
    timings.end_phase(TickPhase::AfterStep);

    if let Some(behavior_times) = behaviors.take_times() {
        timings.end_tick(behavior_times, state.edition.library().names());
    }
}

/// Executes the commands that the last tick queued, then this tick's edits.
fn apply_changes<'a>(mut lifecycle: Lifecycle, edits: impl IntoIterator<Item = &'a Edit>) {
    lifecycle.execute_commands();
    for edit in edits {
        if let Err(error) = apply_edit(&mut lifecycle, edit) {
            lifecycle.state.add_diagnostic(Entity::NONE, format_args!("an edit failed: {error}"));
        }
    }
    lifecycle.finish();
}

/// Starts the next tick on a copy of a world, and returns the first error in `edits`, which follow `earlier`.
pub(super) fn try_edits<'a>(
    state: &mut State,
    behaviors: &mut Behaviors,
    earlier: impl Iterator<Item = &'a Edit>,
    edits: &[Edit],
) -> Result {
    state.begin_tick();
    let mut lifecycle = Lifecycle::new(state, behaviors);
    lifecycle.execute_commands();
    for edit in earlier {
        // Its error becomes a diagnostic when the tick runs.
        _ = apply_edit(&mut lifecycle, edit);
    }
    let first_new_order = lifecycle.state.entities.created_count();
    for edit in edits {
        validate_edit(lifecycle.state, lifecycle.behaviors, edit)?;
        apply_edit(&mut lifecycle, edit)?;
    }
    lifecycle.commit_physics();
    let Lifecycle { state, joint_errors, .. } = lifecycle;
    let new_error = joint_errors.into_iter().find(|&(joint, _)| state.entities.order_of(joint) >= first_new_order);
    new_error.map_or(Ok(()), |(_, error)| Err(error))
}

fn step_physics(state: &mut State, threads: Threads) -> StepReport {
    let mut step = StepReport::default();
    state.has_stepped = !state.is_frozen;
    if state.has_stepped {
        state.bodies.physics_mut().step(threads, &mut step);
    } else {
        state.bodies.physics_mut().skip_step();
    }
    step
}

/// Adds the step's results to the report, and runs `on_collision` and then `on_break`.
fn deliver_events(state: &mut State, behaviors: &mut Behaviors, step: StepReport) {
    for (entity, diagnostic) in step.diagnostics {
        if diagnostic == BodyDiagnostic::NonFinite {
            // Physics has disabled the body. Its component must agree, or setting `enabled` would change nothing.
            state.bodies.record_disabled(&mut state.entities, entity);
        }
        state.add_diagnostic(entity, diagnostic);
    }
    for &(joint, _) in &step.broken {
        state.joints().remove(joint);
    }
    report_collisions(state, step.collisions);

    let has_behaviors = |entity| state.entities.get(entity).is_some_and(|record| !record.behaviors.is_empty());
    let both_sides = state.report.events.iter().flat_map(|&event| [event.reversed(), event]);
    let deliveries: Vec<_> = both_sides
        .filter(|event| has_behaviors(event.second))
        .map(|event| CollisionDelivery(event.second, event.collision))
        .collect();
    if !deliveries.is_empty() {
        behaviors.run_phase(state, &Phase::Collisions(deliveries[..].into()));
    }
    for &(joint, force) in &step.broken {
        behaviors.run_phase(state, &Phase::Break(joint, force));
    }
    state.report.broken = step.broken;
}

/// Adds `collisions` to the report, with each pair and the list of pairs in entity order.
fn report_collisions(state: &mut State, collisions: Vec<(Entity, Collision)>) {
    let to_keyed_event = |(second, collision): (Entity, Collision)| {
        let event = Event { second, collision };
        let (a, b) = (state.entities.order_of(event.first()), state.entities.order_of(second));
        if a <= b { ((a, b), event) } else { ((b, a), event.reversed()) }
    };
    let mut events: Vec<_> = collisions.into_iter().map(to_keyed_event).collect();
    // The sort is stable, so a pair's begin event stays before its end event.
    events.sort_by_key(|(orders, _)| *orders);
    state.report.events.extend(events.into_iter().map(|(_, event)| event));
}
