//! The game rules.

use faset_gameplay::prelude::*;

const TOKEN_RADIUS: f32 = 0.95;
const GOAL_RADIUS: f32 = 1.0;
/// The distance by which a collected token is raised, in meters.
const COLLECTED_TOKEN_OFFSET_Y: f32 = 3.5;
const OPEN_GATE_Y: f32 = -30.0;
const HIDDEN_MARKER_Y: f32 = -50.0;
/// The round restarts if the player falls below this height.
const KILL_PLANE_Y: f32 = -8.0;

/// The values and entities that the scene configures.
pub struct Settings {
    pub speed: f32,
    pub jump_speed: f32,
    pub player: Entity,
    pub gate: Entity,
    pub goal: Entity,
    pub win_marker: Entity,
    pub tokens: [Entity; 3],
}

/// One attempt at the level.
#[data]
pub struct Round {
    /// Which tokens are collected.
    pub collected: [bool; 3],
    /// Whether the goal is reached.
    pub won: bool,
    homes: InitialPlacement,
}

/// The initial placement of the entities that a round moves.
#[data]
struct InitialPlacement {
    player: Transform,
    gate: Vec3,
    win_marker: Vec3,
    tokens: [Vec3; 3],
}

impl Round {
    pub(crate) fn start_round(&mut self, game: &mut Game, settings: &Settings) -> Result {
        self.homes.player = game.transform(settings.player)?;
        self.homes.gate = game.transform(settings.gate)?.position;
        self.homes.win_marker = game.transform(settings.win_marker)?.position;
        for (initial_position, token) in self.homes.tokens.iter_mut().zip(settings.tokens) {
            *initial_position = game.transform(token)?.position;
        }
        self.hide_win_marker(game, settings)
    }

    pub(crate) fn run_tick(&mut self, game: &mut Game, settings: &Settings) -> Result {
        let position = game.position(settings.player)?;
        if game.input().pressed("interact") || position.y < KILL_PLANE_Y {
            return self.reset_round(game, settings);
        }
        self.collect_tokens(game, settings, position)?;
        if !self.won && self.has_all_tokens() && position.distance(game.position(settings.goal)?) < GOAL_RADIUS {
            self.won = true;
            game.set_position(settings.win_marker, self.homes.win_marker)?;
            info!("won at tick {}", game.time().tick);
        }
        self.move_player(game, settings)
    }

    fn has_all_tokens(&self) -> bool {
        self.collected == [true; 3]
    }

    fn move_player(&self, game: &mut Game, settings: &Settings) -> Result {
        let mut velocity = Vec3::Y * game.velocity(settings.player)?.y;
        if !self.won {
            velocity += game.input().direction() * settings.speed;
            if game.input().pressed("jump") && game.grounded(settings.player)? {
                velocity.y = settings.jump_speed;
            }
        }
        game.set_velocity(settings.player, velocity)
    }

    fn collect_tokens(&mut self, game: &mut Game, settings: &Settings, position: Vec3) -> Result {
        for (index, token) in settings.tokens.into_iter().enumerate() {
            if !self.collected[index] && position.distance(game.position(token)?) < TOKEN_RADIUS {
                self.collected[index] = true;
                game.set_position(token, self.homes.tokens[index] + Vec3::Y * COLLECTED_TOKEN_OFFSET_Y)?;
                if self.has_all_tokens() {
                    game.teleport(settings.gate, self.homes.gate.with_y(OPEN_GATE_Y))?;
                }
            }
        }
        Ok(())
    }

    fn reset_round(&mut self, game: &mut Game, settings: &Settings) -> Result {
        (self.collected, self.won) = ([false; 3], false);
        game.teleport_to_pose(settings.player, self.homes.player.pose())?;
        game.set_velocity(settings.player, Vec3::ZERO)?;
        game.set_angular_velocity(settings.player, Vec3::ZERO)?;
        game.teleport(settings.gate, self.homes.gate)?;
        for (token, initial_position) in settings.tokens.into_iter().zip(self.homes.tokens) {
            game.set_position(token, initial_position)?;
        }
        self.hide_win_marker(game, settings)
    }

    fn hide_win_marker(&self, game: &mut Game, settings: &Settings) -> Result {
        game.set_position(settings.win_marker, self.homes.win_marker.with_y(HIDDEN_MARKER_Y))
    }
}
