//! Declarations that the macros must accept.

use faset_gameplay::prelude::*;
use faset_gameplay::serde::de::DeserializeOwned;
use faset_gameplay::serde::{Deserialize, Serialize};
use faset_gameplay::serialization::{Value, deserialize};
use faset_gameplay::{BehaviorType, Dimension};
use std::collections::{BTreeMap, HashSet};

/// Reads a `T` as from a scene that gives no fields.
fn read_without_fields<T: DeserializeOwned>() -> T {
    deserialize(&Value::Map(Vec::new()), Dimension::Two).value.unwrap()
}

#[test]
fn a_behavior_without_fields_is_a_value_and_an_empty_object() {
    #[behavior("test.coin")]
    #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
    struct Coin;

    #[behavior("test.gem")]
    struct Gem();

    assert_eq!(read_without_fields::<Coin>(), Coin);
    assert_eq!(Value::of(&(Coin, Coin {}, Gem())), Value::List(vec![Value::Map(Vec::new()); 3]));
    let errors = deserialize::<Coin>(&Value::Map(vec![("value".into(), Value::Null)]), Dimension::Two).errors;
    assert_eq!(errors[0].message, "unknown field `value`");
}

#[test]
fn a_derive_after_the_macro_does_not_conflict() {
    #[data]
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default, crate = "faset_gameplay::serde")]
    struct Stats {
        #[default(3)]
        lives: u8,
        mode: Mode,
    }

    #[data]
    #[derive(Clone, Debug, PartialEq, std::default::Default)]
    enum Mode {
        Idle,
        #[default]
        Walking,
    }

    #[behavior("test.hero")]
    #[derive(Default, Deserialize)]
    struct Hero {
        stats: Stats,
    }

    #[message]
    #[derive(Default, Serialize, Deserialize)]
    struct Hurt(u8);

    assert_eq!(read_without_fields::<Hero>().stats, Stats { lives: 3, mode: Mode::Walking });
    assert_eq!(Value::of(&Hurt(2)), Value::Unsigned(2));
}

#[test]
fn a_derive_before_the_macro_does_not_conflict() {
    #[derive(Debug, Default, PartialEq)]
    /// A doc comment between the attributes.
    #[data]
    struct Stats {
        mode: Mode,
    }

    #[derive(Debug, Default, PartialEq, Serialize)] // A comment.
    #[data]
    enum Mode {
        #[default]
        Idle,
    }

    // #[derive(Default)]
    #[behavior("test.hero")]
    struct Hero {
        stats: Stats,
    }

    #[derive(Default)]
    #[behavior("test.coin")]
    struct Coin;

    assert_eq!(read_without_fields::<Hero>().stats, Stats { mode: Mode::Idle });
    assert_eq!(Value::of(&Coin), Value::Map(Vec::new()));
}

#[test]
fn data_can_be_generic() {
    #[data]
    struct Timed<T> {
        value: T,
        #[default(1.5)]
        seconds: f32,
        #[serde(skip)]
        previous: Option<T>,
    }

    let timed = read_without_fields::<Timed<u8>>();
    assert_eq!((timed.value, timed.seconds, timed.previous), (0, 1.5, None));
}

#[test]
fn only_types_that_may_lose_state_need_a_check() {
    #[data]
    #[serde(rename_all = "snake_case")]
    enum Order {
        Follow { target: Option<Entity>, path: Vec<(Vec3, [f32; 2])> },
    }

    #[data]
    struct Tree {
        children: Vec<Tree>,
    }

    #[derive(Default, Serialize, Deserialize)]
    struct Foreign;

    #[data]
    struct Cache {
        #[serde(skip)]
        _value: u8,
    }

    #[behavior("test.ordinary")]
    struct Ordinary {
        motor: Motor,
        color: Color,
        orders: BTreeMap<String, Order>,
        visited: HashSet<u32>,
    }

    macro_rules! is_plain_with_field {
        ($type:ty) => {{
            #[behavior("test.holder")]
            struct Holder {
                field: Vec<$type>,
            }
            <Holder as BehaviorType>::is_plain()
        }};
    }

    assert!(<Ordinary as BehaviorType>::is_plain());
    assert!(is_plain_with_field!(Order));
    assert!(!is_plain_with_field!(Tree));
    assert!(!is_plain_with_field!(Foreign));
    assert!(!is_plain_with_field!(Cache));
}

#[test]
fn a_field_can_be_compiled_conditionally() {
    #[behavior("test.conditional")]
    struct Conditional {
        #[cfg(false)]
        #[default(1)]
        absent: MissingType,
        #[cfg(true)]
        #[default(2)]
        present: u32,
    }

    assert_eq!(Conditional::default().present, 2);
    assert_eq!(<Conditional as faset_gameplay::BehaviorType>::FIELDS.len(), 1);
}
