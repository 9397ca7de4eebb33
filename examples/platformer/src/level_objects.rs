//! The objects in a level. The sensors in their templates detect only the hero's collision category.

use crate::art;
use crate::messages::{Bounce, Hurt, Leave, Rest, Reward};
use faset_gameplay::prelude::*;
use std::f32::consts::TAU;

/// Returns the first body that overlaps a sensor of `entity`.
pub fn find_sensor_overlap(game: &Game, entity: Entity) -> Result<Option<Entity>> {
    Ok(game.contacts(entity)?.iter().find(|contact| contact.sensor).map(|contact| contact.other))
}

/// Spawns a ring of spark particles at the position of `source`.
pub fn spawn_sparks(game: &mut Game, source: Entity, color: Color) -> Result {
    let transform = Transform::at(game.position(source)?);
    for index in 0..8_u8 {
        let velocity = Vec2::from_angle(f32::from(index) * TAU / 8.0).extend(0.0) * game.random_range(2.5..4.5);
        let sprite = Sprite { color, size: Vec2::splat(0.18), layer: 4, ..Sprite::default() };
        game.spawn((transform, sprite, Spark { velocity }))?;
    }
    Ok(())
}

/// A particle that moves at a constant velocity and shrinks until it is destroyed.
#[behavior("platformer.spark")]
pub struct Spark {
    velocity: Vec3,
}

impl Behavior for Spark {
    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        let mut transform = game.transform(me)?;
        transform.position += self.velocity * game.time().delta;
        transform.scale *= 0.93;
        if transform.scale.x < 0.25 {
            game.destroy(me);
        }
        game.set_transform(me, transform)
    }
}

/// Rewards the first body that touches it.
#[behavior("platformer.pickup")]
pub struct Pickup {
    /// The score to add.
    points: u32,
    /// The number of hearts to restore.
    hearts: u32,
    /// The color of the sparks.
    #[default(Color::YELLOW)]
    color: Color,
}

impl Behavior for Pickup {
    fn on_collision(&mut self, game: &mut Game, me: Entity, collision: &Collision) -> Result {
        if collision.began {
            game.send(collision.other, Reward { points: self.points, hearts: self.hearts })?;
            spawn_sparks(game, me, self.color)?;
            game.destroy(me);
        }
        Ok(())
    }
}

/// Damages the body that overlaps its sensor, on every tick of the overlap.
#[behavior("platformer.hazard")]
pub struct Hazard;

impl Behavior for Hazard {
    fn after_step(&mut self, game: &mut Game, me: Entity) -> Result {
        let Some(other) = find_sensor_overlap(game, me)? else { return Ok(()) };
        game.send(other, Hurt)
    }
}

/// Launches the body that touches it upward.
#[behavior("platformer.spring")]
pub struct Spring {
    /// The launch height, in meters.
    #[default(6.0)]
    height: f32,
}

impl Behavior for Spring {
    fn on_collision(&mut self, game: &mut Game, me: Entity, collision: &Collision) -> Result {
        if collision.began {
            game.send(collision.other, Bounce { height: self.height })?;
            spawn_sparks(game, me, Color::WHITE)?;
        }
        Ok(())
    }
}

/// A flag that sets the respawn position.
#[behavior("platformer.checkpoint")]
pub struct Checkpoint;

impl Behavior for Checkpoint {
    fn on_collision(&mut self, game: &mut Game, me: Entity, collision: &Collision) -> Result {
        game.send(collision.other, Rest)?;
        game.update(me, |sprite: &mut Sprite| sprite.region = art::RAISED_FLAG.to_region())?;
        game.remove::<Self>(me)?;
        spawn_sparks(game, me, Color::YELLOW)
    }
}

/// The exit of a level.
#[behavior("platformer.door")]
pub struct Door {
    /// The path of the scene to load.
    pub scene: String,
}

impl Behavior for Door {
    fn on_collision(&mut self, game: &mut Game, _me: Entity, collision: &Collision) -> Result {
        if collision.began { game.send(collision.other, Leave { scene: self.scene.clone() }) } else { Ok(()) }
    }
}

/// Moves a kinematic body back and forth, easing at each end.
#[behavior("platformer.shuttle")]
pub struct Shuttle {
    /// The displacement from the start position to the far end.
    pub travel: Vec3,
    /// The mean speed, in m/s.
    #[default(2.5)]
    speed: f32,
    start: Vec3,
    /// The progress through a round trip, from 0 to 1.
    phase: f32,
}

impl Behavior for Shuttle {
    fn on_start(&mut self, game: &mut Game, me: Entity) -> Result {
        self.start = game.position(me)?;
        Ok(())
    }

    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        if game.is_frozen() || self.travel == Vec3::ZERO {
            return Ok(());
        }
        self.phase = (self.phase + self.speed * game.time().delta / (2.0 * self.travel.length())).fract();
        let fraction = (1.0 - Vec2::from_angle(self.phase * TAU).x) / 2.0;
        game.move_to(me, self.start + self.travel * fraction)
    }
}
