//! The trajectory preview.

use faset_gameplay::prelude::*;

use crate::sling::Sling;

/// Shows the start of the ball's trajectory as dots while the sling on the same entity is pulled.
#[behavior("sling.preview")]
pub struct Preview {
    /// The flight time that the preview covers, in seconds.
    #[default(0.55)]
    seconds: f32,
    dots: Vec<Entity>,
}

impl Behavior for Preview {
    fn on_start(&mut self, game: &mut Game, _me: Entity) -> Result {
        let hidden_dot = Circle { visible: false, ..Circle::default() };
        self.dots = (0..11).map(|_| game.spawn(hidden_dot.clone())).collect::<Result<_>>()?;
        Ok(())
    }

    fn late_update(&self, frame: &mut Frame, me: Entity) -> Result {
        let (pouch, velocity) = {
            let sling = frame.behavior::<Sling>(me)?;
            (sling.pouch, sling.launch_velocity())
        };
        let Some(velocity) = velocity else { return Ok(()) };
        let start = frame.presented(pouch)?.position;
        for (index, &dot) in self.dots.iter().enumerate() {
            let progress = (index + 1) as f32 / self.dots.len() as f32;
            let time = progress * self.seconds;
            let position = start + velocity * time + frame.gravity() * time * time / 2.0;
            frame.present(dot, Transform { scale: Vec3::splat(0.22 - 0.09 * progress), ..Transform::at(position) })?;
            frame.show(dot, Circle { layer: 5, ..Circle::default() })?;
        }
        Ok(())
    }
}
