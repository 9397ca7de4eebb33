//! The cost of single calls to the gameplay API.

use crate::scenes::{append_entities, make_tile_scene, start_without_history};
use crate::timing::{measure_median, measure_once, measure_tick, print_duration, print_row, sample_median};
use faset_gameplay::prelude::*;
use faset_tests::{Health, Script, make_component, make_entity, make_scene, make_scripted_component};
use serde_json::json;
use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

const CALLS_PER_SAMPLE: u32 = 1000;

#[message]
struct Ping(u32);

/// The parameters are the game, an entity with a sprite and no body, and an entity with a body.
type ApiCall = fn(&mut Game, Entity, Entity) -> Result;

const API_CALLS: [(&str, ApiCall); 17] = [
    ("velocity", |game, _, body| game.velocity(body).map(drop)),
    ("grounded", |game, _, body| game.grounded(body).map(drop)),
    ("set_velocity", |game, _, body| game.set_velocity(body, Vec3::X)),
    ("apply_impulse", |game, _, body| game.apply_impulse(body, Vec3::X * 1e-6)),
    ("position of a body", |game, _, body| game.position(body).map(drop)),
    ("transform and set_position", |game, marker, _| {
        game.set_position(marker, game.transform(marker)?.position + Vec3::X)
    }),
    ("find", |game, _, _| game.find("t777").map(drop)),
    ("id", |game, _, body| game.id(body).map(drop)),
    ("random", |game, _, _| {
        game.random();
        Ok(())
    }),
    ("ground", |game, _, body| game.ground(body).map(drop)),
    ("cast_ray", |game, _, _| game.cast_ray(vec3(500.0, 2.0, 0.0), Vec3::NEG_Y * 9.0, Filter::default()).map(drop)),
    ("cast_shape", |game, _, body| {
        game.cast_shape(Probe::Body(body), Vec3::Y * 2.0, Vec3::NEG_Y * 9.0, Filter::default()).map(drop)
    }),
    ("overlap_shape", |game, _, _| {
        game.overlap_shape(Probe::Ball { radius: 1.0 }, Vec3::X * 9.0, Filter::default()).map(drop)
    }),
    ("under_pointer", |game, _, _| game.under_pointer().map(drop)),
    ("behavior", |game, marker, _| game.behavior::<Health>(marker).map(drop)),
    ("send", |game, marker, _| game.send(marker, Ping(1))),
    ("update a sprite", |game, marker, _| game.update(marker, |sprite: &mut Sprite| sprite.flip_x ^= true)),
];

pub fn measure_calls() {
    measure_api_calls();
    measure_empty_callback();
    let spawn_template = |game: &mut Game, position| game.instantiate("crate.json", position, Vec3::ZERO);
    print_duration("spawn a body, step it once and destroy it", measure_spawning_tick(1000, spawn_body) / 1000);
    print_duration("the same with a template", measure_spawning_tick(1000, spawn_template) / 1000);
}

fn measure_api_calls() {
    let marker_components = ["test.health", "faset.sprite"].map(|type_name| make_component(type_name, json!({})));
    let entities = [make_entity("marker", marker_components), make_entity("host", [make_scripted_component()])];
    let current_call = Rc::new(Cell::new(API_CALLS[0].1));
    let call_duration = Rc::new(Cell::new(Duration::ZERO));
    let script = Script::new().on_every_tick({
        let (current_call, call_duration) = (current_call.clone(), call_duration.clone());
        move |_, game, _| {
            let (marker, body, call) = (game.find("marker")?, game.find("b0")?, current_call.get());
            let total = measure_once(|| (0..CALLS_PER_SAMPLE).try_for_each(|_| call(game, marker, body)).unwrap());
            call_duration.set(total / CALLS_PER_SAMPLE);
            Ok(())
        }
    });
    let mut session = start_without_history(append_entities(make_tile_scene(100_000, None), entities), script);
    for (name, call) in API_CALLS {
        current_call.set(call);
        let duration = sample_median(|| {
            let next_tick = session.tick() + 1;
            session.run_to(next_tick);
            call_duration.get()
        });
        print_duration(&format!("{name}, among 100,000 tiles"), duration);
    }
}

fn measure_empty_callback() {
    const ENTITY_COUNT: u32 = 5000;
    let entities =
        (0..ENTITY_COUNT).map(|index| make_entity(&index.to_string(), [make_component("test.empty", json!({}))]));
    let mut session = start_without_history(make_scene(2, entities), Script::new());
    let nanoseconds = measure_tick(&mut session, 100).as_nanos() as f64 / f64::from(ENTITY_COUNT);
    print_row("an empty fixed_update", format_args!("{nanoseconds:.1} ns"));
}

pub fn spawn_body(game: &mut Game, position: Vec3) -> Result<Entity> {
    game.spawn((Transform::at(position), RigidBody::default(), Health::default()))
}

/// Returns the duration of a tick that spawns `spawn_count` entities and destroys those of the previous tick.
pub fn measure_spawning_tick(spawn_count: usize, spawn_entity: fn(&mut Game, Vec3) -> Result<Entity>) -> Duration {
    let script = Script::new().on_every_tick(move |_, game, _| {
        for entity in game.entities_with::<Health>() {
            game.destroy(entity);
        }
        for index in 0..spawn_count {
            spawn_entity(game, vec3((index % 100) as f32, (index / 100) as f32, 0.0) * 2.0)?;
        }
        Ok(())
    });
    let mut session = start_without_history(make_scene(2, [make_entity("host", [make_scripted_component()])]), script);
    session.run_to(3);
    measure_median(|| session.step())
}
