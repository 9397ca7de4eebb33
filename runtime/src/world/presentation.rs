//! The interface through which `late_update` changes what one frame shows.

use super::state::State;
use faset_gameplay::{Component, Entity, Transform};

/// The overrides for one frame. They never affect the simulation. Each `entity` is live.
pub(crate) trait Presentation {
    /// The world transform at which `entity` is drawn.
    fn presented_transform(&self, state: &State, entity: Entity) -> Transform;
    /// Draws `entity` at the world transform `transform`.
    fn override_transform(&mut self, entity: Entity, transform: Transform);
    /// Draws `component` in place of `entity`'s component of the same type.
    fn override_component(&mut self, entity: Entity, component: Component);
}
