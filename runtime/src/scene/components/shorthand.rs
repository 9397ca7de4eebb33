//! The shorter forms that vectors have in 2D scenes.

use faset_gameplay::Dimension;
use faset_gameplay::glam::Vec3;
use faset_gameplay::serialization::Value;
use std::borrow::Cow;

/// In 2D, replaces the unused z, so that a vector written with two numbers equals one written with three.
pub(in crate::scene) fn with_z_in_2d(vector: Vec3, z: f32, dimension: Dimension) -> Vec3 {
    if dimension == Dimension::Two { vector.with_z(z) } else { vector }
}

/// In 2D, expands `field` from one number to a rotation about Z: `[0, 0, number]`.
pub(super) fn expand_scalar_rotation<'a>(fields: &'a Value, field: &str, dimension: Dimension) -> Cow<'a, Value> {
    let mut expanded = Cow::Borrowed(fields);
    if dimension == Dimension::Two
        && let Some(angle) = fields.get(field).filter(|angle| angle.as_f64().is_some())
    {
        expanded.to_mut().set(field, Value::List(vec![Value::Unsigned(0), Value::Unsigned(0), angle.clone()]));
    }
    expanded
}
