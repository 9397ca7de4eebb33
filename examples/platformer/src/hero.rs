//! The player character.

use crate::art;
use crate::level_objects::spawn_sparks;
use crate::messages::{Bounce, Hurt, Leave, Rest, Reward};
use faset_gameplay::prelude::*;

pub const MAX_HEALTH: u32 = 3;
/// The hero dies below this height.
const KILL_PLANE_Y: f32 = -2.0;
const INVULNERABILITY_TICKS: u32 = 80;
const RESPAWN_DELAY_TICKS: u32 = 40;
const KNOCKBACK_SPEED: f32 = 7.0;
const KNOCKBACK_HEIGHT: f32 = 1.0;

/// The state that is carried between levels.
#[data]
#[derive(Clone, Copy)]
pub struct Progress {
    pub score: u32,
    pub deaths: u32,
    pub ticks: u32,
}

/// Runs, jumps, and drops through one-way planks while Down is held.
#[behavior("platformer.hero")]
pub struct Hero {
    /// The character motor.
    motor: Motor,
    /// The remaining health, in hearts.
    #[default(MAX_HEALTH)]
    pub health: u32,
    /// The score, deaths and time so far.
    pub progress: Progress,
    /// The respawn position.
    home: Vec3,
    /// The remaining ticks of invulnerability.
    safe_ticks: u32,
    /// The remaining ticks until the respawn, or 0 while alive.
    dead_ticks: u32,
    faces_left: bool,
}

impl Behavior for Hero {
    fn on_start(&mut self, game: &mut Game, me: Entity) -> Result {
        self.progress = game.carried()?.unwrap_or_default();
        self.home = game.position(me)?;
        Ok(())
    }

    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        if game.is_frozen() {
            return Ok(());
        }
        self.progress.ticks += 1;
        self.safe_ticks = self.safe_ticks.saturating_sub(1);
        match self.dead_ticks {
            0 if game.position(me)?.y < KILL_PLANE_Y => self.start_death(game, me)?,
            0 => self.handle_input(game, me)?,
            1 => self.respawn_hero(game, me)?,
            _ => self.dead_ticks -= 1,
        }
        self.update_sprite(game, me)
    }

    fn on_message(&mut self, game: &mut Game, me: Entity, message: &Message) -> Result {
        if let Some(Hurt) = message.get() {
            self.take_damage(game, me, message.sender)?;
        } else if let Some(&Bounce { height }) = message.get() {
            self.motor.launch(game, me, height)?;
        } else if let Some(&Reward { points, hearts }) = message.get() {
            self.progress.score += points;
            self.health = (self.health + hearts).min(MAX_HEALTH);
        } else if let Some(Rest) = message.get() {
            self.home = game.position(message.sender)?;
        } else if let Some(Leave { scene }) = message.get() {
            game.load_scene_with(scene, &self.progress)?;
        }
        Ok(())
    }
}

impl Hero {
    fn handle_input(&mut self, game: &mut Game, me: Entity) -> Result {
        let input = game.input();
        let (direction, jump, drop) = (input.direction(), input.button("jump"), input.axis("vertical") < -0.5);
        if direction.x != 0.0 {
            self.faces_left = direction.x < 0.0;
        }
        self.motor.drive(game, me, MotorInput { direction, jump, drop })
    }

    fn take_damage(&mut self, game: &mut Game, me: Entity, attacker: Entity) -> Result {
        if self.safe_ticks > 0 || self.dead_ticks > 0 {
            return Ok(());
        }
        if self.health <= 1 {
            return self.start_death(game, me);
        }
        (self.health, self.safe_ticks) = (self.health - 1, INVULNERABILITY_TICKS);
        let knockback_direction = (game.position(me)?.x - game.position(attacker)?.x).signum();
        game.set_velocity(me, Vec3::X * knockback_direction * KNOCKBACK_SPEED)?;
        self.motor.launch(game, me, KNOCKBACK_HEIGHT)
    }

    fn start_death(&mut self, game: &mut Game, me: Entity) -> Result {
        (self.health, self.dead_ticks) = (0, RESPAWN_DELAY_TICKS);
        self.progress.deaths += 1;
        spawn_sparks(game, me, Color::RED)?;
        game.set_enabled(me, false)
    }

    fn respawn_hero(&mut self, game: &mut Game, me: Entity) -> Result {
        (self.health, self.dead_ticks, self.safe_ticks) = (MAX_HEALTH, 0, INVULNERABILITY_TICKS);
        self.motor.state = Default::default();
        game.set_enabled(me, true)?;
        game.teleport(me, self.home)?;
        game.set_velocity(me, Vec3::ZERO)
    }

    fn update_sprite(&self, game: &mut Game, me: Entity) -> Result {
        let cells = match &self.motor.state {
            state if !state.grounded => art::HERO_AIRBORNE_FRAMES,
            state if state.walk.x.abs() > 0.5 => art::HERO_RUN_FRAMES,
            _ => art::HERO_IDLE_FRAMES,
        };
        game.update(me, |sprite: &mut Sprite| {
            sprite.frames = cells.iter().map(|cell| cell.to_region()).collect();
            sprite.flip_x = self.faces_left;
            // The sprite blinks during invulnerability.
            sprite.visible = self.dead_ticks == 0 && self.safe_ticks % 10 < 6;
        })
    }
}
