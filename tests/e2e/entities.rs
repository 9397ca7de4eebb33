//! The lifecycle of entities, components, joints and scenes.

use faset_gameplay::prelude::*;
use faset_gameplay::serialization;
use faset_runtime::limits;
use faset_runtime::replay::Edit;
use faset_runtime::timeline::Options;
use faset_tests::{
    DELTA, GRAVITY, Health, Script, Scripted, TestSession, assert_contains, assert_near, assert_vec3_near, make_body,
    make_child, make_component, make_entity, make_floor, make_scene, make_scripted_component,
};
use serde_json::{Value, json};

/// Returns a scene with the scripted entity `host`, followed by `other_entities`.
fn make_host_scene(dimension: u8, other_entities: impl IntoIterator<Item = Value>) -> Value {
    make_scene(dimension, [make_entity("host", [make_scripted_component()])].into_iter().chain(other_entities))
}

/// Returns the weightless bodies `frame` and `wheel`, and the hinge `axle` between them.
fn make_cart_entities(dimension: u8) -> [Value; 3] {
    let health = make_component("test.health", json!({"owner": "wheel"}));
    let hinge = make_component("faset.joint", json!({"kind": "hinge", "first": "wheel", "second": "frame"}));
    [
        make_body(dimension, "frame", [0.0, 0.0], json!({"gravity_scale": 0}), [health]),
        make_body(dimension, "wheel", [2.0, 0.0], json!({"gravity_scale": 0}), []),
        make_entity("axle", [hinge]),
    ]
}

#[test]
fn an_impulse_on_a_newly_spawned_body_uses_its_mass() {
    for dimension in [2, 3] {
        let script = Script::new().on_tick(1, |_, game, _| {
            let collider = Collider { density: 15.0, ..Collider::default() };
            let bullet =
                game.spawn((Id("bullet"), RigidBody { gravity_scale: 0.0, ..RigidBody::dynamic(collider) }))?;
            game.apply_impulse(bullet, Vec3::X * 900.0)?;
            assert_near(game.velocity(bullet)?.x, 60.0, 1e-4);
            Ok(())
        });
        let mut session = TestSession::start(make_host_scene(dimension, []), script);
        assert_eq!(session.run_to(1).get_entity_ids(), ["host"]);
        assert_near(session.run_to(2).get_number("/entities/bullet/position/0"), 1.0, 1e-4);
        assert_near(session.get_number("/entities/bullet/velocity/0"), 60.0, 1e-4);
    }
}

#[test]
fn destroy_includes_descendants_and_is_idempotent() {
    let hierarchy = [
        make_entity("a", [make_scripted_component()]),
        make_child("a", make_entity("b", [])),
        make_child("b", make_entity("c", [make_scripted_component()])),
    ];
    let script = Script::new()
        .on_tick(1, |_, game, me| {
            let (root, grandchild) = (game.find("a")?, game.find("c")?);
            assert!(!game.is_doomed(grandchild));
            game.destroy(root);
            game.destroy(root);
            assert_eq!([root, grandchild, me].map(|entity| game.is_doomed(entity)), [true, true, false]);
            Ok(())
        })
        .only_for("host")
        .on_destroy(|_, game, me| {
            info!("destroyed {}", game.id(me)?);
            Ok(())
        });
    let mut session = TestSession::start(make_host_scene(2, hierarchy), script);
    assert_eq!(session.run_to(1).get_entity_ids(), ["host", "a", "b", "c"]);
    assert_eq!(session.run_to(2).get_entity_ids(), ["host"]);
    let messages: Vec<_> = session.world().report().logs.iter().map(|line| line.message.as_str()).collect();
    assert_eq!(messages, ["destroyed a", "destroyed c"]);
}

#[test]
fn a_stale_handle_never_refers_to_another_entity() {
    let script = Script::new()
        .on_tick(1, |state, game, _| {
            state.other = game.find("old")?;
            game.destroy(state.other);
            Ok(())
        })
        .on_tick(2, |state, game, _| {
            assert_ne!(game.spawn(Id("new"))?, state.other);
            Ok(())
        })
        .on_tick(3, |state, game, _| {
            assert!(!game.is_alive(state.other));
            assert!(game.id(state.other).is_err());
            game.destroy(state.other);
            Ok(())
        })
        .on_tick(5, |state, game, _| game.position(state.other).map(drop))
        .expect_failure();
    let mut session = TestSession::start(make_host_scene(2, [make_entity("old", [])]), script);
    assert_eq!(session.run_to(4).get_entity_ids(), ["host", "new"]);
    session.step();
    assert_contains(&session.get_only_diagnostic().message, &["stale"]);
}

