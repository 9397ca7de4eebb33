//! The state that a motor keeps between ticks.

use faset_gameplay::prelude::*;

/// The state that a [`Motor`] keeps between ticks.
#[data]
#[derive(Clone, Debug, PartialEq)]
pub struct MotorState {
    /// Whether the character is on walkable ground. Unlike [`View::grounded`](faset_gameplay::View::grounded), it
    /// respects `max_slope` and is false from the tick of a jump.
    pub grounded: bool,
    /// Whether the character is rising in a jump that releasing the button can still cut short.
    pub jumping: bool,
    /// The horizontal velocity relative to the current or most recent ground.
    pub walk: Vec3,
    // Traces and replays use the names of the private fields too.
    /// The velocity of that ground, which the character inherits in the air.
    pub(super) carry: Vec3,
    /// The velocity that the motor last set on the body.
    pub(super) given: Vec3,
    /// The part of `walk` that `given` omits because the body was shifted by that distance instead.
    pub(super) withheld: Vec3,
    /// The remaining ticks in which a jump can start without ground.
    pub(super) coyote_ticks: u32,
    /// The remaining ticks for which a jump press is buffered.
    pub(super) buffer_ticks: u32,
    /// Whether the body's type and `fixed_rotation` have been validated.
    pub(super) body_checked: bool,
}
