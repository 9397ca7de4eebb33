//! Shape construction, and geometric tests on single shapes and pairs. Nothing here has state.

pub mod large_box_crop;
mod posed_shape;
pub mod shapes;

pub use posed_shape::{Plane, PosedShape};
