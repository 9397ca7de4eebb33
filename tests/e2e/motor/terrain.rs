//! Slopes and steps.

use super::fixture::{
    HALF_WIDTH, PlaytestExt, SceneBuilder, assert_always_grounded, for_each_configuration, for_each_shape,
};
use faset_gameplay::prelude::*;
use faset_tests::{DELTA, GRAVITY, assert_near, assert_vec3_near};
use serde_json::json;

/// Returns `scene` with a long slope through the origin that rises towards +x, and the hero just above it.
fn add_slope(scene: &SceneBuilder, degrees: f32) -> SceneBuilder {
    let direction = Vec2::from_angle(degrees.to_radians());
    let clearance = HALF_WIDTH * direction.y / direction.x + 0.01;
    scene.clone().with_ramp(direction * -40.0, direction * 40.0).with_foot_position(0.0, clearance)
}

#[test]
fn the_hero_does_not_slide_on_a_walkable_slope() {
    for_each_configuration(|scene| {
        for degrees in [5.0, 30.0, 48.0] {
            let mut game = add_slope(&scene, degrees).start_and_settle();
            let start_position = game.sample_hero().foot_position;
            assert_always_grounded(&game.record_samples(600));
            assert_vec3_near(game.sample_hero().foot_position, start_position, 0.001);
        }
    });
}

#[test]
fn a_jump_from_a_slope_is_vertical() {
    for_each_configuration(|scene| {
        let mut game = add_slope(&scene, 35.0).start_and_settle();
        let start_x = game.sample_hero().foot_position.x;
        assert_near(game.button("jump", true).measure_apex(120), 1.5, 0.001);
        // The landing slides downhill for one tick before the motor stops it.
        assert_near(game.sample_hero().foot_position.x, start_x, 0.08);
    });
}

#[test]
fn the_hero_crosses_a_hill_grounded_and_at_constant_horizontal_speed() {
    for_each_configuration(|scene| {
        for (degrees, speed) in [(15.0_f32, 6.0), (30.0, 2.0), (45.0, 6.0), (45.0, 12.0)] {
            println!("{degrees} degrees at {speed} m/s");
            let height = 3.0 * degrees.to_radians().tan();
            let mut game = scene
                .clone()
                .with_floor()
                .with_motor(json!({"speed": speed, "acceleration": 1000}))
                .with_ramp(vec2(2.0, 0.0), vec2(5.0, height))
                .with_block([5.0, 7.0], [0.0, height])
                .with_ramp(vec2(7.0, height), vec2(10.0, 0.0))
                .start_and_settle();
            let tick_count = (12.0 / speed / DELTA).round() as usize;
            assert_always_grounded(&game.axis("horizontal", 1.0).record_samples(tick_count));
            assert_near(game.sample_hero().foot_position.x, 12.0, 0.03);
            assert_near(game.sample_hero().foot_position.y, 0.0, 0.001);
        }
    });
}

#[test]
fn the_hero_cannot_walk_or_jump_up_a_steep_slope() {
    for_each_configuration(|scene| {
        let top = vec2(8.0, 6.0 * 55_f32.to_radians().tan());
        let mut game = scene.with_floor().with_ramp(vec2(2.0, 0.0), top).start_and_settle();
        let samples = game.axis("horizontal", 1.0).record_samples(120);
        assert_always_grounded(&samples);
        assert!(samples.iter().all(|sample| sample.foot_position.y < 0.02));
        assert!(game.sample_hero().foot_position.x > 2.0 - HALF_WIDTH - 0.02, "the hero must reach the slope");

        let mut max_y = 0.0_f32;
        for _ in 0..100 {
            max_y = max_y.max(game.button("jump", false).button("jump", true).step(3).sample_hero().foot_position.y);
        }
        assert_near(max_y, 1.5, 0.15);
    });
}

