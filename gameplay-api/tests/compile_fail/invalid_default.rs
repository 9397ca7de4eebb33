use faset_gameplay::prelude::*;

#[behavior("game.player")]
struct WithoutValue {
    #[default]
    speed: f32,
}

#[data]
struct TwoValues {
    #[default(1.0, 2.0)]
    speed: f32,
}

#[behavior("game.enemy")]
struct MismatchedType {
    #[default(true)]
    speed: f32,
}

fn main() {}
