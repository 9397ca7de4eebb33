//! Runs each tick twice, to find behaviors that depend on more than their fields and the game.

use super::input_log::InputLog;
use super::json_diff::{FieldDifference, decode_state, diff_json};
use crate::plugin::SavedStates;
use crate::state_hash::StateHash;
use crate::world::{CallLog, LoggedCall, World, hash_encoded};
use faset_gameplay::abi::Instance;

const ADVICE: &str = "Keep all its state in its struct, read no clock, and do not iterate over a HashMap or a HashSet";

/// The result of one run of a tick.
struct TickOutcome {
    hash: StateHash,
    calls: CallLog,
    states: SavedStates,
}

impl TickOutcome {
    fn new(world: &World, calls: CallLog) -> Self {
        Self { hash: world.hash(), calls, states: world.save_behaviors() }
    }
}

#[derive(Clone, Default)]
pub(super) struct DeterminismChecker {
    failure: Option<String>,
}

impl DeterminismChecker {
    /// The description of the first tick whose two runs differed.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// Starts the game twice more, and compares the results with each other and with `world`, which is at tick 0.
    pub fn check_first_tick(&mut self, world: &World) {
        let [first, second] = std::array::from_fn(|_| {
            let mut copy = World::new_with_call_log(world.edition().clone(), world.threads());
            let calls = copy.take_call_log();
            TickOutcome::new(&copy, calls)
        });
        self.compare_outcomes(world, &first, &second);
        // `world` started without a call log, so only its state can be compared.
        self.compare_outcomes(world, &TickOutcome::new(world, first.calls.clone()), &first);
    }

    /// Runs the next tick, restores the previous one, and runs it again.
    pub fn run_tick_twice(&mut self, world: &mut World, input_log: &InputLog) {
        let run_tick = |world: &mut World| {
            world.start_call_log();
            input_log.run_next_tick(world);
            let calls = world.take_call_log();
            TickOutcome::new(world, calls)
        };
        let snapshot = world.snapshot();
        let first = run_tick(world);
        world.restore(&snapshot);
        let second = run_tick(world);
        self.compare_outcomes(world, &first, &second);
    }

    fn compare_outcomes(&mut self, world: &World, first: &TickOutcome, second: &TickOutcome) {
        if first.hash == second.hash || self.failure.is_some() {
            return;
        }
        let by_calls = find_diverging_caller(world, &first.calls, &second.calls);
        let by_calls = by_calls.map(|instance| (instance, "made different calls".to_owned()));
        let cause = match by_calls.or_else(|| find_diverging_state(world, &first.states, &second.states)) {
            Some((instance, symptom)) => {
                let name = world.library().names().get(instance.type_index as usize).map_or("", |name| name);
                format!("{name} on {:?} {symptom}. {ADVICE}", world.display_name(instance.entity))
            }
            None => "every behavior gave the same result, so this is a bug in the runtime; please report it".into(),
        };
        self.failure = Some(format!("tick {} gave a different result when it ran again: {cause}", world.tick()));
    }
}

/// The first behavior whose calls differ.
fn find_diverging_caller(world: &World, first: &CallLog, second: &CallLog) -> Option<Instance> {
    let hash_call = |call: &LoggedCall| (call.caller, hash_encoded(&call.arguments));
    let is_different = |&index: &usize| first.get(index).map(hash_call) != second.get(index).map(hash_call);
    let index = (0..first.len().max(second.len())).find(is_different)?;
    // If one run has an extra call, the other is already at the next behavior, whose call count is equal in both.
    let count_calls = |calls: &CallLog, caller| calls.iter().filter(|call| call.caller == caller).count();
    let candidates = [first, second].into_iter().filter_map(|calls| Some(calls.get(index)?.caller));
    candidates.min_by_key(|&caller| {
        let is_count_equal = count_calls(first, caller) == count_calls(second, caller);
        (is_count_equal, world.record(caller.entity).map(|record| record.order))
    })
}

/// The first behavior whose state differs, with a description of the difference.
fn find_diverging_state(world: &World, first: &SavedStates, second: &SavedStates) -> Option<(Instance, String)> {
    let mut pairs = first.iter().zip(second.iter());
    let ((saved, a), (_, b)) = pairs.find(|((_, a), (_, b))| hash_encoded(a) != hash_encoded(b))?;
    let symptom = match diff_json(&decode_state(world, a), &decode_state(world, b), "").first() {
        Some(FieldDifference { path, old, new }) => format!("had {path} = {old}, then {new}"),
        None => "ended in a different state".into(),
    };
    Some((saved.instance, symptom))
}
