//! The `serde::Deserializer` that reads MessagePack.

use super::error::CodecError;
use super::{EXTENSION_MARKER, MAX_STATE_DEPTH, MAX_WRAPPER_DEPTH, NULL_MARKER, WRAPPED_NULL_TYPE};
use crate::serialization::wrapped_null::WrappedNull;
use rmp::Marker;
use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, Visitor};

/// The limit on containers, options and newtypes together. It leaves room for the requests that embed a gameplay type.
const MAX_DEPTH: usize = MAX_STATE_DEPTH + MAX_WRAPPER_DEPTH + 16;

type Result<T> = std::result::Result<T, CodecError>;

pub fn decode<'de, T: Deserialize<'de>>(input: &'de [u8]) -> Result<T> {
    let mut decoder = Decoder { input, remaining_depth: MAX_DEPTH };
    let value = T::deserialize(&mut decoder)?;
    if decoder.input.is_empty() { Ok(value) } else { Err(CodecError::UnreadInput) }
}

/// A scalar, or the header of a container.
enum Token<'de> {
    Null,
    WrappedNull(WrappedNull),
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    F32(f32),
    F64(f64),
    Text(&'de str),
    Bytes(&'de [u8]),
    Array(usize),
    Map(usize),
}

#[derive(Clone, Copy)]
struct Decoder<'de> {
    input: &'de [u8],
    remaining_depth: usize,
}

impl<'de> Decoder<'de> {
    #[inline]
    fn read_token(&mut self) -> Result<Token<'de>> {
        macro_rules! read {
            ($type:ty) => {{
                let (bytes, rest) = self.input.split_first_chunk().ok_or(CodecError::Malformed)?;
                self.input = rest;
                <$type>::from_be_bytes(*bytes)
            }};
        }
        macro_rules! read_bytes {
            ($length:expr) => {{
                let length = $length as usize;
                self.input.split_off(..length).ok_or(CodecError::Malformed)?
            }};
        }
        let to_text = |bytes| str::from_utf8(bytes).map(Token::Text).map_err(|_| CodecError::Malformed);
        Ok(match Marker::from_u8(read!(u8)) {
            Marker::Null => Token::Null,
            Marker::FixExt1 if read!(u8) == WRAPPED_NULL_TYPE => {
                Token::WrappedNull(WrappedNull { some_count: read!(u8) })
            }
            Marker::False => Token::Bool(false),
            Marker::True => Token::Bool(true),
            Marker::FixPos(number) => Token::Unsigned(number.into()),
            Marker::U8 => Token::Unsigned(read!(u8).into()),
            Marker::U16 => Token::Unsigned(read!(u16).into()),
            Marker::U32 => Token::Unsigned(read!(u32).into()),
            Marker::U64 => Token::Unsigned(read!(u64)),
            Marker::FixNeg(number) => Token::Signed(number.into()),
            Marker::I8 => Token::Signed(read!(i8).into()),
            Marker::I16 => Token::Signed(read!(i16).into()),
            Marker::I32 => Token::Signed(read!(i32).into()),
            Marker::I64 => Token::Signed(read!(i64)),
            Marker::F32 => Token::F32(read!(f32)),
            Marker::F64 => Token::F64(read!(f64)),
            Marker::FixStr(length) => to_text(read_bytes!(length))?,
            Marker::Str8 => to_text(read_bytes!(read!(u8)))?,
            Marker::Str16 => to_text(read_bytes!(read!(u16)))?,
            Marker::Str32 => to_text(read_bytes!(read!(u32)))?,
            Marker::Bin8 => Token::Bytes(read_bytes!(read!(u8))),
            Marker::Bin16 => Token::Bytes(read_bytes!(read!(u16))),
            Marker::Bin32 => Token::Bytes(read_bytes!(read!(u32))),
            Marker::FixArray(length) => Token::Array(length.into()),
            Marker::Array16 => Token::Array(read!(u16).into()),
            Marker::Array32 => Token::Array(read!(u32) as usize),
            Marker::FixMap(length) => Token::Map(length.into()),
            Marker::Map16 => Token::Map(read!(u16).into()),
            Marker::Map32 => Token::Map(read!(u32) as usize),
            _ => return Err(CodecError::Malformed),
        })
    }

    fn peek_token(&self) -> Result<Token<'de>> {
        { *self }.read_token()
    }

    /// Calls `visit` one nesting level deeper.
    #[inline]
    fn descend<T>(&mut self, visit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.remaining_depth = self.remaining_depth.checked_sub(1).ok_or(CodecError::TooDeep)?;
        let result = visit(self);
        self.remaining_depth += 1;
        result
    }

    /// Calls `visit` with the `length` elements or entries of a container, all of which it must read.
    #[inline]
    fn read_items<T>(&mut self, length: usize, visit: impl FnOnce(&mut Items<'de, '_>) -> Result<T>) -> Result<T> {
        self.descend(|decoder| {
            let mut items = Items { decoder, remaining_count: length };
            let value = visit(&mut items)?;
            if items.remaining_count == 0 { Ok(value) } else { Err(CodecError::UnreadInput) }
        })
    }
}

