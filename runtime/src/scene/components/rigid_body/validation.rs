//! Validates bodies and their shapes, so that physics never receives a degenerate one.

use crate::limits::{COLLIDERS, CONVEX_POINTS, LEAST_SIZE, MAGNITUDE, MASS};
use crate::scene::components::descriptor::EntityContext;
use crate::scene::components::shorthand::with_z_in_2d;
use crate::scene::validator::{Validator, format_number};
use faset_gameplay::glam::{DVec3, Vec3};
use faset_gameplay::{BodyType, Collider, Dimension, RigidBody, Shape};

/// The relative difference between two axes' scales that still counts as a uniform scale.
const UNIFORM_SCALE_TOLERANCE: f32 = 1e-4;
/// The rotation about X or Y that a 2D body may have from rounding, in radians or rad/s.
const OUT_OF_PLANE_TOLERANCE: f32 = 1e-4;
/// The minimum ratio of a convex hull's thickness to its length.
const MIN_HULL_ASPECT_RATIO: f64 = 1e-5;

pub(super) fn validate_body(validator: &mut Validator, body: &RigidBody, entity: EntityContext) {
    let EntityContext { transform, has_parent, dimension } = entity;
    if has_parent {
        validator
            .reject("", "a body must be a root entity, and this one has a parent; connect bodies with a faset.joint");
    }
    validator.require_magnitude("position", transform.position.to_array());
    let is_scale_valid =
        validator.require("scale", transform.scale.to_array(), "a nonzero scale for a body", |scale| scale != 0.0);
    if dimension == Dimension::Two {
        for (field, vector) in [("rotation", transform.rotation), ("angular_velocity", body.angular_velocity)] {
            if vector.truncate().abs().max_element() > OUT_OF_PLANE_TOLERANCE {
                validator.reject(field, "a 2D body rotates about Z only: write [0, 0, radians]");
            }
        }
    }
    validator.require_magnitude("linear_velocity", body.linear_velocity.to_array());
    validator.require_magnitude("angular_velocity", body.angular_velocity.to_array());
    validator.require_magnitude("gravity_scale", [body.gravity_scale]);
    validator.require_non_negative("linear_damping", [body.linear_damping]);
    validator.require_non_negative("angular_damping", [body.angular_damping]);
    if validator.require_positive("mass", body.mass) {
        validator.require_range("mass", body.mass, MASS);
    }
    let collider_count = body.colliders.len();
    if !(1..=COLLIDERS).contains(&collider_count) {
        return validator.reject("colliders", format_args!("expected from 1 to {COLLIDERS}, found {collider_count}"));
    }
    let scale = with_z_in_2d(if is_scale_valid { transform.scale.abs() } else { Vec3::ONE }, 0.0, dimension);
    let is_dynamic = body.body_type == BodyType::Dynamic;
    for (index, collider) in body.colliders.iter().enumerate() {
        validator.with_item((collider_count > 1).then_some(("colliders", index)), |validator| {
            ColliderValidator { validator, scale, dimension, is_dynamic }.validate_collider(collider);
        });
    }
}

/// Validates colliders at the scale of their body.
struct ColliderValidator<'a> {
    validator: &'a mut Validator,
    /// The absolute scale. In 2D, z is 0.
    scale: Vec3,
    dimension: Dimension,
    is_dynamic: bool,
}

