//! The tick count and the game time.

/// Computes the time from the tick count, so that rounding errors do not accumulate.
#[derive(Clone, Debug)]
pub(crate) struct GameClock {
    tick: u64,
    /// The length of a tick, in seconds, since the epoch.
    fixed_delta: f64,
    epoch_tick: u64,
    /// The time of the epoch, from the start of the run and from the start of the scene.
    epoch_seconds: f64,
    epoch_scene_seconds: f64,
    scene_start_tick: u64,
    /// Set while a scene starts in the tick after `tick`; see [`GameClock::hold_back`].
    is_held_back: bool,
}

impl GameClock {
    pub(super) fn new(fixed_delta: f64) -> Self {
        let (epoch_seconds, epoch_scene_seconds) = (0.0, 0.0);
        Self {
            tick: 0,
            fixed_delta,
            epoch_tick: 0,
            epoch_seconds,
            epoch_scene_seconds,
            scene_start_tick: 0,
            is_held_back: false,
        }
    }

    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The tick whose report is being written.
    pub(super) fn running_tick(&self) -> u64 {
        self.tick + u64::from(self.is_held_back)
    }

    pub(super) fn seconds(&self) -> f64 {
        self.epoch_seconds + self.seconds_since_epoch()
    }

    pub(super) fn scene_tick(&self) -> u64 {
        self.tick - self.scene_start_tick
    }

    pub(super) fn scene_seconds(&self) -> f64 {
        self.epoch_scene_seconds + self.seconds_since_epoch()
    }

    fn seconds_since_epoch(&self) -> f64 {
        (self.tick - self.epoch_tick) as f64 * self.fixed_delta
    }

    pub(super) fn advance(&mut self) {
        self.tick += 1;
        self.is_held_back = false;
    }

    /// Undoes [`GameClock::advance`] until its next call. A loaded scene then starts one tick before its first step, as
    /// a launched one does.
    pub(super) fn hold_back(&mut self) {
        debug_assert!(self.tick > self.epoch_tick && !self.is_held_back, "`advance` precedes this");
        self.tick -= 1;
        self.is_held_back = true;
    }

    /// Makes the following ticks `fixed_delta` seconds long.
    pub(super) fn start_epoch(&mut self, fixed_delta: f64) {
        (self.epoch_seconds, self.epoch_scene_seconds) = (self.seconds(), self.scene_seconds());
        (self.epoch_tick, self.fixed_delta) = (self.tick, fixed_delta);
    }

    /// As [`GameClock::start_epoch`], and makes the scene's time 0.
    pub(super) fn start_scene(&mut self, fixed_delta: f64) {
        self.start_epoch(fixed_delta);
        (self.scene_start_tick, self.epoch_scene_seconds) = (self.tick, 0.0);
    }
}
