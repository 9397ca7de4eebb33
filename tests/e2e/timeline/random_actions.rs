//! A property test: after any steps, seeks, edits and resimulations, the saved replay reproduces the session.
//!
//! Each edit must be accepted or rejected as the world's state predicts, and an accepted edit must take effect.

use super::{BOX_COUNT, start_pile};
use faset_runtime::replay::{ActionValue, Edit, ReplayFile, parse_line};
use faset_runtime::timeline::{Options, Saved};
use faset_runtime::{Session, World};
use faset_tests::{TestDirectory, assert_contains, make_component};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
enum Action {
    Step {
        tick_count: u64,
    },
    Seek {
        tick: u64,
    },
    /// A replay line without its `tick`.
    Edit(Value),
    Resimulate {
        from_tick: u64,
    },
    Save,
}

/// The keys of the replay lines that `generate_edit_line` produces, in sorted order.
const EDIT_KINDS: [&str; 7] = ["destroy", "impulse", "input", "set", "simulation", "spawn", "teleport"];

fn generate_edit_line() -> impl Strategy<Value = Value> {
    // Both ranges include existing and missing ids, so that each edit of an entity can be accepted or rejected.
    let target_id = || (0..BOX_COUNT + 2).prop_map(|index| format!("b{index}"));
    let spawn_id = (BOX_COUNT - 2..BOX_COUNT + 4).prop_map(|index| format!("b{index}"));
    let health = make_component("test.health", json!({"owner": "hero"}));
    prop_oneof![
        (-1.0..1.0f32).prop_map(|value| json!({"input": {"horizontal": value}})),
        any::<bool>().prop_map(|is_down| json!({"input": {"jump": is_down}})),
        (target_id(), -9.0..9.0f32).prop_map(|(id, x)| json!({"impulse": {"entity": id, "value": [x, 3, 0]}})),
        (target_id(), -9.0..9.0f32).prop_map(|(id, x)| json!({"teleport": {"entity": id, "position": [x, 3, 0]}})),
        target_id().prop_map(|id| json!({"destroy": {"entity": id}})),
        spawn_id.prop_map(move |id| json!({"spawn": {"id": id, "components": [health]}})),
        (target_id(), 0.5..2.0f32).prop_map(|(id, x)| {
            json!({"set": {"entity": id, "component": "faset.transform", "field": "scale", "value": [x, 1, 1]}})
        }),
        (1..6).prop_map(|substep_count| json!({"simulation": {"physics_substeps": substep_count}})),
    ]
}

fn generate_action() -> impl Strategy<Value = Action> {
    prop_oneof![
        4 => (1..25u64).prop_map(|tick_count| Action::Step { tick_count }),
        2 => (0..90u64).prop_map(|tick| Action::Seek { tick }),
        4 => generate_edit_line().prop_map(Action::Edit),
        1 => (0..60u64).prop_map(|from_tick| Action::Resimulate { from_tick }),
        1 => Just(Action::Save),
    ]
}

/// Totals over all cases, which show that the test exercised what it claims to.
#[derive(Debug, Default)]
struct Coverage {
    accepted_count: u32,
    rejected_count: u32,
    /// The members of `EDIT_KINDS` whose effect on the world was checked.
    verified_kinds: BTreeSet<&'static str>,
}

fn get_next_tick_edits(session: &Session) -> impl Iterator<Item = &Edit> {
    session.edits().iter().filter(|line| line.tick == session.tick() + 1).map(|line| &line.content)
}

/// Predicts whether `Session::edit` accepts `edit` when no other edit of the same tick spawns its entity.
fn is_valid_edit(world: &World, edit: &Edit) -> bool {
    match (edit, edit.entity(), edit.spawned_id()) {
        (Edit::Impulse { entity, .. }, ..) => world.find(entity).is_some_and(|entity| world.motion(entity).is_some()),
        (_, Some(target_id), _) => world.find(target_id).is_some(),
        (_, _, Some(spawned_id)) => world.find(spawned_id).is_none(),
        (_, None, None) => true,
    }
}

fn submit_edit(session: &mut Session, line: &Value, coverage: &mut Coverage) {
    let edit = parse_line(&line.to_string(), session.world().dimension()).unwrap().0.remove(0);
    let is_valid = is_valid_edit(session.world(), &edit);
    let is_target_pending =
        edit.entity().is_some() && get_next_tick_edits(session).any(|other| other.spawned_id() == edit.entity());
    let (edits_before, end_before) = (session.edits().to_vec(), session.end());
    match session.edit(edit.clone()) {
        Ok(()) => {
            assert!(is_valid || is_target_pending, "the invalid edit {line} was accepted");
            let recorded = session.edits().last().unwrap();
            assert_eq!((recorded.tick, &recorded.content), (session.tick() + 1, &edit));
            assert_eq!(session.end(), session.tick(), "an edit must discard the recorded future");
            coverage.accepted_count += 1;
        }
        Err(error) => {
            assert!(!is_valid, "the valid edit {line} was rejected: {error}");
            assert_contains(&error.to_string(), &[edit.entity().or(edit.spawned_id()).unwrap()]);
            assert_eq!((session.edits(), session.end()), (&edits_before[..], end_before));
            coverage.rejected_count += 1;
        }
    }
}