impl ColliderValidator<'_> {
    fn validate_collider(&mut self, collider: &Collider) {
        if self.validator.require_non_negative("friction", [collider.friction]) {
            self.validator.require_range("friction", [collider.friction], 0.0..=MAGNITUDE);
        }
        self.validator.require_range("restitution", [collider.restitution], 0.0..=1.0);
        self.validator.require_non_negative("restitution_threshold", [collider.restitution_threshold]);
        self.validator.require_magnitude("offset", (collider.offset * self.scale).to_array());
        let size = self.validate_shape(&collider.shape);
        if self.validator.require_positive("density", [collider.density])
            && self.is_dynamic
            && let Some(size) = size
        {
            let mass = self.used_axes(size).product::<f32>() * collider.density;
            if !MASS.contains(&mass) {
                let [mass, min, max] = [mass, *MASS.start(), *MASS.end()].map(format_number);
                let message = format_args!("the resulting mass is about {mass} kg; expected from {min} to {max}");
                self.validator.reject("density", message);
            }
        }
    }

    /// The first two or three elements of `vector`, by dimension.
    fn used_axes(&self, vector: Vec3) -> impl Iterator<Item = f32> + use<> {
        vector.to_array().into_iter().take(self.dimension as usize)
    }

    fn apply_scale(&self, point: Vec3) -> DVec3 {
        (point * self.scale).as_dvec3()
    }

    /// Returns the scaled size of the shape's bounding box, if the shape is valid and has a volume.
    fn validate_shape(&mut self, shape: &Shape) -> Option<Vec3> {
        match shape {
            Shape::Box { half_extents } => self.validate_half_extents("half_extents", *half_extents),
            Shape::Ball { radius } => self.validate_radius(*radius),
            Shape::Capsule { radius, half_height } => {
                let half_height = half_height * self.scale.y;
                let is_height_valid = self.validator.require_range("half_height", [half_height], 0.0..=MAGNITUDE);
                let ball_size = self.validate_radius(*radius)?;
                is_height_valid.then(|| ball_size + Vec3::Y * 2.0 * half_height)
            }
            Shape::Convex { points } => self.validate_convex(points),
            Shape::Chain { points } => {
                self.validate_massless_shape("chain", Dimension::Two);
                self.validate_chain(points);
                None
            }
            Shape::Triangles { points, indices } => {
                self.validate_massless_shape("triangles", Dimension::Three);
                self.validate_triangles(points, indices);
                None
            }
        }
    }

    fn validate_half_extents(&mut self, field: &str, half_extents: Vec3) -> Option<Vec3> {
        let expected = format_args!("from {LEAST_SIZE} to {MAGNITUDE} m after scaling");
        let scaled = half_extents * self.scale;
        let is_in_range = |size| (LEAST_SIZE..=MAGNITUDE).contains(&size);
        let is_valid = self.validator.require_positive(field, self.used_axes(half_extents))
            && self.validator.require(field, self.used_axes(scaled), expected, is_in_range);
        is_valid.then_some(scaled * 2.0)
    }

    fn validate_radius(&mut self, radius: f32) -> Option<Vec3> {
        let tolerance = UNIFORM_SCALE_TOLERANCE * self.scale.x;
        if self.used_axes(self.scale).any(|scale| (scale - self.scale.x).abs() > tolerance) {
            let message = "a circle, sphere or capsule needs a uniform scale";
            self.validator.with_item(None, |validator| validator.reject("scale", message));
            return None;
        }
        self.validate_half_extents("radius", Vec3::splat(radius))
    }

    fn validate_points(&mut self, shape: &str, points: &[Vec3], min_count: usize) -> bool {
        if points.len() < min_count {
            let message = format_args!("a {shape} shape needs at least {min_count} points, found {}", points.len());
            self.validator.reject("points", message);
            return false;
        }
        points.iter().all(|&point| self.validator.require_magnitude("points", (point * self.scale).to_array()))
    }

    fn validate_convex(&mut self, points: &[Vec3]) -> Option<Vec3> {
        if points.len() > CONVEX_POINTS {
            let message = format_args!("a convex shape has more points than the limit of {CONVEX_POINTS}");
            self.validator.reject("points", message);
            return None;
        }
        if !self.validate_points("convex", points, self.dimension as usize + 1) {
            return None;
        }
        // Gram-Schmidt: each pass finds the point furthest from the span of the basis so far.
        let (mut basis, mut size) = ([DVec3::ZERO; 3], DVec3::ZERO);
        for axis in 0..self.dimension as usize {
            let offsets = points.iter().map(|&point| self.apply_scale(point) - self.apply_scale(points[0]));
            let residuals = offsets.map(|offset| basis.iter().fold(offset, |rest, &unit| rest - unit * rest.dot(unit)));
            let furthest = residuals.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
            size[axis] = furthest.length();
            if size[axis] < f64::from(LEAST_SIZE).max(MIN_HULL_ASPECT_RATIO * size.x) {
                let degeneracy = ["coincident", "collinear", "coplanar"][axis];
                let message = format_args!("the convex shape is degenerate: its points are {degeneracy}");
                self.validator.reject("points", message);
                return None;
            }
            basis[axis] = furthest / size[axis];
        }
        Some(size.as_vec3())
    }

    fn validate_massless_shape(&mut self, shape: &str, dimension: Dimension) {
        if self.dimension != dimension {
            self.validator.reject("shape", format_args!("`{shape}` is for {}D scenes", dimension as u8));
        } else if self.is_dynamic {
            self.validator.reject("shape", format_args!("`{shape}` has no mass: make the body static or kinematic"));
        }
    }

    fn validate_chain(&mut self, points: &[Vec3]) {
        if !self.validate_points("chain", points, 2) {
            return;
        }
        let is_degenerate = |&[a, b]: &[Vec3; 2]| self.apply_scale(a).distance(self.apply_scale(b)) < LEAST_SIZE.into();
        if points.array_windows().all(is_degenerate) {
            self.validator.reject("points", "the chain is degenerate: its points are coincident");
        }
    }

    fn validate_triangles(&mut self, points: &[Vec3], indices: &[[u32; 3]]) {
        if !self.validate_points("triangles", points, 3) {
            return;
        }
        if indices.is_empty() {
            return self.validator.reject("indices", "expected three indices into `points` for each triangle");
        }
        // Exported meshes often have a few triangles without area, which physics skips.
        let mut has_area = false;
        for triangle in indices {
            let vertices = triangle.map(|index| points.get(index as usize).map(|&point| self.apply_scale(point)));
            let [Some(a), Some(b), Some(c)] = vertices else {
                let message = format_args!("{triangle:?} is out of range; expected from 0 to {}", points.len() - 1);
                return self.validator.reject("indices", message);
            };
            has_area |= (b - a).cross(c - a).length() >= f64::from(LEAST_SIZE * LEAST_SIZE);
        }
        if !has_area {
            self.validator.reject("indices", "the mesh is degenerate: it has no area");
        }
    }
}
