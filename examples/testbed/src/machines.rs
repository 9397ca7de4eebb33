//! The behaviors of the rigid body, joint and sensor scenes.

use faset_gameplay::prelude::*;

/// Stacks instances of a 1 m × 1 m template into a pyramid at its entity's position.
#[behavior("testbed.pyramid")]
pub struct Pyramid {
    /// The template's path.
    brick: String,
    /// The number of rows, which is also the number of bricks in the bottom row.
    #[default(20)]
    rows: u16,
    /// The top brick.
    top: Option<Entity>,
}

impl Behavior for Pyramid {
    fn on_start(&mut self, game: &mut Game, me: Entity) -> Result {
        let base = game.position(me)?;
        for row in 0..self.rows {
            let brick_count = self.rows - row;
            for column in 0..brick_count {
                let offset = vec3(f32::from(column) - f32::from(brick_count - 1) / 2.0, f32::from(row) + 0.5, 0.0);
                let brick = game.instantiate(&self.brick, base + offset, Vec3::ZERO)?;
                let shade = game.random_range(0.75..1.0);
                game.update(brick, |sprite: &mut Sprite| sprite.color = Color::rgb(shade, shade * 0.7, shade * 0.35))?;
                self.top = Some(brick);
            }
        }
        Ok(())
    }
}

/// Drives the motors of hinges by `horizontal`. Without input, the motors brake.
#[behavior("testbed.car")]
pub struct Car {
    /// The hinges' entities.
    axles: Vec<Entity>,
    /// The wheels' maximum angular speed, in rad/s.
    #[default(20.0)]
    spin: f32,
}

impl Behavior for Car {
    fn fixed_update(&mut self, game: &mut Game, _me: Entity) -> Result {
        let speed = -self.spin * game.input().axis("horizontal");
        for &axle in &self.axles {
            game.update(axle, |joint: &mut Joint| joint.motor_speed = Some(speed))?;
        }
        Ok(())
    }
}

/// Fires a small ball along its local X axis when Space is pressed.
#[behavior("testbed.gun")]
pub struct Gun {
    /// The muzzle speed, in m/s.
    #[default(200.0)]
    speed: f32,
    /// The ball's mass, in kilograms.
    #[default(0.05)]
    mass: f32,
}

impl Behavior for Gun {
    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        const RADIUS: f32 = 0.125;
        if game.input().pressed("jump") {
            let muzzle = game.world_transform(me)?.pose();
            let transform = Transform { scale: Vec3::splat(2.0 * RADIUS), ..Transform::at(muzzle.position) };
            let body = RigidBody { bullet: true, mass: Some(self.mass), ..RigidBody::dynamic(Collider::ball(0.5)) };
            let bullet = game.spawn((transform, body, Circle { color: Color::YELLOW, ..Circle::default() }))?;
            game.set_velocity(bullet, muzzle.orientation * Vec3::X * self.speed)?;
        }
        Ok(())
    }
}

/// Counts the begin and end events of its sensor, and highlights its sprite during an overlap.
#[behavior("testbed.counter")]
pub struct Counter {
    /// The text entity that shows the counts.
    label: Entity,
    entered: u32,
    left: u32,
}

impl Behavior for Counter {
    fn on_collision(&mut self, game: &mut Game, me: Entity, collision: &Collision) -> Result {
        if collision.began {
            self.entered += 1;
        } else {
            self.left += 1;
        }
        let opacity = if self.entered > self.left { 0.6 } else { 0.2 };
        game.update(me, |sprite: &mut Sprite| sprite.color = sprite.color.with_alpha(opacity))?;
        game.update(self.label, |label: &mut Text| label.text = format!("{} in, {} out", self.entered, self.left))
    }
}

/// Draws its entity's joint as a line.
#[behavior("testbed.tether")]
pub struct Tether;

impl Behavior for Tether {
    fn after_step(&mut self, game: &mut Game, me: Entity) -> Result {
        let joint = game.joint_state(me)?;
        game.draw_line(joint.first_point, joint.second_point, Color::WHITE);
        Ok(())
    }
}
