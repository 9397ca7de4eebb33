//! The heads-up display and the final summary.

use crate::art;
use crate::hero::{Hero, Progress};
use faset_gameplay::prelude::*;

/// Shows the score in this entity's text, and the health in its children's sprites.
#[behavior("platformer.hud")]
pub struct Hud;

impl Behavior for Hud {
    fn late_update(&self, frame: &mut Frame, me: Entity) -> Result {
        let hero = frame.behavior::<Hero>(frame.find("hero")?)?;
        for (index, heart) in (0..).zip(frame.children(me)?) {
            let cell = if index < hero.health { art::FULL_HEART } else { art::EMPTY_HEART };
            frame.show(heart, Sprite { region: cell.to_region(), ..frame.get(heart)? })?;
        }
        frame.show(me, Text { text: format!("Score {}", hero.progress.score), ..frame.get(me)? })
    }
}

/// Shows the final score, deaths and time in this entity's text.
#[behavior("platformer.summary")]
pub struct Summary {
    /// The state carried from the last level.
    progress: Progress,
}

impl Behavior for Summary {
    fn on_start(&mut self, game: &mut Game, me: Entity) -> Result {
        self.progress = game.carried()?.unwrap_or_default();
        let Progress { score, deaths, ticks } = self.progress;
        let seconds = (ticks as f32 * game.time().delta) as u32;
        let text = format!("Score {score}     Deaths {deaths}     Time {}:{:02}", seconds / 60, seconds % 60);
        game.update(me, |label: &mut Text| label.text = text)
    }
}
