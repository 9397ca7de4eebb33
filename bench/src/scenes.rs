//! Generates the benchmark's scenes.

use bench_common::{Body, Scene, Shape, Vector, Walker};
use clap::ValueEnum;

/// All bodies have the same friction, so that every engine's combine rule gives the same result.
const FRICTION: f32 = 0.6;
const UNIT_BOX: Shape = Shape::Box { half_extents: [0.5; 3] };
const WALKER_BOX: Shape = Shape::Box { half_extents: [0.4, 0.5, 0.4] };
/// A multiple of the interval at which walked distance is sampled, so that no walker reverses between two samples.
const TURN_EVERY: u32 = 120;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum SceneKind {
    Pyramid2d,
    Pile2d,
    Crowd2d,
    Level2d,
    Tiny2d,
    Pile3d,
    Crowd3d,
}

impl SceneKind {
    /// The name on the command line, which is also the file stem.
    pub fn name(self) -> String {
        self.to_possible_value().expect("no scene is hidden").get_name().to_owned()
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Pyramid2d => "2D pyramid of 5,050 boxes",
            Self::Pile2d => "2D pile of 5,000",
            Self::Crowd2d => "2D crowd of 5,000 walkers",
            Self::Level2d => "2D level: 200 walkers, 100,000 tiles",
            Self::Tiny2d => "2D tiny scene",
            Self::Pile3d => "3D pile of 4,000",
            Self::Crowd3d => "3D crowd of 4,000 walkers",
        }
    }

    /// The tick count. A run ends before its piles sleep, and is longer if its ticks are too short to time accurately.
    pub fn ticks(self) -> u32 {
        match self {
            Self::Level2d => 480,
            Self::Tiny2d => 12_000,
            _ => 240,
        }
    }

    pub fn generate_scene(self) -> Scene {
        let (dimension, build): (u8, fn(&mut SceneBuilder)) = match self {
            Self::Pyramid2d => (2, build_pyramid_2d),
            Self::Pile2d => (2, build_pile_2d),
            Self::Crowd2d => (2, build_crowd_2d),
            Self::Level2d => (2, build_level_2d),
            Self::Tiny2d => (2, build_tiny_2d),
            Self::Pile3d => (3, build_pile_3d),
            Self::Crowd3d => (3, build_crowd_3d),
        };
        let mut builder = SceneBuilder::default();
        build(&mut builder);
        Scene { dimension, bodies: builder.bodies }
    }
}

fn build_pyramid_2d(scene: &mut SceneBuilder) {
    scene.add_floor(0.0, 100.0, 0.5);
    for row in 0..100 {
        for x in space_evenly(100 - row, 1.0) {
            scene.add_dynamic_body([x, row as f32 + 0.5, 0.0], UNIT_BOX);
        }
    }
}

/// Boxes and balls that fall into a bin.
fn build_pile_2d(scene: &mut SceneBuilder) {
    scene.add_floor(0.0, 62.0, 0.5);
    for side in [-1.0, 1.0] {
        scene.add_static_box([side * 61.5, 40.0, 0.0], [0.5, 40.0, 0.5]);
    }
    for row in 0..50 {
        for x in space_evenly(100, 1.2) {
            let position = [x + scene.next_jitter() + compute_layer_offset(row), 0.6 + row as f32 * 1.1, 0.0];
            scene.add_box_or_ball(position);
        }
    }
}

/// A hundred synchronized walkers on each of fifty floors.
fn build_crowd_2d(scene: &mut SceneBuilder) {
    for lane in 0..50 {
        let top = lane as f32 * 3.0;
        scene.add_floor(top, 85.0, 0.5);
        for x in space_evenly(100, 1.5) {
            scene.add_walker([x, top, 0.0], lane);
        }
    }
}

/// Fifty platforms, each 1,000 adjacent tiles long and two tiles thick.
fn build_level_2d(scene: &mut SceneBuilder) {
    for lane in 0..50 {
        let top = lane as f32 * 5.0;
        for x in space_evenly(1000, 1.0) {
            scene.add_static_box([x, top - 0.5, 0.0], [0.5; 3]);
            scene.add_static_box([x, top - 1.5, 0.0], [0.5; 3]);
        }
        for x in space_evenly(4, 200.0) {
            // Walkers start at different distances from an internal edge.
            let position = [x + 5.0 * scene.next_jitter(), top, 0.0];
            scene.add_walker(position, lane);
        }
    }
}

