//! Converts a [`Value`] to a number without a silent loss of range or precision.

use super::error::{Error, ErrorKind, Result};
use crate::serialization::value::Value;
use std::str::FromStr;

/// From this magnitude upward, an `f64` cannot represent every integer.
const MIN_INEXACT_INTEGER: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
/// The bits of an `f64`'s significand that an `f32` lacks.
const DISCARDED_BITS: u64 = 0x1fff_ffff;
/// The value of those bits in an `f64` that is exactly halfway between two `f32` values.
const HALFWAY_BITS: u64 = 0x1000_0000;

/// Reads an integer from `min` to `max`.
///
/// A decimal string is accepted if `is_key`, because JSON keys are strings, and for a number that needs more than 64
/// bits, which JSON and MessagePack cannot represent.
pub fn read_integer<T>(value: &Value, is_key: bool, min: i128, max: u128) -> Result<T>
where
    T: TryFrom<i128> + FromStr,
{
    let number = match (value, value.as_f64()) {
        (Value::Unsigned(number), _) => i128::from(*number),
        (Value::Negative(number), _) => i128::from(*number),
        (_, Some(number)) if number.abs() >= MIN_INEXACT_INTEGER => {
            return Err(ErrorKind::InexactInteger { number, min, max }.into());
        }
        (_, Some(number)) if number.fract() == 0.0 => number as i128,
        (Value::Text(digits), _) if is_integer(digits) && (is_key || exceeds_64_bits(digits)) => {
            return digits
                .parse()
                .map_err(|_| ErrorKind::IntegerOutOfRange { digits: digits.clone(), min, max }.into());
        }
        _ => return Err(Error::from_mismatch("an integer", value)),
    };
    number.try_into().map_err(|_| ErrorKind::IntegerOutOfRange { digits: number.to_string(), min, max }.into())
}

fn is_integer(text: &str) -> bool {
    text.parse::<i128>().is_ok() || text.parse::<u128>().is_ok()
}

fn exceeds_64_bits(digits: &str) -> bool {
    digits.parse::<i64>().is_err() && digits.parse::<u64>().is_err()
}

/// Reads a number. JSON has no infinities, so they are written as the strings `"inf"` and `"-inf"`.
pub fn read_f64(value: &Value) -> Result<f64> {
    match (value.as_f64(), value.as_str()) {
        (Some(number), _) => Ok(number),
        (_, Some("inf")) => Ok(f64::INFINITY),
        (_, Some("-inf")) => Ok(f64::NEG_INFINITY),
        _ => Err(Error::from_mismatch("a number", value)),
    }
}

pub fn read_f32(value: &Value) -> Result<f32> {
    // A conversion to `f64` and back may change the bits of a NaN.
    if let Value::F32(number) = value {
        return Ok(*number);
    }
    let double = read_f64(value)?;
    // Rounding decimal to `f64` to `f32` can differ from rounding directly if the `f64` is a tie.
    // Reparse the digits then.
    let is_halfway = double.to_bits() & DISCARDED_BITS == HALFWAY_BITS;
    let single = if is_halfway && let Ok(single) = double.to_string().parse() { single } else { double as f32 };
    if double.is_finite() && !single.is_finite() {
        return Err(ErrorKind::FloatOverflow(double).into());
    }
    Ok(single)
}
