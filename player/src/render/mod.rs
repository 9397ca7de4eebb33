//! Draws a [`RenderFrame`](faset_runtime::render_extract::RenderFrame) and debug geometry with OpenGL 3.3.
//!
//! A frame is a few instanced draw calls, in this order: the shadow map, meshes, world-space sprites, screen-space
//! sprites, debug lines and debug labels. All blending uses premultiplied alpha. The runtime has already culled and
//! sorted the items, so this module only owns GPU resources and builds batches.

mod assets;
mod color;
mod debug_draw;
mod draw_list;
mod geometry;
mod gltf_import;
mod gpu;
mod line_pass;
mod mesh_outline;
mod mesh_pass;
mod outline_cache;
mod renderer;
mod sprite_pass;
mod text_layout;
mod viewport;

pub use debug_draw::{ColliderFilter, DebugDraw};
pub use outline_cache::OutlineCache;
pub use renderer::Renderer;
pub use viewport::Viewport;
