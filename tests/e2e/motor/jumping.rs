//! Jumping and falling.

use super::fixture::{HALF_WIDTH, Hero, PlaytestExt, assert_always_grounded, for_each_configuration};
use faset_gameplay::prelude::*;
use faset_gameplay::serialization;
use faset_runtime::replay::Edit;
use faset_tests::{DELTA, GRAVITY, assert_near, compute_apex, compute_displacement, compute_take_off_speed};
use serde_json::json;

#[test]
fn a_held_jump_reaches_jump_height_for_any_gravity_and_substep_count() {
    for_each_configuration(|scene| {
        for (height, gravity_scale, substep_count) in [(1.5, 1.0, 4), (0.5, 1.0, 1), (3.0, 3.5, 4), (2.0, 2.0, 16)] {
            let mut scene = scene.clone().with_floor().with_motor(json!({"jump_height": height}));
            scene.body_fields["gravity_scale"] = json!(gravity_scale);
            scene.simulation["physics_substeps"] = json!(substep_count);
            assert_near(scene.start_and_settle().button("jump", true).measure_apex(90), height, 0.001);
        }
    });
}

#[test]
fn releasing_the_button_scales_the_upward_speed_by_jump_cut() {
    for_each_configuration(|scene| {
        let mut game = scene.with_floor().start_and_settle();
        let take_off_speed = compute_take_off_speed(1.5);
        let at_release = game.button("jump", true).step(10).sample_hero();
        assert_near(at_release.foot_position.y, compute_displacement(take_off_speed, -GRAVITY, 10), 0.001);
        assert_near(game.button("jump", false).measure_apex(90), compute_apex(at_release.velocity.y * 0.5), 0.001);

        // After a press and release in one tick, the hero rises at full speed for that tick only.
        let expected =
            compute_displacement(take_off_speed, -GRAVITY, 1) + compute_apex((take_off_speed - GRAVITY * DELTA) * 0.5);
        assert_near(game.tap("jump").measure_apex(60), expected, 0.001);
    });
}

#[test]
fn one_press_gives_one_jump_and_none_in_the_air() {
    for_each_configuration(|scene| {
        let mut game = scene.with_floor().start_and_settle();
        let speed_before = game.button("jump", true).step(1).sample_hero().velocity.y;
        assert_near(speed_before, compute_take_off_speed(1.5) - GRAVITY * DELTA, 0.001);
        let speed_after = game.button("jump", false).button("jump", true).step(1).sample_hero().velocity.y;
        assert_near(speed_after, speed_before - GRAVITY * DELTA, 0.001);
        assert_always_grounded(&game.step(80).record_samples(60));
    });
}

#[test]
fn a_jump_is_allowed_for_coyote_time_after_leaving_an_edge() {
    for_each_configuration(|scene| {
        for (delay_ticks, expected_apex) in [(6, 1.5), (7, 0.0)] {
            let mut game = scene.clone().with_block([-2.0, 2.0], [-1.0, 0.0]).start_and_settle();
            game.axis("horizontal", 1.0).step_until(60, |game| !game.behavior::<Hero>("hero").motor.state.grounded);
            let sample = game.sample_hero();
            assert!(sample.velocity.y > -0.5, "the fall must start from near rest: {sample:?}");
            assert_near(game.step(delay_ticks - 2).button("jump", true).measure_apex(60), expected_apex, 0.001);
        }
    });
}

#[test]
fn a_press_before_landing_is_kept_for_jump_buffer() {
    for_each_configuration(|scene| {
        let scene = scene.with_floor().with_foot_position(0.0, 2.0);
        let landing_tick = scene.start_game().step_until(60, |game| game.grounded("hero")).world().tick();
        let speed_after_take_off = compute_take_off_speed(1.5) - GRAVITY * DELTA;
        for (early_ticks, expected_speed) in [(6, speed_after_take_off), (7, 0.0)] {
            let mut game = scene.start_game();
            game.step(landing_tick - early_ticks).button("jump", true).step(early_ticks + 1);
            assert_near(game.sample_hero().velocity.y, expected_speed, 0.001);
        }
    });
}

#[test]
fn air_control_is_a_fraction_of_acceleration() {
    for_each_configuration(|scene| {
        for fraction in [0.0, 0.25] {
            let mut game = scene.clone().with_motor(json!({"air_control": fraction})).start_game();
            let speed = game.axis("horizontal", 1.0).step(12).sample_hero().velocity.x;
            assert_near(speed, 60.0 * fraction * 12.0 * DELTA, 0.001);
        }
    });
}

#[test]
fn pressing_against_a_wall_does_not_slow_a_fall() {
    for_each_configuration(|mut scene| {
        let free_fall = scene.start_game().record_samples(90);
        for row in -15..3 {
            scene = scene.with_block([0.5, 1.5], [row as f32, row as f32 + 1.0]);
        }
        let wall_fall = scene.start_game().axis("horizontal", 1.0).record_samples(90);
        assert_near(wall_fall[89].foot_position.x, 0.5 - HALF_WIDTH, 0.001);
        for (wall_sample, free_sample) in wall_fall.iter().zip(free_fall) {
            assert_near(wall_sample.foot_position.y, free_sample.foot_position.y, 0.001);
            assert!(!wall_sample.is_grounded);
        }
    });
}

#[test]
fn a_wall_does_not_shorten_a_jump_but_a_ceiling_does() {
    for_each_configuration(|scene| {
        let mut game = scene.clone().with_floor().with_block([0.5, 1.5], [0.0, 5.0]).start_and_settle();
        assert_near(game.axis("horizontal", 1.0).step(20).button("jump", true).measure_apex(60), 1.5, 0.001);

        let mut game = scene.with_floor().with_block([-2.0, 2.0], [2.1, 3.0]).start_and_settle();
        assert_near(game.button("jump", true).measure_apex(15), 0.5, 0.005);
        assert!(game.sample_hero().velocity.y < 0.0);
    });
}

#[test]
fn ground_snapping_does_not_cancel_an_upward_velocity_or_a_launch() {
    for_each_configuration(|scene| {
        let mut game = scene.with_floor().start_and_settle();
        game.axis("horizontal", 1.0).step(10);
        assert_near(game.set_velocity("hero", vec3(6.0, 3.0, 0.0)).measure_apex(60), compute_apex(3.0), 0.001);
        game.edit(Edit::Set {
            entity: "hero".into(),
            component: "test.hero".into(),
            field: "launch_height".into(),
            value: serialization::Value::of(&4.0),
        });
        assert_near(game.tap("jump").measure_apex(90), 4.0, 0.001);
    });
}
