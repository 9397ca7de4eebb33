//! Bodies that walk back and forth, for benchmarking crowds of characters.

use faset_gameplay::prelude::*;

/// Walks back and forth along x by setting its velocity.
#[behavior("testbed.walker")]
pub struct Walker {
    /// The walking speed, in m/s.
    #[default(2.0)]
    pub speed: f32,
    /// The number of ticks between reversals.
    #[default(120)]
    pub turn_every: u64,
    /// The number of ticks that began with the body grounded.
    pub grounded_ticks: u64,
}

impl Behavior for Walker {
    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        let mut velocity = game.velocity(me)?;
        if game.grounded(me)? {
            self.grounded_ticks += 1;
            velocity.x = self.speed * compute_direction(game, self.turn_every);
        }
        game.set_velocity(me, velocity)
    }
}

/// Walks back and forth along x with a motor.
#[behavior("testbed.motor_walker")]
pub struct MotorWalker {
    /// The walking speed, in m/s.
    #[default(2.0)]
    pub speed: f32,
    /// The number of ticks between reversals.
    #[default(120)]
    pub turn_every: u64,
    /// The number of ticks that began with the body grounded.
    pub grounded_ticks: u64,
    /// The character motor.
    pub motor: Motor,
}

impl Behavior for MotorWalker {
    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        self.motor.speed = self.speed;
        let direction = Vec3::X * compute_direction(game, self.turn_every);
        self.motor.drive(game, me, MotorInput { direction, ..MotorInput::default() })?;
        self.grounded_ticks += u64::from(self.motor.state.grounded);
        Ok(())
    }
}

/// Returns +1 or -1, alternating every `turn_every` ticks. It is always +1 if `turn_every` is 0.
fn compute_direction(game: &Game, turn_every: u64) -> f32 {
    let reversal_count = game.time().tick.checked_div(turn_every).unwrap_or(0);
    if reversal_count.is_multiple_of(2) { 1.0 } else { -1.0 }
}
