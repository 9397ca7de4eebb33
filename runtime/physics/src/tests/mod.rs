//! Tests of the [`Physics`] trait. Most run in both dimensions.

/// Defines a 2D and a 3D test for each function. The function receives an empty [`TestWorld`] with standard gravity.
macro_rules! in_both_dimensions {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use super::{Dimension, TestWorld};

            #[test]
            fn in_2d() {
                super::$test(TestWorld::new(Dimension::Two));
            }

            #[test]
            fn in_3d() {
                super::$test(TestWorld::new(Dimension::Three));
            }
        }
    )*};
}

mod bodies;
mod corrections;
mod determinism;
mod events;
mod ground;
mod impacts;
mod intents;
mod internal_edges;
mod joints;
mod one_way;
mod queries;

use super::*;
use faset_gameplay::glam::Quat;
use faset_gameplay::{BodyType, Collider, Filter, Probe, Shape};
use std::hash::Hasher;
use std::num::NonZeroUsize;
use std::ops::{Deref, DerefMut};

const DELTA: f32 = 1.0 / 60.0;
const GRAVITY: f32 = 9.81;

/// A world and the accumulated report of all its steps.
struct TestWorld {
    dimension: Dimension,
    physics: Box<dyn Physics>,
    threads: Threads,
    entity_count: u32,
    report: StepReport,
}

fn create_settings(gravity: Vec3) -> Settings {
    Settings { delta: DELTA, substeps: 4, gravity }
}

impl TestWorld {
    fn new(dimension: Dimension) -> Self {
        dedicate_current_thread();
        let physics = new(dimension, create_settings(Vec3::NEG_Y * GRAVITY));
        Self { dimension, physics, threads: Threads::Auto, entity_count: 0, report: StepReport::default() }
    }

    /// An empty world of the same dimension.
    fn create_empty(&self) -> Self {
        Self::new(self.dimension)
    }

    fn create_duplicate(&self) -> Self {
        Self { physics: self.duplicate(), report: StepReport::default(), ..*self }
    }

    fn with_gravity(mut self, gravity: Vec3) -> Self {
        self.configure(create_settings(gravity));
        self
    }

    fn without_gravity(self) -> Self {
        self.with_gravity(Vec3::ZERO)
    }

    fn is_2d(&self) -> bool {
        self.dimension == Dimension::Two
    }

    fn create_entity(&mut self) -> Entity {
        self.entity_count += 1;
        Entity::new(self.entity_count - 1, 1)
    }

    /// Adds bodies in one batch, as loading a scene does.
    fn add_bodies(&mut self, bodies: impl IntoIterator<Item = (Transform, RigidBody)>) -> Vec<Entity> {
        let insert = |(transform, body)| {
            let entity = self.create_entity();
            self.insert(entity, &transform, &Arc::new(body), BodyGroup::default());
            entity
        };
        let entities = bodies.into_iter().map(insert).collect();
        self.commit();
        entities
    }

    fn add_rotated_body(&mut self, position: Vec3, angle: f32, body: RigidBody) -> Entity {
        self.add_bodies([(create_transform(position, angle), body)])[0]
    }

    fn add_body(&mut self, position: Vec3, body: RigidBody) -> Entity {
        self.add_rotated_body(position, 0.0, body)
    }

    /// Adds a large static box whose top is at y = 0, with the properties of `material`.
    fn add_floor_with(&mut self, material: Collider) -> Entity {
        let shape = Shape::Box { half_extents: Vec3::new(100.0, 0.5, 100.0) };
        self.add_body(xy(0.0, -0.5), RigidBody::fixed(Collider { shape, ..material }))
    }

    fn add_floor(&mut self) -> Entity {
        self.add_floor_with(unit_cube())
    }

    /// Adds one unit tile centered at each x in `x_range`, with its top at y = 0.
    fn add_tiles(&mut self, x_range: std::ops::Range<i32>, tile: &Collider) -> Vec<Entity> {
        self.add_bodies(x_range.map(|x| (Transform::at(xy(x as f32, -0.5)), RigidBody::fixed(tile.clone()))))
    }

    fn remove_body(&mut self, entity: Entity) {
        self.remove(entity);
        self.commit();
    }

    fn run_steps(&mut self, steps: usize) {
        for _ in 0..steps {
            self.physics.step(self.threads, &mut self.report);
        }
    }

    /// Runs `steps` steps and returns the result of `read` after each.
    fn sample_steps<T>(&mut self, steps: usize, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let step = |_| {
            self.run_steps(1);
            read(self)
        };
        (0..steps).map(step).collect()
    }

