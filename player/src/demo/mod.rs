//! The built-in game that runs when there is no scene. It needs neither files nor Cargo.

use faset_gameplay::prelude::*;
use faset_runtime::scene::{ExternalReferences, Project, Scene};
use faset_runtime::{Edition, Library};
use std::sync::Arc;

pub fn create_edition() -> anyhow::Result<Arc<Edition>> {
    let library = Library::linked(create_guest)?;
    let project = Project::in_memory([("demo.json".to_owned(), include_bytes!("scene.json").to_vec())]);
    let scene = Scene::load(&project, "demo.json", &library, ExternalReferences::Rejected)?;
    Ok(Edition::new(project, scene, library))
}

/// Runs, jumps, and throws a ball on `interact`.
#[behavior("demo.player")]
struct Player {
    #[default(5.0)]
    speed: f32,
    #[default(7.0)]
    jump_speed: f32,
    #[default(1.0)]
    facing: f32,
}

impl Behavior for Player {
    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        let mut velocity = game.velocity(me)?;
        velocity.x = game.input().axis("horizontal") * self.speed;
        if velocity.x != 0.0 {
            self.facing = velocity.x.signum();
        }
        if game.input().pressed("jump") && game.grounded(me)? {
            velocity.y = self.jump_speed;
        }
        if game.input().pressed("interact") {
            let transform = Transform::at(game.position(me)? + vec3(self.facing * 0.7, 0.4, 0.0));
            let body = RigidBody::dynamic(Collider { restitution: 0.6, density: 5.0, ..Collider::ball(0.5) });
            let circle = Circle { color: Color::YELLOW, ..Circle::default() };
            let ball = game.spawn((Transform { scale: Vec3::splat(0.4), ..transform }, body, circle))?;
            game.set_velocity(ball, vec3(self.facing * 12.0, 4.0, 0.0))?;
        }
        game.set_velocity(me, velocity)
    }
}

// `export_behaviors!` would define duplicate symbols, because the starter project is linked into the player too.
extern "C" fn create_guest() -> faset_gameplay::abi::OwnedGuest {
    faset_gameplay::create_guest(vec![faset_gameplay::Registration::of::<Player>()])
}
