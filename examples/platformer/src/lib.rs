//! A two-level platformer. Each level's scene has a text map that expands into tiles and template instances.

mod art;
mod camera;
mod enemies;
mod hero;
mod hud;
mod level;
mod level_objects;
mod menus;
mod messages;

faset_gameplay::export_behaviors!(
    camera::Follow,
    camera::Parallax,
    enemies::Enemy,
    enemies::Patrol,
    hero::Hero,
    hud::Hud,
    hud::Summary,
    level::Level,
    menus::Choice,
    menus::Menu,
    menus::Pause,
    level_objects::Checkpoint,
    level_objects::Door,
    level_objects::Hazard,
    level_objects::Pickup,
    level_objects::Shuttle,
    level_objects::Spark,
    level_objects::Spring,
);
