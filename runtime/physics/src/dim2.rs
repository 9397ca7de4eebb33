//! Compiles the backend against `rapier2d`. `dim3` defines the same private items for `rapier3d`.

#[path = "backend/mod.rs"]
mod backend;

pub(crate) use backend::Backend;
use faset_gameplay::glam::{Quat, Vec3};
use rapier::parry::shape::Shape;
use rapier::prelude::{AngVector, MassProperties, Rotation, SharedShape, Vector};
use rapier2d as rapier;

/// The rotation that aligns Rapier's hinge axis with the Z axis of a joint's frame.
const HINGE_FRAME: Rotation = Rotation::IDENTITY;

fn to_vector(vector: Vec3) -> Vector {
    vector.truncate()
}

/// `z` supplies the component that a 2D vector lacks.
fn from_vector(vector: Vector, z: f32) -> Vec3 {
    vector.extend(z)
}

fn to_angular(vector: Vec3) -> AngVector {
    vector.z
}

fn from_angular(angular: AngVector) -> Vec3 {
    Vec3::new(0.0, 0.0, angular)
}

fn to_rotation(Quat { z, w, .. }: Quat) -> Rotation {
    Rotation::from_cos_sin_unchecked(w * w - z * z, 2.0 * w * z).normalize()
}

fn from_rotation(rotation: Rotation) -> Quat {
    // Of the two half-angle formulas, use the one that has no cancellation at this angle.
    let (cos, sin) = (rotation.cos(), rotation.sin());
    let (z, w) = if cos >= 0.0 { (sin, 1.0 + cos) } else { ((1.0 - cos).copysign(sin), sin.abs()) };
    Quat::from_xyzw(0.0, 0.0, z, w).normalize()
}

/// Creates one shape for each non-degenerate segment of a chain.
fn create_mesh_faces(points: Vec<Vector>, _indices: &[[u32; 3]]) -> Vec<SharedShape> {
    let segments = points.array_windows().filter(|[start, end]| start.distance(*end) >= backend::MIN_FACE_SIZE);
    segments.map(|&[start, end]| SharedShape::segment(start, end)).collect()
}

/// Creates the shapes of a chain that is attached to a Rapier body.
fn create_mesh_shapes(points: Vec<Vector>, indices: &[[u32; 3]]) -> Vec<SharedShape> {
    create_mesh_faces(points, indices)
}

/// Visits the local face normals of a convex polygon or a segment.
fn visit_face_normals(shape: &dyn Shape, mut visit: impl FnMut(Vector)) {
    if let Some(polygon) = shape.as_convex_polygon() {
        polygon.normals().iter().copied().for_each(visit);
    } else if let Some(normal) = shape.as_segment().and_then(|segment| segment.normal()) {
        visit(normal);
        visit(-normal);
    }
}

fn compute_rotational_energy(mass: &MassProperties, _rotation: Rotation, angular_velocity: AngVector) -> f32 {
    0.5 * mass.principal_inertia() * angular_velocity * angular_velocity
}

/// Computes the distance that a point at unit radius moves between two rotations.
fn compute_chord_length(from: Rotation, to: Rotation) -> f32 {
    Vector::new(to.cos() - from.cos(), to.sin() - from.sin()).length()
}

/// Computes the vertices of the convex hull of `points`, in winding order.
pub(crate) fn compute_hull_polygon(points: &[Vec3]) -> Option<Vec<Vec3>> {
    let hull = SharedShape::convex_hull(&points.iter().copied().map(to_vector).collect::<Vec<_>>())?;
    Some(hull.as_convex_polygon()?.points().iter().map(|vertex| from_vector(*vertex, 0.0)).collect())
}