#[test]
fn an_id_can_be_reused_in_the_tick_that_destroys_its_entity() {
    let script = Script::new().on_tick(1, |_, game, _| {
        assert_contains(&game.spawn(Id("door")).unwrap_err().to_string(), &["door"]);
        game.destroy(game.find("door")?);
        game.spawn((Id("door"), Transform::at(Vec3::Y))).map(drop)
    });
    let mut session = TestSession::start(make_host_scene(2, [make_entity("door", [])]), script);
    assert_eq!(session.run_to(1).get_vec3("/entities/door/position"), Vec3::ZERO);
    assert_eq!(session.run_to(2).get_vec3("/entities/door/position"), Vec3::Y);
}

#[test]
fn replacing_a_body_in_one_tick_skips_no_step_and_applies_the_new_scale() {
    for dimension in [2, 3] {
        let fields = json!({"linear_velocity": [6, 0, 0], "gravity_scale": 0});
        let scene = make_scene(dimension, [make_body(dimension, "a", [0.0, 0.0], fields, [make_scripted_component()])]);
        let script = Script::new()
            .after_step(10, |_, game, me| {
                let (body, transform) = (game.get::<RigidBody>(me)?, game.transform(me)?);
                game.remove::<RigidBody>(me)?;
                game.add(me, (Transform { scale: vec3(3.0, 1.0, 1.0), ..transform }, body))?;
                game.set_velocity(me, Vec3::X * 12.0)
            })
            .after_step(20, |_, game, me| {
                assert_near(game.motion(me)?.mass, 3.0, 1e-5);
                Ok(())
            });
        let mut session = TestSession::start(scene, script);
        assert_near(session.run_to(20).get_number("/entities/a/position/0"), (6.0 + 12.0) * 10.0 * DELTA, 1e-4);
    }
}

#[test]
fn on_start_runs_after_all_queued_changes_and_its_spawns_wait_one_tick() {
    let script = Script::new()
        .on_start(|_, game, _| {
            game.spawn((Id("first"), Scripted::default()))?;
            game.spawn((Id("wall"), RigidBody::fixed(Collider::default()))).map(drop)
        })
        .only_for("host")
        .on_start(|_, game, _| {
            let hit = game.cast_ray(Vec3::Y * 5.0, Vec3::NEG_Y * 10.0, Filter::default())?;
            assert_eq!(hit.map(|hit| hit.entity), Some(game.find("wall")?));
            game.spawn(Id("second")).map(drop)
        })
        .only_for("first");
    let mut session = TestSession::start(make_host_scene(2, []), script);
    assert_eq!(session.run_to(0).get_entity_ids(), ["host"]);
    assert_eq!(session.run_to(1).get_entity_ids(), ["host", "first", "wall"]);
    assert_eq!(session.run_to(2).get_entity_ids(), ["host", "first", "wall", "second"]);
}

#[test]
fn behaviors_can_be_added_removed_read_and_listed() {
    let script = Script::new()
        .on_tick(1, |_, game, me| game.add(game.find("a")?, Health { points: 7, owner: Some(me) }))
        .on_tick(2, |_, game, me| {
            let entity = game.find("a")?;
            assert_eq!(game.entities_with::<Health>(), [entity, game.find("b")?]);
            assert!(game.behavior::<Scripted>(me).is_err(), "the running behavior is mutably borrowed");
            assert_eq!(game.behavior::<Health>(entity)?.points, 7);
            game.remove::<Health>(entity)
        })
        .on_tick(3, |_, game, _| {
            assert!(!game.has::<Health>(game.find("a")?));
            assert_eq!(game.entities_with::<Health>(), [game.find("b")?]);
            Ok(())
        });
    let entities = [make_entity("a", []), make_entity("b", [make_component("test.health", json!({}))])];
    let mut session = TestSession::start(make_host_scene(2, entities), script);
    assert_eq!(session.run_to(2).get_value("/entities/a/behaviors/test.health"), json!({"points": 7, "owner": "host"}));
    assert_eq!(session.run_to(3).get_value("/entities/a/behaviors"), json!({}));
}

#[test]
fn a_world_position_follows_the_parent_body() {
    let cart = make_body(3, "cart", [1.0, 0.0], json!({"body_type": "kinematic", "linear_velocity": [6, 0, 0]}), []);
    let flag = make_entity("flag", [make_component("faset.transform", json!({"position": [0, 2, 0]}))]);
    let script = Script::new().after_step(10, |_, game, _| {
        let (cart, flag) = (game.find("cart")?, game.find("flag")?);
        assert_eq!(game.parent(flag)?, Some(cart));
        assert_eq!(game.children(cart)?, [flag]);
        assert_eq!(game.transform(flag)?.position, Vec3::Y * 2.0);
        assert_vec3_near(game.position(flag)?, vec3(2.0, 2.0, 0.0), 1e-4);
        Ok(())
    });
    TestSession::start(make_host_scene(3, [cart, make_child("cart", flag)]), script).run_to(10);
}

