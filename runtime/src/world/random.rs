//! Gameplay's random numbers.
//!
//! Each behavior instance has its own stream, so a change to one behavior leaves every other one's values unchanged. A
//! stream's key derives from its entity's id in the scene, or from the stream of the behavior that spawned it. No
//! counter is shared between behaviors, which is why a `spawn:N` id is never an input.

use faset_physics::BodyGroup;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Identifies a stream, or a group of streams from which those are derived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub(super) struct StreamKey(u64);

impl StreamKey {
    pub fn to_body_group(self) -> BodyGroup {
        BodyGroup(self.0)
    }

    pub fn with_name(self, name: &str) -> Self {
        Self(xxh3_64_with_seed(name.as_bytes(), self.0))
    }

    pub fn with_key(self, other: Self) -> Self {
        self.with_number(other.0)
    }

    pub fn with_number(self, number: u64) -> Self {
        Self(xxh3_64_with_seed(&number.to_le_bytes(), self.0))
    }
}

/// The random state of one behavior instance.
#[derive(Clone, Debug, Serialize)]
pub(super) struct RandomStream {
    key: StreamKey,
    draw_count: u64,
    /// How often it has spawned each kind of entity. More sparks then do not change the keys of its enemies.
    spawn_counts: Vec<(StreamKey, u64)>,
}

impl RandomStream {
    pub fn new(key: StreamKey) -> Self {
        Self { key, draw_count: 0, spawn_counts: Vec::new() }
    }

    /// The next output of SplitMix64. `seed` is not stored, so a reload that changes it takes effect at once.
    pub fn next_u64(&mut self, seed: u64) -> u64 {
        self.draw_count += 1;
        let state = self.key.with_number(seed).0.wrapping_add(self.draw_count.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let bits = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// The key for the next entity of a `kind` that it spawns: a template, or a set of behaviors.
    pub fn next_spawn_key(&mut self, kind: StreamKey) -> StreamKey {
        let index = self.spawn_counts.iter().position(|&(known, _)| known == kind).unwrap_or_else(|| {
            self.spawn_counts.push((kind, 0));
            self.spawn_counts.len() - 1
        });
        let count = &mut self.spawn_counts[index].1;
        *count += 1;
        self.key.with_key(kind).with_number(*count)
    }
}
