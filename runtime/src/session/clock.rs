//! Converts frame times to fixed ticks, with an accumulator.

use crate::scene::Simulation;
use std::time::Duration;

/// In ticks. It keeps rounding from turning a frame of exactly one tick into two.
const ACCUMULATOR_TOLERANCE: f64 = 1e-6;

/// The simulation work for one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameTicks {
    /// The number of ticks to run.
    pub ticks: u32,
    /// The game time that was skipped because the frame needed more than `max_catch_up_ticks`.
    pub dropped: Duration,
}

/// Computes the number of ticks in each frame, and the interpolation factor between the last two ticks.
#[derive(Clone, Debug)]
pub struct FrameClock {
    blend: f64,
    /// The time scale: game seconds per real second.
    pub speed: f64,
    /// While it is set, no ticks run, and the interpolation factor advances to 1 and stays there.
    pub paused: bool,
}

impl FrameClock {
    /// A clock at normal speed that shows the last tick.
    pub fn new(paused: bool) -> Self {
        Self { blend: 1.0, speed: 1.0, paused }
    }

    /// Adds `elapsed`, the real time since the previous frame.
    pub fn advance(&mut self, elapsed: Duration, simulation: &Simulation) -> FrameTicks {
        let accumulator = self.blend + elapsed.as_secs_f64() * self.speed / simulation.fixed_delta;
        let due_ticks = if self.paused { 0.0 } else { (accumulator - ACCUMULATOR_TOLERANCE).floor().max(0.0) };
        self.blend = (accumulator - due_ticks).min(1.0);
        let ticks = due_ticks.min(f64::from(simulation.max_catch_up_ticks) * self.speed.ceil());
        FrameTicks {
            ticks: ticks as u32,
            dropped: Duration::from_secs_f64((due_ticks - ticks) * simulation.fixed_delta),
        }
    }

    /// The interpolation factor: 0 at the previous tick, and 1 at the last.
    pub fn blend(&self) -> f32 {
        self.blend as f32
    }

    /// Sets the interpolation factor to 1, for use after a single step or a seek.
    pub fn skip_interpolation(&mut self) {
        self.blend = 1.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run_frame(clock: &mut FrameClock, seconds: f64) -> FrameTicks {
        clock.advance(Duration::from_secs_f64(seconds), &Simulation::default())
    }

    #[test]
    fn ten_seconds_are_600_ticks_at_any_frame_rate() {
        for rate in [20, 60, 144] {
            let mut clock = FrameClock::new(false);
            let tick_count: u32 = (0..rate * 10).map(|_| run_frame(&mut clock, 1.0 / f64::from(rate)).ticks).sum();
            let displayed_tick = tick_count as f32 - 1.0 + clock.blend();
            assert!((displayed_tick - 600.0).abs() < 1e-3, "{displayed_tick} at {rate} frames per second");
        }
    }

    #[test]
    fn a_stall_is_not_followed_by_a_burst_of_ticks() {
        let mut clock = FrameClock::new(false);
        let stall = run_frame(&mut clock, 30.0);
        assert_eq!(stall.ticks, 4);
        assert!((stall.dropped.as_secs_f64() - (30.0 - 4.0 / 60.0)).abs() < 1e-6);
        assert_eq!(run_frame(&mut clock, 1.0 / 60.0), FrameTicks { ticks: 1, dropped: Duration::ZERO });
    }

    #[test]
    fn the_displayed_time_is_continuous_across_pauses() {
        let mut clock = FrameClock::new(false);
        let (mut tick_count, mut previous) = (0, 0.0);
        for frame_index in 0..200 {
            clock.paused = frame_index % 23 > 12;
            let frame = run_frame(&mut clock, 1.0 / 144.0);
            assert!(frame.ticks <= u32::from(!clock.paused));
            tick_count += frame.ticks;
            let displayed = tick_count as f32 - 1.0 + clock.blend();
            assert!((-1e-4..60.0 / 144.0 + 1e-4).contains(&(displayed - previous)), "from {previous} to {displayed}");
            previous = displayed;
        }
    }

    #[test]
    fn a_long_pause_shows_the_last_tick_and_accumulates_no_time() {
        let mut clock = FrameClock::new(false);
        run_frame(&mut clock, 0.004);
        clock.paused = true;
        assert_eq!(run_frame(&mut clock, 30.0), FrameTicks::default());
        assert_eq!(clock.blend(), 1.0);
        clock.paused = false;
        assert_eq!(run_frame(&mut clock, 1.0 / 60.0).ticks, 1);
    }

    #[test]
    fn the_catch_up_limit_scales_with_the_speed() {
        let mut clock = FrameClock { speed: 8.0, ..FrameClock::new(false) };
        assert_eq!(run_frame(&mut clock, 1.0 / 60.0), FrameTicks { ticks: 8, dropped: Duration::ZERO });
    }
}