#[test]
fn a_deep_hierarchy_is_read_and_destroyed_without_stack_overflow() {
    let offset = make_component("faset.transform", json!({"position": [1, 0, 0]}));
    let descendants = (1..=100_000)
        .map(|depth| make_child(&(depth - 1).to_string(), make_entity(&depth.to_string(), [offset.clone()])));
    let script = Script::new().on_tick(1, |_, game, _| {
        assert_eq!(game.position(game.find("100000")?)?.x, 100_000.0);
        game.destroy(game.find("0")?);
        Ok(())
    });
    let scene = make_host_scene(2, [make_entity("0", [])].into_iter().chain(descendants));
    assert_eq!(TestSession::start(scene, script).run_to(2).get_entity_ids(), ["host"]);
}

#[test]
fn a_template_is_instantiated_with_a_pose_a_velocity_and_configured_fields() {
    for dimension in [2, 3] {
        let script = Script::new()
            .on_start(|state, game, _| {
                let pose = Pose { position: Vec3::X, orientation: Quat::from_rotation_z(std::f32::consts::FRAC_PI_2) };
                state.other = game.instantiate("parts\\cart.json", pose, Vec3::X * 6.0)?;
                game.configure(state.other, |health: &mut Health| health.points = 9)
            })
            .after_step(10, |state, game, _| {
                let wheel = game.part(state.other, "wheel")?;
                assert_vec3_near(game.position(wheel)?, vec3(2.0, 2.0, 0.0), 1e-4);
                let health = game.behavior::<Health>(state.other)?;
                assert_eq!((health.points, health.owner), (9, Some(wheel)));
                let axle = game.joint_state(game.part(wheel, "axle")?)?;
                assert_vec3_near(axle.first_point, vec3(2.0, 0.0, 0.0), 1e-4);
                game.destroy_instance(wheel);
                Ok(())
            });
        let template = make_scene(dimension, make_cart_entities(dimension));
        let files = [("scene.json", make_host_scene(dimension, [])), ("parts/cart.json", template)];
        let mut session = TestSession::start_project(&files, Options::default(), script);
        assert_eq!(session.run_to(10).get_entity_ids().len(), 4);
        assert_eq!(session.run_to(11).get_entity_ids(), ["host"]);
    }
}

#[test]
fn destroying_a_body_destroys_its_joints() {
    for dimension in [2, 3] {
        let script = Script::new().on_tick(1, |_, game, _| {
            game.destroy(game.find("wheel")?);
            Ok(())
        });
        let mut session = TestSession::start(make_host_scene(dimension, make_cart_entities(dimension)), script);
        assert!(session.run_to(1).get_value("/entities/axle/joint").is_object());
        assert_eq!(session.run_to(2).get_entity_ids(), ["host", "frame"]);
        assert_eq!(session.run_to(5).get_entity_ids(), ["host", "frame"]);
    }
}

#[test]
fn a_broken_joint_is_reported_once_with_its_force() {
    for dimension in [2, 3] {
        let rope = make_component("faset.joint", json!({"kind": "rope", "first": "weight", "break_force": 5}));
        let entities = [
            make_body(dimension, "weight", [0.0, -1.0], json!({}), []),
            make_entity("rope", [rope, make_scripted_component()]),
        ];
        let script = Script::new().on_break(|state, _, _, force| {
            // The rope starts taut, so in tick 1 it bears exactly the weight of 1 kg.
            assert_near(force, GRAVITY, 1e-5);
            state.count += 1;
            Ok(())
        });
        let mut session = TestSession::start(make_scene(dimension, entities), script);
        assert_eq!(session.run_to(1).get_value("/broken/0/joint"), "rope");
        assert_near(session.get_number("/broken/0/force"), GRAVITY, 1e-5);
        for tick in 2..=31 {
            assert_eq!(session.run_to(tick).world().value_at("/broken"), None);
        }
        assert_eq!(session.get_state("rope").count, 1);
        assert_near(session.get_number("/entities/weight/velocity/1"), -GRAVITY * 30.0 * DELTA, 1e-4);
    }
}

#[test]
fn gameplay_sets_the_speed_of_a_joint_motor() {
    for dimension in [2, 3] {
        let hinge = make_component("faset.joint", json!({"kind": "hinge", "first": "wheel"}));
        let entities = [
            make_body(dimension, "wheel", [0.0, 0.0], json!({}), []),
            make_entity("axle", [hinge, make_scripted_component()]),
        ];
        let script =
            Script::new().on_tick(60, |_, game, me| game.update(me, |joint: &mut Joint| joint.motor_speed = Some(2.0)));
        let mut session = TestSession::start(make_scene(dimension, entities), script);
        assert_eq!(session.run_to(59).get_vec3("/entities/wheel/angular_velocity"), Vec3::ZERO);
        assert_vec3_near(session.run_to(90).get_vec3("/entities/wheel/angular_velocity"), Vec3::Z * 2.0, 0.001);
    }
}

