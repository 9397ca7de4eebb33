//! The behaviors of the tutorial scenes.

use faset_gameplay::prelude::*;

/// Runs along x and jumps.
#[behavior("tutorial.character")]
struct Character {
    /// The speed along x, in m/s.
    #[default(4.0)]
    speed: f32,
    /// The initial upward speed of a jump, in m/s.
    #[default(5.0)]
    jump_speed: f32,
}

impl Behavior for Character {
    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        let mut velocity = game.velocity(me)?;
        velocity.x = game.input().axis("horizontal") * self.speed;
        if game.input().pressed("jump") && game.grounded(me)? {
            velocity.y = self.jump_speed;
        }
        game.set_velocity(me, velocity)
    }

    fn on_collision(&mut self, game: &mut Game, _me: Entity, collision: &Collision) -> Result {
        if collision.began {
            info!("touched {} at {:.1} m/s", game.id(collision.other)?, collision.speed);
        }
        Ok(())
    }
}

/// Moves an entity that has no body along x.
#[behavior("tutorial.move_x")]
struct MoveX {
    /// The speed along x, in m/s.
    #[default(2.0)]
    speed: f32,
}

impl Behavior for MoveX {
    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        move_along_x(game, me, self.speed)
    }
}

/// The same as `tutorial.move_x`. The original Faset runs that behavior per frame; this runtime runs both per tick.
#[behavior("tutorial.fixed_move")]
struct FixedMove {
    /// The speed along x, in m/s.
    #[default(2.0)]
    speed: f32,
}

impl Behavior for FixedMove {
    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        move_along_x(game, me, self.speed)
    }
}

fn move_along_x(game: &mut Game, entity: Entity, speed: f32) -> Result {
    let position = game.transform(entity)?.position;
    game.set_position(entity, position + Vec3::X * speed * game.time().delta)
}

/// Renders its entity, usually a camera, at an offset from `target`.
#[behavior("tutorial.follow")]
struct Follow {
    /// The entity to follow.
    #[default("actor")]
    target: Entity,
    /// The position relative to the target.
    #[default(vec3(0.0, 0.0, 10.0))]
    offset: Vec3,
}

impl Behavior for Follow {
    fn late_update(&self, frame: &mut Frame, me: Entity) -> Result {
        let position = frame.presented(self.target)?.position + self.offset;
        frame.present(me, Transform { position, ..frame.presented(me)? })
    }
}

/// Spawns a temporary sprite in `on_start`.
#[behavior("tutorial.spawn_once")]
struct SpawnOnce {
    /// The sprite's id.
    #[default("temporary-box")]
    spawned_id: String,
    /// The sprite's lifetime, in seconds.
    #[default(1.0)]
    lifetime: f32,
}

impl Behavior for SpawnOnce {
    fn on_start(&mut self, game: &mut Game, me: Entity) -> Result {
        let sprite = Sprite { color: Color::YELLOW, ..Sprite::default() };
        let despawn = TimedDespawn { seconds: self.lifetime, ticks: 0 };
        game.spawn((Id(&self.spawned_id), Transform::at(game.position(me)?), sprite, despawn))?;
        Ok(())
    }
}

/// Destroys its entity after `seconds`.
#[behavior("tutorial.timed_despawn")]
struct TimedDespawn {
    /// The lifetime, in seconds.
    #[default(1.0)]
    seconds: f32,
    /// The elapsed ticks. Counting ticks avoids the rounding error that summing time steps accumulates.
    ticks: u32,
}

impl Behavior for TimedDespawn {
    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        self.ticks += 1;
        if self.ticks as f32 * game.time().delta >= self.seconds {
            game.destroy(me);
        }
        Ok(())
    }
}

export_behaviors!(Character, MoveX, FixedMove, Follow, SpawnOnce, TimedDespawn);
