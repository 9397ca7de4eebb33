//! Computes entities' transforms from their records, their bodies and their ancestors.

use super::bodies::Bodies;
use super::entity_storage::EntityStorage;
use super::record::Record;
use faset_gameplay::glam::Affine3A;
use faset_gameplay::{Entity, Transform};

#[derive(Clone, Copy)]
pub(super) struct Transforms<'a> {
    pub entities: &'a EntityStorage,
    pub bodies: &'a Bodies,
}

impl Transforms<'_> {
    /// Relative to the parent.
    pub fn local(self, entity: Entity, record: &Record) -> Transform {
        self.bodies.local_transform(entity, record)
    }

    /// Relative to the world. A root's transform is exact, since it is not decomposed from a matrix.
    pub fn world(self, entity: Entity, record: &Record) -> Transform {
        match record.parent {
            None => self.local(entity, record),
            Some(_) => Transform::from_matrix(self.world_matrix(entity)),
        }
    }

    pub fn world_matrix(self, entity: Entity) -> Affine3A {
        let local_matrices =
            self.entities.ancestors(entity).map(|(entity, record)| self.local(entity, record).matrix());
        local_matrices.fold(Affine3A::IDENTITY, |matrix, parent_matrix| parent_matrix * matrix)
    }
}
