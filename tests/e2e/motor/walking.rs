//! Walking on level ground, pushing and being pushed.

use super::fixture::{HALF_WIDTH, PlaytestExt, assert_always_grounded, for_each_configuration};
use faset_gameplay::prelude::*;
use faset_runtime::replay::Edit;
use faset_tests::{DELTA, GRAVITY, assert_contains, assert_near};
use serde_json::json;

/// Returns the stopping distance v²/2a, less v·Δt/2 because the motor brakes before each step.
fn compute_stopping_distance(speed: f32, deceleration: f32) -> f32 {
    speed * speed / (2.0 * deceleration) - speed * DELTA / 2.0
}

#[test]
fn the_hero_starts_and_stops_at_its_acceleration() {
    for_each_configuration(|scene| {
        let mut game = scene.with_floor().with_motor(json!({"speed": 5, "acceleration": 20})).start_and_settle();
        for (tick_count, sample) in (1..).zip(game.axis("horizontal", 1.0).record_samples(30)) {
            assert_near(sample.velocity.x, (20.0 * DELTA * tick_count as f32).min(5.0), 0.001);
        }
        let start_x = game.sample_hero().foot_position.x;
        let end = game.axis("horizontal", 0.0).step(30).sample_hero();
        assert_near(end.foot_position.x - start_x, compute_stopping_distance(5.0, 20.0), 0.001);
        assert_near(end.velocity.x, 0.0, 0.001);
    });
}

#[test]
fn speed_is_proportional_to_the_input_and_is_not_higher_on_a_diagonal() {
    for_each_configuration(|scene| {
        let mut game = scene.with_floor().start_and_settle();
        for (horizontal, vertical, expected_speed) in [(1.0, 1.0, 6.0), (0.5, 0.0, 3.0)] {
            game.axis("horizontal", horizontal).axis("vertical", vertical).step(20);
            assert_near(game.sample_hero().velocity.length(), expected_speed, 0.001);
        }
    });
}

#[test]
fn the_hero_crosses_tile_edges_at_full_speed() {
    for_each_configuration(|mut scene| {
        for column in -2..30 {
            scene = scene.with_block([column as f32, column as f32 + 1.0], [-1.0, 0.0]);
        }
        let samples = scene.start_and_settle().axis("horizontal", 1.0).step(10).record_samples(200);
        assert_always_grounded(&samples);
        for sample in samples {
            assert_near(sample.velocity.x, 6.0, 0.001);
        }
    });
}

#[test]
fn the_hero_sleeps_at_rest_and_wakes_on_input() {
    for_each_configuration(|scene| {
        let mut game = scene.with_floor().start_and_settle();
        game.step(200);
        assert!(game.world().motion(game.entity("hero")).unwrap().asleep);
        assert_near(game.button("jump", true).measure_apex(60), 1.5, 0.001);
    });
}

#[test]
fn the_hero_stops_at_a_wall_and_slides_along_it() {
    for_each_configuration(|scene| {
        let expected_velocity_z = if scene.dimension == 3 { -6.0 * 0.6 } else { 0.0 };
        let mut game = scene.with_floor().with_block([2.0, 3.0], [0.0, 4.0]).start_and_settle();
        let samples = game.axis("horizontal", 0.8).record_samples(40);
        assert_always_grounded(&samples);
        assert!(samples.iter().all(|sample| sample.foot_position.x < 2.0 - HALF_WIDTH + 0.005));
        let end = game.axis("vertical", 0.6).step(40).sample_hero();
        assert_near(end.foot_position.x, 2.0 - HALF_WIDTH, 0.001);
        assert_near(end.velocity.z, expected_velocity_z, 0.001);
    });
}

#[test]
fn the_pushing_force_is_mass_times_acceleration() {
    for_each_configuration(|scene| {
        // The hero pushes with 50 kg × 60 m/s² = 3,000 N. Friction is 0.3 × 9.81 N/kg, so it can move 1,019 kg.
        for (crate_mass, expected_distance) in [(20, 10.0..12.0), (700, 1.5..3.0), (1400, -0.01..0.05)] {
            let fields = json!({"body_type": "dynamic", "mass": crate_mass, "half_extents": [1.0, 0.5, 1.0]});
            let mut game =
                scene.clone().with_floor().with_body("crate", [0.35, 2.35], [0.0, 1.0], fields).start_and_settle();
            assert_always_grounded(&game.axis("horizontal", 1.0).record_samples(120));
            let distance = game.position("crate").x - 1.35;
            assert!(expected_distance.contains(&distance), "a crate of {crate_mass} kg moved {distance} m");
        }
    });
}

#[test]
fn an_impulse_moves_the_hero_by_its_stopping_distance() {
    for_each_configuration(|scene| {
        let mut game = scene.with_floor().start_and_settle();
        game.edit(Edit::Impulse { entity: "hero".into(), value: Vec3::X * 50.0 * 12.0, point: None });
        assert_near(game.step(30).sample_hero().foot_position.x, compute_stopping_distance(12.0, 60.0), 0.001);
    });
}

#[test]
fn a_kinematic_wall_and_a_heavy_crate_push_the_hero() {
    for_each_configuration(|scene| {
        for fields in [json!({"body_type": "kinematic"}), json!({"body_type": "dynamic", "mass": 1e5, "friction": 0})] {
            let mut game =
                scene.clone().with_floor().with_body("pusher", [-3.0, -1.0], [0.0, 2.0], fields).start_and_settle();
            assert_always_grounded(&game.set_velocity("pusher", Vec3::X * 2.0).record_samples(120));
            // The hero's braking force slows the dynamic crate by about 4 cm.
            assert_near(game.position("pusher").x, -2.0 + 2.0 * 2.0, 0.05);
            assert_near(game.sample_hero().foot_position.x - game.position("pusher").x, 1.0 + HALF_WIDTH, 0.005);
        }
    });
}

#[test]
fn the_hero_walks_and_jumps_under_gravity_of_any_direction() {
    for_each_configuration(|scene| {
        for rotation in [0.6, std::f32::consts::FRAC_PI_2, std::f32::consts::PI] {
            let right = Vec2::from_angle(rotation);
            let mut scene = scene.clone().with_ramp(right * -30.0, right * 30.0);
            let (right, up) = (right.extend(0.0), right.perp().extend(0.0));
            scene.hero_rotation = rotation;
            scene.hero_fields["right"] = json!(right);
            scene.simulation["gravity"] = json!(up * -GRAVITY);

            let mut game = scene.start_and_settle();
            assert_always_grounded(&game.axis("horizontal", 1.0).record_samples(30));
            let start = game.sample_hero();
            assert_near(start.velocity.dot(right), 6.0, 0.001);
            let samples = game.button("jump", true).record_samples(60);
            let heights = samples.iter().map(|sample| (sample.foot_position - start.foot_position).dot(up));
            assert_near(heights.fold(0.0, f32::max), 1.5, 0.001);
        }
    });
}

#[test]
fn a_body_without_fixed_rotation_is_a_diagnostic() {
    for_each_configuration(|mut scene| {
        scene.body_fields["fixed_rotation"] = json!(false);
        let mut game = scene.with_floor().start_game();
        game.session().step();
        assert_contains(&game.world().report().diagnostics[0].message, &["\"hero\"", "dynamic", "fixed_rotation"]);
    });
}
