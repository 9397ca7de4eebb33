use super::context::MAX_ERRORS;
use super::*;
use crate::serialization::PathSegment;
use crate::{BodyType, Color, Entity, Joint, Shape, Sprite, Transform};
use glam::{Vec2, Vec3, vec2, vec3};
use std::collections::BTreeMap;

fn create_map<const N: usize>(entries: [(&str, Value); N]) -> Value {
    Value::Map(entries.map(|(key, value)| (key.into(), value)).into())
}

fn create_list<const N: usize>(numbers: [f64; N]) -> Value {
    Value::List(numbers.map(Value::F64).into())
}

/// Deserializes `value` in 2D and asserts that it is valid.
#[track_caller]
fn read_valid<T: DeserializeOwned>(value: Value) -> T {
    let result = deserialize(&value, Dimension::Two);
    assert_eq!(result.errors, []);
    result.value.unwrap()
}

/// Deserializes `value` in 3D and returns the error messages.
fn list_errors<T: DeserializeOwned>(value: Value) -> Vec<String> {
    deserialize::<T>(&value, Dimension::Three).errors.iter().map(ToString::to_string).collect()
}

#[test]
fn all_errors_are_reported_and_invalid_fields_take_defaults() {
    let input = create_map([
        ("layer", "2".into()),
        ("colr", Value::Null),
        ("fps", Value::Unsigned(30)),
        ("fps", Value::Unsigned(60)),
        ("frames", Value::List(vec![create_list([0.0; 4]), create_list([0.0; 3])])),
    ]);
    let result = deserialize::<Sprite>(&input, Dimension::Two);
    assert_eq!(result.value, Some(Sprite { fps: 30.0, ..Sprite::default() }));
    let errors: Vec<_> = result.errors.iter().map(|error| (error.target, error.to_string())).collect();
    let expected = [
        (ErrorTarget::Key, "unknown field `colr`; did you mean `color`?"),
        (ErrorTarget::RepeatedKey, "`fps` is given twice"),
        (ErrorTarget::Value, "`layer`: expected an integer, found the string \"2\"; leave out the quotes"),
        (ErrorTarget::Value, "`frames[1]`: expected a list of 4 numbers, found a list of length 3"),
    ];
    assert_eq!(errors, expected.map(|(target, message)| (target, message.to_owned())));
}

#[test]
fn an_invalid_required_field_is_not_also_reported_as_missing() {
    let create_ball = |fields| create_map([("ball", fields)]);
    let errors = list_errors::<Shape>(create_ball(create_map([("radius", Value::Null)])));
    assert_eq!(errors, ["`ball.radius`: expected a number, found null"]);
    assert_eq!(list_errors::<Shape>(create_ball(create_map([]))), ["`radius` is missing"]);
}

#[test]
fn a_missing_field_is_reported_if_the_outer_struct_has_the_same_key() {
    #[derive(Deserialize)]
    struct Node {
        #[serde(rename = "size")]
        _size: u8,
        #[serde(rename = "child")]
        _child: Option<Box<Node>>,
    }
    let input = create_map([("size", Value::Unsigned(1)), ("child", create_map([]))]);
    assert_eq!(list_errors::<Node>(input), ["`child`: `size` is missing"]);
}

#[test]
fn the_error_count_is_limited() {
    let input = Value::Map((0..1000).map(|index| (Value::Text(format!("key{index}")), Value::Null)).collect());
    assert_eq!(list_errors::<Sprite>(input.clone()).len(), MAX_ERRORS);
    let result = deserialize::<BTreeMap<String, u8>>(&input, Dimension::Two);
    assert_eq!((result.value, result.errors.len()), (None, MAX_ERRORS + 1));
}

#[test]
fn duplicate_keys_are_found_in_a_large_map() {
    let entries = (0..100).chain([7]).map(|index| (Value::Text(index.to_string()), Value::Bool(true)));
    assert_eq!(list_errors::<BTreeMap<u32, bool>>(Value::Map(entries.collect())), ["`7` is given twice"]);
}

#[test]
fn integers_must_be_exact_and_in_range() {
    assert_eq!(read_valid::<u8>(Value::F64(255.0)), 255);
    assert_eq!(read_valid::<i8>(Value::Negative(-128)), -128);
    assert_eq!(read_valid::<u64>(Value::Unsigned(u64::MAX)), u64::MAX);
    assert_eq!(read_valid::<u128>(Value::of(&u128::MAX)), u128::MAX);
    assert_eq!(list_errors::<u8>(Value::Unsigned(256)), ["expected an integer from 0 to 255, found 256"]);
    assert_eq!(list_errors::<u8>(Value::Negative(-1)), ["expected an integer from 0 to 255, found -1"]);
    assert_eq!(list_errors::<u8>(Value::F64(1.5)), ["expected an integer, found the number 1.5"]);
    assert!(list_errors::<u64>(Value::F64(9_007_199_254_740_992.0))[0].contains("lost digits"));
}

