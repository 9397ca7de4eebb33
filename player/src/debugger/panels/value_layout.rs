//! Shows the 3D vectors and quaternions of a 2D game as pairs and angles.
//!
//! A trace value has no type, so its layout is inferred from its name and its content. No layout hides information: a
//! vector with an unexpected component is shown whole.

use faset_gameplay::Dimension;
use faset_gameplay::glam::Quat;
use serde_json::{Value, json};
use std::ops::Range;

const PLANAR_NAMES: [&str; 11] = [
    "velocity",
    "gravity",
    "impulse",
    "force",
    "shift",
    "point",
    "first_point",
    "second_point",
    "first_anchor",
    "second_anchor",
    "axis",
];
const ANGULAR_NAMES: [&str; 4] = ["rotation", "angular_velocity", "angular_impulse", "torque"];
/// A color also has four numbers, so only a field with one of these in its name counts as a quaternion.
const QUATERNION_WORDS: [&str; 6] = ["orientation", "rotation", "turn", "angle", "facing", "heading"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueLayout {
    Unchanged,
    /// The x and y of a vector.
    Planar,
    /// The z of a vector.
    Angular,
    /// A quaternion's angle about z, in radians.
    QuaternionAngle,
}

impl ValueLayout {
    pub fn infer(dimension: Dimension, name: &str, value: &Value) -> Self {
        match parse_floats(value).as_deref().filter(|_| dimension == Dimension::Two) {
            Some([_, _, 0.0]) if PLANAR_NAMES.contains(&name) => Self::Planar,
            Some([_, _, 1.0]) if name == "scale" => Self::Planar,
            Some([0.0, 0.0, _]) if ANGULAR_NAMES.contains(&name) => Self::Angular,
            Some(&[0.0, 0.0, z, w])
                if (z.hypot(w) - 1.0).abs() < 1e-3 && QUATERNION_WORDS.iter().any(|word| name.contains(word)) =>
            {
                Self::QuaternionAngle
            }
            _ => Self::Unchanged,
        }
    }

    /// The indices of the items that are shown as they are, of an array with `item_count` items.
    pub fn shown_indices(self, item_count: usize) -> Range<usize> {
        match self {
            Self::Unchanged => 0..item_count,
            Self::Planar => 0..2,
            Self::Angular => 2..3,
            Self::QuaternionAngle => 0..0,
        }
    }

    /// `value` is the one from which the layout was inferred.
    pub fn to_displayed(self, value: &Value) -> Value {
        match self {
            Self::Unchanged => value.clone(),
            Self::Planar => json!([value[0], value[1]]),
            Self::Angular => value[2].clone(),
            Self::QuaternionAngle => {
                let [z, w] = [2, 3].map(|index| value[index].as_f64().unwrap_or(0.0));
                json!((2.0 * z * w).atan2(w * w - z * z))
            }
        }
    }

    /// The inverse of [`Self::to_displayed`]. The hidden items are those of `original`.
    pub fn to_stored(self, displayed: Value, original: &Value) -> Value {
        match self {
            Self::Unchanged => displayed,
            Self::Planar => json!([displayed[0], displayed[1], original[2]]),
            Self::Angular => json!([original[0], original[1], displayed]),
            Self::QuaternionAngle => json!(Quat::from_rotation_z(displayed.as_f64().unwrap_or(0.0) as f32)),
        }
    }
}

fn parse_floats(value: &Value) -> Option<Vec<f64>> {
    let items = value.as_array().filter(|items| items.len() <= 4)?;
    items.iter().map(|item| item.as_f64().filter(|_| item.is_f64())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn display_2d(name: &str, value: Value) -> Value {
        ValueLayout::infer(Dimension::Two, name, &value).to_displayed(&value)
    }

    #[test]
    fn a_2d_game_shows_pairs_and_angles_but_not_for_a_color_or_an_unexpected_component() {
        assert_eq!(display_2d("velocity", json!([1.0, 2.0, 0.0])), json!([1.0, 2.0]));
        assert_eq!(display_2d("rotation", json!([0.0, 0.0, 1.5])), json!(1.5));
        assert_eq!(display_2d("turn", json!([0.0, 0.0, 0.0, 1.0])), json!(0.0));
        assert_eq!(display_2d("color", json!([0.0, 0.0, 0.0, 1.0])), json!([0.0, 0.0, 0.0, 1.0]));
        assert_eq!(display_2d("rotation", json!([1.0, 0.0, 1.5])), json!([1.0, 0.0, 1.5]));
        assert_eq!(ValueLayout::infer(Dimension::Three, "rotation", &json!([0.0, 0.0, 1.5])), ValueLayout::Unchanged);
    }

    #[test]
    fn an_edited_value_is_displayed_as_it_was_typed() {
        let cases = [
            ("scale", json!([1.0, 1.0, 1.0]), json!([2.0, 3.0])),
            ("rotation", json!([0.0, 0.0, 0.0]), json!(0.5)),
            ("orientation", json!([0.0, 0.0, 0.0, 1.0]), json!(-2.5)),
        ];
        for (name, original, typed) in cases {
            let stored = ValueLayout::infer(Dimension::Two, name, &original).to_stored(typed.clone(), &original);
            assert_eq!(stored.as_array().unwrap().len(), original.as_array().unwrap().len());
            let displayed = display_2d(name, stored);
            let error = displayed.as_f64().zip(typed.as_f64()).map(|(displayed, typed)| (displayed - typed).abs());
            assert!(displayed == typed || error.is_some_and(|error| error < 1e-6), "{name}: {displayed}");
        }
    }
}
