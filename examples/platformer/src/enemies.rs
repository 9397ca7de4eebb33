//! Enemies and their movement.

use crate::level_objects::{find_sensor_overlap, spawn_sparks};
use crate::messages::{Bounce, Hurt, Reward};
use faset_gameplay::prelude::*;

/// Damages the body that overlaps its sensor, or is destroyed if that body lands on it from above.
#[behavior("platformer.enemy")]
pub struct Enemy {
    /// The score for stomping this enemy.
    #[default(50)]
    points: u32,
    /// The height of the bounce after a stomp, in meters.
    #[default(2.0)]
    bounce: f32,
}

impl Behavior for Enemy {
    fn after_step(&mut self, game: &mut Game, me: Entity) -> Result {
        let Some(other) = find_sensor_overlap(game, me)? else { return Ok(()) };
        let is_falling = game.velocity(other)?.y < 0.0 && !game.grounded(other)?;
        if !is_falling || game.position(other)?.y < game.position(me)?.y - 0.1 {
            return game.send(other, Hurt);
        }
        game.send(other, Bounce { height: self.bounce })?;
        game.send(other, Reward { points: self.points, hearts: 0 })?;
        game.destroy(me);
        spawn_sparks(game, me, Color::rgb(0.7, 0.4, 0.9))
    }
}

/// Walks along x, and reverses at walls, slopes and edges.
#[behavior("platformer.patrol")]
pub struct Patrol {
    /// The character motor.
    motor: Motor,
    /// The direction along x: -1 or 1.
    #[default(-1.0)]
    heading: f32,
}

impl Behavior for Patrol {
    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        if self.motor.state.grounded && !self.is_path_clear(game, me)? {
            self.heading = -self.heading;
            game.update(me, |sprite: &mut Sprite| sprite.flip_x = self.heading < 0.0)?;
        }
        self.motor.drive(game, me, MotorInput { direction: Vec3::X * self.heading, ..MotorInput::default() })
    }
}

impl Patrol {
    fn is_path_clear(&self, game: &Game, me: Entity) -> Result<bool> {
        let position = game.position(me)?;
        let look_ahead = Vec3::X * self.heading * 0.6;
        let wall = game.cast_shape(Probe::Body(me), position, look_ahead / 4.0, Filter::default())?;
        let floor = game.cast_ray(position + look_ahead, Vec3::NEG_Y * 0.55, Filter::excluding(me))?;
        Ok(wall.is_none() && floor.is_some())
    }
}
