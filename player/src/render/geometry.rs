//! Triangle meshes in CPU memory, and the built-in primitives.

use faset_gameplay::glam::{Vec2, Vec3};
use std::f32::consts::{FRAC_PI_2, TAU};

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// Linear RGBA.
    pub color: [f32; 4],
}

/// An indexed triangle list with counterclockwise winding.
#[derive(Default)]
pub(super) struct Geometry {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Geometry {
    /// A unit cube.
    pub fn new_cube() -> Self {
        let mut cube = Self::default();
        for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            cube.add_face(normal * 0.5, normal);
        }
        cube
    }

    /// A double-sided unit square in the XZ plane.
    pub fn new_plane() -> Self {
        let mut plane = Self::default();
        plane.add_face(Vec3::ZERO, Vec3::Y);
        plane.add_face(Vec3::ZERO, Vec3::NEG_Y);
        plane
    }

    /// A capsule of unit diameter along Y. With a `half_height` of 0 it is a sphere.
    pub fn new_capsule(half_height: f32) -> Self {
        const SEGMENT_COUNT: u32 = 32;
        /// Per hemisphere.
        const RING_COUNT: u32 = 8;
        let mut capsule = Self::default();
        for (y_sign, start_latitude) in [(-1.0, -FRAC_PI_2), (1.0, 0.0)] {
            for ring in 0..=RING_COUNT {
                let (y, radius) = (start_latitude + FRAC_PI_2 * ring as f32 / RING_COUNT as f32).sin_cos();
                for segment in 0..SEGMENT_COUNT {
                    let (x, z) = (TAU * segment as f32 / SEGMENT_COUNT as f32).sin_cos();
                    let normal = Vec3::new(x * radius, y, z * radius);
                    capsule.add_vertex(normal * 0.5 + Vec3::Y * y_sign * half_height, normal);
                }
            }
        }
        for index in 0..(2 * RING_COUNT + 1) * SEGMENT_COUNT {
            let next = index - index % SEGMENT_COUNT + (index + 1) % SEGMENT_COUNT;
            let (above, above_next) = (index + SEGMENT_COUNT, next + SEGMENT_COUNT);
            capsule.indices.extend([index, next, above_next, index, above_next, above]);
        }
        capsule
    }

    pub fn append(&mut self, other: Self) {
        let base_index = self.vertices.len() as u32;
        self.vertices.extend(other.vertices);
        self.indices.extend(other.indices.iter().map(|index| base_index + index));
    }

    /// Gives each triangle three unshared vertices with its face normal.
    pub fn with_flat_normals(self) -> Self {
        let mut vertices = Vec::with_capacity(self.indices.len());
        for triangle in self.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| self.vertices[index as usize]);
            let normal = (b.position - a.position).cross(c.position - a.position).normalize_or(Vec3::Y);
            vertices.extend([a, b, c].map(|vertex| Vertex { normal, ..vertex }));
        }
        Self { indices: (0..vertices.len() as u32).collect(), vertices }
    }

    /// Adds a unit square. `normal` must be a coordinate axis or its negation.
    fn add_face(&mut self, center: Vec3, normal: Vec3) {
        let tangent = Vec3::new(normal.y, normal.z, normal.x);
        let bitangent = normal.cross(tangent);
        let base_index = self.vertices.len() as u32;
        for (x, y) in [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)] {
            self.add_vertex(center + tangent * x + bitangent * y, normal);
        }
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|index| base_index + index));
    }

    fn add_vertex(&mut self, position: Vec3, normal: Vec3) {
        self.vertices.push(Vertex { position, normal, uv: Vec2::ZERO, color: [1.0; 4] });
    }
}