/// Asserts that `world` shows the effect of `edit`, the only edit of its tick. Returns the edit's kind.
fn verify_effect(world: &World, edit: &Edit) -> &'static str {
    assert_eq!(world.report().diagnostics, []);
    let get_transform = |id: &str| world.transform(world.find(id).unwrap()).unwrap();
    match edit {
        Edit::Input { action, value } => {
            // The trace omits a released button.
            let expected = (*value != ActionValue::Button(false)).then_some(*value);
            let actual = world.value_at(&format!("/input/{action}")).map(|value| match value.as_f64() {
                Some(axis) => ActionValue::Axis(axis as f32),
                None => ActionValue::Button(value == true),
            });
            assert_eq!(actual, expected);
            "input"
        }
        Edit::Impulse { entity, value, .. } => {
            let intent = world.value_at("/intents/0").unwrap();
            assert_eq!([&intent["entity"], &intent["by"]], [entity.as_str(), "edit"]);
            assert_eq!(intent["impulse"][0].as_f64().unwrap() as f32, value.x);
            "impulse"
        }
        Edit::Teleport { entity, position, .. } => {
            // The body has moved for one step since the teleport, at well under 30 m/s.
            assert!(get_transform(entity).position.distance(*position) < 0.5, "{:?}", get_transform(entity));
            "teleport"
        }
        Edit::Destroy { entity } => {
            assert_eq!(world.find(entity), None);
            "destroy"
        }
        Edit::Spawn(_) => {
            let id = edit.spawned_id().unwrap();
            assert_eq!(world.value_at(&format!("/entities/{id}/behaviors/test.health/owner")), Some(json!("hero")));
            "spawn"
        }
        Edit::Set { entity, value, .. } => {
            let expected_x = serde_json::to_value(value).unwrap()[0].as_f64().unwrap() as f32;
            assert_eq!(get_transform(entity).scale.x, expected_x);
            "set"
        }
        Edit::Simulation { physics_substeps, .. } => {
            assert_eq!(Some(world.simulation().physics_substeps), *physics_substeps);
            "simulation"
        }
        Edit::Pointer(_) | Edit::Velocity { .. } => unreachable!("`generate_edit_line` does not produce {edit:?}"),
    }
}

fn step_and_verify_edit(session: &mut Session, tick_count: u64, coverage: &mut Coverage) {
    let edits: Vec<_> = get_next_tick_edits(session).cloned().collect();
    session.step();
    // Several edits in one tick can override each other.
    if let [edit] = &edits[..] {
        coverage.verified_kinds.insert(verify_effect(session.world(), edit));
    }
    session.seek(session.tick() + tick_count - 1);
}

/// Saves `session`, and asserts that a new session which only steps forward through the file reaches the same state.
fn verify_saved_replay(session: &Session) {
    let directory = TestDirectory::new();
    let path = directory.path().join("run.replay.jsonl");
    assert_eq!(session.save(&path).unwrap(), Saved::AsShown);
    let edition = session.newest().clone();
    let replay = ReplayFile::open(&path).unwrap().read(edition.start(), edition.library()).unwrap();
    assert_eq!(replay.last_tick(), Some(session.tick()));
    let mut reference = Session::new(edition, replay, Options { log: false, ..Options::straight() });
    reference.seek(session.tick());
    assert!(reference.failures().is_empty(), "{:?}", reference.failures());
    assert_eq!(reference.world().value_at("").unwrap(), session.world().value_at("").unwrap());
}

#[test]
fn any_sequence_of_actions_matches_a_forward_run_of_its_replay() {
    let config = ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let cases = (2..=3u8, 0..400_000usize, prop::collection::vec(generate_action(), 1..30));
    let coverage = RefCell::new(Coverage::default());
    let result = TestRunner::new(config).run(&cases, |(dimension, history_bytes, actions)| {
        let options = Options { history_bytes: Some(history_bytes), log: false, ..Options::default() };
        let mut session = start_pile(dimension, options);
        let coverage = &mut *coverage.borrow_mut();
        // The final step applies any pending edits.
        for action in actions.into_iter().chain([Action::Save, Action::Step { tick_count: 1 }, Action::Save]) {
            match action {
                Action::Step { tick_count } => step_and_verify_edit(&mut session, tick_count, coverage),
                Action::Seek { tick } => session.seek(tick),
                Action::Edit(line) => submit_edit(&mut session, &line, coverage),
                Action::Resimulate { from_tick } => assert_eq!(session.resimulate(from_tick), None),
                Action::Save => verify_saved_replay(&session),
            }
        }
        Ok(())
    });
    result.unwrap_or_else(|error| panic!("{error}"));

    let coverage = coverage.into_inner();
    println!("{coverage:?}");
    assert!(coverage.rejected_count > 0, "no edit was rejected");
    assert!(coverage.accepted_count >= 3 * coverage.rejected_count, "over a quarter of the edits were rejected");
    assert_eq!(Vec::from_iter(coverage.verified_kinds), EDIT_KINDS);
}
