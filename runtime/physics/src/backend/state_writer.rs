//! Serializes state to little-endian bytes for hashing. The encoding determines the hashes in recorded replays.

use super::math::{Isometry, from_rotation};
use faset_gameplay::Entity;

#[derive(Default)]
pub struct StateWriter {
    bytes: Vec<u8>,
}

impl StateWriter {
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub fn write_bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    pub fn write_u32(&mut self, value: u32) {
        self.bytes.extend(value.to_le_bytes());
    }

    pub fn write_floats(&mut self, values: &[f32]) {
        self.bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }

    pub fn write_entity(&mut self, entity: Entity) {
        self.write_u32(entity.index() as u32);
        self.bytes.extend(entity.generation().to_le_bytes());
    }

    pub fn write_isometry(&mut self, isometry: &Isometry) {
        self.write_floats(&isometry.translation.to_array());
        self.write_floats(&from_rotation(isometry.rotation).to_array());
    }
}
