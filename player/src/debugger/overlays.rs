//! Debug drawing of physics state, queries and gameplay's own drawings.

use crate::render::{ColliderFilter, DebugDraw};
use faset_gameplay::glam::Vec3;
use faset_gameplay::{Color, Drawing, Entity, Hit, Joint, Pose, Probe, Query, SUPPORT_GAP};
use faset_runtime::render_extract::{RenderExtractor, Viewpoint};
use faset_runtime::world::Report;

/// A velocity arrow shows the displacement over this many seconds.
const VELOCITY_ARROW_SECONDS: f32 = 0.2;
/// A slower body has no velocity arrow. In m/s.
const MIN_DRAWN_SPEED: f32 = 0.01;
/// In meters.
const NORMAL_ARROW_LENGTH: f32 = 0.4;
/// In points.
const POINT_DIAMETER: f32 = 7.0;
const HIT_POINT_DIAMETER: f32 = 6.0;
const VELOCITY_COLOR: Color = Color::rgb(0.5, 0.7, 1.0);
const JOINT_COLOR: Color = Color::rgb(1.0, 0.55, 0.85);
/// For sleeping bodies, and for queries that hit nothing.
const INACTIVE_COLOR: Color = Color::rgb(0.5, 0.52, 0.6);

/// Which overlays are on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Overlays {
    pub outlines: bool,
    pub sensors: bool,
    pub joints: bool,
    pub contacts: bool,
    pub velocities: bool,
    pub sleep: bool,
    pub queries: bool,
    pub drawings: bool,
    pub selection_path: bool,
}

impl Default for Overlays {
    fn default() -> Self {
        Self {
            outlines: false,
            sensors: false,
            joints: false,
            contacts: false,
            velocities: false,
            sleep: false,
            queries: false,
            drawings: true,
            selection_path: true,
        }
    }
}

impl Overlays {
    /// Switches the outlines, the sensors and the joints together.
    pub fn set_outlines(&mut self, is_enabled: bool) {
        self.outlines = is_enabled;
        self.sensors = is_enabled;
        self.joints = is_enabled;
    }

    /// Draws the overlays of the visible bodies. A scene without visuals always shows its colliders and joints.
    pub fn draw_bodies(mut self, debug_draw: &mut DebugDraw, extractor: &mut RenderExtractor, view: &Viewpoint) {
        if !extractor.has_visuals() {
            self.set_outlines(true);
        }
        let draws_motion = self.sleep || self.contacts || self.velocities;
        if !(self.outlines || self.sensors || self.joints || draws_motion) {
            return;
        }
        let world = debug_draw.world();
        let bodies = extractor.find_visible_bodies(world, view);
        if self.outlines {
            debug_draw.draw_outlines(&bodies, ColliderFilter::NonSensors);
        }
        if self.sensors {
            debug_draw.draw_outlines(&bodies, ColliderFilter::Sensors);
        }
        if self.joints {
            for &body in &bodies {
                draw_joints(debug_draw, body);
            }
        }
        if !draws_motion {
            return;
        }
        for body in bodies.into_iter().filter(|&body| world.record(body).is_some_and(|record| record.has_moving_body()))
        {
            if self.sleep && world.motion(body).is_some_and(|motion| motion.asleep) {
                debug_draw.draw_body(body, None, ColliderFilter::All, INACTIVE_COLOR);
            }
            if self.velocities {
                draw_velocity(debug_draw, body, view);
            }
            if self.contacts {
                draw_contacts(debug_draw, body, view);
            }
        }
    }

    /// Draws the current tick's queries, and the drawings of that tick and of this frame's `late_update`.
    pub fn draw_reports(self, debug_draw: &mut DebugDraw, view: &Viewpoint, late_update_report: &Report) {
        let tick_report = debug_draw.world().report();
        if self.queries {
            for (query, hit) in &tick_report.queries {
                draw_query(debug_draw, query, hit.as_ref(), view);
            }
        }
        if self.drawings {
            for drawing in tick_report.drawings.iter().chain(&late_update_report.drawings) {
                match *drawing {
                    Drawing::Line { from, to, color } => debug_draw.draw_line(from, to, color),
                    Drawing::Shape { shape, pose, color } => debug_draw.draw_probe(shape, pose, color),
                    Drawing::Label { ref text, position, color } => debug_draw.draw_label(text, position, color),
                }
            }
        }
    }
}

