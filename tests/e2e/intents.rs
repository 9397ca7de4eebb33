//! Intents and gravity changes that a behavior submits through `Game`, checked against closed-form results.

use faset_gameplay::prelude::*;
use faset_tests::{
    DELTA, GRAVITY, Script, Scripted, TestSession, assert_contains, assert_vec3_near, compute_displacement, make_body,
    make_floor, make_scene, make_scripted_component,
};
use serde_json::{Value, json};

const POSITION: &str = "/entities/body/position";
const ROTATION: &str = "/entities/body/rotation";
const VELOCITY: &str = "/entities/body/velocity";
const ANGULAR_VELOCITY: &str = "/entities/body/angular_velocity";

/// Allows for `f32` rounding only.
const TOLERANCE: f32 = 1e-5;

/// The edge lengths of the test box, in meters. They differ so that each axis has its own moment of inertia.
const BOX_SIZE: Vec3 = vec3(2.0, 1.0, 0.5);
const BOX_DENSITY: f32 = 3.0;
/// Away from the origin, so that a point in world space differs from the same point in body space.
const BOX_CENTER: Vec3 = vec3(4.0, 7.0, 0.0);

fn compute_box_mass(dimension: u8) -> f32 {
    let depth = if dimension == 2 { 1.0 } else { BOX_SIZE.z };
    BOX_DENSITY * BOX_SIZE.x * BOX_SIZE.y * depth
}

/// Returns the angular velocity that `angular_impulse` gives the test box. In 2D only its z component has an effect.
fn compute_box_angular_velocity(dimension: u8, angular_impulse: Vec3) -> Vec3 {
    let squares = BOX_SIZE * BOX_SIZE;
    let inertia = compute_box_mass(dimension) / 12.0 * (squares.yzx() + squares.zxy());
    let free_axes = if dimension == 2 { Vec3::Z } else { Vec3::ONE };
    angular_impulse / inertia * free_axes
}

fn make_scripted_body(dimension: u8, position: [f64; 2], fields: Value) -> Value {
    make_body(dimension, "body", position, fields, [make_scripted_component()])
}

/// Starts a scene with only the test box, at rest and without gravity.
fn start_floating_box(dimension: u8, script: Script) -> TestSession {
    let fields = json!({"half_extents": BOX_SIZE / 2.0, "density": BOX_DENSITY, "gravity_scale": 0});
    let body = make_scripted_body(dimension, [BOX_CENTER.x.into(), BOX_CENTER.y.into()], fields);
    TestSession::start(make_scene(dimension, [body]), script)
}

/// Starts a scene with a unit box in free fall from the origin. The unscripted box `reference` falls beside it.
fn start_falling_boxes(dimension: u8, script: Script) -> TestSession {
    let reference = make_body(dimension, "reference", [-20.0, 0.0], json!({}), []);
    TestSession::start(make_scene(dimension, [make_scripted_body(dimension, [0.0, 0.0], json!({})), reference]), script)
}

/// Starts a scene with a unit box on a floor, and runs it to tick 99, by which the box is asleep.
fn start_sleeping_box(dimension: u8, floor: Value, script: Script) -> TestSession {
    let scene = make_scene(dimension, [floor, make_scripted_body(dimension, [0.0, 0.5], json!({}))]);
    let mut session = TestSession::start(scene, script);
    assert_eq!(session.run_to(99).get_value("/entities/body/asleep"), true);
    session
}

#[test]
fn apply_torque_accelerates_rotation_for_one_step() {
    for dimension in [2, 3] {
        for torque in [Vec3::X * 15.0, Vec3::Y * -30.0, Vec3::Z * 45.0] {
            // Two torques in one tick add up.
            let script = Script::new().on_tick(1, move |_, game, me| {
                game.apply_torque(me, torque / 3.0)?;
                game.apply_torque(me, torque * 2.0 / 3.0)
            });
            let mut session = start_floating_box(dimension, script);
            let expected = compute_box_angular_velocity(dimension, torque * DELTA);
            assert_vec3_near(session.run_to(1).get_vec3(ANGULAR_VELOCITY), expected, TOLERANCE);
            assert_vec3_near(session.run_to(10).get_vec3(ANGULAR_VELOCITY), expected, TOLERANCE);
            assert_eq!((session.get_vec3(POSITION), session.get_vec3(VELOCITY)), (BOX_CENTER, Vec3::ZERO));
        }
    }
}

