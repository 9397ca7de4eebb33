//! Builds scenes around the motor-driven character `hero`, and samples its motion.

use faset_gameplay::Registration;
use faset_gameplay::abi::OwnedGuest;
use faset_gameplay::prelude::*;
use faset_runtime::Playtest;
use faset_runtime::replay::Edit;
use faset_tests::{TestDirectory, make_component, make_entity, make_scene};
use serde_json::{Value, json};

/// Half the hero's height, in meters.
const HALF_HEIGHT: f32 = 0.8;
/// Half the hero's width, in meters.
pub const HALF_WIDTH: f32 = 0.3;

#[behavior("test.hero")]
pub struct Hero {
    pub motor: Motor,
    /// The world direction of the `horizontal` axis, if it is not +x.
    right: Option<Vec3>,
    /// The height to pass to `Motor::launch` in the next tick.
    launch_height: Option<f32>,
}

impl Behavior for Hero {
    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        if let Some(height) = self.launch_height.take() {
            self.motor.launch(game, me, height)?;
        }
        let input = game.input();
        let direction = self.right.map_or(input.direction(), |right| right * input.axis("horizontal"));
        let (jump, drop) = (input.button("jump"), input.pressed("interact"));
        self.motor.drive(game, me, MotorInput { direction, jump, drop })
    }
}

/// Rests, then moves at `velocity`, `-velocity` and `velocity`, for 50 ticks each. Each change is instantaneous.
#[behavior("test.moving_platform")]
struct MovingPlatform {
    velocity: Vec3,
}

impl Behavior for MovingPlatform {
    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        let phase = (game.time().tick / 50 % 4) as usize;
        let velocity = self.velocity * [0.0, 1.0, -1.0, 1.0][phase];
        game.move_to(me, game.position(me)? + velocity * game.time().delta)
    }
}

/// Replaces `export_behaviors!`, whose exported symbols a binary can define only once.
extern "C" fn create_motor_guest() -> OwnedGuest {
    faset_gameplay::create_guest(vec![Registration::of::<Hero>(), Registration::of::<MovingPlatform>()])
}

#[derive(Clone, Copy, Debug)]
enum HeroShape {
    Box,
    Capsule,
}

/// Builds a scene. The hero is its first entity, so platforms move after the motor has run.
#[derive(Clone)]
pub struct SceneBuilder {
    pub dimension: u8,
    shape: HeroShape,
    foot_position: Vec2,
    /// The hero's rotation around z, in radians.
    pub hero_rotation: f32,
    /// Overrides of the fields of the hero's rigid body.
    pub body_fields: Value,
    /// The fields of the hero's `test.hero` behavior.
    pub hero_fields: Value,
    /// The scene's `simulation` settings.
    pub simulation: Value,
    other_entities: Vec<Value>,
}

/// Runs `test` in 2D and in 3D, with each hero shape.
pub fn for_each_configuration(test: impl Fn(SceneBuilder)) {
    for_each_shape(2, &test);
    for_each_shape(3, &test);
}

/// Runs `test` in `dimension`, with each hero shape.
pub fn for_each_shape(dimension: u8, test: impl Fn(SceneBuilder)) {
    for shape in [HeroShape::Box, HeroShape::Capsule] {
        println!("{dimension}D, {shape:?}");
        test(SceneBuilder {
            dimension,
            shape,
            foot_position: Vec2::ZERO,
            hero_rotation: 0.0,
            body_fields: json!({}),
            hero_fields: json!({}),
            simulation: json!({}),
            other_entities: Vec::new(),
        });
    }
}

fn merge_objects(mut base: Value, overrides: &Value) -> Value {
    base.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
    base
}

impl SceneBuilder {
    /// Starts the hero with the bottom of its shape at (`x`, `y`).
    pub fn with_foot_position(self, x: f32, y: f32) -> Self {
        Self { foot_position: vec2(x, y), ..self }
    }

    pub fn with_motor(mut self, motor_fields: Value) -> Self {
        self.hero_fields["motor"] = motor_fields;
        self
    }

    /// Adds a box that spans the given ranges of x and y. It is static unless `fields` override that.
    pub fn with_body(mut self, id: &str, [left, right]: [f32; 2], [bottom, top]: [f32; 2], fields: Value) -> Self {
        let half_extents = vec3(right - left, top - bottom, 8.0) / 2.0;
        let fields = merge_objects(json!({"body_type": "static", "half_extents": half_extents}), &fields);
        self.other_entities.push(self.make_body(id, vec2(left + right, bottom + top) / 2.0, 0.0, fields, None));
        self
    }

    /// Adds a static box that spans `x_range` and `y_range`.
    pub fn with_block(self, x_range: [f32; 2], y_range: [f32; 2]) -> Self {
        let id = format!("block-{}", self.other_entities.len());
        self.with_body(&id, x_range, y_range, json!({}))
    }