pub fn draw_selection(debug_draw: &mut DebugDraw, extractor: &RenderExtractor, view: &Viewpoint, entity: Entity) {
    let position = extractor.matrix(debug_draw.world(), entity).translation.into();
    debug_draw.draw_body(entity, None, ColliderFilter::All, Color::WHITE);
    debug_draw.draw_point(position, POINT_DIAMETER, Color::WHITE);
    draw_velocity(debug_draw, entity, view);
    draw_contacts(debug_draw, entity, view);
}

fn draw_velocity(debug_draw: &mut DebugDraw, body: Entity, view: &Viewpoint) {
    let world = debug_draw.world();
    if let Some((motion, transform)) = world.motion(body).zip(world.transform(body))
        && motion.velocity.length() > MIN_DRAWN_SPEED
    {
        let displacement = motion.velocity * VELOCITY_ARROW_SECONDS;
        debug_draw.draw_arrow(transform.position, displacement, view.forward(), VELOCITY_COLOR);
    }
}

/// A contact is green if it supports `body` and otherwise red. It is translucent if its separation is too large.
fn draw_contacts(debug_draw: &mut DebugDraw, body: Entity, view: &Viewpoint) {
    let world = debug_draw.world();
    if world.motion(body).is_none() {
        return;
    }
    for contact in world.contacts(body).iter().filter(|contact| !contact.sensor) {
        let color = if contact.supports(world.up()) { Color::GREEN } else { Color::RED };
        let color = color.with_alpha(if contact.gap <= SUPPORT_GAP { 1.0 } else { 0.5 });
        debug_draw.draw_arrow(contact.point, contact.normal * NORMAL_ARROW_LENGTH, view.forward(), color);
        debug_draw.draw_point(contact.point, POINT_DIAMETER, color);
    }
}

fn draw_joints(debug_draw: &mut DebugDraw, body: Entity) {
    let world = debug_draw.world();
    let Some(record) = world.record(body) else { return };
    for &joint_entity in record.joints() {
        let Some((state, transform)) = world.joint_state(joint_entity).zip(world.transform(body)) else { continue };
        let joint = world.record(joint_entity).and_then(|record| record.get::<Joint>());
        let anchor =
            if joint.is_some_and(|joint| joint.first == body) { state.first_point } else { state.second_point };
        debug_draw.draw_line(transform.position, anchor, JOINT_COLOR.with_alpha(0.4));
        debug_draw.draw_line(state.first_point, state.second_point, JOINT_COLOR);
        debug_draw.draw_point(state.first_point, POINT_DIAMETER, JOINT_COLOR);
        debug_draw.draw_point(state.second_point, POINT_DIAMETER, JOINT_COLOR);
    }
}

/// Draws `query` up to `hit` in yellow, or over its whole length in gray if there is no hit.
fn draw_query(debug_draw: &mut DebugDraw, query: &Query, hit: Option<&Hit>, view: &Viewpoint) {
    let start = query.pose.position;
    let end = start + hit.map_or(query.travel, |hit| query.travel.normalize_or_zero() * hit.distance);
    let color = if hit.is_some() { Color::YELLOW } else { INACTIVE_COLOR };
    debug_draw.draw_line(start, end, color);
    let is_ray = query.probe == Probe::Point && query.travel != Vec3::ZERO;
    if !is_ray {
        debug_draw.draw_probe(query.probe, Pose { position: end, ..query.pose }, color);
    }
    if let Some(hit) = hit {
        debug_draw.draw_arrow(hit.point, hit.normal * NORMAL_ARROW_LENGTH, view.forward(), color);
        debug_draw.draw_point(hit.point, HIT_POINT_DIAMETER, color);
    }
}
