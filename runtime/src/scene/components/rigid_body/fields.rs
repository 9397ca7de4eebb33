//! Converts between a [`RigidBody`] and its fields in a scene.

use crate::jsonc::{key, value_error};
use crate::limits::VALUE_BYTES;
use crate::scene::components::shorthand::{expand_scalar_rotation, with_z_in_2d};
use faset_gameplay::glam::Vec3;
use faset_gameplay::serialization::{self, ErrorTarget, PathSegment, Value, ValueError};
use faset_gameplay::{BodyType, Collider, Dimension, RigidBody, Shape};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// The default half extent, radius and half height, in meters.
const DEFAULT_SIZE: f32 = 0.5;
/// The keys that only some shapes accept. `half_extents` is not one, because Faset's editor writes it for every shape.
const SHAPE_SPECIFIC_KEYS: [&str; 4] = ["radius", "half_height", "points", "indices"];

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ShapeName {
    #[default]
    Box,
    Circle,
    Sphere,
    Capsule,
    Convex,
    Chain,
    Triangles,
}

impl ShapeName {
    /// Those of [`SHAPE_SPECIFIC_KEYS`] that this shape uses.
    fn used_keys(self) -> &'static [&'static str] {
        match self {
            Self::Box => &[],
            Self::Circle | Self::Sphere => &["radius"],
            Self::Capsule => &["radius", "half_height"],
            Self::Convex | Self::Chain => &["points"],
            Self::Triangles => &["points", "indices"],
        }
    }
}

/// Declares both structs with the collider keys. `#[serde(flatten)]` would hide those keys from the deserializer's
/// unknown-key check and from the schema.
macro_rules! define_fields {
    (
        body { $($body:ident: $body_type:ty),* }
        shape { $($shape:ident: $shape_type:ty),* }
        material { $($material:ident: $material_type:ty),* }
    ) => {
        #[derive(Default, Deserialize)]
        struct ColliderFields {
            $($shape: Option<$shape_type>,)*
            $($material: Option<$material_type>,)*
        }

        #[derive(Default, Deserialize)]
        pub(super) struct BodyFields {
            $($body: Option<$body_type>,)*
            mass: Option<f32>,
            $($shape: Option<$shape_type>,)*
            $($material: Option<$material_type>,)*
            colliders: Option<Vec<ColliderFields>>,
        }

        /// The keys of a collider, which are also valid on a body.
        pub(super) const COLLIDER_KEYS: &[&str] = &[$(stringify!($shape),)* $(stringify!($material)),*];

        impl BodyFields {
            /// The body without colliders, the collider keys that are set on the body, and the `colliders` list.
            fn into_parts(self) -> (RigidBody, ColliderFields, Option<Vec<ColliderFields>>) {
                let default = RigidBody::default();
                let body =
                    RigidBody { $($body: self.$body.unwrap_or(default.$body),)* mass: self.mass, colliders: Vec::new() };
                (body, ColliderFields { $($shape: self.$shape,)* $($material: self.$material),* }, self.colliders)
            }
        }

        impl ColliderFields {
            fn with_defaults(self, defaults: &Self) -> Self {
                Self {
                    $($shape: self.$shape.or_else(|| Option::clone(&defaults.$shape)),)*
                    $($material: self.$material.or(defaults.$material),)*
                }
            }

            fn apply_material(&self, collider: Collider) -> Collider {
                Collider { $($material: self.$material.unwrap_or(collider.$material),)* shape: collider.shape }
            }
        }
    };
}

define_fields! {
    body {
        body_type: BodyType, linear_velocity: Vec3, angular_velocity: Vec3, gravity_scale: f32, linear_damping: f32,
        angular_damping: f32, fixed_rotation: bool, bullet: bool, enabled: bool
    }
    shape {
        shape: ShapeName, half_extents: Vec3, radius: f32, half_height: f32, points: Vec<Vec3>, indices: Vec<[u32; 3]>
    }
    material {
        offset: Vec3, density: f32, friction: f32, restitution: f32, restitution_threshold: f32, category_bits: u64,
        mask_bits: u64, sensor: bool, one_way: bool
    }
}

