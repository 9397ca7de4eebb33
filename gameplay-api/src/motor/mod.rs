//! A character controller for a dynamic body.
//! It uses only the public API, so a game can copy this directory and change it.
//!
//! The motor sets the body's velocity before each step and leaves collision response to the solver, so the character
//! pushes and is pushed like any other body. Each tick it:
//!
//! 1. finds the ground and snaps down to it ([`ground`]);
//! 2. accelerates the horizontal velocity toward the input;
//! 3. updates the coyote timer and the jump buffer;
//! 4. on the ground, casts ahead for slopes, steps and walls ([`step_up`]); in the air, starts or cuts a jump.
//!
//! [`MotorState`] holds all data that outlives a tick.

mod character;
mod ground;
mod state;
mod step_up;

pub use state::MotorState;

use character::{Character, VELOCITY_EPSILON};
use faset_gameplay::prelude::*;
use ground::Ground;

/// The input of a [`Motor`] for one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MotorInput {
    /// The world-space walking direction. A length of 1 is full speed, and the component along gravity is ignored.
    pub direction: Vec3,
    /// Pressing starts a jump, and releasing cuts the jump short.
    pub jump: Button,
    /// Drops through the one-way platform that the character stands on, if there is one. A drop suppresses a jump.
    pub drop: bool,
}

/// A character controller for a dynamic body with `fixed_rotation`, in 2D or 3D, under gravity in any direction.
///
/// Store one in a behavior, and call [`Motor::drive`] in each `fixed_update`:
///
/// ```
/// use faset_gameplay::prelude::*;
///
/// #[behavior("game.hero")]
/// struct Hero {
///     motor: Motor,
/// }
///
/// impl Behavior for Hero {
///     fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
///         let input = game.input();
///         let (direction, jump) = (input.direction(), input.button("jump"));
///         let drop = input.pressed("interact");
///         self.motor.drive(game, me, MotorInput { direction, jump, drop })
///     }
/// }
/// ```
///
/// A scene configures it with `"fields": {"motor": {"speed": 7, "jump_height": 2}}`.
#[data]
#[derive(Clone, Debug, PartialEq)]
pub struct Motor {
    /// The maximum speed relative to the ground, in m/s. On a slope it limits the horizontal component.
    #[default(6.0)]
    pub speed: f32,
    /// The maximum acceleration on the ground, in m/s². Multiplied by the mass, it is the maximum pushing force.
    #[default(60.0)]
    pub acceleration: f32,
    /// The fraction of `acceleration` that applies in the air.
    #[default(0.5)]
    pub air_control: f32,
    /// The height of a jump with the button held, in meters.
    #[default(1.5)]
    pub jump_height: f32,
    /// The fraction of a jump's upward speed that remains when the button is released.
    #[default(0.5)]
    pub jump_cut: f32,
    /// The time after walking off an edge during which a jump is still allowed, in seconds.
    #[default(0.1)]
    pub coyote_time: f32,
    /// The time for which a jump press is buffered before landing, in seconds.
    #[default(0.1)]
    pub jump_buffer: f32,
    /// The maximum walkable slope, in radians. The character slides down steeper slopes.
    #[default(0.87)]
    pub max_slope: f32,
    /// The maximum height of a step that the character walks up or down, in meters.
    #[default(0.3)]
    pub step_height: f32,
    /// The state that persists between ticks.
    pub state: MotorState,
}

impl Motor {
    /// Sets the velocity of `body` for this tick's step, and sets its friction to zero.
    /// Does nothing while physics is frozen.
    #[track_caller]
    pub fn drive(&mut self, game: &mut Game, body: Entity, input: MotorInput) -> Result {
        self.validate_arguments(game, body, input)?;
        if game.is_frozen() {
            return Ok(());
        }
        // Friction would make the body stick to walls. The motor provides traction itself.
        game.set_friction(body, 0.0)?;
        let mut character = Character::from_body(game, body, self.max_slope, self.step_height)?;
        let mut ground = character.find_ground(game, &self.state)?;
        let is_dropping = input.drop && character.try_drop_through(game)?;
        if is_dropping || character.is_launched(&self.state) {
            ground = None;
            self.state.coyote_ticks = 0;
        }

        self.update_walk_velocity(&character, ground.as_ref(), input.direction);
        let state = &mut self.state;
        let is_jump_pressed = input.jump.pressed && !is_dropping;
        update_timer(&mut state.coyote_ticks, ground.is_some().then_some(self.coyote_time), character.time_step);
        update_timer(&mut state.buffer_ticks, is_jump_pressed.then_some(self.jump_buffer), character.time_step);

        let velocity = if state.coyote_ticks > 0 && state.buffer_ticks > 0 {
            let vertical_speed = self.start_jump(game, &character);
            self.move_in_air(game, &character, vertical_speed)?
        } else if let Some(ground) = ground {
            self.move_on_ground(game, &mut character, ground)?
        } else {
            let vertical_speed = self.update_vertical_speed(&character, input.jump);
            self.move_in_air(game, &character, vertical_speed)?
        };
        self.state.given = velocity;
        // Setting the velocity wakes the body, so skip it to let a resting body sleep.
        if velocity.abs_diff_eq(character.velocity, VELOCITY_EPSILON) {
            return Ok(());
        }
        game.set_velocity(body, velocity)
    }

