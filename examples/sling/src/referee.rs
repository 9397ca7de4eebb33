//! Scoring, and the win and loss conditions.

use faset_gameplay::prelude::*;

use crate::{fading::Fading, sling::Sling};

const POINTS_PER_UNUSED_SHOT: u32 = 1000;
/// The delay before a loss. It also covers the tick in which the last ball is spawned but not yet in `entities_with`.
const LOSS_DELAY_SECONDS: f32 = 0.5;

/// Marks an entity that must be destroyed to win.
#[behavior("sling.target")]
pub struct Target {
    /// The maximum distance from x = 0, in meters. A target beyond it is off screen, so it is destroyed.
    #[default(12.0)]
    range: f32,
}

impl Behavior for Target {
    fn after_step(&mut self, game: &mut Game, me: Entity) -> Result {
        if game.position(me)?.x.abs() > self.range {
            game.destroy(me);
        }
        Ok(())
    }
}

/// Adds points to the referee's score.
#[message]
pub struct Scored(pub u32);

/// How a game ended.
#[data]
pub enum Outcome {
    Won,
    Lost,
}

/// Keeps the score, ends the game and restarts it.
#[behavior("sling.referee")]
pub struct Referee {
    /// The entity with the `Sling` whose shots are counted.
    sling: Entity,
    /// The text entity that shows the score, the shots and the targets.
    status: Entity,
    score: u32,
    calm_seconds: f32,
    pub outcome: Option<Outcome>,
}

impl Behavior for Referee {
    fn after_step(&mut self, game: &mut Game, _me: Entity) -> Result {
        if game.input().pressed("restart") {
            return game.restart();
        }
        let shots = game.behavior::<Sling>(self.sling)?.shots;
        let target_count = game.entities_with::<Target>().len();
        // While a ball or any debris exists, a tower may still fall.
        let is_settled = game.entities_with::<Fading>().is_empty();
        self.calm_seconds = if shots == 0 && is_settled { self.calm_seconds + game.time().delta } else { 0.0 };
        if self.outcome.is_none() && target_count == 0 {
            self.outcome = Some(Outcome::Won);
            self.score += shots * POINTS_PER_UNUSED_SHOT;
            show_banner(game, "Towers toppled!", Color::YELLOW)?;
        } else if self.outcome.is_none() && self.calm_seconds > LOSS_DELAY_SECONDS {
            self.outcome = Some(Outcome::Lost);
            show_banner(game, "Out of shots", Color::rgb(1.0, 0.5, 0.45))?;
        }
        let status = format!("Score {}     Shots {shots}     Targets {target_count}", self.score);
        game.update(self.status, |label: &mut Text| label.text = status)
    }

    fn on_message(&mut self, _game: &mut Game, _me: Entity, message: &Message) -> Result {
        self.score += message.get::<Scored>().map_or(0, |scored| scored.0);
        Ok(())
    }
}

fn show_banner(game: &mut Game, title: &str, color: Color) -> Result {
    let banner = game.instantiate("parts/banner.json", Vec3::ZERO, Vec3::ZERO)?;
    game.update(game.part(banner, "title")?, |label: &mut Text| (label.text, label.color) = (title.into(), color))
}
