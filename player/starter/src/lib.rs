//! The game's behaviors. Saving this file while the game runs hot-reloads them.

use faset_gameplay::prelude::*;

/// Walks, jumps and collects coins.
#[behavior("game.player")]
pub struct Player {
    /// The walking speed, in m/s.
    #[default(4.0)]
    pub speed: f32,
    /// The upward speed at the start of a jump, in m/s.
    #[default(6.0)]
    pub jump_speed: f32,
    /// The number of coins collected.
    pub coins: u32,
}

impl Behavior for Player {
    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        let mut velocity = game.velocity(me)?;
        velocity.x = game.input().axis("horizontal") * self.speed;
        if game.dimension() == Dimension::Three {
            velocity.z = -game.input().axis("vertical") * self.speed;
        }
        if game.input().pressed("jump") && game.grounded(me)? {
            velocity.y = self.jump_speed;
        }
        game.set_velocity(me, velocity)
    }

    fn on_collision(&mut self, game: &mut Game, _me: Entity, collision: &Collision) -> Result {
        if collision.began && game.has::<Coin>(collision.other) {
            game.destroy(collision.other);
            self.coins += 1;
            info!("coins: {}", self.coins);
        }
        Ok(())
    }
}

/// Marks an entity as a collectible coin.
#[behavior("game.coin")]
pub struct Coin;

impl Behavior for Coin {}

export_behaviors!(Player, Coin);
