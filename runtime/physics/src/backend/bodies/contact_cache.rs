//! The result of the contact tracker's last scan of a body, and the motion for which that result stays valid.
//!
//! Scanning every awake body in every step would add about 50% to the step time of a pile.

use super::super::math::{Isometry, Vector, compute_max_displacement};
use super::super::rapier;
use super::super::tolerances::{CONTACT_CACHE_DISTANCE, PILE_CACHE_DISTANCE, PILE_NEIGHBOR_COUNT};
use rapier::prelude::ColliderHandle;
use smallvec::SmallVec;

/// The motion allowed before a body's cached contacts are rechecked. Gaining or losing a manifold also triggers a scan.
#[derive(Clone, Copy, Default)]
pub enum ContactCacheTolerance {
    /// Up to `CONTACT_CACHE_DISTANCE`.
    #[default]
    Strict,
    /// Up to `PILE_CACHE_DISTANCE`, for a body that has only other bodies around it. Its contacts end when Rapier drops
    /// their manifolds.
    Pile,
    /// Up to `distance` along the only surface that the body touches, without rotating.
    Sliding { normal: Vector, distance: f32 },
}

/// A pair that has a manifold but is not touching yet.
#[derive(Clone, Copy)]
pub struct SpeculativePair {
    /// From `RapierWorld::get_pair_index`.
    pub pair_index: u32,
    /// The body's own collider.
    pub collider: ColliderHandle,
}

/// The result of scanning one body's contacts.
#[derive(Default)]
pub struct ContactSummary {
    /// True if a contact was found to support the body. False means unknown.
    pub is_supported: bool,
    pub tolerance: ContactCacheTolerance,
    /// Only the pairs that the body owns.
    pub speculative_pairs: SmallVec<SpeculativePair, 1>,
    /// The number of contact pairs with other bodies.
    pub neighbor_count: u8,
}

#[derive(Clone)]
pub struct ContactCache {
    /// The last step in which the body was queued for a scan.
    queued_step: u64,
    /// The pose of the center of mass at the last scan.
    scanned_frame: Isometry,
    is_valid: bool,
    // The fields of the last `ContactSummary`, flattened to avoid its padding.
    is_supported: bool,
    tolerance: ContactCacheTolerance,
    speculative_pairs: SmallVec<SpeculativePair, 1>,
    neighbor_count: u8,
}

impl ContactCache {
    pub fn new(frame: Isometry) -> Self {
        Self {
            queued_step: 0,
            scanned_frame: frame,
            is_valid: false,
            is_supported: false,
            tolerance: ContactCacheTolerance::Strict,
            speculative_pairs: SmallVec::new(),
            neighbor_count: 0,
        }
    }

    /// Whether Rapier's manifolds describe the body. It is false for a disabled body, and from an insertion or a
    /// teleport until the next step.
    pub fn is_valid(&self) -> bool {
        self.is_valid
    }

    pub fn validate(&mut self) {
        self.is_valid = true;
    }

    pub fn invalidate(&mut self) {
        self.is_valid = false;
    }

    /// False means unknown.
    pub fn is_supported(&self) -> bool {
        self.is_supported
    }

    pub fn clear_support(&mut self) {
        self.is_supported = false;
    }

    /// Called after a step has moved the body. Only a sliding body's tolerance guarantees that it is still supported.
    pub fn expire_support(&mut self) {
        self.is_supported &= self.is_sliding();
    }

    pub fn has_neighbors(&self) -> bool {
        self.neighbor_count > 0
    }

    pub fn is_in_pile(&self) -> bool {
        self.neighbor_count >= PILE_NEIGHBOR_COUNT
    }

    /// Whether the body is in a pile and has no pair with static geometry.
    pub fn is_in_pile_interior(&self) -> bool {
        matches!(self.tolerance, ContactCacheTolerance::Pile)
    }

    pub fn is_sliding(&self) -> bool {
        matches!(self.tolerance, ContactCacheTolerance::Sliding { .. })
    }

    pub fn speculative_pairs(&self) -> &[SpeculativePair] {
        &self.speculative_pairs
    }

    pub fn is_queued(&self, step: u64) -> bool {
        self.queued_step == step
    }

    /// Returns false if the body is already queued for a scan in `step`.
    pub fn mark_queued(&mut self, step: u64) -> bool {
        std::mem::replace(&mut self.queued_step, step) != step
    }

    /// Whether a body with bounding `radius` has exceeded its tolerance by moving to `frame`.
    #[inline]
    pub fn is_outdated(&self, frame: &Isometry, radius: f32, is_near_static_edge: bool) -> bool {
        let displacement = frame.translation - self.scanned_frame.translation;
        match self.tolerance {
            ContactCacheTolerance::Pile => displacement.length_squared() > PILE_CACHE_DISTANCE * PILE_CACHE_DISTANCE,
            ContactCacheTolerance::Sliding { normal, distance }
                if !is_near_static_edge && self.scanned_frame.rotation == frame.rotation =>
            {
                displacement.dot(normal).abs() > CONTACT_CACHE_DISTANCE
                    || displacement.length_squared() > distance * distance
            }
            ContactCacheTolerance::Sliding { .. } | ContactCacheTolerance::Strict => {
                compute_max_displacement(&self.scanned_frame, frame, radius) > CONTACT_CACHE_DISTANCE
            }
        }
    }

    /// Stores the result of a scan at the pose `frame`.
    pub fn store_summary(&mut self, summary: ContactSummary, frame: Isometry) {
        self.scanned_frame = frame;
        self.is_supported = summary.is_supported;
        self.tolerance = summary.tolerance;
        self.speculative_pairs = summary.speculative_pairs;
        self.neighbor_count = summary.neighbor_count;
    }
}
