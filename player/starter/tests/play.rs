//! Tests that play the game from Rust.

use faset_runtime::Playtest;

#[test]
fn jump_leaves_the_ground_and_lands() {
    let mut game = Playtest::load("scene.json", my_game::behaviors);
    game.step(10).tap("jump").step(10);
    assert!(!game.grounded("player"));
    game.step_until(300, |game| game.grounded("player"));
}
