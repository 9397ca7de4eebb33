//! The interface through which a callback changes the game. The intent methods are in `intent.rs`.

use crate::abi::{Request, TransformSpace};
use crate::bundle::{collect_bundle, serialize_behavior};
use crate::serialization;
use crate::{
    Behavior, Builtin, Bundle, Color, ComponentType, Drawing, Entity, Message, MessageType, Pose, Probe, Result,
    Transform, View,
};
use glam::Vec3;
use serde::Serialize;
use serde_bytes::ByteBuf;
use std::collections::VecDeque;
use std::ops::{Deref, Range};

/// Mutable access to the game during a tick. It dereferences to [`View`], which has the methods that read.
///
/// A call fails if a handle is stale, a body is missing or a value is not finite. A failed call changes nothing.
pub struct Game<'a> {
    pub(crate) view: View<'a>,
    /// The messages to deliver when the current callback returns, each with its recipient.
    pub(crate) message_queue: VecDeque<(Entity, Message)>,
}

impl<'a> Deref for Game<'a> {
    type Target = View<'a>;

    fn deref(&self) -> &View<'a> {
        &self.view
    }
}

/// # Entities and components
///
/// Spawning, destroying, adding and removing are queued, and take effect in order at the start of the next tick.
/// Setting takes effect immediately.
impl Game<'_> {
    /// Sets the local transform of an entity that has no body. For a body, use [`Game::teleport`].
    #[track_caller]
    pub fn set_transform(&mut self, entity: Entity, transform: Transform) -> Result {
        self.call_host(|()| self.host.set_transform(&self.caller, entity, TransformSpace::Local, &transform))
    }

    /// Sets the local position of an entity that has no body.
    #[track_caller]
    pub fn set_position(&mut self, entity: Entity, position: Vec3) -> Result {
        self.set_transform(entity, Transform { position, ..self.transform(entity)? })
    }

    /// Replaces a built-in component that `entity` already has. For a rigid body, use an intent or [`Game::add`].
    #[track_caller]
    pub fn set(&mut self, entity: Entity, component: impl Builtin) -> Result {
        self.send_command(&Request::Set(entity, component.into()))
    }

    /// Modifies a built-in component: `game.update(me, |sprite: &mut Sprite| sprite.flip_x = true)`.
    #[track_caller]
    pub fn update<C: Builtin>(&mut self, entity: Entity, modify: impl FnOnce(&mut C)) -> Result {
        let mut component = self.get(entity)?;
        modify(&mut component);
        self.set(entity, component)
    }

    /// Spawns an entity. The returned handle is immediately valid for reads and intents.
    #[track_caller]
    pub fn spawn(&mut self, bundle: impl Bundle) -> Result<Entity> {
        self.request_value(&Request::Spawn(collect_bundle(bundle)?))
    }

    /// Destroys an entity with its descendants and its joints. Destroying it again has no effect.
    pub fn destroy(&mut self, entity: Entity) {
        self.send_command_unchecked(&Request::Destroy(entity));
    }

    /// Adds components and behaviors. Each replaces an existing one of the same type.
    #[track_caller]
    pub fn add(&mut self, entity: Entity, bundle: impl Bundle) -> Result {
        self.send_command(&Request::Add(entity, collect_bundle(bundle)?))
    }

    /// Removes a component or a behavior, if `entity` has it.
    #[track_caller]
    pub fn remove<C: ComponentType>(&mut self, entity: Entity) -> Result {
        self.send_command(&Request::Remove(entity, C::TYPE_NAME))
    }

    /// Spawns the entities of the scene file `source` at `pose`, and adds `velocity` to each non-static body.
    ///
    /// Returns the first root entity. [`View::part`] finds the others, and [`Game::configure`] sets their behaviors'
    /// fields.
    #[track_caller]
    pub fn instantiate(&mut self, source: &str, pose: impl Into<Pose>, velocity: Vec3) -> Result<Entity> {
        self.request_value(&Request::Instantiate { id: None, source, pose: pose.into(), velocity })
    }

    /// Like [`Game::instantiate`], but the entities' ids are `id/ID` and not `spawn:N/ID`, so that tests can name them.
    #[track_caller]
    pub fn instantiate_with_id(
        &mut self,
        id: &str,
        source: &str,
        pose: impl Into<Pose>,
        velocity: Vec3,
    ) -> Result<Entity> {
        self.request_value(&Request::Instantiate { id: Some(id), source, pose: pose.into(), velocity })
    }

    /// Modifies the initial state of a behavior on an entity that was spawned in this tick.
    #[track_caller]
    pub fn configure<B: Behavior>(&mut self, entity: Entity, modify: impl FnOnce(&mut B)) -> Result {
        let state: ByteBuf = self.request_value(&Request::StartingState(entity, B::NAME))?;
        let mut behavior: B = serialization::decode(&state)?;
        modify(&mut behavior);
        self.send_command(&Request::Configure(entity, serialize_behavior(&behavior)?))
    }

    /// Destroys the whole template instance that contains `member`, or only `member` if it is not part of one.
    pub fn destroy_instance(&mut self, member: Entity) {
        self.send_command_unchecked(&Request::DestroyInstance(member));
    }

    /// Sends `message` to each behavior of `recipient`. It is delivered as soon as the current callback returns.
    #[track_caller]
    pub fn send<M: MessageType>(&mut self, recipient: Entity, message: M) -> Result {
        self.send_command(&Request::Send {
            to: recipient,
            name: M::NAME,
            fields: &serialization::encode_named(&message)?,
        })?;
        self.message_queue.push_back((recipient, Message { sender: self.caller.entity, payload: Box::new(message) }));
        Ok(())
    }
}