macro_rules! deserialize_128_bits {
    ($($method:ident $visit:ident),*) => {
        $(fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            if let Token::Text(digits) = self.peek_token()?
                && let Ok(number) = digits.parse()
            {
                self.read_token()?;
                return visitor.$visit(number);
            }
            self.deserialize_any(visitor)
        })*
    };
}

impl<'de> Deserializer<'de> for &mut Decoder<'de> {
    type Error = CodecError;

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit seq tuple tuple_struct map struct
        identifier ignored_any
    }

    deserialize_128_bits!(deserialize_i128 visit_i128, deserialize_u128 visit_u128);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.read_token()? {
            Token::Null => visitor.visit_unit(),
            Token::WrappedNull(null) => null.into_deserializer().deserialize_any(visitor),
            Token::Bool(value) => visitor.visit_bool(value),
            Token::Unsigned(number) => visitor.visit_u64(number),
            Token::Signed(number) => visitor.visit_i64(number),
            Token::F32(number) => visitor.visit_f32(number),
            Token::F64(number) => visitor.visit_f64(number),
            Token::Text(text) => visitor.visit_borrowed_str(text),
            Token::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Token::Array(length) => self.read_items(length, |items| visitor.visit_seq(items)),
            Token::Map(length) => self.read_items(length, |items| visitor.visit_map(items)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Some(&(NULL_MARKER | EXTENSION_MARKER)) = self.input.first() else {
            return self.descend(|decoder| visitor.visit_some(decoder));
        };
        let null = if let Token::WrappedNull(null) = self.read_token()? { null } else { WrappedNull { some_count: 0 } };
        null.into_deserializer().deserialize_option(visitor)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        let Token::Array(0) = self.peek_token()? else { return self.deserialize_any(visitor) };
        self.read_token()?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        self.descend(|decoder| visitor.visit_newtype_struct(decoder))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.read_token()? {
            Token::Text(name) => visitor.visit_enum(BorrowedStrDeserializer::new(name)),
            Token::Map(1) => self.descend(|decoder| visitor.visit_enum(Variant(decoder))),
            _ => Err(de::Error::invalid_type(de::Unexpected::Other("a value that is not a variant"), &visitor)),
        }
    }
}

/// The unread elements of an array, or entries of a map.
struct Items<'de, 'a> {
    decoder: &'a mut Decoder<'de>,
    remaining_count: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'de, '_> {
    type Error = CodecError;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let Some(remaining_count) = self.remaining_count.checked_sub(1) else { return Ok(None) };
        self.remaining_count = remaining_count;
        seed.deserialize(&mut *self.decoder).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.remaining_count)
    }
}

impl<'de> de::MapAccess<'de> for Items<'de, '_> {
    type Error = CodecError;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    #[inline]
    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        seed.deserialize(&mut *self.decoder)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.remaining_count)
    }
}

/// The name and the payload of an enum variant.
struct Variant<'de, 'a>(&'a mut Decoder<'de>);

impl<'de> de::EnumAccess<'de> for Variant<'de, '_> {
    type Error = CodecError;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self)> {
        Ok((seed.deserialize(&mut *self.0)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'de, '_> {
    type Error = CodecError;

    fn unit_variant(self) -> Result<()> {
        Deserialize::deserialize(self.0)
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        seed.deserialize(self.0)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.0.deserialize_any(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &'static [&'static str], visitor: V) -> Result<V::Value> {
        self.0.deserialize_any(visitor)
    }
}