impl ColliderFields {
    fn shape_name(&self) -> ShapeName {
        self.shape.unwrap_or_default()
    }

    fn into_collider(mut self, dimension: Dimension) -> Collider {
        let radius = self.radius.unwrap_or(DEFAULT_SIZE);
        let points = self.points.take().into_iter().flatten();
        let points: Vec<Vec3> = points.map(|point| with_z_in_2d(point, 0.0, dimension)).collect();
        let shape = match self.shape_name() {
            ShapeName::Box => {
                let half_extents = self.half_extents.unwrap_or(Vec3::splat(DEFAULT_SIZE));
                Shape::Box { half_extents: with_z_in_2d(half_extents, DEFAULT_SIZE, dimension) }
            }
            ShapeName::Circle | ShapeName::Sphere => Shape::Ball { radius },
            ShapeName::Capsule => Shape::Capsule { radius, half_height: self.half_height.unwrap_or(DEFAULT_SIZE) },
            ShapeName::Convex => Shape::Convex { points },
            ShapeName::Chain => Shape::Chain { points },
            ShapeName::Triangles => Shape::Triangles { points, indices: self.indices.take().unwrap_or_default() },
        };
        self.offset = self.offset.map(|offset| with_z_in_2d(offset, 0.0, dimension));
        self.apply_material(Collider::new(shape))
    }
}

/// Parses a body. An invalid field is reported in `errors` and takes its default.
pub(super) fn parse_body(fields: &Value, dimension: Dimension, errors: &mut Vec<ValueError>) -> RigidBody {
    let mut parsed = serialization::deserialize::<BodyFields>(&expand_shorthands(fields, dimension), dimension);
    // After an error the shape may be a default, which would make its keys look unused.
    let is_complete = parsed.errors.is_empty();
    errors.append(&mut parsed.errors);
    let (mut body, defaults, colliders) = parsed.value.unwrap_or_default().into_parts();
    body.linear_velocity = with_z_in_2d(body.linear_velocity, 0.0, dimension);
    let Some(colliders) = colliders else {
        if is_complete {
            check_shape_keys(fields, &[defaults.shape_name()], &[], dimension, errors);
        }
        body.colliders = vec![defaults.into_collider(dimension)];
        return body;
    };
    let default_count = defaults.points.as_ref().map_or(0, Vec::len) + defaults.indices.as_ref().map_or(0, Vec::len);
    if default_count.saturating_mul(colliders.len()) > VALUE_BYTES {
        errors.push(value_error([key("colliders")], "too many colliders share the body's `points`"));
        return RigidBody::default();
    }
    let colliders: Vec<_> = colliders.into_iter().map(|collider| collider.with_defaults(&defaults)).collect();
    if is_complete && let Some(Value::List(items)) = fields.get("colliders") {
        let shapes: Vec<_> = colliders.iter().map(ColliderFields::shape_name).collect();
        check_shape_keys(fields, &shapes, &[], dimension, errors);
        for (index, (item, shape)) in items.iter().zip(shapes).enumerate() {
            check_shape_keys(item, &[shape], &[key("colliders"), PathSegment::Index(index)], dimension, errors);
        }
    }
    body.colliders = colliders.into_iter().map(|collider| collider.into_collider(dimension)).collect();
    body
}