    /// Adds a floor whose top is at y = 0.
    pub fn with_floor(self) -> Self {
        self.with_block([-50.0, 50.0], [-1.0, 0.0])
    }

    /// Adds a static box whose top face runs from `left_end` to `right_end`.
    pub fn with_ramp(mut self, left_end: Vec2, right_end: Vec2) -> Self {
        let id = format!("ramp-{}", self.other_entities.len());
        let direction = (right_end - left_end).normalize();
        let center = (left_end + right_end - direction.perp()) / 2.0;
        let fields = json!({"body_type": "static", "half_extents": [left_end.distance(right_end) / 2.0, 0.5, 4.0]});
        self.other_entities.push(self.make_body(&id, center, direction.to_angle(), fields, None));
        self
    }

    /// Adds the [`MovingPlatform`] `platform` with its top at the origin. `fields` override those of its body.
    pub fn with_moving_platform(mut self, velocity: Vec3, fields: Value) -> Self {
        let fields = merge_objects(json!({"body_type": "kinematic", "half_extents": [3.0, 0.25, 3.0]}), &fields);
        let behavior = make_component("test.moving_platform", json!({"velocity": velocity}));
        self.other_entities.push(self.make_body("platform", vec2(0.0, -0.25), 0.0, fields, Some(behavior)));
        self
    }

    /// Loads the scene at tick 0.
    pub fn start_game(&self) -> Playtest {
        let shape_fields = match self.shape {
            HeroShape::Box => json!({"half_extents": [HALF_WIDTH, HALF_HEIGHT, HALF_WIDTH]}),
            HeroShape::Capsule => {
                json!({"shape": "capsule", "radius": HALF_WIDTH, "half_height": HALF_HEIGHT - HALF_WIDTH})
            }
        };
        let default_fields = merge_objects(json!({"fixed_rotation": true, "mass": 50}), &shape_fields);
        let body_fields = merge_objects(default_fields, &self.body_fields);
        let center = self.foot_position + Vec2::from_angle(self.hero_rotation).perp() * HALF_HEIGHT;
        let behavior = make_component("test.hero", self.hero_fields.clone());
        let hero = self.make_body("hero", center, self.hero_rotation, body_fields, Some(behavior));

        let mut scene = make_scene(self.dimension, [hero].into_iter().chain(self.other_entities.clone()));
        scene["simulation"] = self.simulation.clone();
        Playtest::load(TestDirectory::with_scene(&scene).path().join("scene.json"), create_motor_guest)
    }

    /// Loads the scene, and runs 40 ticks for the hero to land.
    pub fn start_and_settle(&self) -> Playtest {
        let mut game = self.start_game();
        game.step(40);
        game
    }

    fn make_body(&self, id: &str, center: Vec2, rotation: f32, fields: Value, behavior: Option<Value>) -> Value {
        let transform = json!({"position": center.extend(0.0), "rotation": [0.0, 0.0, rotation]});
        let body = make_component(&format!("faset.rigid_body_{}d", self.dimension), fields);
        make_entity(id, [make_component("faset.transform", transform), body].into_iter().chain(behavior))
    }
}

/// The hero's state after a tick.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub foot_position: Vec3,
    pub velocity: Vec3,
    pub is_grounded: bool,
}

pub trait PlaytestExt {
    fn sample_hero(&self) -> Sample;
    /// Runs `tick_count` ticks, and samples the hero after each.
    fn record_samples(&mut self, tick_count: usize) -> Vec<Sample>;
    /// Runs `tick_count` ticks, and returns the hero's maximum height above its starting point.
    fn measure_apex(&mut self, tick_count: usize) -> f32;
    fn set_velocity(&mut self, entity_id: &str, velocity: Vec3) -> &mut Self;
}

impl PlaytestExt for Playtest {
    fn sample_hero(&self) -> Sample {
        let foot_position = self.position("hero") - Vec3::Y * HALF_HEIGHT;
        Sample { foot_position, velocity: self.velocity("hero"), is_grounded: self.grounded("hero") }
    }

    fn record_samples(&mut self, tick_count: usize) -> Vec<Sample> {
        (0..tick_count).map(|_| self.step(1).sample_hero()).collect()
    }

    fn measure_apex(&mut self, tick_count: usize) -> f32 {
        let start_y = self.sample_hero().foot_position.y;
        self.record_samples(tick_count).iter().map(|sample| sample.foot_position.y - start_y).fold(0.0, f32::max)
    }

    fn set_velocity(&mut self, entity_id: &str, velocity: Vec3) -> &mut Self {
        self.edit(Edit::Velocity { entity: entity_id.into(), value: velocity })
    }
}

#[track_caller]
pub fn assert_always_grounded(samples: &[Sample]) {
    assert!(!samples.is_empty());
    if let Some(index) = samples.iter().position(|sample| !sample.is_grounded) {
        panic!("the hero is airborne at sample {index}: {:#?}", &samples[index.saturating_sub(2)..=index]);
    }
}
