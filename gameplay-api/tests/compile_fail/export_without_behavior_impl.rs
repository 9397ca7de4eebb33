use faset_gameplay::prelude::*;

#[behavior("game.player")]
struct Player;

export_behaviors!(Player);

fn main() {}