/// Expands a scalar 2D `angular_velocity`, and groups a flat list of `indices` into triples.
fn expand_shorthands(fields: &Value, dimension: Dimension) -> Cow<'_, Value> {
    let mut expanded = expand_scalar_rotation(fields, "angular_velocity", dimension);
    if let Some(Value::List(indices)) = fields.get("indices")
        && indices.first().is_some_and(|first| first.as_f64().is_some())
    {
        let triples = indices.chunks(3).map(|triple| Value::List(triple.to_vec())).collect();
        expanded.to_mut().set("indices", Value::List(triples));
    }
    if let Some(Value::List(items)) = fields.get("colliders")
        && items.iter().any(|item| item.get("indices").is_some())
    {
        let items = items.iter().map(|item| expand_shorthands(item, Dimension::Three).into_owned()).collect();
        expanded.to_mut().set("colliders", Value::List(items));
    }
    expanded
}

/// Rejects the other dimension's name for a ball, and the keys that none of `shapes` uses. `fields` is at `path`.
fn check_shape_keys(
    fields: &Value,
    shapes: &[ShapeName],
    path: &[PathSegment],
    dimension: Dimension,
    errors: &mut Vec<ValueError>,
) {
    let path_to = |name: &str| path.iter().cloned().chain([key(name)]);
    let (invalid, expected) = if dimension == Dimension::Two { ("sphere", "circle") } else { ("circle", "sphere") };
    if fields.get("shape").and_then(Value::as_str).is_some_and(|name| name.eq_ignore_ascii_case(invalid)) {
        let message = format_args!("a {}D scene has no {invalid}; write \"{expected}\"", dimension as u8);
        errors.push(value_error(path_to("shape"), message));
    }
    let Some(first_shape) = shapes.first() else { return };
    for name in SHAPE_SPECIFIC_KEYS {
        let is_set = fields.get(name).is_some_and(|value| *value != Value::Null);
        if is_set && !shapes.iter().any(|shape| shape.used_keys().contains(&name)) {
            let shape = Value::of(first_shape);
            let shape = shape.as_str().expect("a unit variant serializes as its name");
            let message = format_args!("the shape `{shape}` has no `{name}`; set `shape`");
            errors.push(ValueError { target: ErrorTarget::Key, ..value_error(path_to(name), message) });
        }
    }
}

/// Removes the keys that `shape` does not use. An invalid `shape` is treated as the default.
pub(super) fn remove_unused_shape_keys(fields: &mut Value, shape: &Value) {
    let shape = serialization::deserialize::<ShapeName>(shape, Dimension::Three).value.unwrap_or_default();
    for name in SHAPE_SPECIFIC_KEYS.iter().filter(|name| !shape.used_keys().contains(name)) {
        fields.remove(name);
    }
}

/// A body's fields in the scene format.
pub(super) fn format_body(body: &RigidBody, dimension: Dimension) -> Value {
    let mut fields = Value::of(body);
    fields.remove("colliders");
    if let [collider] = &body.colliders[..] {
        for (name, value) in format_collider(collider, dimension).fields() {
            fields.set(name, value.clone());
        }
    } else {
        let colliders = body.colliders.iter().map(|collider| format_collider(collider, dimension));
        fields.set("colliders", Value::List(colliders.collect()));
    }
    fields
}

fn format_collider(collider: &Collider, dimension: Dimension) -> Value {
    let shape_name = match collider.shape {
        Shape::Box { .. } => ShapeName::Box,
        Shape::Ball { .. } if dimension == Dimension::Two => ShapeName::Circle,
        Shape::Ball { .. } => ShapeName::Sphere,
        Shape::Capsule { .. } => ShapeName::Capsule,
        Shape::Convex { .. } => ShapeName::Convex,
        Shape::Chain { .. } => ShapeName::Chain,
        Shape::Triangles { .. } => ShapeName::Triangles,
    };
    let mut material = Value::of(collider);
    let shape = material.remove("shape").expect("a collider has a shape");
    let fields = shape.fields().flat_map(|(_, variant_fields)| variant_fields.fields()).chain(material.fields());
    let entries = fields.map(|(name, value)| (name.into(), value.clone()));
    Value::Map([("shape".into(), Value::of(&shape_name))].into_iter().chain(entries).collect())
}
