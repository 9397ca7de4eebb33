//! The messages that level objects send to the body that touches them. Any behavior may handle them.

use faset_gameplay::prelude::*;

/// Removes one heart and knocks the recipient away from the sender.
#[message]
pub struct Hurt;

/// Launches the recipient upward by `height` meters.
#[message]
pub struct Bounce {
    pub height: f32,
}

/// Adds score and restores health.
#[message]
pub struct Reward {
    pub points: u32,
    pub hearts: u32,
}

/// Sets the recipient's respawn position to the sender's position.
#[message]
pub struct Rest;

/// Asks the recipient to load `scene`.
#[message]
pub struct Leave {
    pub scene: String,
}
