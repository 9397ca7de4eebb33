//! Closed-form free flight under a scene's default settings.
//!
//! The solver integrates with semi-implicit Euler in substeps of h seconds, so after t seconds at acceleration a, its
//! position differs from the continuous solution by a·t·h/2. These formulas include that term.

/// The magnitude of a scene's default gravity, in m/s².
pub const GRAVITY: f32 = 9.81;
/// A scene's default tick duration, in seconds.
pub const DELTA: f32 = 1.0 / 60.0;
/// The duration of one of the 4 default substeps, in seconds.
const SUBSTEP: f32 = DELTA / 4.0;

/// Returns the displacement after `tick_count` ticks at a constant `acceleration`, starting at `initial_speed`.
pub fn compute_displacement(initial_speed: f32, acceleration: f32, tick_count: u32) -> f32 {
    let seconds = tick_count as f32 * DELTA;
    initial_speed * seconds + acceleration * seconds * (seconds + SUBSTEP) / 2.0
}

/// Returns the height that a body gains from an upward `take_off_speed`.
pub fn compute_apex(take_off_speed: f32) -> f32 {
    (take_off_speed - GRAVITY * SUBSTEP / 2.0).powi(2) / (2.0 * GRAVITY)
}

/// Returns the upward speed with which a body gains `apex` meters. It is the inverse of [`compute_apex`].
pub fn compute_take_off_speed(apex: f32) -> f32 {
    (2.0 * GRAVITY * apex).sqrt() + GRAVITY * SUBSTEP / 2.0
}
