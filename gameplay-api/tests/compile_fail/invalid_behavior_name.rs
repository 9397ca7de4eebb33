use faset_gameplay::prelude::*;

#[behavior("")]
struct Empty;

#[behavior("faset.player")]
struct Reserved;

#[behavior]
struct Missing;

#[behavior(player)]
struct Unquoted;

fn main() {}
