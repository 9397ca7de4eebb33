//! Aiming and shooting.

use faset_gameplay::prelude::*;

use crate::referee::Referee;

/// A shorter pull, in meters, cancels the shot.
const MIN_PULL_DISTANCE: f32 = 0.3;

/// Launches a ball opposite to the mouse drag. Its entity's position is the rest position of the pouch.
#[behavior("sling.sling")]
pub struct Sling {
    /// The number of remaining shots.
    #[default(4)]
    pub shots: u32,
    /// The maximum pull distance, in meters.
    #[default(2.0)]
    reach: f32,
    /// The ball's speed after a full pull, in m/s.
    #[default(17.0)]
    top_speed: f32,
    /// The entity whose circle shows the loaded ball.
    pub pouch: Entity,
    /// The band sprites. Each is stretched from its position in the scene to the pouch.
    bands: Vec<Entity>,
    /// The entity with the `Referee`, which decides when the game is over.
    referee: Entity,
    drag_start: Option<Vec3>,
    pull: Vec3,
}

impl Sling {
    /// Returns the ball's velocity if it is released now, or `None` if the pull is too short.
    pub fn launch_velocity(&self) -> Option<Vec3> {
        (self.pull.length() >= MIN_PULL_DISTANCE).then(|| -self.pull * self.top_speed / self.reach)
    }
}

impl Behavior for Sling {
    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        let is_loaded = self.shots > 0 && game.behavior::<Referee>(self.referee)?.outcome.is_none();
        let (button, pointer) = (game.input().button("pull"), game.input().pointer().world);
        if button.pressed {
            self.drag_start = Some(pointer);
        }
        let drag = self.drag_start.filter(|_| is_loaded).map_or(Vec3::ZERO, |start| pointer - start);
        self.pull = drag.clamp_length_max(self.reach);

        let rest_position = game.position(me)?;
        if !button.held {
            if let Some(velocity) = self.launch_velocity() {
                game.instantiate("parts/ball.json", rest_position + self.pull, velocity)?;
                self.shots -= 1;
            }
            (self.drag_start, self.pull) = (None, Vec3::ZERO);
        }
        game.update(self.pouch, |ball: &mut Circle| ball.visible = is_loaded)?;
        game.set_position(self.pouch, rest_position + self.pull)
    }

    fn late_update(&self, frame: &mut Frame, _me: Entity) -> Result {
        let pouch = frame.presented(self.pouch)?.position;
        for &band in &self.bands {
            let prong = frame.position(band)?;
            let span = pouch - prong;
            let thickness = 1.0 / (1.0 + 0.4 * span.length());
            let (rotation, scale) = (Vec3::Z * span.xy().to_angle(), vec3(span.length(), thickness, 1.0));
            frame.present(band, Transform { position: prong.midpoint(pouch), rotation, scale })?;
        }
        Ok(())
    }
}