#[test]
fn a_loaded_scene_gets_the_carried_state_and_seeking_crosses_the_change() {
    let hero = make_body(3, "hero", [0.0, 2.0], json!({}), [make_scripted_component()]);
    let files = [("scene.json", make_host_scene(2, [])), ("second.json", make_scene(3, [make_floor(3), hero]))];
    let script = Script::new()
        .on_start(|state, game, _| {
            state.count = game.carried::<i64>()?.unwrap_or(-1);
            Ok(())
        })
        .on_tick(5, |_, game, _| game.load_scene_with("second.json", &42))
        .on_tick(40, |_, game, _| game.restart());
    let mut session = TestSession::start_project(&files, Options::default(), script);
    let trace: Vec<_> = (0..=60).map(|tick| session.run_to(tick).get_trace_line()).collect();
    assert_eq!(trace[5]["entities"]["host"]["behaviors"]["test.scripted"]["count"], -1);
    assert_eq!(trace[6]["entities"]["hero"]["behaviors"]["test.scripted"]["count"], 42);
    assert_ne!(trace[40]["entities"], trace[6]["entities"]);
    assert_eq!(trace[41]["entities"], trace[6]["entities"]);
    for tick in [3, 50, 5, 6, 41] {
        session.seek(tick);
        assert_eq!(session.get_trace_line(), trace[tick as usize]);
    }
}

#[test]
fn freeze_stops_physics_but_not_callbacks() {
    let set_frozen = |is_frozen: bool| {
        move |_: &mut Scripted, game: &mut Game, _: Entity| {
            game.freeze(is_frozen);
            Ok(())
        }
    };
    let script = Script::new()
        .on_tick(11, set_frozen(true))
        .on_tick(31, set_frozen(false))
        .on_tick(40, |_, game, _| {
            game.quit();
            Ok(())
        })
        .after_every_step(|state, _, _| {
            state.count += 1;
            Ok(())
        });
    let mut session = TestSession::start(make_host_scene(2, [make_body(2, "a", [0.0, 0.0], json!({}), [])]), script);
    let body_before_freeze = session.run_to(10).get_value("/entities/a");
    assert_eq!(session.run_to(30).get_value("/entities/a"), body_before_freeze);
    assert_eq!(session.get_state("host").count, 30);
    assert!(!session.run_to(39).world().has_quit());
    assert_near(session.run_to(40).get_number("/entities/a/velocity/1"), -GRAVITY * 20.0 * DELTA, 1e-4);
    assert!(session.world().has_quit());
}

#[test]
fn spawning_in_an_infinite_loop_fails_at_the_limit() {
    let script = Script::new()
        .on_start(|state, game, _| {
            loop {
                game.spawn(Transform::default())?;
                state.count += 1;
            }
        })
        .expect_failure();
    let session = TestSession::start(make_host_scene(2, []), script);
    assert_contains(&session.get_only_diagnostic().message, &[&limits::SPAWNS_PER_TICK.to_string()]);
    assert_eq!(session.get_state("host").count, limits::SPAWNS_PER_TICK as i64);
}

#[test]
fn a_recreated_body_keeps_its_joints() {
    for dimension in [2, 3] {
        let make_joint = |id, fields| make_entity(id, [make_component("faset.joint", fields)]);
        let entities = [
            make_body(dimension, "arm", [2.0, 0.0], json!({}), [make_scripted_component()]),
            make_body(dimension, "weight", [0.0, -3.0], json!({"linear_damping": 4, "mask_bits": 0}), []),
            make_joint("hinge", json!({"kind": "hinge", "first": "arm", "limits": [-0.5, 0.5]})),
            make_joint("spring", json!({"kind": "spring", "first": "weight", "stiffness": 10})),
        ];
        // Gameplay recreates `arm`, and an edit recreates `weight`.
        let script = Script::new().on_tick(300, |_, game, me| {
            game.add(me, (Transform { scale: Vec3::splat(0.5), ..game.transform(me)? }, RigidBody::default()))
        });
        let mut session = TestSession::start(make_scene(dimension, entities), script);
        let edit = Edit::Set {
            entity: "weight".into(),
            component: "faset.rigid_body".into(),
            field: "bullet".into(),
            value: serialization::Value::Bool(true),
        };
        session.run_to(300).edit(edit).unwrap();
        assert_near(session.run_to(600).get_number("/entities/arm/rotation/2"), -0.5, 0.001);
        assert_near(session.get_number("/entities/hinge/joint/position"), -0.5, 0.001);
        // The rest length is 3 m, and the spring extends by m·g/k.
        assert_near(session.get_number("/entities/weight/position/1"), -3.0 - GRAVITY / 10.0, 0.001);
    }
}
