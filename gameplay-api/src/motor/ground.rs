//! Ground detection, snapping to the ground, and following moving ground.

use super::character::{Character, SKIN_WIDTH, VELOCITY_EPSILON, WALL_DOT};
use super::state::MotorState;
use faset_gameplay::SUPPORT_GAP;
use faset_gameplay::prelude::*;

/// A surface does not support a body that separates from it faster than this, in m/s.
const MAX_SEPARATION_SPEED: f32 = 0.5;
/// The cosine of the steepest slope that the snap distance allows for, whatever `max_slope` is.
const MIN_SNAP_COSINE: f32 = 0.5;
/// The distances past an edge at which to search for walkable ground, in meters. A capsule needs more than a box.
const EDGE_SEARCH_DISTANCES: [f32; 5] = [0.02, 0.05, 0.1, 0.17, 0.3];

/// The surface that a character stands on.
pub struct Ground {
    pub entity: Entity,
    pub point: Vec3,
    pub normal: Vec3,
    /// The surface's velocity at `point`.
    pub velocity: Vec3,
}

impl Ground {
    fn from_contact(contact: &Contact) -> Self {
        Self { entity: contact.other, point: contact.point, normal: contact.normal, velocity: contact.velocity }
    }

    pub fn from_hit(game: &Game, hit: &Hit) -> Result<Self> {
        let motion = game.motion(hit.entity)?;
        let mut velocity = motion.velocity;
        if motion.angular_velocity != Vec3::ZERO {
            velocity += motion.angular_velocity.cross(hit.point - game.position(hit.entity)?);
        }
        Ok(Self { entity: hit.entity, point: hit.point, normal: hit.normal, velocity })
    }
}

/// A walkable surface that a cast found.
pub struct WalkablePoint {
    /// The translation that puts the body on the surface.
    pub offset: Vec3,
    pub hit: Hit,
}

impl Character {
    /// Returns whether something other than the motor has launched the body off the ground since the last tick.
    pub fn is_launched(&self, state: &MotorState) -> bool {
        state.grounded
            && (self.velocity - state.given).dot(self.up) > MAX_SEPARATION_SPEED
            && self.find_resting_support().is_none()
    }

    /// Finds the ground. A character that was grounded is snapped down to ground that has receded below it.
    pub fn find_ground(&mut self, game: &mut Game, state: &MotorState) -> Result<Option<Ground>> {
        if !state.grounded || self.is_launched(state) {
            return Ok(self.find_resting_support());
        }
        let support = self.find_support(self.contacts.iter());
        let distance_per_tick = (self.velocity - state.carry).length() * self.time_step;
        if support.is_some() && state.walk.length() < VELOCITY_EPSILON && distance_per_tick < SKIN_WIDTH {
            return Ok(support);
        }

        // Contacts date from the start of the last step, so only a cast detects an edge that the body has just passed.
        let slope_drop = distance_per_tick / self.min_walkable_dot.max(MIN_SNAP_COSINE);
        let snap_distance = self.step_height.max(slope_drop) + SUPPORT_GAP;
        let Some(hit) = self.cast_body(game, Vec3::ZERO, -self.up * snap_distance)? else { return Ok(None) };
        let target = if self.is_walkable(hit.normal) {
            Some(WalkablePoint { offset: -self.up * hit.distance, hit })
        } else if hit.distance <= SKIN_WIDTH && support.is_some() && state.walk.dot(hit.normal) <= 0.0 {
            return Ok(support);
        } else {
            self.find_walkable_point(game, Vec3::ZERO, self.flatten_normal(hit.normal), snap_distance)?
        };
        let Some(WalkablePoint { offset, hit }) = target else { return Ok(None) };
        if offset.length() > SKIN_WIDTH {
            self.shift_body(game, offset)?;
        }
        match support {
            Some(support) if support.entity == hit.entity => {
                Ok(Some(Ground { point: hit.point, normal: hit.normal, ..support }))
            }
            _ => Ground::from_hit(game, &hit).map(Some),
        }
    }