    /// Launches `body` so that it rises `height` meters, as a spring would.
    /// Releasing the jump button does not cut it short.
    #[track_caller]
    pub fn launch(&mut self, game: &mut Game, body: Entity, height: f32) -> Result {
        let character = Character::from_body(game, body, self.max_slope, self.step_height)?;
        self.state.grounded = false;
        self.state.jumping = false;
        self.state.coyote_ticks = 0;
        let vertical_speed = character.compute_jump_speed(game, height);
        game.set_velocity(body, character.project_horizontal(character.velocity) + character.up * vertical_speed)
    }

    #[track_caller]
    fn validate_arguments(&mut self, game: &Game, body: Entity, input: MotorInput) -> Result {
        if !input.direction.is_finite() {
            return Err(Error::new(format_args!("the motor's direction {} is not finite", input.direction)));
        }
        if !self.state.body_checked {
            let RigidBody { body_type, fixed_rotation, .. } = game.get(body)?;
            if body_type != BodyType::Dynamic || !fixed_rotation {
                let id = game.id(body)?;
                return Err(Error::new(format_args!("a motor needs {id:?} to be dynamic, with `fixed_rotation`")));
            }
            self.state.body_checked = true;
        }
        Ok(())
    }

    /// Accelerates `state.walk` toward `direction`.
    /// It starts from the body's velocity, so that external impulses persist.
    fn update_walk_velocity(&mut self, character: &Character, ground: Option<&Ground>, direction: Vec3) {
        let state = &mut self.state;
        // Landing on a slope deflects part of the fall sideways.
        // Start from the velocity before the impact to cancel that.
        let has_landed_on_slope = !state.grounded && ground.is_some_and(|ground| character.is_sloped(ground.normal));
        let velocity = if has_landed_on_slope { state.given } else { character.velocity };
        if let Some(ground) = ground {
            state.carry = ground.velocity;
        }
        let walk_velocity = character.project_horizontal(velocity - state.carry + std::mem::take(&mut state.withheld));

        let target_velocity = character.project_horizontal(direction).clamp_length_max(1.0) * self.speed;
        let acceleration = self.acceleration * if ground.is_some() { 1.0 } else { self.air_control };
        let max_change = (acceleration * character.time_step).max(0.0);
        let mut change = (target_velocity - walk_velocity).clamp_length_max(max_change);
        if ground.is_none() {
            // Accelerating into a steep slope would stop the fall. On the ground, `resolve_obstacle` handles slopes.
            change = character.clip_against_steep_contacts(change);
        }
        state.walk = walk_velocity + change;
    }

    /// Returns the body's velocity for a tick on `ground`.
    fn move_on_ground(&mut self, game: &mut Game, character: &mut Character, mut ground: Ground) -> Result<Vec3> {
        let state = &mut self.state;
        state.grounded = true;
        state.jumping = false;
        let remaining_fraction = character.resolve_obstacle(game, &mut ground, &mut state.walk)?;
        state.withheld = state.walk * (1.0 - remaining_fraction);
        let ground_velocity = character.attach_to_ground(game, &ground)?;
        Ok(ground_velocity + character.project_onto_slope(ground.normal, state.walk * remaining_fraction))
    }

    /// Returns the body's velocity for a tick in the air.
    fn move_in_air(&mut self, game: &Game, character: &Character, vertical_speed: f32) -> Result<Vec3> {
        let state = &mut self.state;
        state.grounded = false;
        let base_velocity = character.project_horizontal(state.carry) + character.up * vertical_speed;
        state.walk = character.clip_air_velocity(game, base_velocity, state.walk)?;
        Ok(base_velocity + state.walk)
    }

    /// Consumes the buffered press and returns the jump's upward speed.
    fn start_jump(&mut self, game: &Game, character: &Character) -> f32 {
        self.state.coyote_ticks = 0;
        self.state.buffer_ticks = 0;
        self.state.jumping = true;
        self.compute_inherited_speed(character) + character.compute_jump_speed(game, self.jump_height)
    }

    /// Returns the upward speed of an airborne body, and ends a jump at its apex or when `jump_button` is released.
    fn update_vertical_speed(&mut self, character: &Character, jump_button: Button) -> f32 {
        let inherited_speed = self.compute_inherited_speed(character);
        let state = &mut self.state;
        let mut vertical_speed = character.velocity.dot(character.up);
        if state.grounded {
            // A capsule moves steeply down as it rounds an edge. Cancel that, so that the fall starts from rest.
            vertical_speed -= (state.given - state.carry).dot(character.up).min(0.0);
        } else if vertical_speed <= inherited_speed {
            state.jumping = false;
        } else if state.jumping && !jump_button.held {
            vertical_speed = inherited_speed + (vertical_speed - inherited_speed) * self.jump_cut;
            state.jumping = false;
        }
        vertical_speed
    }

    /// Returns the upward speed that a jump inherits from a rising platform.
    fn compute_inherited_speed(&self, character: &Character) -> f32 {
        self.state.carry.dot(character.up).max(0.0)
    }
}

/// Counts `remaining_ticks` down, or resets it to cover the current tick and `reset_seconds` more.
fn update_timer(remaining_ticks: &mut u32, reset_seconds: Option<f32>, time_step: f32) {
    *remaining_ticks = match reset_seconds {
        Some(seconds) => ((seconds / time_step).round() as u32).saturating_add(1),
        None => remaining_ticks.saturating_sub(1),
    };
}
