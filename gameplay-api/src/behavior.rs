//! The traits that gameplay code implements.

use crate::{Collision, Entity, Frame, Game, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::any::Any;

/// The callbacks of a [`#[behavior]`](macro@crate::behavior) struct.
/// Each is optional, and an omitted one costs nothing.
///
/// All of a behavior's state must be in its struct, or rewinding and replays will not restore it. Callbacks run in
/// entity order, then component order. `me` is the entity that has the behavior.
#[allow(unused_variables)]
pub trait Behavior: BehaviorType {
    /// Runs once, in the tick in which the behavior is created, after all of that tick's spawns.
    fn on_start(&mut self, game: &mut Game, me: Entity) -> Result {
        Ok(())
    }

    /// Runs before each physics step.
    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        game.view.mark_default_callback::<Self>()
    }

    /// Runs after the physics step, once for each contact that began or ended.
    fn on_collision(&mut self, game: &mut Game, me: Entity, collision: &Collision) -> Result {
        Ok(())
    }

    /// Runs after the collision events if this entity's joint broke under `force` newtons.
    /// The joint is already removed.
    fn on_break(&mut self, game: &mut Game, me: Entity, force: f32) -> Result {
        Ok(())
    }

    /// Runs last in each tick, with the poses that the physics step produced.
    fn after_step(&mut self, game: &mut Game, me: Entity) -> Result {
        game.view.mark_default_callback::<Self>()
    }

    /// Runs as soon as the callback that [sent](Game::send) `message` to this entity returns.
    fn on_message(&mut self, game: &mut Game, me: Entity, message: &Message) -> Result {
        Ok(())
    }

    /// Runs once per rendered frame, and never in a headless run. Its changes affect only that frame.
    fn late_update(&self, frame: &mut Frame, me: Entity) -> Result {
        frame.view.mark_default_callback::<Self>()
    }

    /// Runs immediately before the behavior or its entity is removed.
    fn on_destroy(&mut self, game: &mut Game, me: Entity) -> Result {
        Ok(())
    }
}

/// The metadata of a behavior. [`#[behavior]`](macro@crate::behavior) implements it.
pub trait BehaviorType: Serialize + DeserializeOwned + Default + 'static {
    /// The type name in scenes.
    const NAME: &'static str;
    #[doc(hidden)]
    const DOC: &'static str;
    #[doc(hidden)]
    const FIELDS: &'static [FieldInfo];
    /// The file and the line of the declaration.
    #[doc(hidden)]
    const LOCATION: (&'static str, u32) = (file!(), line!());

    /// Whether every value is known to be restored exactly; see `serialization::plain_data`.
    #[doc(hidden)]
    fn is_plain() -> bool {
        false
    }
}

#[doc(hidden)]
pub struct FieldInfo {
    pub name: &'static str,
    pub doc: &'static str,
    /// The default id of an entity field.
    pub entity_id: Option<&'static str>,
}

/// The metadata of a message. [`#[message]`](macro@crate::message) implements it.
pub trait MessageType: Serialize + 'static {
    /// The type name in traces.
    const NAME: &'static str;
}

/// A message of any type.
pub struct Message {
    /// The entity whose behavior sent the message.
    pub sender: Entity,
    pub(crate) payload: Box<dyn Any>,
}

impl Message {
    /// Returns the payload if its type is `M`.
    pub fn get<M: MessageType>(&self) -> Option<&M> {
        self.payload.downcast_ref()
    }
}