#[test]
fn apply_force_accelerates_the_center_of_mass_for_one_step() {
    for dimension in [2, 3] {
        let force = vec3(90.0, -180.0, 0.0);
        let script = Script::new().on_tick(1, move |_, game, me| game.apply_force(me, force));
        let mut session = start_floating_box(dimension, script);
        let expected = force * DELTA / compute_box_mass(dimension);
        assert_vec3_near(session.run_to(1).get_vec3(VELOCITY), expected, TOLERANCE);
        assert_vec3_near(session.run_to(10).get_vec3(VELOCITY), expected, TOLERANCE);
        assert_eq!(session.get_vec3(ANGULAR_VELOCITY), Vec3::ZERO);
    }
}

#[test]
fn apply_angular_impulse_changes_angular_velocity_immediately() {
    for dimension in [2, 3] {
        for impulse in [Vec3::X * 0.25, Vec3::Y * -0.5, Vec3::Z * 0.75] {
            let expected = compute_box_angular_velocity(dimension, impulse);
            let script = Script::new().on_tick(1, move |_, game, me| {
                game.apply_angular_impulse(me, impulse)?;
                assert_vec3_near(game.motion(me)?.angular_velocity, expected, TOLERANCE);
                Ok(())
            });
            let mut session = start_floating_box(dimension, script);
            assert_vec3_near(session.run_to(30).get_vec3(ANGULAR_VELOCITY), expected, TOLERANCE);
            assert_vec3_near(session.get_vec3(ROTATION), expected * 30.0 * DELTA, TOLERANCE);
            assert_eq!((session.get_vec3(POSITION), session.get_vec3(VELOCITY)), (BOX_CENTER, Vec3::ZERO));
        }
    }
}

#[test]
fn apply_impulse_at_changes_linear_and_angular_velocity() {
    // Each lever arm and impulse give a rotation around one principal axis, which stays constant.
    let cases = [
        (2, vec3(1.0, 0.5, 0.0), vec3(-1.5, 3.0, 0.0)),
        (2, Vec3::ZERO, vec3(-1.5, 3.0, 0.0)),
        (3, vec3(1.0, 0.5, 0.0), vec3(-1.5, 3.0, 0.0)),
        (3, vec3(1.0, 0.0, 0.25), vec3(0.0, 0.0, 1.5)),
        (3, vec3(0.0, -0.5, 0.25), vec3(0.0, 0.75, 0.0)),
    ];
    for (dimension, lever_arm, impulse) in cases {
        let velocity = impulse / compute_box_mass(dimension);
        let angular_velocity = compute_box_angular_velocity(dimension, lever_arm.cross(impulse));
        let script = Script::new().on_tick(1, move |_, game, me| {
            game.apply_impulse_at(me, impulse, BOX_CENTER + lever_arm)?;
            assert_vec3_near(game.motion(me)?.velocity, velocity, TOLERANCE);
            assert_vec3_near(game.motion(me)?.angular_velocity, angular_velocity, TOLERANCE);
            Ok(())
        });
        let mut session = start_floating_box(dimension, script);
        assert_vec3_near(session.run_to(6).get_vec3(VELOCITY), velocity, TOLERANCE);
        assert_vec3_near(session.get_vec3(ANGULAR_VELOCITY), angular_velocity, TOLERANCE);
        assert_vec3_near(session.get_vec3(POSITION), BOX_CENTER + velocity * 6.0 * DELTA, TOLERANCE);
    }
}

