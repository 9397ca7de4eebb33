//! Gameplay that makes random calls. The arguments come from `Game::random`, so a tick stays deterministic.

use super::Chooser;
use super::random_project::{SECOND_SCENE_FILE, TEMPLATE_FILE};
use faset_gameplay::Intent;
use faset_gameplay::prelude::*;
use faset_tests::{Health, Scripted};

pub const INTENT_COUNT: usize = 18;
/// Spawning stops when this many entities have a `Health`.
const MAX_TARGET_COUNT: usize = 40;
const SCENE_ADDRESSES: [&str; 16] = [
    "floor",
    "tile0",
    "tile2",
    "e0",
    "e1",
    "e2",
    "e3",
    "e4",
    "e0-joint",
    "e1-joint",
    "left/e0",
    "left/e1",
    "left/e1-joint",
    "right/e2",
    "named/e0",
    "edit0",
];

#[message]
struct Ping;

impl Chooser for Game<'_> {
    fn choose_index(&mut self, count: usize) -> usize {
        self.random_index(count)
    }
}

/// Makes one call. Many are invalid, and return an error that the caller ignores.
pub fn make_random_call(state: &mut Scripted, game: &mut Game) -> Result {
    let (target, other) = (choose_entity(state, game), choose_entity(state, game));
    let (vector, pose, body) = (choose_vector(game), choose_pose(game), choose_body(game));
    let first = choose_entity(state, game);
    let joint = choose_joint(game, first, other);
    let has_room = game.entities_with::<Health>().len() < MAX_TARGET_COUNT;
    match game.choose_index(48) {
        0..18 => submit_random_intent(game, target, other)?,
        18..21 => game.set_enabled(target, vector.x > 0.0)?,
        21..24 => game.set_body_type(target, body.body_type)?,
        24 | 25 if has_room => state.other = game.spawn((Transform::at(vector), body, Health::default()))?,
        26..29 if has_room => state.other = game.spawn((Transform::at(vector), joint, Health::default()))?,
        29 if has_room => state.other = game.spawn((Parent(target), Health::default(), Sprite::default()))?,
        30 if has_room => state.other = game.instantiate(TEMPLATE_FILE, pose, vector)?,
        31 => state.other = game.instantiate_with_id("named", TEMPLATE_FILE, pose, Vec3::ZERO)?,
        32 | 33 => game.destroy(target),
        34 => game.destroy_instance(target),
        35 | 36 => game.add(target, body)?,
        37 => game.add(target, (Transform { scale: Vec3::splat(2.0), ..Transform::default() }, body))?,
        38 => game.add(target, joint)?,
        39 => game.set(target, joint)?,
        40 => game.remove::<RigidBody>(target)?,
        41 => match game.choose_index(3) {
            0 => game.remove::<Joint>(target)?,
            1 => game.remove::<Scripted>(target)?,
            _ => game.add(target, Scripted::default())?,
        },
        42 => game.set_position(target, vector)?,
        43 => game.send(target, Ping)?,
        44..47 => read_physics(state, game, target)?,
        _ => change_global_state(game)?,
    }
    Ok(())
}

fn choose_entity(state: &Scripted, game: &mut Game) -> Entity {
    let spawned = game.entities_with::<Health>();
    match game.choose_index(4) {
        // It may be pending or stale.
        0 => state.other,
        1 if !spawned.is_empty() => game.choose(&spawned),
        _ => {
            let address = game.choose(&SCENE_ADDRESSES);
            game.find(address).unwrap_or(state.other)
        }
    }
}

fn choose_vector(game: &mut Game) -> Vec3 {
    let scale = if game.one_in(20) { game.choose(&[0.0, 1e-30, 100.0, 1e5, 1e30, f32::NAN]) } else { 1.0 };
    vec3(game.choose_number(3), game.choose_number(3), game.choose_number(1)) * scale
}

fn choose_pose(game: &mut Game) -> Pose {
    Pose { position: choose_vector(game), orientation: Quat::from_rotation_z(game.choose_number(3)) }
}

fn choose_body_type(game: &mut Game) -> BodyType {
    game.choose(&[BodyType::Dynamic, BodyType::Dynamic, BodyType::Kinematic, BodyType::Static])
}

fn choose_body(game: &mut Game) -> RigidBody {
    let points: Vec<_> = (0..5).map(|_| choose_vector(game)).collect();
    let shapes = [
        Shape::Box { half_extents: Vec3::splat(0.5) },
        Shape::Ball { radius: 0.25 },
        Shape::Capsule { radius: 0.25, half_height: 0.5 },
        Shape::Convex { points: points.clone() },
        Shape::Chain { points: points.clone() },
        Shape::Triangles { points, indices: vec![[0, 1, 2], [2, 3, 4], [1, 1, 2]] },
    ];
    let choose_collider = |game: &mut Game| Collider {
        sensor: game.one_in(6),
        one_way: game.one_in(6),
        restitution: game.choose(&[0.0, 0.0, 1.0]),
        ..Collider::new(game.choose(&shapes))
    };
    let colliders = (0..game.choose(&[1, 1, 2])).map(|_| choose_collider(game)).collect();
    RigidBody {
        body_type: choose_body_type(game),
        enabled: !game.one_in(6),
        bullet: game.one_in(4),
        colliders,
        ..RigidBody::default()
    }
}

