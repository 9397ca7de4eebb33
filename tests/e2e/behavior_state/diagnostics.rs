//! The diagnostics for state that is not restored exactly.

use super::load_edition;
use faset_gameplay::prelude::*;
use faset_gameplay::serde::{Deserialize, Deserializer, Serializer, de, ser};
use faset_runtime::replay::Replay;
use faset_runtime::timeline::Options;
use faset_runtime::world::Diagnostic;
use faset_runtime::{Session, Threads, World};
use faset_tests::assert_contains;
use serde_json::{Value, json};
use std::collections::{HashMap, HashSet};

/// The tick in which a [`Faulty`] makes its state invalid.
const FAULT_TICK: u64 = 7;

#[data]
#[derive(Clone, Copy, PartialEq)]
enum Fault {
    #[default]
    None,
    SerializePanics,
    SerializeFails,
    DeserializePanics,
    DeserializeFails,
    DeserializeLosesValue,
    DeepList,
    DeepOption,
    Skipped,
    SkippedWithoutSerialize,
    OmittedValueIsNotDefault,
    AmbiguousVariant,
}

fn serialize_fault<S: Serializer>(fault: &Fault, serializer: S) -> Result<S::Ok, S::Error> {
    match fault {
        Fault::SerializePanics => panic!("expected"),
        Fault::SerializeFails => Err(ser::Error::custom("expected")),
        _ => ser::Serialize::serialize(fault, serializer),
    }
}

fn deserialize_fault<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Fault, D::Error> {
    // This also panics while the schema is derived, which must be harmless.
    match Fault::deserialize(deserializer).unwrap() {
        Fault::DeserializePanics => panic!("expected"),
        Fault::DeserializeFails => Err(de::Error::custom("expected")),
        Fault::DeserializeLosesValue => Ok(Fault::None),
        fault => Ok(fault),
    }
}

#[data]
struct Node {
    next: Option<Box<Node>>,
}

#[data]
struct Link(Option<Box<Link>>);

#[derive(Debug, Default)]
struct DebugOnly(u8);

#[data]
struct Caches {
    #[serde(skip)]
    numbers: Vec<u8>,
    #[serde(skip)]
    debug_only: DebugOnly,
}

#[data]
#[serde(untagged)]
enum Number {
    Float(f32),
    Integer(u8),
}

#[behavior("test.faulty")]
struct Faulty {
    planned_fault: Fault,
    /// The number of bytes of valid state that `on_start` adds.
    padding_length: usize,
    padding: Vec<u8>,
    #[serde(serialize_with = "serialize_fault", deserialize_with = "deserialize_fault")]
    fault: Fault,
    list: Node,
    link: Link,
    caches: Caches,
    #[default(Some(1))]
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted: Option<u8>,
    number: Option<Number>,
    #[default(20)]
    unordered_length: u32,
    /// The order of these differs in every copy, which is not an error.
    unordered: (HashSet<u32>, HashMap<u32, u32>),
}

impl Behavior for Faulty {
    fn on_start(&mut self, _: &mut Game, _: Entity) -> Result {
        self.padding = vec![0; self.padding_length];
        let keys = 0..self.unordered_length;
        self.unordered = (keys.clone().collect(), keys.zip(0..).collect());
        Ok(())
    }

    fn fixed_update(&mut self, game: &mut Game, _: Entity) -> Result {
        if game.time().tick == FAULT_TICK {
            self.fault = self.planned_fault;
            match self.fault {
                Fault::DeepList => self.list.next = (0..3000).fold(None, |next, _| Some(Box::new(Node { next }))),
                Fault::DeepOption => self.link.0 = (0..3000).fold(None, |next, _| Some(Box::new(Link(next)))),
                Fault::Skipped => self.caches.numbers.push(1),
                Fault::SkippedWithoutSerialize => self.caches.debug_only.0 += 1,
                Fault::OmittedValueIsNotDefault => self.omitted = None,
                Fault::AmbiguousVariant => self.number = Some(Number::Integer(1)),
                _ => {}
            }
        }
        Ok(())
    }
}

fn start_world(fields: Value) -> World {
    World::new(load_edition::<Faulty>(fields), Threads::Auto)
}

/// Steps until a tick has a diagnostic, for at most `max_tick` ticks.
fn find_first_diagnostic(world: &mut World, max_tick: u64) -> Option<Diagnostic> {
    while world.report().diagnostics.is_empty() && world.tick() < max_tick {
        world.step([]);
    }
    world.report().diagnostics.first().cloned()
}

#[test]
fn each_fault_is_reported_in_the_tick_in_which_it_appears() {
    for (fault, expected) in [
        ("SerializePanics", "panicked: expected"),
        ("SerializeFails", "serializing it fails: expected"),
        ("DeserializePanics", "panicked: expected"),
        ("DeserializeFails", "deserializing it fails: expected"),
        ("DeserializeLosesValue", "field `fault` differs"),
        ("DeepList", "nested more than 120 levels"),
        ("DeepOption", "nested more than 120 levels"),
        ("Skipped", "field `caches/numbers` differs"),
        ("SkippedWithoutSerialize", "field `caches/debug_only` differs"),
        ("OmittedValueIsNotDefault", "field `omitted` differs"),
        ("AmbiguousVariant", "field `number` differs"),
    ] {
        let mut world = start_world(json!({"planned_fault": fault}));
        let diagnostic = find_first_diagnostic(&mut world, 100).expect(fault);
        assert!(!world.snapshot().is_exact(), "{fault}");
        assert_eq!((diagnostic.tick, diagnostic.file.as_deref()), (FAULT_TICK, Some(file!())), "{diagnostic}");
        assert_contains(&diagnostic.to_string(), &["entity \"a\", test.faulty", "cannot be saved", expected]);
    }
}

