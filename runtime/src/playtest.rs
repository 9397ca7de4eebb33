//! Drives a game from a Rust test.

use crate::edit::Edit;
use crate::input::ActionValue;
use crate::plugin::Library;
use crate::replay::Replay;
use crate::session::{Options, Session};
use crate::world::{Edition, World};
use faset_gameplay::abi::Entry;
use faset_gameplay::glam::Vec3;
use faset_gameplay::{BehaviorType, Entity};
use std::path::Path;

/// A game in a `#[test]`. Like an assertion, each method panics on any error, including a diagnostic.
///
/// ```no_run
/// # use faset_gameplay::prelude::*;
/// # export_behaviors!();
/// # fn main() {
/// let mut game = faset_runtime::Playtest::load("scene.json", behaviors);
/// game.step(10).tap("jump").step(20);
/// assert!(game.position("player").y > 1.0);
/// # }
/// ```
pub struct Playtest {
    session: Session,
}

/// Unlike `Result::unwrap`, it panics with the `Display` form of the error.
#[track_caller]
fn unwrap_or_panic<T, E: std::fmt::Display>(result: Result<T, E>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

impl Playtest {
    /// Loads a scene, with the `behaviors` function that `export_behaviors!` defines in a crate.
    #[track_caller]
    pub fn load(scene: impl AsRef<Path>, behaviors: Entry) -> Self {
        let edition = unwrap_or_panic(Edition::load(scene.as_ref(), unwrap_or_panic(Library::linked(behaviors))));
        let game = Self { session: Session::new(edition, Replay::default(), Options::default()) };
        game.assert_no_diagnostic();
        game
    }

    /// Runs `ticks` ticks.
    #[track_caller]
    pub fn step(&mut self, ticks: u64) -> &mut Self {
        for _ in 0..ticks {
            self.session.step();
            self.assert_no_diagnostic();
        }
        self
    }

    /// Runs ticks until `condition` holds, and panics if that takes more than `limit` ticks.
    #[track_caller]
    pub fn step_until(&mut self, limit: u64, condition: impl Fn(&Self) -> bool) -> &mut Self {
        let start_tick = self.session.tick();
        while !condition(self) {
            assert!(
                self.session.tick() - start_tick < limit,
                "the condition did not hold in {limit} ticks from tick {start_tick}"
            );
            self.step(1);
        }
        self
    }

    /// Sets an axis from the next tick on.
    #[track_caller]
    pub fn axis(&mut self, action: &str, value: f32) -> &mut Self {
        self.edit(Edit::Input { action: action.into(), value: ActionValue::Axis(value) })
    }

    /// Holds or releases a button from the next tick on.
    #[track_caller]
    pub fn button(&mut self, action: &str, down: bool) -> &mut Self {
        self.edit(Edit::Input { action: action.into(), value: ActionValue::Button(down) })
    }

    /// Presses and releases a button within the next tick.
    #[track_caller]
    pub fn tap(&mut self, action: &str) -> &mut Self {
        self.button(action, true).button(action, false)
    }

    /// Applies `edit` in the next tick.
    #[track_caller]
    pub fn edit(&mut self, edit: Edit) -> &mut Self {
        unwrap_or_panic(self.session.edit(edit));
        self
    }

    /// The entity with that id or path.
    #[track_caller]
    pub fn entity(&self, id: &str) -> Entity {
        unwrap_or_panic(self.world().find(id).ok_or_else(|| self.world().why_missing(&format!("/entities/{id}"))))
    }

    /// An entity's position in world space.
    #[track_caller]
    pub fn position(&self, id: &str) -> Vec3 {
        self.world().world_matrix(self.entity(id)).expect("a found entity has a record").translation.into()
    }

    /// A body's velocity.
    #[track_caller]
    pub fn velocity(&self, id: &str) -> Vec3 {
        unwrap_or_panic(self.world().motion(self.entity(id)).ok_or_else(|| format!("{id:?} has no body"))).velocity
    }

    /// Whether a body is grounded.
    #[track_caller]
    pub fn grounded(&self, id: &str) -> bool {
        unwrap_or_panic(self.world().grounded(self.entity(id)).ok_or_else(|| format!("{id:?} has no body")))
    }

    /// A copy of a behavior's state.
    #[track_caller]
    pub fn behavior<B: BehaviorType>(&self, id: &str) -> B {
        unwrap_or_panic(self.world().behavior(self.entity(id)).ok_or_else(|| format!("{id:?} has no {}", B::NAME)))
    }

    /// The world, for every other read.
    pub fn world(&self) -> &World {
        self.session.world()
    }

    /// The session, to seek or to save a replay. A diagnostic in a tick that it runs does not panic.
    pub fn session(&mut self) -> &mut Session {
        &mut self.session
    }

    #[track_caller]
    fn assert_no_diagnostic(&self) {
        unwrap_or_panic(self.world().report().diagnostics.first().map_or(Ok(()), Err));
    }
}
