//! Blocks and targets, which break under collision impulses.

use faset_gameplay::prelude::*;

use crate::{fading::Fading, referee::Scored};

/// Contacts with a lower approach speed, in m/s, cause no damage, so that a settling tower does not break.
const MIN_DAMAGE_SPEED: f32 = 1.5;

/// Accumulates collision impulses as damage, darkens with the damage, and breaks into debris when it reaches
/// `strength`.
#[behavior("sling.breakable")]
pub struct Breakable {
    /// The total impulse that breaks the body, in N·s.
    strength: f32,
    /// The score for breaking the body.
    points: u32,
    /// The color of the debris.
    debris: Color,
    /// The entity that receives the `Scored` message.
    #[default("referee")]
    referee: Entity,
    damage: f32,
}

impl Behavior for Breakable {
    fn on_collision(&mut self, game: &mut Game, me: Entity, collision: &Collision) -> Result {
        if !collision.began || collision.speed < MIN_DAMAGE_SPEED || game.is_doomed(me) {
            return Ok(());
        }
        self.damage += collision.impulse;
        if self.damage < self.strength {
            return Ok(());
        }
        // The solver treated this body as unbreakable. Returning the excess impulse lets a ball continue through it.
        game.apply_impulse(collision.other, collision.normal * (self.damage - self.strength))?;
        game.send(self.referee, Scored(self.points))?;
        game.destroy(me);
        self.spawn_debris(game, me)
    }

    fn late_update(&self, frame: &mut Frame, me: Entity) -> Result {
        let Some(sprite) = frame.try_get::<Sprite>(me)? else { return Ok(()) };
        let color = sprite.color.mix(Color::BLACK, 0.4 * self.damage / self.strength);
        frame.show(me, Sprite { color, ..sprite })
    }
}

impl Breakable {
    fn spawn_debris(&self, game: &mut Game, me: Entity) -> Result {
        let (transform, velocity) = (game.transform(me)?, game.velocity(me)?);
        for _ in 0..9 {
            let local_point = vec3(game.random_range(-0.5..0.5), game.random_range(-0.5..0.5), 0.0);
            let scatter_velocity = vec3(game.random_range(-2.5..2.5), game.random_range(0.0..4.0), 0.0);
            let orientation = Quat::from_rotation_z(game.random_range(0.0..3.0));
            let pose = Pose { position: transform.matrix().transform_point3(local_point), orientation };
            let fragment = game.instantiate("parts/debris.json", pose, velocity * 0.3 + scatter_velocity)?;
            game.update(fragment, |sprite: &mut Sprite| sprite.color = self.debris)?;
        }
        let label = Text { text: format!("+{}", self.points), size: 0.55, layer: 6, ..Text::default() };
        game.spawn((Transform::at(transform.position), label, Fading { seconds: 1.0, rise: 1.2 }))?;
        Ok(())
    }
}
