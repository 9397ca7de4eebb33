//! Extracts what a frame shows from a world, as plain data for a renderer.
//!
//! Requirements: extraction never changes the simulation, needs no GPU, and costs time in proportion to what moves and
//! what is visible, not to the size of the scene.
//!
//! Algorithm: `interpolation` blends transforms between the last two ticks and applies the overrides of `late_update`.
//! `item_cache` keeps a [`RenderItem`] per visual component and updates the stale ones. [`RenderExtractor::extract`]
//! culls the items against the view frustum, sorts them, and selects the lights and the shadow view.
//!
//! Data: the caches are per chunk of the entity storage. Chunks are copy-on-write, so a chunk with an unchanged pointer
//! has unchanged entities, and the caches stay valid across seeks without being notified.

mod culling;
mod entity_tree;
mod extractor;
mod frame;
mod interpolation;
mod item;
mod item_cache;
mod lighting;
mod viewpoint;

pub use culling::{Aabb, Frustum};
pub use entity_tree::{EntityLabel, EntityTree, TreeNode, TreeRow};
pub use extractor::RenderExtractor;
pub use faset_physics::hull_edges;
pub use frame::RenderFrame;
pub use item::{RenderItem, resolve_primitive};
pub use lighting::{RenderLight, ShadowView};
pub use viewpoint::{Projection, Viewpoint};
