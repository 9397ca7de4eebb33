//! The behaviors of the 3D obstacle course: a player character, moving platforms and a camera.

use faset_gameplay::prelude::*;

/// Runs and jumps according to the input, and respawns after a fall.
#[behavior("testbed.runner")]
pub struct Runner {
    /// The character motor.
    motor: Motor,
    /// The height below which the character respawns at its start position.
    #[default(-8.0)]
    lowest_y: f32,
    start: Vec3,
    falls: u32,
}

impl Behavior for Runner {
    fn on_start(&mut self, game: &mut Game, me: Entity) -> Result {
        self.start = game.position(me)?;
        Ok(())
    }

    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        if game.position(me)?.y < self.lowest_y {
            self.falls += 1;
            self.motor.state = Default::default();
            game.teleport(me, self.start)?;
            game.set_velocity(me, Vec3::ZERO)?;
        }
        let input = game.input();
        let (direction, jump, drop) = (input.direction(), input.button("jump"), input.pressed("interact"));
        self.motor.drive(game, me, MotorInput { direction, jump, drop })
    }
}

/// Moves a kinematic body back and forth, pausing at each end.
#[behavior("testbed.shuttle")]
pub struct Shuttle {
    /// The displacement from the start position to the far end.
    travel: Vec3,
    /// The duration of a round trip, in seconds. The pauses take half of it.
    #[default(6.0)]
    period: f32,
    start: Vec3,
}

impl Behavior for Shuttle {
    fn on_start(&mut self, game: &mut Game, me: Entity) -> Result {
        self.start = game.position(me)?;
        Ok(())
    }

    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        let phase = (game.time().seconds as f32 / self.period).fract();
        let fraction = (1.5 - 4.0 * (phase - 0.5).abs()).clamp(0.0, 1.0);
        // Smoothstep easing.
        game.move_to(me, self.start + self.travel * fraction * fraction * (3.0 - 2.0 * fraction))
    }
}

/// Moves a camera smoothly toward its initial offset from `target`.
#[behavior("testbed.chase")]
pub struct Chase {
    /// The entity to follow.
    target: Entity,
    offset: Vec3,
}

impl Behavior for Chase {
    fn on_start(&mut self, game: &mut Game, me: Entity) -> Result {
        self.offset = game.position(me)? - game.position(self.target)?;
        Ok(())
    }

    fn after_step(&mut self, game: &mut Game, me: Entity) -> Result {
        game.set_position(me, game.position(me)?.lerp(game.position(self.target)? + self.offset, 0.1))
    }
}
