//! The version of the simulation's results.

use std::fmt;

/// Increases whenever the same scene, code and input give another result or another hash. Recordings carry it.
///
/// `tests/e2e/simulation_version.rs` has the hashes of each version, so such a change fails until this increases.
pub const SIMULATION_VERSION: u32 = 2;

/// The version of a header without `simulation_version`.
pub(super) const FIRST_SIMULATION_VERSION: u32 = 1;

/// A replay's simulation version, which is not this runtime's. It displays what to do about a failed check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VersionMismatch {
    /// The replay's version.
    pub version: u32,
}

impl fmt::Display for VersionMismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let version = self.version;
        let (age, remedy) = match version > SIMULATION_VERSION {
            true => ("a newer", "Update the player"),
            false => (
                "an older",
                "If only hashes differ, run `faset_player test --update`. \
                 If an expectation fails, record the replay again",
            ),
        };
        write!(
            formatter,
            "this replay is from {age} simulation version (its `simulation_version` is {version}, and this player's is \
             {SIMULATION_VERSION}), so the same input can give a different result. {remedy}"
        )
    }
}
