//! Casts one tick ahead of the character, to step up onto slopes and steps and to stop at walls.

use super::character::{Character, SKIN_WIDTH, VELOCITY_EPSILON};
use super::ground::{Ground, WalkablePoint};
use faset_gameplay::prelude::*;

impl Character {
    /// Handles the first obstacle that `walk_velocity` reaches in this tick. For a walkable slope or a step, it moves
    /// the body there and updates `ground`. For a wall, it clips `walk_velocity` to end at the wall.
    ///
    /// Returns the fraction of this tick's movement that remains for the physics step.
    pub fn resolve_obstacle(&mut self, game: &mut Game, ground: &mut Ground, walk_velocity: &mut Vec3) -> Result<f32> {
        if walk_velocity.length() < VELOCITY_EPSILON {
            return Ok(1.0);
        }
        let displacement = self.project_onto_slope(ground.normal, *walk_velocity) * self.time_step;
        let Some(hit) = self.cast_body(game, Vec3::ZERO, displacement)? else { return Ok(1.0) };
        let offset_to_hit = displacement.normalize_or_zero() * hit.distance;
        let outward = self.flatten_normal(hit.normal);
        let target = if self.is_walkable(hit.normal) {
            Some(WalkablePoint { offset: offset_to_hit, hit })
        } else {
            self.find_step_top(game, ground, offset_to_hit, -outward)?
        };
        if let Some(target) = target {
            self.shift_body(game, target.offset)?;
            *ground = Ground::from_hit(game, &target.hit)?;
            let covered_fraction =
                target.offset.dot(*walk_velocity) / (walk_velocity.length_squared() * self.time_step);
            return Ok((1.0 - covered_fraction).clamp(0.0, 1.0));
        }

        // Leave a movable obstacle to the solver, unless pushing it would move the body up a steep face.
        let obstacle = game.motion(hit.entity)?;
        let is_immovable = obstacle.mass == 0.0 && obstacle.velocity == ground.velocity;
        if is_immovable || self.is_steep(hit.normal) {
            let min_outward_speed = offset_to_hit.dot(outward) / self.time_step;
            *walk_velocity += outward * (min_outward_speed - walk_velocity.dot(outward)).max(0.0);
        }
        Ok(1.0)
    }

    /// Clips an airborne `walk_velocity` so that a steep slope ahead does not deflect it upward. `base_velocity` is the
    /// rest of the body's velocity.
    pub fn clip_air_velocity(&self, game: &Game, base_velocity: Vec3, walk_velocity: Vec3) -> Result<Vec3> {
        if walk_velocity.length() < VELOCITY_EPSILON {
            return Ok(walk_velocity);
        }
        let velocity = base_velocity + walk_velocity + self.gravity * self.time_step;
        let displacement = velocity * self.time_step;
        let hit = self.cast_body(game, Vec3::ZERO, displacement)?;
        let Some(hit) = hit.filter(|hit| self.is_steep(hit.normal)) else { return Ok(walk_velocity) };
        let outward = self.flatten_normal(hit.normal);
        let excess_speed = -velocity.dot(hit.normal) * (1.0 - hit.distance / displacement.length());
        let correction = (excess_speed / outward.dot(hit.normal)).min(-walk_velocity.dot(outward)).max(0.0);
        Ok(walk_velocity + outward * correction)
    }

    /// Finds the top of the obstacle at `offset_to_hit`, if it is within `step_height` and has enough clearance.
    fn find_step_top(
        &self,
        game: &Game,
        ground: &Ground,
        offset_to_hit: Vec3,
        inward: Vec3,
    ) -> Result<Option<WalkablePoint>> {
        let max_height = self.step_height + 2.0 * SKIN_WIDTH;
        let ceiling = self.cast_body(game, offset_to_hit, self.up * max_height)?;
        let lift_height = ceiling.map_or(max_height, |hit| hit.distance);
        let top = self.find_walkable_point(game, offset_to_hit + self.up * lift_height, inward, lift_height)?;
        // A capsule's rounded end can reach an edge that is higher than `lift_height`.
        Ok(top.filter(|top| (top.hit.point - ground.point).dot(self.up) <= max_height))
    }
}
