//! The `serde::Serializer` that writes MessagePack.

use super::error::CodecError;
use super::{EXTENSION_MARKER, MAX_STATE_DEPTH, MAX_WRAPPER_DEPTH, NULL_MARKER, WRAPPED_NULL_TYPE};
use rmp::Marker;
use rmp::encode::{self, ValueWriteError};
use serde::ser::{self, Serialize, Serializer};

type Result<T = ()> = std::result::Result<T, CodecError>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Structs are arrays, and the depth has no limit. It is for this crate's types, which are not recursive.
    Compact,
    /// Structs are maps.
    Named,
    /// Like `Named`, but a `HashSet` is a map without values, since the order of map entries is not compared.
    Comparable,
}

pub struct Encoder<'a> {
    output: &'a mut Vec<u8>,
    format: Format,
    max_bytes: usize,
    /// The number of further containers that may be nested.
    remaining_depth: usize,
    /// The number of further options and newtypes that may be nested.
    remaining_wrapper_depth: usize,
}

impl<'a> Encoder<'a> {
    /// Creates an encoder that appends to `output`.
    #[inline]
    pub fn new(output: &'a mut Vec<u8>, format: Format) -> Self {
        let (remaining_depth, remaining_wrapper_depth) = match format {
            Format::Compact => (usize::MAX, usize::MAX),
            Format::Named | Format::Comparable => (MAX_STATE_DEPTH, MAX_WRAPPER_DEPTH),
        };
        Self { output, format, max_bytes: usize::MAX, remaining_depth, remaining_wrapper_depth }
    }

    /// Makes encoding stop with [`CodecError::TooLarge`] after the item with which the output exceeds `max_bytes`.
    pub fn with_max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    pub fn encode(mut self, data: &impl Serialize) -> Result {
        data.serialize(&mut self)
    }

    fn write_wrapped(&mut self, value: &(impl Serialize + ?Sized)) -> Result {
        self.remaining_wrapper_depth = self.remaining_wrapper_depth.checked_sub(1).ok_or(CodecError::TooDeep)?;
        value.serialize(&mut *self)?;
        self.remaining_wrapper_depth += 1;
        Ok(())
    }

    /// Starts the map from a variant's name to its payload, and returns the remaining depth outside it.
    #[inline]
    fn begin_variant(&mut self, name: &str) -> Result<usize> {
        let outer_depth = self.enter_container()?;
        write_header(self.output, Kind::Map, 1)?;
        self.serialize_str(name)?;
        Ok(outer_depth)
    }

    #[inline]
    fn begin_container<'b>(&'b mut self, kind: Kind, declared_length: usize) -> Result<Container<'a, 'b>> {
        let outer_depth = self.enter_container()?;
        let header_start = self.output.len();
        write_header(self.output, kind, declared_length)?;
        let header = header_start..self.output.len();
        Ok(Container { encoder: self, kind, header, declared_length, length: 0, outer_depth })
    }

    /// Returns the remaining depth outside the container.
    #[inline]
    fn enter_container(&mut self) -> Result<usize> {
        let outer_depth = self.remaining_depth;
        self.remaining_depth = outer_depth.checked_sub(1).ok_or(CodecError::TooDeep)?;
        Ok(outer_depth)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Array,
    Map,
}

#[inline]
fn write_header(output: &mut Vec<u8>, kind: Kind, length: usize) -> Result {
    let length = u32::try_from(length).map_err(|_| CodecError::TooLarge)?;
    convert_result(match kind {
        Kind::Array => encode::write_array_len(output, length),
        Kind::Map => encode::write_map_len(output, length),
    })
}

/// Writing to a `Vec` can fail only for lack of memory.
#[inline]
fn convert_result<T>(result: std::result::Result<T, ValueWriteError>) -> Result {
    result.map(drop).map_err(|_| CodecError::TooLarge)
}

macro_rules! serialize_scalars {
    ($($method:ident($type:ty) => $write:ident;)*) => {
        $(#[inline]
        fn $method(self, value: $type) -> Result {
            convert_result(encode::$write(self.output, value.into()))
        })*
    };
}

impl<'a, 'b> Serializer for &'b mut Encoder<'a> {
    type Ok = ();
    type Error = CodecError;
    type SerializeSeq = Container<'a, 'b>;
    type SerializeTuple = Container<'a, 'b>;
    type SerializeTupleStruct = Container<'a, 'b>;
    type SerializeTupleVariant = Container<'a, 'b>;
    type SerializeMap = Container<'a, 'b>;
    type SerializeStruct = Container<'a, 'b>;
    type SerializeStructVariant = Container<'a, 'b>;

    serialize_scalars! {
        serialize_u8(u8) => write_uint;
        serialize_u16(u16) => write_uint;
        serialize_u32(u32) => write_uint;
        serialize_u64(u64) => write_uint;
        serialize_i8(i8) => write_sint;
        serialize_i16(i16) => write_sint;
        serialize_i32(i32) => write_sint;
        serialize_i64(i64) => write_sint;
        serialize_f32(f32) => write_f32;
        serialize_f64(f64) => write_f64;
        serialize_str(&str) => write_str;
        serialize_bytes(&[u8]) => write_bin;
    }

    fn serialize_u128(self, number: u128) -> Result {
        match number.try_into() {
            Ok(number) => self.serialize_u64(number),
            Err(_) => self.collect_str(&number),
        }
    }