fn build_tiny_2d(scene: &mut SceneBuilder) {
    scene.add_floor(0.0, 20.0, 0.5);
    for x in space_evenly(5, 2.0) {
        scene.add_walker([x, 0.0, 0.0], 0);
    }
}

/// Boxes and balls that fall into a bin.
fn build_pile_3d(scene: &mut SceneBuilder) {
    scene.add_floor(0.0, 14.0, 14.0);
    for side in [-1.0, 1.0] {
        scene.add_static_box([side * 13.5, 10.0, 0.0], [0.5, 10.0, 14.0]);
        scene.add_static_box([0.0, 10.0, side * 13.5], [13.0, 10.0, 0.5]);
    }
    for layer in 0..10 {
        for z in space_evenly(20, 1.25) {
            for x in space_evenly(20, 1.25) {
                let [x, z] = [x, z].map(|coordinate| coordinate + scene.next_jitter() + compute_layer_offset(layer));
                scene.add_box_or_ball([x, 0.6 + layer as f32 * 1.5, z]);
            }
        }
    }
}

/// Fifty lanes of eighty walkers on one floor.
fn build_crowd_3d(scene: &mut SceneBuilder) {
    scene.add_floor(0.0, 70.0, 40.0);
    for (lane, z) in (0..).zip(space_evenly(50, 1.5)) {
        for x in space_evenly(80, 1.5) {
            scene.add_walker([x, 0.0, z], lane);
        }
    }
}

/// Returns `count` coordinates that are `spacing` apart and centered on zero.
fn space_evenly(count: u32, spacing: f32) -> impl Iterator<Item = f32> {
    (0..count).map(move |index| (index as f32 - (count - 1) as f32 / 2.0) * spacing)
}

/// Returns a horizontal offset that alternates by layer, so that a pile collapses instead of standing in columns.
fn compute_layer_offset(layer: u32) -> f32 {
    if layer.is_multiple_of(2) { 0.25 } else { -0.25 }
}

#[derive(Default)]
struct SceneBuilder {
    bodies: Vec<Body>,
    random_state: u32,
}

impl SceneBuilder {
    /// Adds a static slab whose upper face is at y = `top`.
    fn add_floor(&mut self, top: f32, half_width: f32, half_depth: f32) {
        self.add_static_box([0.0, top - 0.5, 0.0], [half_width, 0.5, half_depth]);
    }

    fn add_static_box(&mut self, position: Vector, half_extents: Vector) {
        self.add_dynamic_body(position, Shape::Box { half_extents }).dynamic = false;
    }

    fn add_box_or_ball(&mut self, position: Vector) {
        let shape = if self.next_jitter() < 0.0 { UNIT_BOX } else { Shape::Ball { radius: 0.5 } };
        self.add_dynamic_body(position, shape);
    }

    /// The walkers of one lane never collide, so only an internal edge can block one. Adjacent lanes move oppositely.
    fn add_walker(&mut self, [x, ground, z]: Vector, lane: u32) {
        let body = self.add_dynamic_body([x, ground + 0.5, z], WALKER_BOX);
        body.fixed_rotation = true;
        body.walker = Some(Walker::new(if lane.is_multiple_of(2) { 2.0 } else { -2.0 }, TURN_EVERY));
    }

    fn add_dynamic_body(&mut self, position: Vector, shape: Shape) -> &mut Body {
        let id = format!("body-{}", self.bodies.len());
        let body = Body { id, position, shape, friction: FRICTION, dynamic: true, fixed_rotation: false, walker: None };
        self.bodies.push_mut(body)
    }

    /// Returns the next number from -0.1 to 0.1 of a linear congruential generator with a fixed seed.
    fn next_jitter(&mut self) -> f32 {
        self.random_state = self.random_state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.random_state as f32 / u32::MAX as f32 - 0.5) * 0.2
    }
}
