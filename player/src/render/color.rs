//! Converts gameplay's colors, whose channels may have any value, to those that the shaders take.

use faset_gameplay::Color;

/// Limits each channel to the range 0 to 1. NaN becomes 0.
#[inline]
pub(super) fn clamp_color(color: Color) -> Color {
    let [red, green, blue, alpha] = color.to_array().map(|channel| if channel > 0.0 { channel.min(1.0) } else { 0.0 });
    Color(red, green, blue, alpha)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn channels_out_of_range_are_clamped_and_nan_becomes_zero() {
        assert_eq!(clamp_color(Color(f32::NAN, 7.0, 0.25, -0.003)), Color(0.0, 1.0, 0.25, 0.0));
    }
}