    fn serialize_i128(self, number: i128) -> Result {
        match (number.try_into(), number.try_into()) {
            (Ok(number), _) => self.serialize_u128(number),
            (_, Ok(number)) => self.serialize_i64(number),
            _ => self.collect_str(&number),
        }
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Result {
        self.output.push(if value { Marker::True } else { Marker::False }.to_u8());
        Ok(())
    }

    fn serialize_char(self, character: char) -> Result {
        self.serialize_str(character.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    fn serialize_unit(self) -> Result {
        self.output.push(NULL_MARKER);
        Ok(())
    }

    #[inline]
    fn serialize_none(self) -> Result {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        let start = self.output.len();
        self.write_wrapped(value)?;
        match &mut self.output[start..] {
            [marker @ NULL_MARKER] => {
                *marker = EXTENSION_MARKER;
                self.output.extend([WRAPPED_NULL_TYPE, 1]);
            }
            [EXTENSION_MARKER, _, some_count] => *some_count = some_count.saturating_add(1),
            _ => {}
        }
        Ok(())
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result {
        self.begin_container(Kind::Array, 0)?.finish()
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, _: u32, name: &'static str) -> Result {
        self.serialize_str(name)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Result {
        self.write_wrapped(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Result {
        let outer_depth = self.begin_variant(name)?;
        value.serialize(&mut *self)?;
        self.remaining_depth = outer_depth;
        Ok(())
    }

    #[inline]
    fn serialize_seq(self, length: Option<usize>) -> Result<Container<'a, 'b>> {
        self.begin_container(Kind::Array, length.unwrap_or(0))
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result {
        // Serde does not distinguish a set from a list.
        let is_unordered = self.format == Format::Comparable && std::any::type_name::<I>().contains("::HashSet<");
        let items = items.into_iter();
        let mut container =
            self.begin_container(if is_unordered { Kind::Map } else { Kind::Array }, items.size_hint().0)?;
        for item in items {
            container.write_item(&item)?;
            if is_unordered {
                container.encoder.serialize_unit()?;
            }
        }
        container.finish()
    }

    #[inline]
    fn serialize_tuple(self, length: usize) -> Result<Container<'a, 'b>> {
        self.begin_container(Kind::Array, length)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &'static str, length: usize) -> Result<Container<'a, 'b>> {
        self.begin_container(Kind::Array, length)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        length: usize,
    ) -> Result<Container<'a, 'b>> {
        let outer_depth = self.begin_variant(name)?;
        Ok(Container { outer_depth, ..self.serialize_tuple(length)? })
    }

    #[inline]
    fn serialize_map(self, length: Option<usize>) -> Result<Container<'a, 'b>> {
        self.begin_container(Kind::Map, length.unwrap_or(0))
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, length: usize) -> Result<Container<'a, 'b>> {
        self.begin_container(if self.format == Format::Compact { Kind::Array } else { Kind::Map }, length)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        length: usize,
    ) -> Result<Container<'a, 'b>> {
        let outer_depth = self.begin_variant(name)?;
        Ok(Container { outer_depth, ..self.serialize_struct(name, length)? })
    }
}

/// An array or a map that is being written.
pub struct Container<'a, 'b> {
    encoder: &'b mut Encoder<'a>,
    kind: Kind,
    /// The position of the header in the output.
    header: std::ops::Range<usize>,
    /// The length in the header.
    declared_length: usize,
    /// The number of elements or entries so far.
    length: usize,
    /// The encoder's remaining depth after the container.
    outer_depth: usize,
}

impl Container<'_, '_> {
    /// Writes one part of an element or an entry.
    #[inline]
    fn write_part(&mut self, part: &(impl Serialize + ?Sized)) -> Result {
        part.serialize(&mut *self.encoder)?;
        if self.encoder.output.len() > self.encoder.max_bytes { Err(CodecError::TooLarge) } else { Ok(()) }
    }

    #[inline]
    fn write_item(&mut self, item: &(impl Serialize + ?Sized)) -> Result {
        self.length += 1;
        self.write_part(item)
    }

    #[inline]
    fn write_field(&mut self, name: &str, value: &(impl Serialize + ?Sized)) -> Result {
        if self.kind == Kind::Map {
            self.encoder.serialize_str(name)?;
        }
        self.write_item(value)
    }

    #[inline]
    fn finish(self) -> Result {
        self.encoder.remaining_depth = self.outer_depth;
        if self.length == self.declared_length { Ok(()) } else { self.rewrite_header() }
    }

    #[cold]
    fn rewrite_header(self) -> Result {
        let mut header = Vec::new();
        write_header(&mut header, self.kind, self.length)?;
        self.encoder.output.splice(self.header, header);
        Ok(())
    }
}

macro_rules! impl_container_traits {
    ($($trait:ident { $($method:ident($($name:ident)?) => $write:ident),* })*) => {
        $(impl ser::$trait for Container<'_, '_> {
            type Ok = ();
            type Error = CodecError;

            $(#[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result {
                self.$write($($name,)? value)
            })*

            #[inline]
            fn end(self) -> Result {
                self.finish()
            }
        })*
    };
}

impl_container_traits! {
    SerializeSeq { serialize_element() => write_item }
    SerializeTuple { serialize_element() => write_item }
    SerializeTupleStruct { serialize_field() => write_item }
    SerializeTupleVariant { serialize_field() => write_item }
    SerializeMap { serialize_key() => write_item, serialize_value() => write_part }
    SerializeStruct { serialize_field(name) => write_field }
    SerializeStructVariant { serialize_field(name) => write_field }
}
