//! Removes used balls, debris and score labels after a delay.

use faset_gameplay::prelude::*;

const SHRINK_SECONDS: f32 = 0.4;

/// Destroys its entity after `seconds`, and shrinks it just before that.
#[behavior("sling.fading")]
pub struct Fading {
    /// The remaining lifetime, in seconds.
    pub seconds: f32,
    /// The upward speed, in m/s. It must be 0 for an entity with a body.
    pub rise: f32,
}

impl Behavior for Fading {
    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        self.seconds -= game.time().delta;
        if self.seconds <= 0.0 {
            game.destroy(me);
        } else if self.rise > 0.0 {
            game.set_position(me, game.position(me)? + Vec3::Y * self.rise * game.time().delta)?;
        }
        Ok(())
    }

    // A body's scale is fixed, so only the rendered transform shrinks.
    fn late_update(&self, frame: &mut Frame, me: Entity) -> Result {
        let transform = frame.presented(me)?;
        let scale_factor = (self.seconds / SHRINK_SECONDS).clamp(0.0, 1.0);
        frame.present(me, Transform { scale: transform.scale * scale_factor, ..transform })
    }
}
