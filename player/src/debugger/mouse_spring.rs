//! Drags a dynamic body with the mouse, like Box2D's mouse joint. Each tick's force is a recorded impulse edit.

use crate::render::DebugDraw;
use faset_gameplay::glam::{Vec2, Vec3};
use faset_gameplay::{Color, Entity};
use faset_runtime::World;
use faset_runtime::render_extract::Viewpoint;
use faset_runtime::replay::Edit;

/// The fractions of the displacement and of the velocity that one tick removes. With larger values, a body that is
/// held by a corner oscillates.
const STIFFNESS: f32 = 0.04;
const DAMPING: f32 = 0.3;
/// In m/s².
const MAX_ACCELERATION: f32 = 200.0;

pub struct MouseSpring {
    entity: Entity,
    local_anchor: Vec3,
    /// The anchor's view depth when the body was grabbed. The target stays at this depth.
    view_depth: f32,
    /// `None` until the mouse is dragged.
    target: Option<Vec3>,
}

impl MouseSpring {
    /// Attaches a spring to `entity` at the world position `point`. Returns `None` unless it is a dynamic body.
    pub fn new(world: &World, entity: Entity, point: Vec3, view: &Viewpoint) -> Option<Self> {
        world.motion(entity).filter(|motion| motion.mass > 0.0)?;
        let local_anchor = world.world_matrix(entity)?.inverse().transform_point3(point);
        Some(Self { entity, local_anchor, view_depth: view.view_depth(point), target: None })
    }

    pub fn set_target(&mut self, screen_position: Vec2, view: &Viewpoint) {
        self.target = Some(view.screen_to_world(screen_position, self.view_depth));
    }

    /// Returns the impulse for the next tick, or `None` if there is no target or the body is no longer dynamic.
    pub fn compute_impulse(&self, world: &World) -> Option<Edit> {
        let anchor = self.world_anchor(world)?;
        let motion = world.motion(self.entity).filter(|motion| motion.mass > 0.0)?;
        let lever_arm = anchor - world.transform(self.entity)?.position;
        let anchor_velocity = motion.velocity + motion.angular_velocity.cross(lever_arm);
        let time_step = world.simulation().fixed_delta as f32;
        let velocity_change = (self.target? - anchor) * STIFFNESS / time_step - anchor_velocity * DAMPING;
        let impulse = velocity_change.clamp_length_max(MAX_ACCELERATION * time_step) * motion.mass;
        Some(Edit::Impulse { entity: world.id(self.entity)?.into(), value: impulse, point: Some(anchor) })
    }

    pub fn draw(&self, debug_draw: &mut DebugDraw) {
        if let Some((anchor, target)) = self.world_anchor(debug_draw.world()).zip(self.target) {
            debug_draw.draw_line(anchor, target, Color::WHITE);
            debug_draw.draw_point(anchor, 8.0, Color::WHITE);
        }
    }

    fn world_anchor(&self, world: &World) -> Option<Vec3> {
        Some(world.world_matrix(self.entity)?.transform_point3(self.local_anchor))
    }
}
