//! The components that only affect rendering.

use super::descriptor::{ComponentDescriptor, EntityContext};
use crate::project_path::{normalize_path, validate_path};
use crate::scene::validator::Validator;
use faset_gameplay::serialization::UnknownName;
use faset_gameplay::{Camera, Circle, Color, Dimension, Light, LightKind, Mesh, Sprite, Text};

const BUILTIN_ASSET_PREFIX: &str = "builtin:";
const BUILTIN_MESHES: [&str; 2] = ["builtin:cube", "builtin:plane"];

impl ComponentDescriptor for Sprite {
    fn validate(&self, validator: &mut Validator, _: EntityContext) {
        validate_color(validator, self.color);
        validator.require_non_negative("size", self.size.to_array());
        validate_asset_path(validator, "texture", &self.texture);
        validator.require_range("region", self.region.to_array(), 0.0..=1.0);
        validator.require_positive("tiling", self.tiling.to_array());
        validator.require_range("frames", self.frames.iter().flat_map(|frame| frame.to_array()), 0.0..=1.0);
        validator.require_non_negative("fps", [self.fps]);
    }

    fn normalize(&mut self, _: Dimension) {
        normalize_asset_path(&mut self.texture);
    }

    fn asset_path(&self) -> Option<&str> {
        (!self.texture.is_empty()).then_some(&self.texture)
    }
}

impl ComponentDescriptor for Circle {
    fn validate(&self, validator: &mut Validator, _: EntityContext) {
        validate_color(validator, self.color);
        validator.require_range("thickness", [self.thickness], 0.0..=1.0);
        validator.require_range("fade", [self.fade], 0.0..=1.0);
    }
}

impl ComponentDescriptor for Text {
    fn validate(&self, validator: &mut Validator, _: EntityContext) {
        validate_color(validator, self.color);
        validator.require_non_negative("size", [self.size]);
    }
}

impl ComponentDescriptor for Mesh {
    fn validate(&self, validator: &mut Validator, _: EntityContext) {
        validate_color(validator, self.color);
        if !self.asset.starts_with(BUILTIN_ASSET_PREFIX) {
            validate_asset_path(validator, "asset", &self.asset);
        } else if !BUILTIN_MESHES.contains(&self.asset.as_str()) {
            validator.reject("asset", UnknownName::new("mesh", &self.asset, BUILTIN_MESHES));
        }
    }

    fn normalize(&mut self, _: Dimension) {
        normalize_asset_path(&mut self.asset);
    }

    fn asset_path(&self) -> Option<&str> {
        (!self.asset.is_empty() && !self.asset.starts_with(BUILTIN_ASSET_PREFIX)).then_some(&self.asset)
    }
}

impl ComponentDescriptor for Camera {
    fn validate(&self, validator: &mut Validator, _: EntityContext) {
        validator.require("fov", [self.fov], "degrees above 0 and below 180", |fov| fov > 0.0 && fov < 180.0);
        if validator.require_positive("near", [self.near]) {
            validator.require("far", [self.far], "a number above `near`", |far| far > self.near);
        }
        validator.require_positive("height", [self.height]);
        validator.require_non_negative("width", [self.width]);
    }
}

impl ComponentDescriptor for Light {
    fn validate(&self, validator: &mut Validator, _: EntityContext) {
        validate_color(validator, self.color);
        validator.require_non_negative("intensity", [self.intensity]);
        validator.require_non_negative("range", [self.range]);
        let is_inner_valid = validator.require_range("inner_angle", [self.inner_angle], 0.0..=std::f32::consts::PI);
        let is_outer_valid = validator.require_range("outer_angle", [self.outer_angle], 0.0..=std::f32::consts::PI);
        if is_inner_valid && is_outer_valid && self.kind == LightKind::Spot {
            validator
                .require("inner_angle", [self.inner_angle], "at most `outer_angle`", |inner| inner <= self.outer_angle);
        }
    }
}

/// Channels are clamped when they are drawn, so a fade may overshoot.
fn validate_color(validator: &mut Validator, color: Color) {
    validator.require("color", color.to_array(), "finite numbers", f32::is_finite);
}

fn validate_asset_path(validator: &mut Validator, field: &str, path: &str) {
    if let Err(error) = validate_path(path) {
        validator.reject(field, error);
    }
}

/// An invalid path is left unchanged, for validation to report.
fn normalize_asset_path(path: &mut String) {
    if let Ok(normalized) = normalize_path(path) {
        *path = normalized;
    }
}
