//! The values that a rewind and a reload restore exactly.

use super::load_edition;
use faset_gameplay::prelude::*;
use faset_gameplay::serialization::MAX_STATE_DEPTH;
use faset_runtime::replay::Replay;
use faset_runtime::timeline::Options;
use faset_runtime::{Session, Threads, World};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use proptest::{num, option};
use serde_json::json;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::ffi::CString;
use std::fmt;
use std::net::IpAddr;

const CASE_COUNT: usize = 200;

/// Prints its bits, so that the `Debug` text distinguishes every NaN.
#[data]
#[derive(Clone)]
struct Floats(f32, f64);

impl fmt::Debug for Floats {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:x} {:x}", self.0.to_bits(), self.1.to_bits())
    }
}

#[data]
#[derive(Clone, Debug)]
struct Newtype(Option<()>);

#[data]
#[derive(Clone, Debug)]
struct Unit;

/// The values that serde also supports inside a tagged enum or a flattened struct.
#[data]
#[derive(Clone, Debug)]
struct Scalars {
    options: Option<Option<Option<u8>>>,
    newtype: Option<Newtype>,
    floats: Floats,
    integers: (i8, i64, u64),
    character: char,
    text: String,
    bytes: Option<CString>,
    entity: Option<Entity>,
    address: Option<IpAddr>,
}