    /// Like [`Character::find_support`], but ignores the surfaces that the body is separating from.
    fn find_resting_support(&self) -> Option<Ground> {
        let is_separating =
            |contact: &Contact| (self.velocity - contact.velocity).dot(contact.normal) > MAX_SEPARATION_SPEED;
        self.find_support(self.contacts.iter().filter(|contact| !is_separating(contact)))
    }

    /// Finds the flattest walkable contact, or else two opposing steep contacts whose mean normal is walkable.
    fn find_support<'a>(&self, contacts: impl Iterator<Item = &'a Contact> + Clone) -> Option<Ground> {
        let candidates = contacts.filter(|contact| contact.normal.dot(self.up) > -WALL_DOT);
        let flattest = candidates.clone().max_by(|a, b| a.normal.dot(self.up).total_cmp(&b.normal.dot(self.up)))?;
        if self.is_walkable(flattest.normal) {
            return Some(Ground::from_contact(flattest));
        }
        let opposing =
            candidates.min_by(|a, b| a.normal.dot(flattest.normal).total_cmp(&b.normal.dot(flattest.normal)))?;
        let normal = (flattest.normal + opposing.normal).normalize_or_zero();
        let is_wedged = self.is_steep(flattest.normal) && self.is_walkable(normal);
        is_wedged.then(|| Ground { normal, ..Ground::from_contact(flattest) })
    }

    /// Finds the nearest walkable surface that the body reaches from `start_offset` by moving a short distance along
    /// `direction` and then at most `max_drop` down.
    pub fn find_walkable_point(
        &self,
        game: &Game,
        start_offset: Vec3,
        direction: Vec3,
        max_drop: f32,
    ) -> Result<Option<WalkablePoint>> {
        let [.., max_distance] = EDGE_SEARCH_DISTANCES;
        let obstacle = self.cast_body(game, start_offset, direction * max_distance)?;
        let clearance = obstacle.map_or(f32::MAX, |hit| hit.distance);
        for distance in EDGE_SEARCH_DISTANCES.into_iter().take_while(|&distance| distance < clearance) {
            let cast_offset = start_offset + direction * distance;
            let Some(hit) = self.cast_body(game, cast_offset, -self.up * max_drop)? else { break };
            if self.is_walkable(hit.normal) {
                return Ok(Some(WalkablePoint { offset: cast_offset - self.up * hit.distance, hit }));
            }
        }
        Ok(None)
    }

    /// Prevents the body from sliding on `ground` during the next step. Returns the velocity at which it is stationary
    /// relative to `ground`.
    pub fn attach_to_ground(&self, game: &mut Game, ground: &Ground) -> Result<Vec3> {
        if self.is_sloped(ground.normal) {
            game.apply_force(self.body, -self.mass * self.gravity.reject_from_normalized(ground.normal))?;
        }
        game.ride(self.body, ground.entity)?;
        if ground.velocity == Vec3::ZERO {
            return Ok(Vec3::ZERO);
        }
        // On a rotating platform the body must follow the chord, because the tangent drifts outward.
        let platform = game.motion(ground.entity)?;
        let centripetal_acceleration = platform.angular_velocity.cross(ground.velocity - platform.velocity);
        Ok(ground.velocity + centripetal_acceleration * self.time_step / 2.0)
    }

    /// Drops the body through its ground if all of that ground is one-way. Returns whether it did.
    pub fn try_drop_through(&self, game: &mut Game) -> Result<bool> {
        let floors = self.contacts.iter().filter(|contact| self.is_walkable(contact.normal));
        if floors.clone().any(|floor| !floor.one_way) {
            return Ok(false);
        }
        let mut has_dropped = false;
        for floor in floors {
            game.drop_through(self.body, floor.other)?;
            has_dropped = true;
        }
        Ok(has_dropped)
    }
}
