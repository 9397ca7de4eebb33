//! The physical controls that a scene can bind.

use faset_gameplay::serialization::UnknownName;
use serde::{Deserialize, Deserializer, de};
use std::fmt;
use std::str::FromStr;

macro_rules! input_sources {
    (@name $variant:ident) => { stringify!($variant) };
    (@name $variant:ident $name:literal) => { $name };
    ($($variant:ident $(= $name:literal)?),* $(,)?) => {
        /// A key or a mouse button. The player maps each variant to a window event in an exhaustive match.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[expect(missing_docs, reason = "each variant is named after its control")]
        pub enum InputSource {
            $($variant),*
        }

        impl InputSource {
            /// Every source.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in scenes.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => input_sources!(@name $variant $($name)?)),*
                }
            }
        }
    };
}

input_sources! {
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Digit0 = "0", Digit1 = "1", Digit2 = "2", Digit3 = "3", Digit4 = "4",
    Digit5 = "5", Digit6 = "6", Digit7 = "7", Digit8 = "8", Digit9 = "9",
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    Left, Right, Up, Down, Space, Enter, Tab, Escape, Backspace, Delete, Insert, Home, End, PageUp, PageDown,
    LeftShift, RightShift, LeftControl, RightControl, LeftAlt, RightAlt, Comma, Period, Minus, Equal, Slash,
    MouseLeft, MouseRight, MouseMiddle,
}

impl fmt::Display for InputSource {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// Parses a name in any letter case.
impl FromStr for InputSource {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let sources = || Self::ALL.iter().copied();
        let source = sources().find(|source| source.name().eq_ignore_ascii_case(name));
        source.ok_or_else(|| UnknownName::new("key", name, sources().map(Self::name)))
    }
}

impl<'de> Deserialize<'de> for InputSource {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
