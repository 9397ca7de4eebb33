use faset_gameplay::prelude::*;

#[behavior("game.tuple")]
struct Tuple(f32);

#[behavior("game.state")]
enum State {
    Idle,
}

#[data]
fn not_data() {}

#[message]
trait NotMessage {}

fn main() {}
