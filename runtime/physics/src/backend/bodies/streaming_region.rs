//! The region around a body in which `streaming` has loaded all static shapes into Rapier.

use super::super::math::{Aabb, BoundingVolume};

#[derive(Clone)]
pub struct StreamingRegion {
    aabb: Aabb,
    /// Whether the region contains an edge of a solid static shape.
    has_static_edge: bool,
}

impl Default for StreamingRegion {
    fn default() -> Self {
        Self::new(Aabb::new_invalid(), false)
    }
}

impl StreamingRegion {
    pub fn new(aabb: Aabb, has_static_edge: bool) -> Self {
        Self { aabb, has_static_edge }
    }

    pub fn aabb(&self) -> &Aabb {
        &self.aabb
    }

    pub fn contains(&self, aabb: &Aabb) -> bool {
        self.aabb.contains(aabb)
    }

    pub fn has_static_edge(&self) -> bool {
        self.has_static_edge
    }

    pub fn mark_static_edge(&mut self) {
        self.has_static_edge = true;
    }

    /// Makes the next step that processes the body recompute the region.
    pub fn invalidate(&mut self) {
        self.aabb = Aabb::new_invalid();
    }
}
