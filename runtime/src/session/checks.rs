//! Evaluates a replay's checks against a world.

use crate::replay::{Check, Expectation};
use crate::state_hash::StateHash;
use crate::world::World;

/// A longer actual value is truncated in a failure.
const MAX_VALUE_CHARS: usize = 200;

/// Why a replay's check failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages document the variants")]
pub enum CheckFailure {
    #[error("the hash differs\n  expected: {expected}\n    actual: {actual}")]
    HashMismatch { expected: StateHash, actual: StateHash },
    #[error("{}\n  expected: {expected}\n    actual: {actual}", expected.at)]
    UnexpectedValue { expected: Box<Expectation>, actual: String },
    #[error("this check was never reached: the run ended at tick {last_tick}")]
    NotReached { last_tick: u64 },
}

impl CheckFailure {
    /// Whether it is a [`CheckFailure::HashMismatch`].
    pub fn is_hash_mismatch(&self) -> bool {
        matches!(self, Self::HashMismatch { .. })
    }
}

impl Check {
    /// Evaluates it at `world`'s current tick.
    pub fn check(&self, world: &World) -> Result<(), CheckFailure> {
        match *self {
            Self::Expect(ref expectation) => expectation.check(world),
            Self::Hash(expected) => {
                let actual = world.hash();
                if actual == expected { Ok(()) } else { Err(CheckFailure::HashMismatch { expected, actual }) }
            }
        }
    }
}

impl Expectation {
    /// Whether it holds at `world`'s current tick. This is cheaper than [`Expectation::check`] when it does not.
    pub fn holds(&self, world: &World) -> bool {
        self.accepts(world.value_at(&self.at).as_ref(), world.scene())
    }

    /// Evaluates it at `world`'s current tick.
    pub fn check(&self, world: &World) -> Result<(), CheckFailure> {
        let actual = match world.value_at(&self.at) {
            actual if self.accepts(actual.as_ref(), world.scene()) => return Ok(()),
            Some(actual) => world.replace_ids_with_paths(actual).to_string().chars().take(MAX_VALUE_CHARS).collect(),
            None => format!("no value ({})", world.why_missing(&self.at)),
        };
        Err(CheckFailure::UnexpectedValue { expected: self.clone().into(), actual })
    }
}
