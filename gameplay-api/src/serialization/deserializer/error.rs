//! The error that ends one deserialization attempt, and its location in the input.

use crate::serialization::error::PathSegment;
use crate::serialization::unknown_name::UnknownName;
use crate::serialization::value::Value;
use serde::de;
use std::fmt;

/// The maximum number of characters of an unexpected string that a message quotes.
const MAX_QUOTED_CHARS: usize = 60;

pub type Result<T> = std::result::Result<T, Error>;

/// The path to the current value, as a linked list on the stack, so that valid input allocates no paths.
pub enum Path<'a> {
    Root,
    Key(&'a Path<'a>, &'a str),
    Index(&'a Path<'a>, usize),
}

impl Path<'_> {
    pub fn to_segments(&self) -> Vec<PathSegment> {
        let (parent, segment) = match *self {
            Self::Root => return Vec::new(),
            Self::Key(parent, key) => (parent, PathSegment::Key(key.to_owned())),
            Self::Index(parent, index) => (parent, PathSegment::Index(index)),
        };
        let mut segments = parent.to_segments();
        segments.push(segment);
        segments
    }
}

/// Identifies a map entry by the address of its value, which is the same in every attempt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FieldId(usize);

impl FieldId {
    pub fn from_value(value: &Value) -> Self {
        Self(std::ptr::from_ref(value).addr())
    }
}

/// The cause of an error. It is converted to a string in [`ValueError`](crate::serialization::ValueError), which
/// crosses the ABI.
#[derive(Debug)]
pub enum ErrorKind {
    TypeMismatch {
        expected: String,
        found: String,
    },
    /// A number or a boolean was written as a string.
    QuotedLiteral {
        expected: String,
        text: String,
    },
    IntegerOutOfRange {
        digits: String,
        min: i128,
        max: u128,
    },
    /// An integer was parsed as a float that is too large to represent it exactly.
    InexactInteger {
        number: f64,
        min: i128,
        max: u128,
    },
    FloatOverflow(f64),
    /// An option or a newtype contains only itself, so it cannot hold the value.
    EndlessRecursion,
    MissingField(&'static str),
    DuplicateKey(String),
    UnknownName(UnknownName),
    /// A message from a `Deserialize` implementation.
    Custom(String),
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TypeMismatch { expected, found } => write!(formatter, "expected {expected}, found {found}"),
            Self::QuotedLiteral { expected, text } => {
                write!(formatter, "expected {expected}, found the string {text:?}; leave out the quotes")
            }
            Self::IntegerOutOfRange { digits, min, max } => {
                write!(formatter, "expected an integer from {min} to {max}, found {digits}")
            }
            Self::InexactInteger { number, min, max } => {
                let advice = if *max > u64::MAX.into() { ", in quotes if it needs more than 64 bits" } else { "" };
                write!(
                    formatter,
                    "{number:e} has lost digits as a float; write all digits of an integer from {min} to {max}{advice}"
                )
            }
            Self::EndlessRecursion => formatter.write_str("expected null, since the type contains only itself"),
            Self::FloatOverflow(number) => {
                write!(formatter, "{number:e} is too large: the maximum magnitude is {:e}", f32::MAX)
            }
            Self::MissingField(name) => write!(formatter, "`{name}` is missing"),
            Self::DuplicateKey(name) => write!(formatter, "`{}` is given twice", name.escape_debug()),
            Self::UnknownName(error) => error.fmt(formatter),
            Self::Custom(message) => formatter.write_str(message),
        }
    }
}

/// Boxed to keep the `Result` of every visitor call small.
#[derive(Debug)]
pub struct Error(Box<ErrorData>);

#[derive(Debug)]
pub struct ErrorData {
    pub kind: ErrorKind,
    /// The path to the innermost list element or map entry that contains the error.
    pub path: Option<Vec<PathSegment>>,
    /// The innermost map entry that contains the error, which the next attempt excludes.
    pub field: Option<FieldId>,
    /// Whether a required field is missing only because an earlier attempt reported and excluded it.
    pub is_caused_by_exclusion: bool,
    /// Whether the error has propagated out of a struct, so that it does not concern the next struct's fields.
    has_left_struct: bool,
}

impl Error {
    /// Creates the error for a `found` value of the wrong type. `expected` is a noun phrase, such as "a number".
    #[cold]
    pub fn from_mismatch(expected: impl Into<String>, found: &Value) -> Self {
        let expected = expected.into();
        let found = match found {
            Value::Null => "null".to_owned(),
            Value::Bool(value) => value.to_string(),
            Value::Unsigned(number) => format!("the number {number}"),
            Value::Negative(number) => format!("the number {number}"),
            Value::F32(number) => format!("the number {:?}", f64::from(*number)),
            Value::F64(number) => format!("the number {number:?}"),
            Value::Text(text) if text.trim().parse::<f64>().is_ok() || text == "true" || text == "false" => {
                return ErrorKind::QuotedLiteral { expected, text: text.clone() }.into();
            }
            Value::Text(text) => format!("the string {:?}", text.chars().take(MAX_QUOTED_CHARS).collect::<String>()),
            Value::Bytes(_) if found.as_wrapped_null().is_some() => "null".to_owned(),
            Value::Bytes(_) => "bytes".to_owned(),
            Value::Entity(_) => "an entity".to_owned(),
            Value::List(items) => format!("a list of length {}", items.len()),
            Value::Map(_) => "an object".to_owned(),
        };
        ErrorKind::TypeMismatch { expected, found }.into()
    }

    /// Sets the path, unless a deeper level has set it.
    pub fn with_path(mut self, path: &Path) -> Self {
        self.0.path.get_or_insert_with(|| path.to_segments());
        self
    }

    /// Sets the field to exclude, unless a deeper level has set it.
    pub fn with_field(mut self, field: FieldId) -> Self {
        self.0.field.get_or_insert(field);
        self
    }

    /// Propagates the error out of the struct that was read from `input`.
    pub fn leave_struct(mut self, input: &Value) -> Self {
        if let ErrorKind::MissingField(name) = self.0.kind
            && !self.0.has_left_struct
        {
            self.0.is_caused_by_exclusion = input.get(name).is_some();
        }
        self.0.has_left_struct = true;
        self
    }

    pub fn into_data(self) -> ErrorData {
        *self.0
    }
}

impl From<ErrorKind> for Error {
    #[cold]
    fn from(kind: ErrorKind) -> Self {
        let data = ErrorData { kind, path: None, field: None, is_caused_by_exclusion: false, has_left_struct: false };
        Self(Box::new(data))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.kind.fmt(formatter)
    }
}

impl std::error::Error for Error {}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        ErrorKind::Custom(message.to_string()).into()
    }

    fn missing_field(name: &'static str) -> Self {
        ErrorKind::MissingField(name).into()
    }
}
