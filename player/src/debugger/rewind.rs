//! Plays backward while the rewind key is held.

use crate::playback::Playback;
use faset_runtime::timeline::FrameClock;
use std::time::{Duration, Instant};

/// A shorter press only steps back one tick.
const HOLD_DELAY: Duration = Duration::from_millis(300);

pub struct Rewind {
    press_time: Instant,
    /// Counts the ticks to go back. The playback's own clock is paused.
    clock: FrameClock,
}

impl Rewind {
    pub fn start() -> Self {
        Self { press_time: Instant::now(), clock: FrameClock::new(false) }
    }

    /// Seeks backward by `elapsed` real time, at the playback's speed.
    pub fn update(&mut self, playback: &mut Playback, elapsed: Duration) {
        if self.press_time.elapsed() > HOLD_DELAY {
            self.clock.speed = playback.clock().speed;
            let tick_count = self.clock.advance(elapsed, &playback.world().simulation()).ticks;
            playback.seek(playback.tick().saturating_sub(tick_count.into()));
        }
    }
}
