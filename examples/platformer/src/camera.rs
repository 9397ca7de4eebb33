//! Camera following and parallax.

use crate::level::Level;
use faset_gameplay::prelude::*;

/// The half extents of a 12 m high view in a 4:3 window. A wider window also shows the level's end walls.
const VIEW_HALF_EXTENTS: Vec2 = vec2(8.0, 6.0);

/// Moves a camera smoothly toward `target`, within the bounds of `level`.
#[behavior("platformer.follow")]
pub struct Follow {
    /// The entity to follow.
    #[default("hero")]
    target: Entity,
    /// The entity whose `Level` bounds the camera.
    #[default("level")]
    level: Entity,
    /// The look-ahead time along the target's horizontal velocity, in seconds.
    #[default(0.4)]
    lead: f32,
    /// The fraction of the remaining distance that the camera moves per tick.
    #[default(0.07)]
    easing: f32,
}

impl Behavior for Follow {
    fn on_start(&mut self, game: &mut Game, me: Entity) -> Result {
        self.move_toward_target(game, me, 1.0)
    }

    fn after_step(&mut self, game: &mut Game, me: Entity) -> Result {
        self.move_toward_target(game, me, self.easing)
    }
}

impl Follow {
    fn move_toward_target(&self, game: &mut Game, me: Entity, fraction: f32) -> Result {
        let destination = game.position(self.target)?.xy() + vec2(game.velocity(self.target)?.x * self.lead, 1.0);
        let level_size = game.behavior::<Level>(self.level)?.size();
        let destination = destination.min(level_size - VIEW_HALF_EXTENTS - 0.5).max(VIEW_HALF_EXTENTS - 0.5);
        let position = game.position(me)?;
        game.set_position(me, position.lerp(destination.extend(position.z), fraction))
    }
}

/// Makes a background layer appear distant by offsetting it by a fraction of the camera's position.
#[behavior("platformer.parallax")]
pub struct Parallax {
    /// The camera entity.
    #[default("camera")]
    camera: Entity,
    /// The parallax factor: 0 is fixed in the level, and 1 is infinitely distant.
    distance: f32,
}

impl Behavior for Parallax {
    fn late_update(&self, frame: &mut Frame, me: Entity) -> Result {
        let mut transform = frame.presented(me)?;
        transform.position += frame.presented(self.camera)?.position.with_z(0.0) * self.distance;
        frame.present(me, transform)
    }
}
