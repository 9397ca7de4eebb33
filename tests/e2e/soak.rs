//! The memory use of a long session is bounded.

use faset_tests::{Console, create_gameplay_crate, make_body, make_component, make_floor, make_scene};
use serde_json::json;

const ROUND_COUNT: u64 = 100;
const TICKS_PER_ROUND: u64 = 10_000;
const HISTORY_MIB: u64 = 32;
/// The allowed growth besides history: recorded input, hashes and allocator overhead.
const OVERHEAD_MIB: u64 = 24;
/// The cost of a reload of a small crate, as docs/limits.md states it.
const MIB_PER_RELOAD: u64 = 1;

const SPAWNER_SOURCE: &str = r#"
use faset_gameplay::prelude::*;

#[behavior("game.spawner")]
struct Spawner { balls: std::collections::VecDeque<Entity> }

impl Behavior for Spawner {
    fn fixed_update(&mut self, game: &mut Game, _: Entity) -> Result {
        if game.time().tick % 10 == 0 {
            let transform = Transform::at(vec3(game.random_range(-2.0..2.0), 3.0, 0.0));
            self.balls.push_back(game.spawn((transform, RigidBody::dynamic(Collider::ball(0.3))))?);
        }
        if self.balls.len() > 6 {
            game.destroy(self.balls.pop_front().unwrap());
        }
        Ok(())
    }
}

export_behaviors!(Spawner);
"#;

#[test]
#[ignore = "takes seconds with --release, and many minutes without"]
fn a_million_ticks_with_seeks_and_reloads_stay_within_the_memory_budget() {
    let directory = create_gameplay_crate("soak");
    let spawner = make_body(2, "spawner", [9.0, 0.5], json!({}), [make_component("game.spawner", json!({}))]);
    directory.write_file("scene.json", make_scene(2, [make_floor(2), spawner]).to_string());
    directory.write_file("src/lib.rs", SPAWNER_SOURCE);
    let mut console = Console::start(&directory, &["--history", &HISTORY_MIB.to_string()]);
    console.send_command("step 100");
    let initial_mib = console.read_peak_memory_mib().unwrap();
    for round in 1..=ROUND_COUNT {
        let end_tick = round * TICKS_PER_ROUND;
        let end_line = console.send_command(&format!("seek {end_tick}"));
        console.send_command(&format!("seek {}", round * 7919));
        assert_eq!(console.send_command(&format!("seek {end_tick}")), end_line);
        console.send_command("reload");
    }
    let growth_mib = console.read_peak_memory_mib().unwrap() - initial_mib;
    println!("peak memory grew by {growth_mib} MiB, from {initial_mib} MiB");
    assert!(growth_mib <= HISTORY_MIB + OVERHEAD_MIB + ROUND_COUNT * MIB_PER_RELOAD);
    console.quit_successfully();
}
