//! Moving and one-way platforms.

use super::fixture::{PlaytestExt, assert_always_grounded, for_each_configuration, for_each_shape};
use faset_gameplay::prelude::*;
use faset_tests::{GRAVITY, assert_near, assert_vec3_near, compute_apex, compute_displacement, compute_take_off_speed};
use serde_json::json;

#[test]
fn the_hero_follows_a_platform_that_starts_and_reverses_instantly() {
    for_each_configuration(|scene| {
        for velocity in [vec3(4.0, 0.0, 0.0), vec3(0.0, 4.0, 0.0), vec3(0.0, -6.0, 0.0), vec3(-3.0, 2.0, 1.0)] {
            for one_way in [false, true] {
                println!("velocity {velocity}, one_way {one_way}");
                let mut game =
                    scene.clone().with_moving_platform(velocity, json!({"one_way": one_way})).start_and_settle();
                for _ in 0..250 {
                    assert_always_grounded(&game.record_samples(1));
                    assert_vec3_near(
                        game.sample_hero().foot_position,
                        game.position("platform") + Vec3::Y * 0.25,
                        0.001,
                    );
                }
            }
        }
    });
}

#[test]
fn walking_and_jumping_are_relative_to_the_platform() {
    for_each_configuration(|scene| {
        let sideways_scene = scene.clone().with_moving_platform(Vec3::X * 4.0, json!({}));
        let mut game = sideways_scene.with_motor(json!({"jump_height": 0.4})).start_and_settle();
        assert_near(game.step(12).button("jump", true).measure_apex(44), 0.4, 0.001);
        assert_near(game.sample_hero().foot_position.x, game.position("platform").x, 0.001);
        assert_near(game.axis("horizontal", 0.5).step(15).sample_hero().velocity.x, 3.0 - 4.0, 0.001);

        let mut game = scene.with_moving_platform(Vec3::Y * 2.0, json!({})).start_and_settle();
        let take_off_speed = 2.0 + compute_take_off_speed(1.5);
        assert_near(game.step(12).button("jump", true).measure_apex(60), compute_apex(take_off_speed), 0.001);
    });
}

#[test]
fn in_3d_the_hero_follows_a_rotating_platform() {
    for_each_shape(3, |scene| {
        let fields = json!({"body_type": "kinematic", "angular_velocity": [0, 1, 0]});
        let scene = scene.with_body("platform", [-4.0, 4.0], [-1.0, 0.0], fields).with_foot_position(2.0, 0.0);
        let mut game = scene.start_and_settle();
        let start_position = game.sample_hero().foot_position;
        assert_always_grounded(&game.record_samples(600));
        assert_vec3_near(game.sample_hero().foot_position, Quat::from_rotation_y(10.0) * start_position, 0.005);
    });
}

#[test]
fn the_hero_stands_on_a_dynamic_crate_without_moving_it() {
    for_each_configuration(|scene| {
        let fields = json!({"body_type": "dynamic", "mass": 10, "half_extents": [0.5, 0.5, 0.5]});
        let scene = scene.with_floor().with_body("crate", [-0.5, 0.5], [0.0, 1.0], fields).with_foot_position(0.2, 1.0);
        let mut game = scene.start_and_settle();
        assert_always_grounded(&game.record_samples(200));
        assert_vec3_near(game.position("crate"), vec3(0.0, 0.5, 0.0), 0.005);
        assert_vec3_near(game.sample_hero().foot_position, vec3(0.2, 1.0, 0.0), 0.005);
        assert_near(game.button("jump", true).measure_apex(60), 1.5, 0.001);
    });
}

#[test]
fn the_hero_jumps_up_and_drops_down_through_one_way_tiles() {
    for_each_configuration(|scene| {
        let mut scene = scene.with_floor();
        for column in -2..2 {
            let x_range = [column as f32, column as f32 + 1.0];
            scene = scene.with_body(&format!("tile{column}"), x_range, [1.0, 1.2], json!({"one_way": true}));
        }
        let mut game = scene.start_and_settle();
        assert_always_grounded(&game.tap("interact").record_samples(10));
        assert_near(game.button("jump", true).measure_apex(90), 1.5, 0.001);
        assert_near(game.sample_hero().foot_position.y, 1.2, 0.001);
        // A drop takes priority over a jump in the same tick.
        assert_near(game.tap("interact").button("jump", false).tap("jump").measure_apex(60), 0.0, 0.001);
        assert_near(game.sample_hero().foot_position.y, 0.0, 0.001);
        assert_near(game.button("jump", true).step(90).sample_hero().foot_position.y, 1.2, 0.001);
    });
}

#[test]
fn the_hero_drops_through_a_moving_one_way_platform() {
    for_each_configuration(|scene| {
        let mut game = scene.with_moving_platform(vec3(1.0, 1.0, 0.0), json!({"one_way": true})).start_and_settle();
        let start_y = game.step(20).sample_hero().foot_position.y;
        // One second of free fall, starting at the platform's upward speed of 1 m/s.
        let end_y = game.tap("interact").step(60).sample_hero().foot_position.y;
        assert_near(end_y - start_y, compute_displacement(1.0, -GRAVITY, 60), 0.001);
    });
}