#[test]
fn impulses_and_torques_do_not_move_static_or_kinematic_bodies() {
    for (dimension, body_type) in [(2, "static"), (2, "kinematic"), (3, "static"), (3, "kinematic")] {
        let script = Script::new().on_tick(1, |_, game, me| {
            game.apply_torque(me, Vec3::Z * 100.0)?;
            game.apply_angular_impulse(me, Vec3::Z * 100.0)?;
            game.apply_impulse_at(me, Vec3::Y * 100.0, Vec3::X)
        });
        let body = make_scripted_body(dimension, [0.0, 0.0], json!({"body_type": body_type}));
        let mut session = TestSession::start(make_scene(dimension, [body]), script);
        assert_eq!(session.run_to(5).get_vec3(POSITION), Vec3::ZERO);
        assert_eq!(session.get_vec3(ROTATION), Vec3::ZERO);
    }
}

#[test]
fn set_body_type_switches_between_dynamic_kinematic_and_static() {
    let change_type = |body_type: BodyType, expected_mass: f32| {
        move |_: &mut Scripted, game: &mut Game, me: Entity| {
            game.set_body_type(me, body_type)?;
            assert_eq!(game.get::<RigidBody>(me)?.body_type, body_type);
            assert_eq!(game.motion(me)?.mass, expected_mass);
            Ok(())
        }
    };
    for dimension in [2, 3] {
        let script = Script::new()
            .on_tick(11, change_type(BodyType::Kinematic, 0.0))
            .on_tick(21, change_type(BodyType::Static, 0.0))
            .on_tick(31, change_type(BodyType::Dynamic, 1.0));
        let mut session = start_falling_boxes(dimension, script);
        let fall_velocity = Vec3::NEG_Y * GRAVITY * 10.0 * DELTA;
        let fall_displacement = Vec3::Y * compute_displacement(0.0, -GRAVITY, 10);

        // Kinematic: it keeps its velocity and ignores gravity.
        let stop_position = fall_displacement + fall_velocity * 10.0 * DELTA;
        assert_vec3_near(session.run_to(20).get_vec3(VELOCITY), fall_velocity, TOLERANCE);
        assert_vec3_near(session.get_vec3(POSITION), stop_position, TOLERANCE);
        // Static: it stops where it is.
        assert_vec3_near(session.run_to(30).get_vec3(POSITION), stop_position, TOLERANCE);
        // Dynamic: it falls from rest.
        assert_vec3_near(session.run_to(40).get_vec3(VELOCITY), fall_velocity, TOLERANCE);
        assert_vec3_near(session.get_vec3(POSITION), stop_position + fall_displacement, TOLERANCE);
    }
}

#[test]
fn set_filter_keeps_a_contact_only_if_each_category_is_in_the_other_mask() {
    // Bits above 32 catch a truncated filter.
    const FLOOR_CATEGORY: u64 = 1 << 40;
    const FLOOR_MASK: u64 = 1 | 1 << 50;
    let cases = [(1 << 50, FLOOR_CATEGORY, true), (1 << 51, u64::MAX, false), (1, !FLOOR_CATEGORY, false)];
    for dimension in [2, 3] {
        for (category_bits, mask_bits, keeps_contact) in cases {
            let script = Script::new().on_tick(100, move |_, game, me| {
                game.set_filter(me, category_bits, mask_bits)?;
                let collider = game.get::<RigidBody>(me)?.colliders.remove(0);
                assert_eq!((collider.category_bits, collider.mask_bits), (category_bits, mask_bits));
                Ok(())
            });
            let floor_fields = json!({"body_type": "static", "category_bits": FLOOR_CATEGORY, "mask_bits": FLOOR_MASK});
            let floor = make_body(dimension, "floor", [0.0, -0.5], floor_fields, []);
            let mut session = start_sleeping_box(dimension, floor, script);
            let rest_position = session.get_vec3(POSITION);
            assert_eq!(session.run_to(109).get_value("/entities/body/grounded"), keeps_contact);
            if keeps_contact {
                assert_vec3_near(session.get_vec3(POSITION), rest_position, TOLERANCE);
            } else {
                let expected = rest_position + Vec3::Y * compute_displacement(0.0, -GRAVITY, 10);
                assert_vec3_near(session.get_vec3(POSITION), expected, TOLERANCE);
            }
        }
    }
}