/// # Random numbers, scenes and global state
impl Game<'_> {
    /// Returns a random number in `0.0..1.0`.
    ///
    /// Each behavior instance has its own sequence, which depends on the scene's `seed` and on its entity's id, or for
    /// a spawned entity on its spawner. What other behaviors draw or spawn does not change it.
    pub fn random(&mut self) -> f32 {
        // The top 24 bits fill the significand of an `f32` exactly.
        (self.host.random(&self.caller) >> 40) as f32 / (1 << 24) as f32
    }

    /// Returns a random number in `range`, which excludes its end. An empty range gives its start.
    pub fn random_range(&mut self, range: Range<f32>) -> f32 {
        interpolate_in_range(range, self.random())
    }

    /// Returns a random integer in `0..count`, or 0 if `count` is 0.
    pub fn random_index(&mut self, count: usize) -> usize {
        ((u128::from(self.host.random(&self.caller)) * count as u128) >> 64) as usize
    }

    /// Sets the gravity, in m/s², starting with the next step.
    #[track_caller]
    pub fn set_gravity(&mut self, gravity: Vec3) -> Result {
        self.send_command(&Request::SetGravity(gravity))
    }

    /// Pauses or resumes physics, for example during a menu. Ticks, input and callbacks continue.
    pub fn freeze(&mut self, frozen: bool) {
        self.send_command_unchecked(&Request::Freeze(frozen));
    }

    /// Reloads the current scene at the next tick, with the same [carried](View::carried) state.
    #[track_caller]
    pub fn restart(&mut self) -> Result {
        self.send_command(&Request::LoadScene { path: None, carried: self.request_value(&Request::Carried)? })
    }

    /// Replaces all entities with those of the scene file `path` at the next tick.
    #[track_caller]
    pub fn load_scene(&mut self, path: &str) -> Result {
        self.load_scene_with(path, &())
    }

    /// Like [`Game::load_scene`], but passes `carried` to the new scene, which reads it with [`View::carried`].
    #[track_caller]
    pub fn load_scene_with(&mut self, path: &str, carried: &impl Serialize) -> Result {
        self.send_command(&Request::LoadScene {
            path: Some(path),
            carried: serialization::decode(&serialization::encode_named(carried)?)?,
        })
    }

    /// Ends the run after this tick.
    pub fn quit(&mut self) {
        self.send_command_unchecked(&Request::Quit);
    }
}

/// # Debug drawing
impl Game<'_> {
    /// Draws a debug line for this tick.
    pub fn draw_line(&mut self, from: Vec3, to: Vec3, color: Color) {
        self.send_command_unchecked(&Request::Draw(Drawing::Line { from, to, color }));
    }

    /// Draws the outline of `shape` for this tick.
    pub fn draw_shape(&mut self, shape: Probe, pose: impl Into<Pose>, color: Color) {
        self.send_command_unchecked(&Request::Draw(Drawing::Shape { shape, pose: pose.into(), color }));
    }

    /// Draws a debug label for this tick.
    pub fn draw_label(&mut self, text: impl Into<String>, position: Vec3, color: Color) {
        self.send_command_unchecked(&Request::Draw(Drawing::Label { text: text.into(), position, color }));
    }
}

/// The value at `fraction` of `range`. Rounding must not produce the excluded end.
fn interpolate_in_range(Range { start, end }: Range<f32>, fraction: f32) -> f32 {
    let value = (f64::from(start) + (f64::from(end) - f64::from(start)) * f64::from(fraction)) as f32;
    if value == end { start } else { value }
}

#[cfg(test)]
mod tests {
    use super::interpolate_in_range;

    #[test]
    fn a_random_range_excludes_its_end() {
        for range in [1.0..2.0, 100.0..100.001, -3.0..-2.0, 0.0..1e-44, f32::MIN..f32::MAX] {
            for fraction in [0.0, 0.5, 1.0_f32.next_down()] {
                let value = interpolate_in_range(range.clone(), fraction);
                assert!(range.contains(&value), "{value} is not in {range:?}");
            }
        }
        assert_eq!(interpolate_in_range(2.0..2.0, 0.5), 2.0);
        assert_eq!(interpolate_in_range(2.0..4.0, 0.25), 2.5);
    }
}
