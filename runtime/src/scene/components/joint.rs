//! `faset.joint`.

use super::descriptor::{ComponentDescriptor, EntityContext};
use super::shorthand::with_z_in_2d;
use crate::limits::{MAGNITUDE, MASS};
use crate::scene::validator::{Validator, format_number};
use faset_gameplay::JointKind::{Ball, Hinge, Rope, Slider, Spring};
use faset_gameplay::glam::Vec3;
use faset_gameplay::serialization::Value;
use faset_gameplay::{Component, Dimension, Entity, Joint};

/// The maximum magnitude of a hinge limit, in radians: π, with a margin for a value that was rounded up.
const MAX_HINGE_LIMIT: f32 = 3.15;

impl ComponentDescriptor for Joint {
    const REQUIRED_FIELDS: &[&str] = &["first"];
    const READ_ONLY_FIELDS: &[&str] = &["first", "second"];

    fn validate(&self, validator: &mut Validator, entity: EntityContext) {
        if self.first == Entity::NONE {
            validator.reject("first", "a joint needs the id of a body");
        } else if self.second == Some(self.first) {
            validator.reject("second", "a joint cannot connect a body to itself");
        }
        if self.kind == Ball && entity.dimension == Dimension::Two {
            validator.reject("kind", "a 2D scene has no ball joint; write \"hinge\"");
        }
        validator.require_magnitude("position", entity.transform.position.to_array());
        reject_unused_fields(self, validator);

        validator.require_magnitude("first_anchor", self.first_anchor.to_array());
        validator.require_range("length", self.length, 0.0..=MAGNITUDE);
        let max_limit = if self.kind == Hinge { MAX_HINGE_LIMIT } else { MAGNITUDE };
        if let Some([lower, upper]) = self.limits
            && validator.require_range("limits", [lower, upper], -max_limit..=max_limit)
            && lower > upper
        {
            let [lower, upper] = [lower, upper].map(format_number);
            validator.reject("limits", format_args!("`limits[0]` ({lower}) must not exceed `limits[1]` ({upper})"));
        }
        validator.require_magnitude("motor_speed", self.motor_speed);
        validator.require_non_negative("motor_max_force", self.motor_max_force);
        validator.require_magnitude("target", [self.target]);
        validator.require_range("stiffness", [self.stiffness], 0.0..=*MASS.end());
        validator.require_range("damping", [self.damping], 0.0..=*MASS.end());
        validator.require_positive("break_force", self.break_force);
    }

    fn normalize(&mut self, dimension: Dimension) {
        self.first_anchor = with_z_in_2d(self.first_anchor, 0.0, dimension);
    }

    fn map_references(&self, map: &dyn Fn(Entity) -> Entity) -> Option<Component> {
        let second = self.second.map(map).filter(|&second| second != Entity::NONE);
        Some(Self { first: map(self.first), second, ..self.clone() }.into())
    }
}

/// Rejects the fields that are set and that the joint's `kind` would ignore.
fn reject_unused_fields(joint: &Joint, validator: &mut Validator) {
    let (has_length, has_axis) = (matches!(joint.kind, Rope | Spring), matches!(joint.kind, Hinge | Slider));
    let has_spring = has_axis || joint.kind == Spring;
    for (field, is_set, is_used) in [
        ("first_anchor", joint.first_anchor != Vec3::ZERO, has_length),
        ("length", joint.length.is_some(), has_length),
        ("limits", joint.limits.is_some(), has_axis),
        ("motor_speed", joint.motor_speed.is_some(), has_axis),
        ("motor_max_force", joint.motor_max_force.is_some(), has_axis),
        ("target", joint.target != 0.0, has_axis),
        ("stiffness", joint.stiffness != 0.0, has_spring),
        ("damping", joint.damping != 0.0, has_spring),
    ] {
        if is_set && !is_used {
            let kind = Value::of(&joint.kind);
            let kind = kind.as_str().expect("a unit variant serializes as its name");
            validator.reject(field, format_args!("a {kind} joint does not use this field; set `kind`"));
        }
    }
}