    fn get_position(&self, entity: Entity) -> Vec3 {
        self.pose(entity).unwrap().position
    }

    fn get_velocity(&self, entity: Entity) -> Vec3 {
        self.velocity(entity).unwrap()
    }

    fn is_grounded(&self, entity: Entity) -> bool {
        self.grounded(entity).unwrap()
    }

    fn is_asleep(&self, entity: Entity) -> bool {
        self.motion(entity).unwrap().asleep
    }

    fn get_contacts(&self, entity: Entity) -> Vec<Contact> {
        let mut contacts = Vec::new();
        self.contacts(entity, &mut contacts);
        contacts
    }

    /// Returns all events between two entities, with normals from the point of view of `entity`.
    fn get_events(&self, entity: Entity, other: Entity) -> Vec<Collision> {
        let to_entity_view = |&(owner, event): &(Entity, Collision)| match (owner, event.other) {
            pair if pair == (entity, other) => Some(event),
            pair if pair == (other, entity) => Some(Collision { other, normal: -event.normal, ..event }),
            _ => None,
        };
        self.report.collisions.iter().filter_map(to_entity_view).collect()
    }

    fn get_began_flags(&self, entity: Entity, other: Entity) -> Vec<bool> {
        self.get_events(entity, other).iter().map(|event| event.began).collect()
    }

    fn compute_hash(&self) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        hasher.write(&self.encode_state());
        hasher.finish()
    }
}

impl Deref for TestWorld {
    type Target = dyn Physics;

    fn deref(&self) -> &Self::Target {
        &*self.physics
    }
}

impl DerefMut for TestWorld {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut *self.physics
    }
}

fn xy(x: f32, y: f32) -> Vec3 {
    Vec3::new(x, y, 0.0)
}

fn create_transform(position: Vec3, angle: f32) -> Transform {
    Transform { rotation: Vec3::Z * angle, ..Transform::at(position) }
}

/// A unit cube with a mass of 1 kg.
fn unit_cube() -> Collider {
    Collider::default()
}

/// A box with a depth of 1 m.
fn cuboid(half_width: f32, half_height: f32) -> Collider {
    Collider::cuboid(Vec3::new(half_width, half_height, 0.5))
}

fn without_friction(collider: Collider) -> Collider {
    Collider { friction: 0.0, ..collider }
}

fn into_sensor(collider: Collider) -> Collider {
    Collider { sensor: true, ..collider }
}

/// Extrudes `outline` to a depth of 1 m.
fn create_prism(outline: &[[f32; 2]]) -> Collider {
    let points = outline.iter().flat_map(|&[x, y]| [Vec3::new(x, y, -0.5), Vec3::new(x, y, 0.5)]).collect();
    Collider::new(Shape::Convex { points })
}

/// Creates a chain along `line` in 2D, or a triangle strip in 3D.
fn create_strip(world: &TestWorld, line: &[[f32; 2]]) -> Collider {
    if world.is_2d() {
        return Collider::new(Shape::Chain { points: line.iter().map(|&[x, y]| xy(x, y)).collect() });
    }
    let points = line.iter().flat_map(|&[x, y]| [Vec3::new(x, y, -2.0), Vec3::new(x, y, 2.0)]).collect();
    let quads = (0..line.len() as u32 - 1).map(|index| 2 * index);
    let indices = quads.flat_map(|base| [[base, base + 1, base + 2], [base + 1, base + 3, base + 2]]).collect();
    Collider::new(Shape::Triangles { points, indices })
}

fn dynamic_with_velocity(collider: Collider, linear_velocity: Vec3) -> RigidBody {
    RigidBody { linear_velocity, ..RigidBody::dynamic(collider) }
}

fn kinematic_with_velocity(collider: Collider, linear_velocity: Vec3) -> RigidBody {
    RigidBody { linear_velocity, ..RigidBody::kinematic(collider) }
}

fn with_fixed_rotation(body: RigidBody) -> RigidBody {
    RigidBody { fixed_rotation: true, ..body }
}

fn dynamic_cube() -> RigidBody {
    RigidBody::dynamic(unit_cube())
}

fn teleport_to(position: Vec3) -> Intent {
    Intent::Teleport(position.into())
}

fn create_query(probe: Probe, from: Vec3, travel: Vec3) -> Query {
    Query { probe, pose: from.into(), travel, filter: Filter::default() }
}

fn find_max(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(f32::MIN, f32::max)
}

#[track_caller]
fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
fn assert_vec_near(actual: Vec3, expected: Vec3, tolerance: f32) {
    assert!(actual.distance(expected) <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
