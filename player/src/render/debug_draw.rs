//! Converts shapes, arrows and labels into a [`DebugDrawList`].

use super::color::clamp_color;
use super::draw_list::{DebugDrawList, Label, LineInstance};
use super::mesh_outline::{EdgeKind, MeshEdge};
use super::outline_cache::OutlineCache;
use super::viewport::Viewport;
use faset_gameplay::glam::{Affine3A, Quat, Vec3};
use faset_gameplay::{BodyType, Color, Dimension, Entity, Pose, Probe, RigidBody, Shape};
use faset_runtime::World;
use faset_runtime::render_extract::Viewpoint;
use std::f32::consts::{PI, TAU};
use std::sync::Arc;

const CIRCLE_SEGMENT_COUNT: f32 = 32.0;
/// In points. A line of this width fully covers some pixels at any position, despite antialiasing.
const LINE_WIDTH: f32 = 2.0;
const THIN_LINE_WIDTH: f32 = 1.0;
/// In meters.
const MAX_ARROWHEAD_LENGTH: f32 = 0.2;

const STATIC_COLOR: Color = Color::rgb(0.25, 0.9, 0.35);
const KINEMATIC_COLOR: Color = Color::rgb(1.0, 0.6, 0.15);
const DYNAMIC_COLOR: Color = Color::rgb(0.2, 0.9, 1.0);
const SENSOR_COLOR: Color = Color::rgb(0.8, 0.5, 1.0);
const DISABLED_ALPHA: f32 = 0.25;

/// Which of a body's colliders to draw.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ColliderFilter {
    All,
    NonSensors,
    Sensors,
}

impl ColliderFilter {
    fn accepts(self, is_sensor: bool) -> bool {
        match self {
            Self::All => true,
            Self::NonSensors => !is_sensor,
            Self::Sensors => is_sensor,
        }
    }
}

/// Builds the debug geometry of one frame of a world.
pub struct DebugDraw<'a> {
    world: &'a World,
    viewpoint: Viewpoint,
    viewport: Viewport,
    outline_cache: &'a mut OutlineCache,
    draw_list: DebugDrawList,
}

impl<'a> DebugDraw<'a> {
    pub fn new(
        world: &'a World,
        viewpoint: Viewpoint,
        viewport: Viewport,
        outline_cache: &'a mut OutlineCache,
    ) -> Self {
        outline_cache.begin_frame();
        Self { world, viewpoint, viewport, outline_cache, draw_list: DebugDrawList::default() }
    }

