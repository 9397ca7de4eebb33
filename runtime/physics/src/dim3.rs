//! Compiles the backend against `rapier3d`. `dim2` defines the same private items for `rapier2d`.

#[expect(clippy::duplicate_mod, reason = "the backend is compiled once per dimension")]
#[path = "backend/mod.rs"]
mod backend;

pub(crate) use backend::Backend;
use faset_gameplay::glam::{Quat, Vec3};
use rapier::parry::shape::{Shape, TriMeshFlags, Triangle};
use rapier::prelude::{AngVector, MassProperties, Rotation, SharedShape, Vector};
use rapier3d as rapier;
use std::f32::consts::FRAC_1_SQRT_2;

/// The rotation that aligns Rapier's hinge axis with the Z axis of a joint's frame.
const HINGE_FRAME: Rotation = Quat::from_xyzw(0.0, -FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2);

fn to_vector(vector: Vec3) -> Vector {
    vector
}

fn from_vector(vector: Vector, _z: f32) -> Vec3 {
    vector
}

fn to_angular(vector: Vec3) -> AngVector {
    vector
}

fn from_angular(angular: AngVector) -> Vec3 {
    angular
}

fn to_rotation(orientation: Quat) -> Rotation {
    orientation
}

fn from_rotation(rotation: Rotation) -> Quat {
    rotation
}

fn to_triangle(points: &[Vector], indices: [u32; 3]) -> Triangle {
    Triangle::from(indices.map(|index| points[index as usize]))
}

/// The items of `indices` whose triangles have an area.
fn filter_faces(points: &[Vector], indices: &[[u32; 3]]) -> impl Iterator<Item = [u32; 3]> {
    let has_area = |triangle: Triangle| {
        triangle.scaled_normal().length() >= backend::MIN_FACE_SIZE.powi(2) && triangle.normal().is_some()
    };
    indices.iter().copied().filter(move |&face| has_area(to_triangle(points, face)))
}

/// Creates one shape for each non-degenerate triangle of a mesh.
fn create_mesh_faces(points: Vec<Vector>, indices: &[[u32; 3]]) -> Vec<SharedShape> {
    filter_faces(&points, indices).map(|face| SharedShape::new(to_triangle(&points, face))).collect()
}

/// Creates the shapes of a mesh that is attached to a Rapier body. One `TriMesh` is cheaper to move than its triangles.
fn create_mesh_shapes(points: Vec<Vector>, indices: &[[u32; 3]]) -> Vec<SharedShape> {
    let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
    let faces = filter_faces(&points, indices).collect();
    SharedShape::trimesh_with_flags(points, faces, flags).into_iter().collect()
}

/// Visits the local face normals of a convex polyhedron or a triangle.
fn visit_face_normals(shape: &dyn Shape, mut visit: impl FnMut(Vector)) {
    if let Some(polyhedron) = shape.as_convex_polyhedron() {
        polyhedron.faces().iter().for_each(|face| visit(face.normal));
    } else if let Some(normal) = shape.as_triangle().and_then(|triangle| triangle.normal()) {
        visit(normal);
        visit(-normal);
    }
}

fn compute_rotational_energy(mass: &MassProperties, rotation: Rotation, angular_velocity: AngVector) -> f32 {
    let principal_velocity = (rotation * mass.principal_inertia_local_frame).inverse() * angular_velocity;
    0.5 * mass.principal_inertia().dot(principal_velocity * principal_velocity)
}

/// Computes an upper bound on the distance that a point at unit radius moves between two rotations.
fn compute_chord_length(from: Rotation, to: Rotation) -> f32 {
    2.0 * (if from.dot(to) < 0.0 { to + from } else { to - from }).length()
}

/// Computes the vertices of each face of the convex hull of `points`, in winding order.
pub(crate) fn compute_hull_faces(points: &[Vec3]) -> Vec<Vec<Vec3>> {
    let shape = SharedShape::convex_hull(points);
    let Some(hull) = shape.as_ref().and_then(|shape| shape.as_convex_polyhedron()) else { return Vec::new() };
    let mut faces = Vec::new();
    for face in hull.faces() {
        let (start, count) = (face.first_vertex_or_edge as usize, face.num_vertices_or_edges as usize);
        let indices = &hull.vertices_adj_to_face()[start..start + count];
        faces.push(indices.iter().map(|&index| hull.points()[index as usize]).collect());
    }
    faces
}