macro_rules! declare_enums {
    ($($name:ident $(#[$representation:meta])?),*) => {
        $(#[data]
        #[derive(Clone, Debug)]
        $(#[$representation])?
        enum $name {
            Unit,
            Struct { inner: Option<Option<bool>>, count: u8 },
            Newtype(Scalars),
        }

        impl $name {
            fn generate() -> impl Strategy<Value = Self> {
                let to_struct = |(inner, count)| Self::Struct { inner, count };
                let struct_variant = any::<(Option<Option<bool>>, u8)>().prop_map(to_struct);
                prop_oneof![Just(Self::Unit), struct_variant, generate_scalars().prop_map(Self::Newtype)]
            }
        })*
    };
}

declare_enums!(
    External,
    Internal #[serde(tag = "type")],
    Adjacent #[serde(tag = "type", content = "value")],
    Untagged #[serde(untagged)]
);

#[data]
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Unit,
    Options(Option<Option<()>>),
    Tuple(i128, char),
}

#[data]
#[derive(Clone, Debug)]
struct Sample {
    #[serde(flatten)]
    scalars: Scalars,
    enums: Vec<(External, Internal, Adjacent, Untagged)>,
    wide_integers: Vec<(i128, u128)>,
    by_enum: BTreeMap<Key, Option<Unit>>,
    by_option: BTreeMap<Option<Option<u128>>, Result<(), Option<()>>>,
}

fn generate_scalars() -> impl Strategy<Value = Scalars> {
    let floats = (num::f32::ANY | num::f32::SIGNALING_NAN, num::f64::ANY | num::f64::SIGNALING_NAN);
    let bytes = vec(1..=u8::MAX, 0..20).prop_map(|bytes| CString::new(bytes).unwrap());
    let entity = prop_oneof![Just(Entity::NONE), (0..9_u32, 1..9_u32).prop_map(|(a, b)| Entity::new(a, b))];
    let standard =
        any::<(Option<Option<Option<u8>>>, Option<Option<()>>, (i8, i64, u64), char, String, Option<IpAddr>)>();
    (standard, floats, option::of(bytes), option::of(entity)).prop_map(
        |((options, newtype, integers, character, text, address), (single, double), bytes, entity)| {
            let (newtype, floats) = (newtype.map(Newtype), Floats(single, double));
            Scalars { options, newtype, floats, integers, character, text, bytes, entity, address }
        },
    )
}

fn generate_sample() -> impl Strategy<Value = Sample> {
    let enums = (External::generate(), Internal::generate(), Adjacent::generate(), Untagged::generate());
    // The shift gives numbers of every width.
    let wide_integers = (any::<(i128, u128)>(), 0..128).prop_map(|((a, b), shift)| (a >> shift, b >> shift));
    let key = prop_oneof![
        Just(Key::Unit),
        any::<Option<Option<()>>>().prop_map(Key::Options),
        any::<(i128, char)>().prop_map(|(a, b)| Key::Tuple(a, b))
    ];
    let maps = (
        btree_map(key, option::of(Just(Unit)), 0..5),
        btree_map(any::<Option<Option<u128>>>(), any::<Result<(), Option<()>>>(), 0..5),
    );
    (generate_scalars(), vec(enums, 0..3), vec(wide_integers, 0..5), maps).prop_map(
        |(scalars, enums, wide_integers, (by_enum, by_option))| Sample {
            scalars,
            enums,
            wide_integers,
            by_enum,
            by_option,
        },
    )
}

thread_local! {
    /// The sample that [`Holder`] exchanges with its own. It bypasses serialization.
    static EXCHANGED_SAMPLE: RefCell<Sample> = RefCell::default();
}

#[behavior("test.holder")]
struct Holder {
    sample: Sample,
}

impl Behavior for Holder {
    fn fixed_update(&mut self, _: &mut Game, _: Entity) -> Result {
        EXCHANGED_SAMPLE.with_borrow_mut(|sample| std::mem::swap(sample, &mut self.sample));
        Ok(())
    }
}

#[test]
fn random_state_survives_a_rewind_and_a_reload() {
    let (strategy, mut runner) = (generate_sample(), TestRunner::deterministic());
    let editions = [(); 2].map(|()| load_edition::<Holder>(json!({})));
    let mut world = World::new(editions[0].clone(), Threads::Auto);
    for index in 0..CASE_COUNT {
        let sample = strategy.new_tree(&mut runner).unwrap().current();
        let expected = format!("{sample:?}");
        EXCHANGED_SAMPLE.set(sample);
        world.step([]);
        assert_eq!(world.report().diagnostics, [], "{expected}");
        let (snapshot, hash) = (world.snapshot(), world.hash());
        for is_reloaded in [false, true] {
            world.restore(&snapshot);
            if is_reloaded {
                assert_eq!(world.adopt(editions[index % 2].clone()), [""; 0], "{expected}");
            }
            assert_eq!(world.hash(), hash, "{expected}");
            world.step([]);
            assert_eq!(format!("{:?}", EXCHANGED_SAMPLE.take()), expected, "reloaded: {is_reloaded}");
        }
    }
}

#[behavior("test.unusual")]
struct Unusual {
    nested: Option<Option<u8>>,
    wide: (i128, u128),
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted: Option<u8>,
}

impl Behavior for Unusual {
    fn fixed_update(&mut self, _: &mut Game, _: Entity) -> Result {
        (self.nested, self.omitted) = (Some(None), None);
        Ok(())
    }
}

#[test]
fn a_trace_shows_a_wrapped_null_as_null_and_a_wide_integer_as_a_scene_does() {
    let fields = json!({"nested": null, "wide": [-1, u128::MAX.to_string()]});
    let mut world = World::new(load_edition::<Unusual>(fields.clone()), Threads::Auto);
    world.step([]);
    assert_eq!(world.value_at("/entities/a/behaviors/test.unusual"), Some(fields));
    assert_eq!(world.behavior::<Unusual>(world.find("a").unwrap()).unwrap().nested, Some(None));
}

#[test]
fn a_reload_keeps_a_value_that_is_not_serialized() {
    let load = || load_edition::<Unusual>(json!({"omitted": 3}));
    let mut world = World::new(load(), Threads::Auto);
    world.step([]);
    world.adopt(load());
    assert_eq!(world.behavior::<Unusual>(world.find("a").unwrap()).unwrap().omitted, None);
}

#[behavior("test.chain")]
struct Chain {
    next: Option<Box<Chain>>,
}

impl Behavior for Chain {
    fn on_start(&mut self, _: &mut Game, _: Entity) -> Result {
        self.next = (1..MAX_STATE_DEPTH).fold(None, |next, _| Some(Box::new(Self { next })));
        Ok(())
    }
}

#[test]
fn state_of_the_maximum_depth_is_restored_reloaded_and_traced() {
    let mut world = World::new(load_edition::<Chain>(json!({})), Threads::Auto);
    let snapshot = world.snapshot();
    world.restore(&snapshot);
    assert_eq!(world.adopt(load_edition::<Chain>(json!({}))), [""; 0]);
    assert_eq!(world.report().diagnostics, []);
    let pointer = format!("/entities/a/behaviors/test.chain{}", "/next".repeat(MAX_STATE_DEPTH - 1));
    assert_eq!(world.value_at("").unwrap().pointer(&pointer), Some(&json!({"next": null})));
}

#[test]
fn destroyed_entities_are_distinct_map_keys_and_equal_in_a_resimulation() {
    #[behavior("test.scores")]
    struct Scores {
        by_entity: HashMap<Entity, u64>,
        by_pair: HashMap<(Entity, u8), u64>,
    }

    impl Behavior for Scores {
        fn fixed_update(&mut self, game: &mut Game, _: Entity) -> Result {
            let entity = game.spawn(Transform::default())?;
            self.by_entity.insert(entity, game.time().tick);
            self.by_pair.insert((entity, 0), game.time().tick);
            game.destroy(entity);
            Ok(())
        }
    }

    let mut session = Session::new(load_edition::<Scores>(json!({})), Replay::default(), Options::default());
    session.seek(20);
    let state = session.world().value_at("/entities/a/behaviors/test.scores").unwrap();
    assert_eq!(["by_entity", "by_pair"].map(|field| state[field].as_object().unwrap().len()), [20, 20]);
    assert_eq!(session.resimulate(0), None);
    assert_eq!(session.world().value_at("/entities/a/behaviors/test.scores"), Some(state));
}
