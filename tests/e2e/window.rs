//! The player's window. The ignored tests need X11 and `xdotool`; `.ci/run` has the command that runs them under Xvfb.

mod asset_ids;
mod controls;
mod crate_scene;
mod hot_reload;
mod images;
mod playback;
mod rendering_2d;
mod rendering_3d;
mod viewport;
mod watcher;