#[test]
fn a_128_bit_integer_keeps_its_sign_and_is_a_string_only_beyond_64_bits() {
    let out_of_range = |digits: &str| [format!("expected an integer from 0 to {}, found {digits}", u128::MAX)];
    assert_eq!(list_errors::<u128>(Value::Negative(-1)), out_of_range("-1"));
    assert_eq!(list_errors::<u128>(Value::F64(-1.0)), out_of_range("-1"));
    assert_eq!(list_errors::<u128>(Value::of(&-1_i128)), out_of_range("-1"));
    assert_eq!(list_errors::<u128>(Value::of(&i128::MIN)), out_of_range(&i128::MIN.to_string()));
    assert_eq!(list_errors::<BTreeMap<u128, ()>>(create_map([("-1", Value::Null)])), out_of_range("-1"));
    assert!(list_errors::<i128>(Value::of(&u128::MAX))[0].ends_with(&format!("found {}", u128::MAX)));
    assert_eq!(Value::of(&7_u128), Value::Unsigned(7));
    assert_eq!(read_valid::<i128>("-18446744073709551616".into()), -(1 << 64));
    assert!(list_errors::<u128>("7".into())[0].ends_with("leave out the quotes"));
}

#[test]
fn a_type_that_contains_only_itself_does_not_overflow_the_stack() {
    #[derive(Deserialize)]
    struct Chain(#[expect(dead_code)] Option<Box<Chain>>);
    assert_eq!(list_errors::<Chain>(Value::Unsigned(1)), ["expected null, since the type contains only itself"]);
    assert!(crate::serialization::decode::<Chain>(&[1]).is_err());
}

#[test]
fn floats_accept_infinity_and_reject_overflow() {
    assert_eq!(read_valid::<f32>("inf".into()), f32::INFINITY);
    assert_eq!(read_valid::<f64>("-inf".into()), f64::NEG_INFINITY);
    assert!(list_errors::<f32>(Value::F64(1e39))[0].starts_with("1e39 is too large"));
}

#[test]
fn an_f32_is_not_rounded_twice() {
    let (double, single) = (7.038531e-26_f64, 7.038531e-26_f32);
    assert_ne!(double as f32, single);
    assert_eq!(read_valid::<f32>(Value::F64(double)), single);
}

#[test]
fn vectors_have_an_optional_z_in_2d_only() {
    let input = create_map([("position", create_list([1.0, 2.0])), ("scale", create_list([3.0, 4.0]))]);
    let transform: Transform = read_valid(input);
    assert_eq!((transform.position, transform.scale), (vec3(1.0, 2.0, 0.0), vec3(3.0, 4.0, 1.0)));
    assert_eq!(read_valid::<Vec2>(create_list([1.0, 2.0, 3.0])), vec2(1.0, 2.0));
    assert_eq!(
        list_errors::<Vec3>(create_list([1.0, 2.0])),
        ["expected a list of 3 numbers, found a list of length 2"]
    );
}

#[test]
fn a_color_without_alpha_is_opaque() {
    assert_eq!(read_valid::<Color>(create_list([0.25, 0.5, 0.75])), Color(0.25, 0.5, 0.75, 1.0));
}

#[test]
fn variant_names_ignore_case_and_prefer_an_exact_match() {
    #[derive(Debug, Deserialize, PartialEq)]
    enum Size {
        Mb,
        MB,
    }
    assert_eq!(read_valid::<BodyType>("STATIC".into()), BodyType::Static);
    assert_eq!(read_valid::<Size>("MB".into()), Size::MB);
    assert_eq!(list_errors::<BodyType>("statc".into()), ["unknown value `statc`; did you mean `static`?"]);
}

#[test]
fn entity_ids_become_placeholders_once_despite_a_retry() {
    let input = create_map([("first", "crate".into()), ("stiffness", Value::Null), ("second", "wall".into())]);
    let result = deserialize::<Joint>(&input, Dimension::Two);
    let joint = result.value.unwrap();
    assert_eq!((joint.first, joint.second), (Entity::placeholder(0), Some(Entity::placeholder(1))));
    let expected = [("first", "crate"), ("second", "wall")]
        .map(|(key, id)| EntityReference { path: vec![PathSegment::Key(key.into())], id: id.into() });
    assert_eq!(result.references, expected);
}

#[test]
fn null_and_an_empty_id_are_no_entity() {
    assert_eq!(read_valid::<Entity>(Value::Null), Entity::NONE);
    assert_eq!(read_valid::<Entity>("".into()), Entity::NONE);
    assert_eq!(list_errors::<Entity>(Value::Unsigned(3)), ["expected an entity id, found the number 3"]);
}
