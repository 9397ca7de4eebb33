//! How the duration of a tick grows when one quantity is multiplied by ten.

use crate::calls::{measure_spawning_tick, spawn_body};
use crate::scenes::{append_entities, make_sliding_scene, make_tile_scene, start_without_history};
use crate::timing::{measure_once, measure_tick, print_row};
use faset_gameplay::prelude::*;
use faset_tests::{Script, Scripted, TestSession, make_body, make_scene, make_scripted_component};
use serde_json::{Value, json};
use std::time::Duration;

pub fn measure_growth() {
    type Measurement = fn(usize) -> Duration;
    let cases: [(&str, usize, Measurement); 6] = [
        ("moving bodies with a behavior", 1000, |count| {
            measure_steered_tick(make_sliding_scene(count, Some("test.scripted")))
        }),
        ("static tiles", 10_000, |count| measure_steered_tick(make_tile_scene(count, Some("test.scripted")))),
        ("sleeping bodies, beside one that is steered", 1000, measure_sleeping_bodies),
        ("contacts of one body", 200, measure_contacts),
        ("spawns in a tick", 1000, |count| measure_spawning_tick(count, spawn_body)),
        ("ticks, with history", 10_000, measure_run_with_history),
    ];
    for (name, count, measure) in cases {
        let (small, large) = (measure(count), measure(count * 10));
        let ratio = large.div_duration_f64(small);
        print_row(&format!("{count} and {} {name}", count * 10), format_args!("{small:.1?}, {large:.1?}: {ratio:.1}×"));
    }
}

/// Returns the duration of a tick in which each scripted body makes two API calls from each of its callbacks.
fn measure_steered_tick(scene: Value) -> Duration {
    fn steer_body(_: &mut Scripted, game: &mut Game, me: Entity) -> Result {
        game.grounded(me)?;
        game.set_velocity(me, Vec3::X * 0.5)
    }
    let script = Script::new()
        .on_every_tick(steer_body)
        .on_collision(|state, game, me, _| steer_body(state, game, me))
        .after_every_step(steer_body);
    measure_tick(start_without_history(scene, script).run_to(10), 10)
}

fn measure_sleeping_bodies(body_count: usize) -> Duration {
    let sleeping_bodies = (0..body_count)
        .map(|index| make_body(2, &index.to_string(), [index as f64 * 1.5 - 8000.0, 0.5], json!({}), []));
    let steered_body = make_body(2, "steered", [-8100.0, 0.5], json!({}), [make_scripted_component()]);
    let scene = append_entities(make_sliding_scene(0, None), sleeping_bodies.chain([steered_body]));
    let steer_body =
        |_: &mut Scripted, game: &mut Game, me: Entity| game.set_velocity(me, Vec3::X * (game.time().tick % 2) as f32);
    let script = Script::new().on_every_tick(steer_body).after_every_step(steer_body);
    measure_tick(start_without_history(scene, script).run_to(200), 100)
}

/// Measures one long box that slides over `contact_count` static circles.
fn measure_contacts(contact_count: usize) -> Duration {
    let circles = (0..contact_count).map(|index| {
        let fields = json!({"body_type": "static", "shape": "circle", "radius": 0.2});
        make_body(2, &index.to_string(), [index as f64 * 0.5, -0.2], fields, [])
    });
    let half_length = contact_count as f64 / 4.0;
    let fields = json!({"half_extents": [half_length, 0.5]});
    let plank = make_body(2, "plank", [half_length, 0.5], fields, [make_scripted_component()]);
    measure_steered_tick(make_scene(2, circles.chain([plank])))
}

fn measure_run_with_history(tick_count: usize) -> Duration {
    let mut session = TestSession::start(make_sliding_scene(10, None), Script::new());
    measure_once(|| session.seek(tick_count as u64))
}
