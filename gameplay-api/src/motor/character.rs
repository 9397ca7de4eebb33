//! The per-tick state of a motor's body, and the vector math and casts that the other modules build on.

use faset_gameplay::prelude::*;
use faset_gameplay::{SUPPORT_GAP, up_against};

/// Speeds below this, in m/s, count as zero.
pub const VELOCITY_EPSILON: f32 = 1e-4;
/// The body is not moved to close a separation smaller than this, in meters.
pub const SKIN_WIDTH: f32 = 0.004;
/// A surface is a wall if the dot product of its normal and up is within this of zero.
pub const WALL_DOT: f32 = 0.02;
/// Subtracted from the cosine of `max_slope`, so that a slope of exactly that angle is walkable despite rounding.
const SLOPE_COSINE_TOLERANCE: f32 = 1e-4;
/// A surface is flat if the squared sine of its slope does not exceed this.
const MAX_FLAT_SINE_SQUARED: f32 = 1e-8;

/// A motor's body in the current tick. "Horizontal" means perpendicular to `up`.
pub struct Character {
    pub body: Entity,
    pub pose: Pose,
    pub velocity: Vec3,
    pub mass: f32,
    /// The gravity on this body, including its gravity scale.
    pub gravity: Vec3,
    pub up: Vec3,
    pub time_step: f32,
    pub step_height: f32,
    /// The minimum dot product of a walkable surface's normal and `up`.
    pub min_walkable_dot: f32,
    /// The non-sensor contacts that are close enough to support the body.
    pub contacts: Vec<Contact>,
    /// 1 for each axis along which the body can move, and 0 for z in 2D.
    axis_mask: Vec3,
}

impl Character {
    #[track_caller]
    pub fn from_body(game: &Game, body: Entity, max_slope: f32, step_height: f32) -> Result<Self> {
        let motion = game.motion(body)?;
        let gravity = game.gravity() * motion.gravity_scale;
        let axis_mask = if game.dimension() == Dimension::Two { vec3(1.0, 1.0, 0.0) } else { Vec3::ONE };
        let mut contacts = game.contacts(body)?;
        contacts.retain(|contact| !contact.sensor && contact.gap <= SUPPORT_GAP);
        Ok(Self {
            body,
            pose: game.transform(body)?.pose(),
            velocity: motion.velocity,
            mass: motion.mass,
            gravity: gravity * axis_mask,
            up: if gravity == Vec3::ZERO { game.up() } else { up_against(gravity * axis_mask) },
            time_step: game.time().delta,
            step_height: step_height.max(0.0),
            // Unlike `f32::cos`, glam's cosine is bit-identical on every platform.
            min_walkable_dot: (Vec2::from_angle(max_slope).x - SLOPE_COSINE_TOLERANCE).max(WALL_DOT),
            contacts,
            axis_mask,
        })
    }

    /// Returns the horizontal component of `vector`.
    pub fn project_horizontal(&self, vector: Vec3) -> Vec3 {
        (vector * self.axis_mask).reject_from_normalized(self.up)
    }

    /// Returns the horizontal component of `normal`, normalized, or zero for flat ground.
    pub fn flatten_normal(&self, normal: Vec3) -> Vec3 {
        self.project_horizontal(normal).normalize_or_zero()
    }

    /// Returns the vector in the plane of `normal` whose horizontal component is `horizontal`.
    pub fn project_onto_slope(&self, normal: Vec3, horizontal: Vec3) -> Vec3 {
        horizontal - self.up * (horizontal.dot(normal) / self.up.dot(normal))
    }

    pub fn is_walkable(&self, normal: Vec3) -> bool {
        normal.dot(self.up) >= self.min_walkable_dot
    }

    /// Returns whether a surface is too steep to walk on but is not a wall.
    pub fn is_steep(&self, normal: Vec3) -> bool {
        (WALL_DOT..self.min_walkable_dot).contains(&normal.dot(self.up))
    }

    pub fn is_sloped(&self, normal: Vec3) -> bool {
        self.project_horizontal(normal).length_squared() > MAX_FLAT_SINE_SQUARED
    }

    /// Removes the components of `horizontal` that point into the steep slopes that the body is in contact with.
    pub fn clip_against_steep_contacts(&self, mut horizontal: Vec3) -> Vec3 {
        for contact in &self.contacts {
            if self.is_steep(contact.normal) {
                let outward = self.flatten_normal(contact.normal);
                horizontal -= outward * horizontal.dot(outward).min(0.0);
            }
        }
        horizontal
    }

    /// Returns the upward speed for a jump that peaks at `height`.
    pub fn compute_jump_speed(&self, game: &Game, height: f32) -> f32 {
        let gravity = self.gravity.length();
        let substep = self.time_step / game.time().substeps as f32;
        // The solver applies gravity before it integrates position, which loses half a substep of speed.
        (2.0 * gravity * height.max(0.0)).sqrt() + gravity * substep / 2.0
    }

    /// Casts the body's shape by `displacement`, starting at `start_offset` from its position.
    pub fn cast_body(&self, game: &Game, start_offset: Vec3, displacement: Vec3) -> Result<Option<Hit>> {
        let start = Pose { position: self.pose.position + start_offset, ..self.pose };
        game.cast_shape(Probe::Body(self.body), start, displacement, Filter::default())
    }

    pub fn shift_body(&mut self, game: &mut Game, offset: Vec3) -> Result {
        self.pose.position += offset;
        game.shift(self.body, offset)
    }
}
