//! The errors of encoding and decoding.

use super::MAX_STATE_DEPTH;
use std::fmt;

#[derive(Debug, PartialEq, Eq)]
pub enum CodecError {
    TooDeep,
    /// The output exceeds the limit of [`Encoder::with_max_bytes`](super::Encoder::with_max_bytes).
    TooLarge,
    /// The input is truncated, or is not the output of the encoder.
    Malformed,
    /// `Deserialize` left a part of the input unread.
    UnreadInput,
    /// A message from a `Serialize` or a `Deserialize` implementation.
    Custom(Box<str>),
}

impl fmt::Display for CodecError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooDeep => write!(
                formatter,
                "the value is nested more than {MAX_STATE_DEPTH} levels deep; store its nodes in a `Vec`"
            ),
            Self::TooLarge => formatter.write_str("the encoded value exceeds the size limit"),
            Self::Malformed => formatter.write_str("the encoded value is malformed"),
            Self::UnreadInput => formatter.write_str("`Deserialize` read less than `Serialize` wrote"),
            Self::Custom(message) => formatter.write_str(message),
        }
    }
}

impl std::error::Error for CodecError {}

impl serde::ser::Error for CodecError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Custom(message.to_string().into())
    }
}

impl serde::de::Error for CodecError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Custom(message.to_string().into())
    }
}