fn choose_joint(game: &mut Game, first: Entity, second: Entity) -> Joint {
    use JointKind::{Ball, Fixed, Hinge, Rope, Slider, Spring};
    let kind = game.choose(&[Fixed, Hinge, Slider, Ball, Rope, Spring]);
    let has_axis = matches!(kind, Hinge | Slider);
    Joint {
        kind,
        first,
        second: (!game.one_in(3)).then_some(second),
        break_force: game.one_in(3).then_some(20.0),
        limits: (has_axis && game.one_in(2)).then_some([-0.25, 1.0]),
        motor_speed: (has_axis && game.one_in(3)).then_some(2.0),
        stiffness: if kind == Spring { 30.0 } else { 0.0 },
        ..Joint::default()
    }
}

fn submit_random_intent(game: &mut Game, body: Entity, other: Entity) -> Result {
    let (vector, pose) = (choose_vector(game), choose_pose(game));
    let intents: [Intent; INTENT_COUNT] = [
        Intent::Velocity(vector),
        Intent::AngularVelocity(vector),
        Intent::Impulse(vector),
        Intent::ImpulseAt { impulse: vector, point: pose.position },
        Intent::AngularImpulse(vector),
        Intent::Force(vector),
        Intent::Torque(vector),
        Intent::Teleport(pose),
        Intent::Shift(vector),
        Intent::Turn(pose.orientation),
        Intent::MoveTo(pose),
        Intent::GravityScale(vector.x),
        Intent::BodyType(choose_body_type(game)),
        Intent::Filter { category_bits: game.choose(&[0, 1, 2]), mask_bits: game.choose(&[0, 1, u64::MAX]) },
        Intent::Friction(vector.x),
        Intent::Enabled(vector.x > 0.0),
        Intent::DropThrough(other),
        Intent::Ride(other),
    ];
    match game.choose(&intents) {
        Intent::Velocity(velocity) => game.set_velocity(body, velocity),
        Intent::AngularVelocity(velocity) => game.set_angular_velocity(body, velocity),
        Intent::Impulse(impulse) => game.apply_impulse(body, impulse),
        Intent::ImpulseAt { impulse, point } => game.apply_impulse_at(body, impulse, point),
        Intent::AngularImpulse(impulse) => game.apply_angular_impulse(body, impulse),
        Intent::Force(force) => game.apply_force(body, force),
        Intent::Torque(torque) => game.apply_torque(body, torque),
        Intent::Teleport(pose) => game.teleport_to_pose(body, pose),
        Intent::Shift(offset) => game.shift(body, offset),
        Intent::Turn(orientation) => game.turn_to(body, orientation),
        Intent::MoveTo(pose) => game.move_to(body, pose),
        Intent::GravityScale(scale) => game.set_gravity_scale(body, scale),
        Intent::BodyType(body_type) => game.set_body_type(body, body_type),
        Intent::Filter { category_bits, mask_bits } => game.set_filter(body, category_bits, mask_bits),
        Intent::Friction(friction) => game.set_friction(body, friction),
        Intent::Enabled(enabled) => game.set_enabled(body, enabled),
        Intent::DropThrough(platform) => game.drop_through(body, platform),
        Intent::Ride(platform) => game.ride(body, platform),
    }
}

/// Stores what it reads in `state`, so that the hash covers it.
fn read_physics(state: &mut Scripted, game: &mut Game, target: Entity) -> Result {
    let (origin, travel) = (choose_vector(game), choose_vector(game));
    let probe =
        game.choose(&[Probe::Ball { radius: 0.5 }, Probe::Box { half_extents: Vec3::ONE }, Probe::Body(target)]);
    state.number = match game.choose_index(6) {
        0 => game.cast_ray(origin, travel, Filter::default())?.map_or(0.0, |hit| hit.distance),
        1 => game.cast_shape(probe, origin, travel, Filter::default())?.map_or(0.0, |hit| hit.distance),
        2 => game.overlap_shape(probe, origin, Filter::default())?.len() as f32,
        3 => game.contacts(target)?.len() as f32 + f32::from(game.grounded(target)?),
        4 => game.joint_state(target)?.position,
        _ => {
            let input = MotorInput { direction: travel, ..MotorInput::default() };
            return Motor::default().drive(game, target, input);
        }
    };
    Ok(())
}

fn change_global_state(game: &mut Game) -> Result {
    match game.choose_index(16) {
        0 => game.restart(),
        1 => game.load_scene(SECOND_SCENE_FILE),
        2..6 => {
            let gravity = choose_vector(game);
            game.set_gravity(gravity)
        }
        index => {
            game.freeze(index == 6);
            Ok(())
        }
    }
}
