//! The support library fails a test whose checks did not run.

use faset_gameplay::prelude::*;
use faset_tests::{Script, Scripted, TestSession, assert_contains, make_entity, make_scene, make_scripted_component};

/// Runs `script` for 3 ticks with `Session::seek`, which ignores diagnostics, so only the harness can fail the test.
fn run_three_ticks(script: Script) {
    TestSession::start(make_scene(2, [make_entity("host", [make_scripted_component()])]), script).seek(3);
}

#[test]
fn handlers_run_only_for_their_callback_tick_and_entity() {
    let log_event = |event: &'static str| {
        move |state: &mut Scripted, game: &mut Game, _: Entity| {
            state.seen.push(format!("{event} {}", game.time().tick));
            Ok(())
        }
    };
    let script = Script::new()
        .on_start(log_event("start"))
        .on_every_tick(log_event("update"))
        .on_tick(2, log_event("once"))
        .only_for("b")
        .after_step(1, log_event("after"));
    let scene = make_scene(2, ["a", "b"].map(|id| make_entity(id, [make_scripted_component()])));
    let mut session = TestSession::start(scene, script);
    assert_eq!(session.run_to(2).get_state("a").seen, ["start 0", "update 1", "after 1", "update 2"]);
    assert_eq!(session.get_state("b").seen, ["start 0", "update 1", "after 1", "update 2", "once 2"]);
}

#[test]
#[should_panic(expected = "never ran")]
fn a_handler_for_an_unreached_tick_fails_the_test() {
    run_three_ticks(Script::new().on_tick(3, |_, _, _| Ok(())).on_tick(4, |_, _, _| Ok(())));
}

#[test]
#[should_panic(expected = "never ran")]
fn a_handler_for_an_event_that_never_occurs_fails_the_test() {
    run_three_ticks(Script::new().on_collision(|_, _, _, _| Ok(())));
}

#[test]
#[should_panic(expected = "never ran")]
fn a_handler_for_a_missing_entity_fails_the_test() {
    run_three_ticks(Script::new().on_every_tick(|_, _, _| Ok(())).only_for("missing"));
}

#[test]
#[should_panic(expected = "failed: tick 2 is invalid")]
fn a_failed_assertion_in_a_handler_fails_the_test() {
    run_three_ticks(Script::new().on_every_tick(|_, game, _| {
        let tick = game.time().tick;
        assert!(tick != 2, "tick {tick} is invalid");
        Ok(())
    }));
}

#[test]
#[should_panic(expected = "failed: invalid state")]
fn an_error_from_a_handler_fails_the_test() {
    run_three_ticks(Script::new().on_tick(1, |_, _, _| Err(Error::new("invalid state"))));
}

#[test]
#[should_panic(expected = "did not fail as expected")]
fn a_handler_that_succeeds_when_it_must_fail_fails_the_test() {
    run_three_ticks(Script::new().on_tick(1, |_, _, _| Ok(())).expect_failure());
}

#[test]
#[should_panic(expected = "would match any text")]
fn an_empty_expected_fragment_fails_the_test() {
    assert_contains("error", &["error", ""]);
}
