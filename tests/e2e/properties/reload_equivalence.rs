//! A reload equals a fresh load, whatever the author changed in a scene or a template.
//!
//! Physics is frozen until both worlds are ready, so play has changed nothing that a reload would keep.

use super::random_project::{RandomProject, TEMPLATE_FILE};
use super::{Chooser, Generator, for_each_seed};
use faset_gameplay::prelude::*;
use faset_runtime::replay::Replay;
use faset_runtime::scene::to_scene_fields;
use faset_runtime::timeline::Options;
use faset_runtime::{Session, World};
use faset_tests::{Script, TestSession, load_edition};
use serde_json::{Value, json};

const UNFREEZE_TICK: u64 = 10;

fn create_script() -> Script {
    Script::new()
        .on_start(|state, game, _| {
            state.number = game.random();
            Ok(())
        })
        .on_start(|_, game, _| {
            game.freeze(true);
            let pose = Pose { position: vec3(1.0, 2.0, 0.0), orientation: Quat::from_rotation_z(0.5) };
            game.instantiate_with_id("spawned", TEMPLATE_FILE, pose, Vec3::X).map(drop)
        })
        .only_for("director")
        .on_tick(UNFREEZE_TICK, |_, game, _| {
            game.freeze(false);
            Ok(())
        })
}

/// Everything that can be observed of each entity, in entity order.
fn describe_entities(world: &World) -> Value {
    let describe = |(entity, record): (Entity, &faset_runtime::world::Record)| {
        let components = record.components.iter().map(|component| {
            (component.type_name().to_owned(), world.to_json(&to_scene_fields(component, world.dimension())))
        });
        let motion = world.motion(entity);
        json!({
            "id": [&*record.id, record.address()],
            "name": record.name,
            "template": record.template(),
            "parent": record.parent.map(|parent| world.id(parent)),
            "children": Vec::from_iter(record.children().map(|child| world.id(child))),
            "matrix": world.world_matrix(entity).unwrap().to_cols_array(),
            "components": serde_json::Map::from_iter(components),
            "behaviors": world.behaviors(entity),
            "motion": motion.map(|motion| (motion.velocity, motion.angular_velocity, motion.mass)),
            "joint": world.joint_state(entity).map(|joint| (joint.position, joint.first_point, joint.second_point)),
        })
    };
    world.entities().into_iter().map(describe).collect()
}

fn assert_close(actual: &Value, expected: &Value, tolerance: f64, path: &str) {
    match (actual, expected) {
        (Value::Array(actual), Value::Array(expected)) if actual.len() == expected.len() => {
            for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
                let name = expected["id"][1].as_str().map_or_else(|| index.to_string(), str::to_owned);
                assert_close(actual, expected, tolerance, &format!("{path}/{name}"));
            }
        }
        (Value::Object(actual), Value::Object(expected)) if actual.len() == expected.len() => {
            for (key, expected) in expected {
                assert_close(actual.get(key).unwrap_or(&Value::Null), expected, tolerance, &format!("{path}/{key}"));
            }
        }
        _ => {
            let is_close = actual.as_f64().zip(expected.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= tolerance);
            assert!(
                is_close || actual == expected,
                "{path}: {actual} after the reloads, and {expected} after a fresh load"
            );
        }
    }
}

/// The positions of the bodies, except those in a chain of joints. A chain can amplify the effect of the order in which
/// the solver visits its joints, and a reload changes that order.
fn describe_positions(world: &World) -> Value {
    let get_record = |entity| world.record(entity).unwrap();
    let is_in_chain = |&joint: &Entity| {
        let &Joint { first, second, .. } = get_record(joint).get().unwrap();
        [first].into_iter().chain(second).any(|body| get_record(body).joints().len() > 1)
    };
    let entities = world.entities().into_iter().filter(|(_, record)| !record.joints().iter().any(is_in_chain));
    entities.map(|(entity, record)| (record.address(), json!(world.transform(entity).unwrap().position))).collect()
}

#[test]
fn reloading_random_revisions_equals_loading_the_last_one() {
    let mut changed_count = 0;
    for_each_seed(150, |seed| {
        let (mut project, mut generator) = (RandomProject::new(seed, false), Generator::new(!seed));
        let mut files = project.build_files();
        let mut session = TestSession::start_project(&files, Options::default(), create_script());
        let original = describe_entities(session.run_to(2).world());
        for _ in 0..=generator.choose_index(3) {
            project.revise();
            files = project.build_files();
            assert_eq!(session.reload(load_edition(&files)), [""; 0]);
            // The author may save several times while the game is paused.
            let tick = session.tick() + generator.choose_index(2) as u64;
            session.run_to(tick);
        }
        let mut fresh = Session::new(load_edition(&files), Replay::default(), Options::straight());
        fresh.seek(UNFREEZE_TICK - 1);
        let reloaded = describe_entities(session.run_to(UNFREEZE_TICK - 1).world());
        assert_close(&reloaded, &describe_entities(fresh.world()), 1e-4, "");
        changed_count += u32::from(reloaded != original);

        fresh.seek(UNFREEZE_TICK + 10);
        assert_close(
            &describe_positions(session.run_to(UNFREEZE_TICK + 10).world()),
            &describe_positions(fresh.world()),
            0.02,
            "",
        );
    });
    assert!(changed_count > 0, "no revision changed the world");
}
