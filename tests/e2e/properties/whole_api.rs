//! No sequence of calls, edits, reloads and seeks panics, and each gives the ticks of a run that only goes forward.

use super::random_calls::{INTENT_COUNT, make_random_call};
use super::random_edits::generate_edits;
use super::random_project::RandomProject;
use super::{Chooser, Generator, for_each_seed};
use faset_runtime::timeline::Options;
use faset_runtime::{Edition, Session, Threads, World};
use faset_tests::{Script, TestSession, load_edition};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const ACTION_COUNT: usize = 40;

fn create_script() -> Script {
    // An invalid call returns an error, which is its correct result.
    Script::new().on_every_callback(|state, game, _| {
        for _ in 0..game.choose(&[0, 0, 0, 0, 0, 1, 1, 4]) {
            _ = make_random_call(state, game);
        }
        Ok(())
    })
}

/// What a session's timeline must be, kept independently of it.
struct Model {
    /// Each edition with the tick after which it was loaded. The first is at tick 0.
    editions: Vec<(u64, Arc<Edition>)>,
    /// The trace lines that the session has shown, by tick.
    observed_lines: BTreeMap<u64, Value>,
}

impl Model {
    /// The ticks after `tick` run again, under `edition`.
    fn continue_from(&mut self, tick: u64, edition: &Arc<Edition>) {
        self.editions.retain(|&(load_tick, _)| load_tick <= tick);
        self.observed_lines.retain(|&observed_tick, _| observed_tick <= tick);
        if !Arc::ptr_eq(&self.editions.last().unwrap().1, edition) {
            self.editions.retain(|_| tick > 0);
            self.editions.push((tick, edition.clone()));
            self.observed_lines.remove(&tick);
        }
    }

    fn observe(&mut self, world: &World) {
        let line = world.value_at("").unwrap();
        assert_eq!(*self.observed_lines.entry(world.tick()).or_insert_with(|| line.clone()), line);
    }

    /// Compares every observed tick with a straight run, and collects the names of that run's intents.
    fn verify(&self, session: &Session, intent_names: &mut BTreeSet<String>) {
        let mut world = World::new(self.editions[0].1.clone(), Threads::Auto);
        for (&tick, line) in &self.observed_lines {
            while world.tick() < tick {
                let next_tick = world.tick() + 1;
                world.step(session.edits().iter().filter(|line| line.tick == next_tick).map(|line| &line.content));
                for (_, edition) in self.editions.iter().filter(|&&(load_tick, _)| load_tick == next_tick) {
                    world.adopt(edition.clone());
                }
                let intents = world.report().intents.iter().map(|submission| world.intent_json(submission));
                intent_names.extend(intents.filter_map(|intent| intent.as_object()?.keys().next_back().cloned()));
            }
            assert_eq!(world.value_at("").unwrap(), *line, "tick {tick} differs from a straight run");
        }
    }
}

#[test]
fn any_sequence_of_calls_edits_reloads_and_seeks_matches_a_straight_run() {
    faset_runtime::dedicate_current_thread();
    let (mut intent_names, mut accepted_count) = (BTreeSet::new(), 0);
    for_each_seed(24, |seed| {
        let (mut project, mut generator) = (RandomProject::new(seed, true), Generator::new(!seed));
        let history_bytes = generator.choose(&[None, Some(1 << 18), Some(1 << 28)]);
        let options = Options { history_bytes, log: false, ..Options::default() };
        let mut session = TestSession::start_project(&project.build_files(), options, create_script());
        let mut model = Model { editions: vec![(0, session.newest().clone())], observed_lines: BTreeMap::new() };
        for _ in 0..ACTION_COUNT {
            let (tick, past_tick) = (session.tick(), generator.choose_index(session.reached() as usize + 1) as u64);
            match generator.choose_index(16) {
                0..6 => session.seek(tick + generator.choose(&[1, 1, 5, 15])),
                6 => session.seek(past_tick),
                7 => session.seek(tick.saturating_sub(2)),
                8 | 9 => {
                    project.revise();
                    session.reload(load_edition(&project.build_files()));
                    model.continue_from(tick, session.newest());
                }
                10 => {
                    session.resimulate(past_tick);
                    model.continue_from(past_tick.min(tick), session.newest());
                }
                _ => {
                    let (edits, edits_before) =
                        (generate_edits(&mut generator, session.world()), session.edits().to_vec());
                    if session.edit_all(edits).is_ok() {
                        model.continue_from(tick, session.newest());
                        accepted_count += 1;
                    } else {
                        assert_eq!(session.edits(), edits_before);
                    }
                }
            }
            model.observe(session.world());
        }
        model.verify(&session, &mut intent_names);
    });
    if std::env::var_os("FASET_SEED").is_none() {
        assert_eq!(intent_names.len(), INTENT_COUNT, "only {intent_names:?} were accepted");
        assert!(accepted_count > 100, "only {accepted_count} lines of edits were accepted");
    }
}
