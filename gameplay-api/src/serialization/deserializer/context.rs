//! The state that all levels of one deserialization share.

use super::error::{ErrorKind, FieldId, Path};
use crate::serialization::error::{EntityReference, ErrorTarget, ValueError};
use crate::{Dimension, Entity};
use std::cell::RefCell;

/// The maximum number of retries, and of key errors, for one value. Further errors are not reported.
pub const MAX_ERRORS: usize = 64;

pub struct Context {
    dimension: Dimension,
    /// The fields that failed in earlier attempts.
    excluded_fields: Vec<FieldId>,
    /// The entity ids that the current attempt has read.
    references: RefCell<Vec<EntityReference>>,
    /// The unknown and duplicate keys that the current attempt has skipped.
    key_errors: RefCell<Vec<ValueError>>,
}

impl Context {
    pub fn new(dimension: Dimension) -> Self {
        Self { dimension, excluded_fields: Vec::new(), references: RefCell::default(), key_errors: RefCell::default() }
    }

    pub fn is_2d(&self) -> bool {
        self.dimension == Dimension::Two
    }

    pub fn is_excluded(&self, field: FieldId) -> bool {
        self.excluded_fields.contains(&field)
    }

    /// Excludes `field` and discards the output of the current attempt. Returns `false` if no retries remain.
    pub fn prepare_retry_without(&mut self, field: FieldId) -> bool {
        if self.excluded_fields.len() >= MAX_ERRORS {
            return false;
        }
        self.excluded_fields.push(field);
        self.references.get_mut().clear();
        self.key_errors.get_mut().clear();
        true
    }

    /// Records the entity `id` at `path` and returns its placeholder.
    pub fn add_reference(&self, path: &Path, id: &str) -> Entity {
        let mut references = self.references.borrow_mut();
        references.push(EntityReference { path: path.to_segments(), id: id.to_owned() });
        Entity::placeholder(references.len() - 1)
    }

    /// Records an error in the key at `path`. `create_kind` is lazy because a spelling suggestion is slow to compute.
    pub fn add_key_error(&self, path: &Path, target: ErrorTarget, create_kind: impl FnOnce() -> ErrorKind) {
        let mut errors = self.key_errors.borrow_mut();
        if errors.len() < MAX_ERRORS {
            errors.push(ValueError { path: path.to_segments(), target, message: create_kind().to_string() });
        }
    }

    pub fn into_references_and_key_errors(self) -> (Vec<EntityReference>, Vec<ValueError>) {
        (self.references.into_inner(), self.key_errors.into_inner())
    }
}
