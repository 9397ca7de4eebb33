//! The peers' copy of the `testbed.walker` behavior.

/// The cosine of the steepest slope that counts as ground, about 45 degrees.
const MIN_GROUND_NORMAL_Y: f32 = 0.7;
/// Speculative contact points with a larger separation, in meters, do not support a walker.
const MAX_GROUND_SEPARATION: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    pub speed: f32,
    pub turn_every: u32,
    pub grounded_ticks: u64,
}

impl Walker {
    pub fn new(speed: f32, turn_every: u32) -> Self {
        Self { speed, turn_every, grounded_ticks: 0 }
    }

    /// Returns the x velocity to set on `tick`, given the current `velocity_x`.
    #[inline]
    pub fn compute_velocity_x(&mut self, tick: u32, grounded: bool, velocity_x: f32) -> f32 {
        if !grounded {
            return velocity_x;
        }
        self.grounded_ticks += 1;
        if (tick / self.turn_every).is_multiple_of(2) { self.speed } else { -self.speed }
    }
}

/// Returns whether a contact manifold supports a walker. The normal points from the first body to the second.
#[inline]
pub fn is_supporting(walker_is_first: bool, normal_y: f32, mut separations: impl Iterator<Item = f32>) -> bool {
    let up = if walker_is_first { -normal_y } else { normal_y };
    up >= MIN_GROUND_NORMAL_Y && separations.any(|separation| separation <= MAX_GROUND_SEPARATION)
}