#[test]
fn set_gravity_accelerates_every_body_from_the_next_step() {
    for (dimension, gravity) in [(2, vec3(3.0, 4.0, 0.0)), (3, vec3(2.0, 3.0, -6.0))] {
        let script =
            Script::new().on_tick(11, move |_, game, _| game.set_gravity(gravity)).after_step(11, move |_, game, _| {
                assert_eq!(game.gravity(), gravity);
                assert_vec3_near(game.up(), -gravity.normalize(), TOLERANCE);
                Ok(())
            });
        let mut session = start_falling_boxes(dimension, script);
        let expected = (Vec3::NEG_Y * GRAVITY * 10.0 + gravity * 20.0) * DELTA;
        assert_vec3_near(session.run_to(30).get_vec3(VELOCITY), expected, TOLERANCE);
        assert_vec3_near(session.get_vec3("/entities/reference/velocity"), expected, TOLERANCE);
    }
}

#[test]
fn set_gravity_scale_accelerates_only_that_body() {
    for dimension in [2, 3] {
        for scale in [0.0, 2.5, -1.0] {
            let script = Script::new().on_tick(11, move |_, game, me| {
                game.set_gravity_scale(me, scale)?;
                assert_eq!((game.motion(me)?.gravity_scale, game.get::<RigidBody>(me)?.gravity_scale), (scale, scale));
                Ok(())
            });
            let mut session = start_falling_boxes(dimension, script);
            let velocity_per_tick = Vec3::NEG_Y * GRAVITY * DELTA;
            assert_vec3_near(
                session.run_to(15).get_vec3(VELOCITY),
                velocity_per_tick * (10.0 + 5.0 * scale),
                TOLERANCE,
            );
            assert_vec3_near(session.get_vec3("/entities/reference/velocity"), velocity_per_tick * 15.0, TOLERANCE);
        }
    }
}

#[test]
fn reversing_gravity_or_gravity_scale_wakes_a_sleeping_body() {
    for dimension in [2, 3] {
        let scripts = [
            Script::new().on_tick(100, |_, game, _| game.set_gravity(Vec3::Y * GRAVITY)),
            Script::new().on_tick(100, |_, game, me| game.set_gravity_scale(me, -1.0)),
        ];
        for script in scripts {
            let mut session = start_sleeping_box(dimension, make_floor(dimension), script);
            assert_vec3_near(session.run_to(109).get_vec3(VELOCITY), Vec3::Y * GRAVITY * 10.0 * DELTA, TOLERANCE);
        }
    }
}

#[test]
fn a_non_finite_argument_is_rejected_and_changes_nothing() {
    for dimension in [2, 3] {
        let script = Script::new().on_tick(1, |_, game, me| {
            let results = [
                game.apply_torque(me, Vec3::NAN),
                game.apply_angular_impulse(me, Vec3::INFINITY),
                game.apply_impulse_at(me, Vec3::X, Vec3::NAN),
                game.set_gravity_scale(me, f32::NAN),
            ];
            for result in results {
                assert_contains(&result.unwrap_err().to_string(), &["body", "finite"]);
            }
            assert_contains(&game.set_gravity(Vec3::NAN).unwrap_err().to_string(), &["gravity"]);
            Ok(())
        });
        let mut session = start_falling_boxes(dimension, script);
        assert_eq!(session.run_to(1).get_value("/intents"), json!([]));
        assert_vec3_near(session.get_vec3(VELOCITY), Vec3::NEG_Y * GRAVITY * DELTA, TOLERANCE);
        assert_eq!(session.get_vec3(ANGULAR_VELOCITY), Vec3::ZERO);
    }
}
