//! The layout of a contact manifold's `user_data`, which the contact hook writes and which persists between steps.

/// The normal was replaced by that of an exposed face.
pub const NORMAL_CORRECTED: u32 = 1;
/// A body is dropping through the one-way collider of this manifold.
pub const DROPPING_THROUGH: u32 = 2;
/// The first or the second collider is one-way and supports the other.
pub const ONE_WAY_SUPPORT: [u32; 2] = [4, 8];
/// The higher bits hold one more than the index of the face through which a body entered a static shape, or 0.
const ENTRY_FACE_SHIFT: u32 = 4;

pub fn encode_entry_face(face_index: usize) -> u32 {
    (face_index as u32 + 1) << ENTRY_FACE_SHIFT
}

pub fn decode_entry_face(flags: u32) -> Option<usize> {
    ((flags >> ENTRY_FACE_SHIFT) as usize).checked_sub(1)
}

pub fn clear_entry_face(flags: u32) -> u32 {
    flags & ((1 << ENTRY_FACE_SHIFT) - 1)
}