    pub fn world(&self) -> &'a World {
        self.world
    }

    pub fn into_draw_list(self) -> DebugDrawList {
        self.draw_list
    }

    pub fn draw_line(&mut self, start: Vec3, end: Vec3, color: Color) {
        self.add_line(start, end, LINE_WIDTH, color);
    }

    /// `diameter` is in points.
    pub fn draw_point(&mut self, position: Vec3, diameter: f32, color: Color) {
        self.add_line(position, position, diameter, color);
    }

    pub fn draw_label(&mut self, text: &str, position: Vec3, color: Color) {
        self.draw_list.labels.push(Label { text: text.into(), position, color });
    }

    /// Draws `vector` from `start`. The arrowhead faces a camera that looks along `view_direction`.
    pub fn draw_arrow(&mut self, start: Vec3, vector: Vec3, view_direction: Vec3, color: Color) {
        let tip = start + vector;
        let head_back = (vector * -0.25).clamp_length_max(MAX_ARROWHEAD_LENGTH);
        let head_side = head_back.cross(view_direction) * 0.5;
        self.draw_line(start, tip, color);
        self.draw_line(tip, tip + head_back + head_side, color);
        self.draw_line(tip, tip + head_back - head_side, color);
    }

    /// Draws the colliders of `bodies` in the color of each body's type, or in the sensor color if `filter` selects
    /// sensors.
    pub fn draw_outlines(&mut self, bodies: &[Entity], filter: ColliderFilter) {
        for &entity in bodies {
            let Some(body) = self.get_body(entity) else { continue };
            let color = match body.body_type {
                _ if filter == ColliderFilter::Sensors => SENSOR_COLOR,
                BodyType::Static => STATIC_COLOR,
                BodyType::Kinematic => KINEMATIC_COLOR,
                BodyType::Dynamic => DYNAMIC_COLOR,
            };
            self.draw_body(entity, None, filter, color.with_alpha(if body.enabled { 1.0 } else { DISABLED_ALPHA }));
        }
    }

    /// Draws the colliders of `entity` at `pose`, or at its simulated pose if `pose` is `None`.
    pub fn draw_body(&mut self, entity: Entity, pose: Option<Pose>, filter: ColliderFilter, color: Color) {
        let Some((body, transform)) = self.get_body(entity).zip(self.world.transform(entity)) else { return };
        let body_pose = pose.unwrap_or(transform.pose());
        let scale = transform.scale.abs();
        for (index, collider) in
            body.colliders.iter().enumerate().filter(|(_, collider)| filter.accepts(collider.sensor))
        {
            let pose = Pose { position: transform_point(body_pose, collider.offset * scale), ..body_pose };
            self.draw_collider(body, index, pose, scale, color);
            if collider.one_way {
                self.draw_arrow(pose.position, pose.orientation * Vec3::Y * 0.5, pose.orientation * Vec3::Z, color);
            }
        }
    }

    pub fn draw_probe(&mut self, probe: Probe, pose: Pose, color: Color) {
        match probe {
            Probe::Point => self.draw_point(pose.position, LINE_WIDTH * 3.0, color),
            Probe::Ball { radius } => self.draw_capsule(pose, radius, 0.0, color),
            Probe::Box { half_extents } => self.draw_box(pose, half_extents, color),
            Probe::Capsule { radius, half_height } => self.draw_capsule(pose, radius, half_height, color),
            Probe::Body(entity) => self.draw_body(entity, Some(pose), ColliderFilter::NonSensors, color),
        }
    }

    fn draw_collider(&mut self, body: &Arc<RigidBody>, collider_index: usize, pose: Pose, scale: Vec3, color: Color) {
        match &body.colliders[collider_index].shape {
            Shape::Box { half_extents } => self.draw_box(pose, half_extents * scale, color),
            Shape::Ball { radius } => {
                self.draw_capsule(pose, radius * scale.x, 0.0, color);
                if self.is_2d() {
                    // A radius line shows the rotation.
                    self.draw_polyline(pose, [Vec3::ZERO, Vec3::X * radius * scale.x], color);
                }
            }
            Shape::Capsule { radius, half_height } => {
                self.draw_capsule(pose, radius * scale.x, half_height * scale.y, color);
            }
            Shape::Chain { points } => self.draw_polyline(pose, points.iter().map(|point| point * scale), color),
            Shape::Convex { points } => {
                for edge in self.outline_cache.get_or_compute_hull_edges(self.world.dimension(), points).iter() {
                    self.draw_polyline(pose, edge.map(|point| point * scale), color);
                }
            }
            Shape::Triangles { points, indices } => {
                let edges = self.outline_cache.get_or_compute_mesh_edges(body, collider_index, points, indices);
                self.draw_mesh_edges(&edges, pose, scale, color);
            }
        }
    }

    fn draw_mesh_edges(&mut self, edges: &[MeshEdge], pose: Pose, scale: Vec3, color: Color) {
        let matrix = Affine3A::from_scale_rotation_translation(scale, pose.orientation, pose.position);
        let local_eye = matrix.inverse().transform_point3(self.viewpoint.pose.position);
        // Triangle meshes exist only in 3D, so the projection is perspective.
        let points_per_radian =
            self.viewport.size.y / self.viewport.pixels_per_point / (2.0 * self.viewpoint.half_size_at(1.0).y);
        for (edge_index, edge) in edges.iter().enumerate() {
            let to_eye = local_eye - edge.endpoints[0].midpoint(edge.endpoints[1]);
            let [first, second] = edge.scaled_normals.map(|normal| normal.dot(to_eye).abs());
            let spacing = first.max(second) / to_eye.length_squared() * points_per_radian;
            if let Some(alpha) = edge.compute_alpha(edge_index, spacing) {
                let [start, end] = edge.endpoints.map(|point| matrix.transform_point3(point));
                let width = if edge.kind == EdgeKind::Smooth { THIN_LINE_WIDTH } else { LINE_WIDTH };
                self.add_line(start, end, width, color.with_alpha(color.3 * alpha));
            }
        }
    }

    fn draw_box(&mut self, pose: Pose, half_extents: Vec3, color: Color) {
        let corner_signs = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)];
        let create_face_loop = |z_sign: f32| corner_signs.map(|(x, y)| Vec3::new(x, y, z_sign) * half_extents);
        if self.is_2d() {
            self.draw_polyline(pose, create_face_loop(0.0), color);
            return;
        }
        // Joining the two loops also draws the edge between their first corners.
        let (back, front) = (create_face_loop(-1.0), create_face_loop(1.0));
        self.draw_polyline(pose, back.into_iter().chain(front), color);
        for index in 1..4 {
            self.draw_polyline(pose, [back[index], front[index]], color);
        }
    }

    fn draw_capsule(&mut self, pose: Pose, radius: f32, half_height: f32, color: Color) {
        let create_arc = |center: Vec3, start_direction: Vec3, axis: Vec3, angle: f32| {
            let segment_count = (CIRCLE_SEGMENT_COUNT * angle / TAU).round();
            let rotation = Quat::from_axis_angle(axis, angle / segment_count);
            let offsets = std::iter::successors(Some(start_direction * radius), move |offset| Some(rotation * *offset));
            offsets.take(segment_count as usize + 1).map(move |offset| center + offset)
        };
        let top = Vec3::Y * half_height;
        let profile_directions: &[Vec3] = if self.is_2d() { &[Vec3::X] } else { &[Vec3::X, Vec3::Z] };
        for &direction in profile_directions {
            let axis = direction.cross(Vec3::Y);
            let caps = create_arc(top, direction, axis, PI).chain(create_arc(-top, -direction, axis, PI));
            self.draw_polyline(pose, caps.chain([top + direction * radius]), color);
        }
        if !self.is_2d() {
            self.draw_polyline(pose, create_arc(top, Vec3::X, Vec3::Y, TAU), color);
            if half_height > 0.0 {
                self.draw_polyline(pose, create_arc(-top, Vec3::X, Vec3::Y, TAU), color);
            }
        }
    }

    /// `local_points` are relative to `pose`.
    fn draw_polyline(&mut self, pose: Pose, local_points: impl IntoIterator<Item = Vec3>, color: Color) {
        let mut points = local_points.into_iter().map(|point| transform_point(pose, point));
        let Some(mut start) = points.next() else { return };
        for end in points {
            self.draw_line(start, end, color);
            start = end;
        }
    }

    fn add_line(&mut self, start: Vec3, end: Vec3, width: f32, color: Color) {
        self.draw_list.lines.push(LineInstance { start, end, color: clamp_color(color), width });
    }

    fn get_body(&self, entity: Entity) -> Option<&'a Arc<RigidBody>> {
        self.world.record(entity)?.body()
    }

    fn is_2d(&self) -> bool {
        self.world.dimension() == Dimension::Two
    }
}

fn transform_point(pose: Pose, point: Vec3) -> Vec3 {
    pose.position + pose.orientation * point
}
