//! The character motor, in 2D and 3D, with a box and with a capsule.

mod fixture;
mod jumping;
mod platforms;
mod terrain;
mod walking;
