//! Executes console commands on a run.

use super::INTERRUPT_POLL_INTERVAL;
use super::command::{Command, list_usages};
use crate::run::Run;
use anyhow::{Result, bail, ensure};
use faset_runtime::input::validate_action_value;
use faset_runtime::replay::{Check, Edit, Expectation, parse_line};
use faset_runtime::timeline::{PathMonitor, Saved};
use serde_json::{Map, Value, json};
use std::path::Path;

/// The fields that a command adds to the trace line in its response.
pub type ResponseFields = Map<String, Value>;

pub fn execute_command(command: Command, run: &mut Run) -> Result<ResponseFields> {
    let mut fields = ResponseFields::new();
    let mut add_field = |key: &str, value: Value| {
        fields.insert(key.to_owned(), value);
    };
    match command {
        Command::Get | Command::Quit => {}
        Command::Step { tick_count } => run.seek(run.tick() + tick_count),
        Command::Back { tick_count } => run.seek(run.tick().saturating_sub(tick_count)),
        Command::Seek { tick } => run.seek(tick),
        Command::Input { action, value } => apply_replay_line(run, &json!({"input": {action: value}}).to_string())?,
        Command::Edit { line } => apply_replay_line(run, line)?,
        Command::Until { condition, max_tick_count } => add_field("until", step_until(run, &condition, max_tick_count)),
        Command::Why { pointer } => add_field("why", json!(run.session().why(pointer)?)),
        Command::Reload => add_field("reloaded", json!({"notes": run.rebuild_and_reload()?})),
        Command::Resimulate { start_tick } => add_field("resim", resimulate_from(run, start_tick)?),
        Command::Save { path } => {
            let has_diverged = run.save_replay(run.session().start_export(), Path::new(path))? == Saved::Differs;
            add_field("saved", json!({"file": path, "differs_from_shown": has_diverged}));
        }
        Command::Help => add_field("help", list_usages().collect()),
    }
    Ok(fields)
}

/// Submits the edits and expectations of `line` for the next tick.
fn apply_replay_line(run: &mut Run, line: &str) -> Result<()> {
    let (mut edits, checks) = parse_line(line, run.world().dimension())?;
    for edit in &mut edits {
        if let Edit::Input { action, value } = edit {
            *value = validate_action_value(&run.world().scene().actions, action, *value)?;
        }
    }
    let mut expectations = Vec::new();
    for check in checks {
        match check {
            Check::Expect(expectation) => expectations.push(*expectation),
            Check::Hash(_) => bail!("`edit` does not accept `hash`; `save` writes the hashes"),
        }
    }

    run.submit_edits(edits)?;
    for expectation in expectations {
        run.add_expectation(run.tick() + 1, expectation);
    }
    Ok(())
}

fn step_until(run: &mut Run, condition: &Expectation, max_tick_count: u64) -> Value {
    let last_tick = run.tick() + max_tick_count;
    while !condition.holds(run.world()) && run.tick() < last_tick && !run.is_finished() {
        run.step();
    }
    warn_if_misspelled(run, &condition.at);
    let failure = condition.check(run.world()).err().map(|failure| failure.to_string());
    json!({"holds": failure.is_none(), "unmet": failure})
}

/// Warns if `pointer` has matched at no tick so far, and a similar one matches now.
fn warn_if_misspelled(run: &Run, pointer: &str) {
    let mut monitor = PathMonitor::new(pointer);
    monitor.observe(run.world());
    if monitor.warning().is_some() {
        run.session().scan(0..=run.tick(), |world| monitor.observe(world));
    }
    if let Some(warning) = monitor.warning() {
        tracing::warn!("{warning}");
    }
}

fn resimulate_from(run: &mut Run, start_tick: u64) -> Result<Value> {
    ensure!(start_tick <= run.tick(), "tick {start_tick} is after the present tick, {}", run.tick());
    let mut resimulation = run.start_resimulation(start_tick);
    while !resimulation.advance(INTERRUPT_POLL_INTERVAL) {
        ensure!(!run.is_aborted(), "the resimulation was interrupted");
    }
    let difference = run.finish_resimulation(resimulation);
    match &difference {
        Some(difference) => tracing::info!("resimulated: {difference}"),
        None => tracing::info!("resimulated: no difference"),
    }
    Ok(json!({"from": start_tick, "difference": difference}))
}