#[test]
fn the_hero_slides_down_a_steep_slope_without_friction_even_when_pushing_uphill() {
    for_each_configuration(|scene| {
        for axis_value in [0.0, 1.0] {
            let mut game = add_slope(&scene, 40.0).with_motor(json!({"max_slope": 0.5})).start_game();
            let speed_before = game.step(30).sample_hero().velocity.length();
            let speed_after = game.axis("horizontal", axis_value).step(60).sample_hero().velocity.length();
            assert_near(speed_after - speed_before, GRAVITY * 40_f32.to_radians().sin(), 0.001);
        }
    });
}

#[test]
fn the_hero_can_jump_from_between_two_steep_slopes() {
    for_each_configuration(|scene| {
        let scene = scene.with_ramp(vec2(-3.0, 6.0), Vec2::ZERO).with_ramp(Vec2::ZERO, vec2(3.0, 6.0));
        let mut game = scene.with_foot_position(0.0, 0.7).start_and_settle();
        assert_near(game.button("jump", true).measure_apex(60), 1.5, 0.001);
    });
}

#[test]
fn the_hero_walks_up_and_down_stairs() {
    for_each_configuration(|scene| {
        for (step_height, axis_value) in [(0.05, 1.0), (0.18, 1.0), (0.3, 1.0), (0.18, 0.2), (0.3, 0.2)] {
            println!("steps of {step_height} m, axis at {axis_value}");
            let mut scene = scene.clone().with_floor();
            for level in [0.0, 1.0, 2.0, 3.0, 4.0] {
                let x_range = [1.0 + level * 0.5, 8.0 - level * 0.5];
                scene = scene.with_block(x_range, [level * step_height, (level + 1.0) * step_height]);
            }
            let mut game = scene.start_and_settle();
            // That many ticks cover 10 m on level ground. A slow capsule gains up to 1 m on these stairs.
            let samples = game.axis("horizontal", axis_value).record_samples((100.0 / axis_value) as usize);
            assert_always_grounded(&samples);
            assert_near(samples[samples.len() / 2].foot_position.y, 5.0 * step_height, 0.001);
            assert!((9.7..11.0).contains(&game.sample_hero().foot_position.x), "{:?}", game.sample_hero());
            assert_near(game.sample_hero().foot_position.y, 0.0, 0.001);
        }
    });
}

#[test]
fn a_step_that_is_too_high_or_has_no_headroom_blocks_the_hero() {
    for_each_configuration(|scene| {
        let high_step = scene.clone().with_floor().with_block([1.0, 5.0], [0.0, 0.33]);
        let low_ceiling = scene.with_floor().with_block([1.0, 5.0], [0.0, 0.25]).with_block([-2.0, 5.0], [1.7, 2.0]);
        for scene in [high_step, low_ceiling] {
            let end = scene.start_and_settle().axis("horizontal", 1.0).step(90).sample_hero();
            assert_near(end.foot_position.x, 1.0 - HALF_WIDTH, 0.01);
            assert_near(end.foot_position.y, 0.0, 0.001);
        }
    });
}

#[test]
fn in_3d_the_hero_climbs_a_step_diagonally_and_walks_across_a_slope() {
    for_each_shape(3, |scene| {
        let mut game = scene.clone().with_floor().with_block([1.0, 9.0], [0.0, 0.25]).start_and_settle();
        game.axis("horizontal", 0.3).axis("vertical", 0.5).step(60);
        assert_near(game.sample_hero().foot_position.y, 0.25, 0.001);

        let mut game = add_slope(&scene, 35.0).start_and_settle();
        let start_position = game.sample_hero().foot_position;
        assert_always_grounded(&game.axis("vertical", 1.0).record_samples(30));
        // It reaches 6 m/s in 6 ticks, at 1 m/s per tick.
        let distance = (1.0 + 2.0 + 3.0 + 4.0 + 5.0 + 25.0 * 6.0) * DELTA;
        assert_vec3_near(game.sample_hero().foot_position, start_position + Vec3::NEG_Z * distance, 0.001);
    });
}
