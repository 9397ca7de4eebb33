//! Validates the values that gameplay and edits supply, so that physics can assume that they are valid.

use super::error::{Result, WorldError};
use super::record::Record;
use crate::jsonc::ValueErrors;
use crate::limits::MAGNITUDE;
use crate::scene::{self, EntityContext};
use faset_gameplay::glam::{Quat, Vec3};
use faset_gameplay::{Component, Dimension, Pose, Transform};

/// The x and y that a 2D orientation's quaternion may have from rounding.
const OUT_OF_PLANE_TOLERANCE: f32 = 1e-4;

/// Applies the rules that a scene's components must follow.
pub(super) fn validate_component(component: &Component, entity: EntityContext) -> Result {
    let result = ValueErrors::check(scene::validate_component(component, entity));
    result.map_err(|errors| WorldError::InvalidComponent { type_name: component.type_name(), errors })
}

/// Checks a new transform for the entity of `record`.
pub(super) fn validate_transform(transform: &Transform, record: &Record) -> Result {
    if transform.is_finite() {
        return Ok(());
    }
    Err(WorldError::NonFiniteTransform { id: record.to_address(), transform: Box::new(*transform) })
}

/// Returns `pose` with a unit orientation.
pub(super) fn validate_pose(pose: Pose, dimension: Dimension) -> Result<Pose> {
    validate_position(pose.position)?;
    Ok(Pose { orientation: validate_orientation(pose.orientation, dimension)?, ..pose })
}

pub(super) fn validate_position(position: Vec3) -> Result {
    let is_valid = position.is_finite() && position.abs().max_element() <= MAGNITUDE;
    if is_valid { Ok(()) } else { Err(WorldError::PositionOutOfRange(position)) }
}

/// Returns `orientation` normalized.
pub(super) fn validate_orientation(orientation: Quat, dimension: Dimension) -> Result<Quat> {
    let unit = if orientation.is_normalized() { orientation } else { orientation.normalize() };
    if !unit.is_normalized() {
        Err(WorldError::InvalidOrientation(orientation))
    } else if dimension == Dimension::Two && unit.x.abs().max(unit.y.abs()) > OUT_OF_PLANE_TOLERANCE {
        Err(WorldError::OutOfPlaneRotation)
    } else {
        Ok(unit)
    }
}