#[test]
fn state_that_is_restored_exactly_is_not_reported() {
    let mut world = start_world(json!({}));
    assert_eq!(find_first_diagnostic(&mut world, 100), None);
    assert!(world.snapshot().is_exact());
}

#[test]
fn tick_0_is_restored_exactly_whatever_its_state() {
    #[behavior("test.counter")]
    struct Counter {
        #[serde(skip)]
        hidden_count: u8,
        count: u8,
    }

    impl Behavior for Counter {
        fn on_start(&mut self, _: &mut Game, _: Entity) -> Result {
            self.hidden_count = 5;
            Ok(())
        }

        fn fixed_update(&mut self, _: &mut Game, _: Entity) -> Result {
            self.count = self.hidden_count;
            Ok(())
        }
    }

    let mut world = World::new(load_edition::<Counter>(json!({})), Threads::Auto);
    let (snapshot, diagnostics) = (world.snapshot(), world.report().diagnostics.clone());
    world.step([]);
    world.restore(&snapshot);
    assert_eq!((diagnostics.len(), &world.report().diagnostics), (1, &diagnostics));
    world.step([]);
    assert_eq!(world.value_at("/entities/a/behaviors/test.counter"), Some(json!({"count": 5})));
}

#[test]
fn large_state_is_checked_less_often_and_independently_of_snapshots() {
    let fields = json!({"planned_fault": "Skipped", "padding_length": 200_000});
    let mut world = start_world(fields.clone());
    let snapshot = world.snapshot();
    let expected = find_first_diagnostic(&mut world, 100).unwrap();
    assert_eq!(expected.tick, 16);

    world.restore(&snapshot);
    while world.tick() < expected.tick {
        assert_eq!(world.report().diagnostics, []);
        world.step([]);
        world.snapshot();
    }
    assert_eq!(world.report().diagnostics, [expected]);
}

#[test]
fn a_session_rewinds_exactly_through_state_that_cannot_be_saved() {
    for fault in ["SerializePanics", "DeserializeFails", "DeepList", "Skipped"] {
        let edition = load_edition::<Faulty>(json!({"planned_fault": fault, "unordered_length": 0}));
        let mut session = Session::new(edition, Replay::default(), Options { log: false, ..Options::default() });
        let mut lines = Vec::new();
        // This takes long enough for several snapshots to be due.
        while session.tick() < 200 {
            lines.push(session.world().value_at("").unwrap());
            session.step();
        }
        for tick in [199, 150, 20, 3] {
            session.seek(tick);
            assert_eq!(session.world().value_at("").unwrap(), lines[tick as usize], "{fault}");
        }
        session.seek(200);
        assert_eq!(session.resimulate(100), None, "{fault}");
    }
}

#[test]
fn a_reload_warns_of_state_that_cannot_be_serialized() {
    let fields = json!({"planned_fault": "SerializePanics"});
    let mut world = start_world(fields.clone());
    find_first_diagnostic(&mut world, 100).unwrap();
    assert_eq!(world.value_at("/entities/a/behaviors/test.faulty"), Some(Value::Null));
    assert_contains(&world.adopt(load_edition::<Faulty>(fields)).concat(), &["test.faulty", "cannot be serialized"]);
    assert_eq!(world.value_at("/entities/a/behaviors/test.faulty/planned_fault"), Some(json!("SerializePanics")));
}

#[test]
fn a_skipped_field_that_cannot_be_compared_is_reported_at_tick_0() {
    #[derive(Default)]
    struct Opaque(#[expect(dead_code)] u8);

    #[behavior("test.opaque")]
    struct Holder {
        #[serde(skip)]
        _marker: std::marker::PhantomData<Opaque>,
        #[serde(skip)]
        _opaque: Opaque,
    }

    impl Behavior for Holder {}

    let world = World::new(load_edition::<Holder>(json!({})), Threads::Auto);
    assert_contains(&world.report().diagnostics[0].message, &["field `_opaque` differs"]);
}

#[test]
fn spawning_a_behavior_that_would_lose_state_fails() {
    #[behavior("test.spawner")]
    struct Spawner {
        #[serde(skip)]
        generation: u8,
    }

    impl Behavior for Spawner {
        fn on_start(&mut self, game: &mut Game, _: Entity) -> Result {
            game.spawn((Id("child"), Self { generation: 1 })).map(drop)
        }
    }

    let world = World::new(load_edition::<Spawner>(json!({})), Threads::Auto);
    assert_contains(&world.report().diagnostics[0].to_string(), &["field `generation` differs", file!()]);
}
