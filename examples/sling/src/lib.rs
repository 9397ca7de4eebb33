//! A slingshot game: drag with the mouse and release to knock the targets out of their towers.

mod breakable;
mod fading;
mod preview;
mod referee;
mod sling;

faset_gameplay::export_behaviors!(
    breakable::Breakable,
    fading::Fading,
    preview::Preview,
    referee::Referee,
    referee::Target,
    sling::Sling,
);
