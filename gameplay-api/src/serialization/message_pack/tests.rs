use super::*;
use crate::serialization::{self, Value, encode, encode_named};
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

#[crate::data]
#[derive(Debug, PartialEq)]
enum Variant {
    Unit,
    Pair(u8, i16),
    Named { value: Option<f32> },
}

/// State hashes depend on these bytes.
#[test]
fn ordinary_values_have_their_standard_encoding() {
    let variants = [Variant::Unit, Variant::Pair(200, -3), Variant::Named { value: Some(1.0) }];
    let prefix: &[u8] = b"\x93\xa4Unit\x81\xa4Pair\x92\xcc\xc8\xfd\x81\xa5Named";
    assert_eq!(encode_named(&variants).unwrap(), [prefix, b"\x81\xa5value\xca\x3f\x80\0\0"].concat());
    assert_eq!(encode(&variants), [prefix, b"\x91\xca\x3f\x80\0\0"].concat());
    assert_eq!(decode::<[Variant; 3]>(&encode(&variants)).unwrap(), variants);
}

#[test]
fn every_header_size_round_trips() {
    for length in [0, 15, 16, 31, 32, 255, 256, 65_535, 65_536] {
        let value = Value::List(vec![
            Value::Text("a".repeat(length)),
            Value::Bytes(vec![1; length]),
            Value::List(vec![Value::Null; length]),
            Value::Map(vec![(Value::Null, Value::Null); length]),
        ]);
        assert!(decode::<Value>(&encode(&value)).unwrap() == value, "length {length}");
    }
}

#[test]
fn a_missing_or_incorrect_length_is_corrected() {
    struct Sequence(Option<usize>);

    impl Serialize for Sequence {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let mut sequence = serializer.serialize_seq(self.0)?;
            (0..20).try_for_each(|item| sequence.serialize_element(&item))?;
            sequence.end()
        }
    }

    for declared_length in [None, Some(3), Some(100_000)] {
        assert_eq!(encode(&(Sequence(declared_length), true)), encode(&(Vec::from_iter(0..20), true)));
    }
}

#[test]
fn truncated_and_trailing_input_is_rejected() {
    let bytes = encode(&("text", 1.5, u64::MAX, Some(()), [1, 2]));
    for length in 0..bytes.len() {
        assert_eq!(decode::<Value>(&bytes[..length]), Err(CodecError::Malformed), "length {length}");
    }
    assert_eq!(decode::<u8>(&[1, 2]), Err(CodecError::UnreadInput));
    assert_eq!(decode::<(u8,)>(&encode(&(1, 2))), Err(CodecError::UnreadInput));
}

#[test]
fn the_depth_is_limited_in_both_directions() {
    let nest = |depth| (0..depth).fold(Value::Null, |inner, _| Value::List(vec![inner]));
    let deepest = nest(MAX_STATE_DEPTH);
    assert_eq!(serialization::decode::<Value>(&encode_named(&deepest).unwrap()).unwrap(), deepest);
    let result = Encoder::new(&mut Vec::new(), Format::Named).encode(&nest(MAX_STATE_DEPTH + 1));
    assert_eq!(result, Err(CodecError::TooDeep));
    assert_eq!(decode::<Value>(&[0x91; 100_000]), Err(CodecError::TooDeep));
}
